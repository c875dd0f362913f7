//! The best is a run that could be submitted, and runs have numbers and names.

use serde_json::{Value, json};

use super::invented::{FAILED, Run, column, row, verdict_line};
use crate::test_dir::TestDir;

fn save(dir: &TestDir, hour: usize, score: f64, change: impl FnOnce(&mut Value)) {
    let mut run = Run::new("max", &[score; 10]).at_hour(hour);
    change(&mut run.manifest);
    run.save(dir, &format!("runs/{score}"));
}

#[test]
fn looser_limits_win_nothing_and_set_no_best_score() {
    for limit in ["time_ms", "memory_bytes"] {
        let dir = TestDir::new();
        save(&dir, 1, 100.0, |_| ());
        save(&dir, 2, 250.0, |run| run["limits"][limit] = json!(1u64 << 40));
        dir.run("report").prints("It cannot be the best, because it had looser limits");
        save(&dir, 3, 125.0, |_| ());
        let report = dir.json("report --json");
        assert_eq!([&report["best"], &report["previous"]], ["runs/125", "runs/100"]);
        assert_eq!(column(&report["runs"], "relative_score"), json!([80.0, 200.0, 100.0]));
        assert_eq!(column(&report["runs"], "disqualified"), json!([null, "looser_limits", null]));
        assert!(row(&dir.output("report"), "runs/250").ends_with(&["looser", "limits"]));
        let places = dir.json("report --rank --json")["ranking"]["places"].take();
        assert_eq!(column(&places, "name"), json!(["runs/125", "runs/100", "runs/250"]));
        assert_eq!(dir.json("report --table --json")["total_of_best"], 1250.0);
        dir.output("history remove runs/250");
        assert_eq!(dir.json("report --json")["runs"][1]["relative_score"], 100.0);
    }
}

#[test]
fn a_restricted_run_is_not_the_best() {
    for arguments in [json!(["run", "--where", "N>40"]), json!(["run", "--where=N>40"])] {
        let dir = TestDir::new();
        save(&dir, 1, 100.0, |run| {
            run["arguments"] = json!(["run", "--", "solver", "--where", "x"])
        });
        save(&dir, 2, 110.0, |run| run["arguments"] = arguments);
        assert_eq!(dir.json("report --json")["best"], "runs/100");
        dir.run("report").prints("it ran only on inputs that meet `N>40`");
    }
}

#[test]
fn a_run_that_fails_everything_or_was_not_built_is_not_the_best() {
    let dir = TestDir::new();
    save(&dir, 1, FAILED, |_| ());
    assert_eq!(dir.json("report --json")["best"], Value::Null);
    dir.run("report best").exits(2).says("no run that could be submitted");
    save(&dir, 2, 5.0, |_| ());
    save(&dir, 3, 9.0, |run| run["build_error"] = json!("In main:\na.c:1: error: no x\n"));
    dir.write("runs/9/results.jsonl", "");
    assert_eq!(dir.json("report --json")["best"], "runs/5");
    dir.run("report").prints("Run 3 (runs/9) was not built: a.c:1: error: no x");
    dir.run("report --rank")
        .prints("Not built: runs/9.")
        .prints("not built; a.c:1")
        .prints(" 0/10 ");
    dir.run("report --table --csv")
        .prints(",0010,build_error\n")
        .prints(",not_built,a.c:1: error: no x\n");
}

#[test]
fn a_run_is_named_by_its_folder_its_number_or_its_role() {
    let dir = TestDir::new();
    for (hour, score) in [(1, 30.0), (2, 90.0), (3, 10.0)] {
        save(&dir, hour, score, |_| ());
    }
    save(&dir, 4, 20.0, |run| run["number"] = json!(7));
    let name = |word: &str| dir.json(&format!("report {word} --json"))["runs"][0]["name"].take();
    let words = ["1", "3", "7", "latest", "previous", "BEST", "runs/best", "runs/2"];
    assert_eq!(
        words.map(name),
        [30, 10, 20, 20, 10, 90, 90, 90].map(|it| json!(format!("runs/{it}")))
    );
    assert!(verdict_line(&dir, "report best latest").starts_with("worse -77.8%"));
    dir.run("report 4").exits(2).says("the folder runs has no run 4. The highest is 7");
    assert_eq!(name("runs/10"), "runs/10", "a folder comes before a number");

    dir.output("history remove runs/30");
    assert_eq!(column(&dir.json("report --json")["runs"], "number"), json!([2, 3, 7]));
    dir.run("report 1").exits(2).says("run 1 was removed from runs");
    dir.run("extend lastest").exits(2).says("its number, latest, previous or best");
    TestDir::new().run("report latest").exits(2).says("runs holds no runs");
}

#[test]
fn a_run_of_the_usual_size_can_beat_a_best_run_that_was_extended() {
    let dir = TestDir::new();
    Run::new("max", &[50.0; 300]).with("extensions", json!(9)).at_hour(1).save(&dir, "runs/long");
    Run::new("max", &[70.0; 20]).at_hour(2).save(&dir, "runs/usual");
    assert_eq!(dir.json("report --json")["best"], "runs/usual");
}

#[test]
fn a_run_that_stopped_at_a_failure_is_not_the_best() {
    let dir = TestDir::new();
    Run::new("max", &[50.0; 30]).at_hour(1).save(&dir, "runs/whole");
    let mut halted = Run::new("max", &[&[70.0; 19][..], &[FAILED; 11]].concat());
    halted.results.truncate(20);
    halted.with("stopped_early", json!(true)).at_hour(2).save(&dir, "runs/halted");
    assert_eq!(dir.json("report --json")["best"], "runs/whole");
    dir.run("report").prints("until it is finished");
}
