//! What a report shows at a glance.

use serde_json::json;

use super::invented::{FAILED, Run, column};
use crate::test_dir::TestDir;

#[test]
fn no_line_passes_100_columns_unless_it_is_a_command() {
    let dir = TestDir::new();
    let note =
        "anneal with a slower schedule, then 2-opt and or-opt until the time is up ".repeat(2);
    for hour in 0..6 {
        let score = |at: usize| match (at * 7 + hour * 3) % 23 {
            0 => FAILED,
            noise => 1_234_567_890.5 + (noise * hour * 1_000_000) as f64,
        };
        let mut run = Run::new("min", &(0..30 + 10 * hour).map(score).collect::<Vec<_>>());
        run.manifest["commit"] = json!({"hash": "0123456789", "dirty": true});
        run.manifest["environment"] =
            json!({"values": {"START_TEMPERATURE": "1500", "WIDTH": "12"}});
        run.with("note", json!(note))
            .at_hour(hour)
            .save(&dir, &format!("runs/2025-01-01_0{hour}-00-00"));
    }
    for arguments in ["", " 2 5", " --rank", " --by N", " 1 --worst 9", " latest"] {
        let text = dir.output(&format!("report{arguments}"));
        let fits = |line: &str| line.chars().count() <= 100 || line.contains(": gridwright ");
        assert!(text.lines().all(fits), "{text}");
    }
}

#[test]
fn an_unclear_verdict_says_how_to_settle_it() {
    let dir = TestDir::new();
    for folder in ["runs", "my trials"] {
        Run::new("max", &[10.0; 12]).at_hour(1).save(&dir, &format!("{folder}/a"));
        Run::new("max", &[9.0, 11.5].repeat(6)).at_hour(2).save(&dir, &format!("{folder}/b"));
    }
    for arguments in ["report", "report 2 1", "report --rank"] {
        dir.run(arguments).prints(": gridwright extend 1 2 --until-clear\n");
    }
    let report = dir.command(crate::test_dir::GRIDWRIGHT).args(["report", "my trials"]).output();
    let text = String::from_utf8(report.unwrap().stdout).unwrap();
    assert!(text.contains("gridwright extend 'my trials/a' 'my trials/b' --until-clear"), "{text}");
}

#[test]
fn cases_close_to_a_limit_are_named() {
    let dir = TestDir::new();
    let mut run = Run::new("max", &[1.0; 4]);
    run.results[0]["wall_ms"] = json!(1799);
    run.save(&dir, "safe");
    assert!(!dir.output("report safe").contains("Close to"));
    (run.results[1]["wall_ms"], run.results[2]["wall_ms"]) = (json!(1964), json!(1810));
    run.results[3]["peak_bytes"] = json!(1000 << 20);
    run.save(&dir, "risky");
    dir.run("report risky")
        .prints("Close to the time limit: 2 cases, up to 1.96 s of 2 s (case 0002).")
        .prints("Close to the memory limit: 1 case, up to 1000 MB of 1024 MB (case 0004).");
}

#[test]
fn the_worst_cases_come_with_their_parameters_and_the_run_that_holds_the_best() {
    let dir = TestDir::new();
    let scores =
        |score: fn(u32) -> u32| (1..=12).map(|seed| score(seed).into()).collect::<Vec<_>>();
    Run::new("max", &scores(|seed| 100 + seed * (seed % 2))).at_hour(1).save(&dir, "runs/odd");
    Run::new("max", &scores(|seed| 100 + seed * (1 - seed % 2))).at_hour(2).save(&dir, "runs/even");
    Run::new("max", &[100.0; 12]).at_hour(3).save(&dir, "runs/flat");
    for run in ["runs", "latest"] {
        let worst = dir.json(&format!("report {run} --worst 8 --json"))["runs"][0]["worst"].take();
        assert_eq!(column(&worst, "best_run"), json!(["runs/even", "runs/odd"].repeat(4)));
        dir.run(&format!("report {run} --worst 8"))
            .prints("0005    100   105  run 1        95.2  10.0  N=5");
    }
}

#[test]
fn the_table_says_what_its_cells_are_and_who_wins_each_case() {
    let dir = TestDir::new();
    Run::new("min", &[5.0, 9.0, 4.0]).save(&dir, "runs/a");
    Run::new("min", &[7.0, FAILED, 4.0]).save(&dir, "runs/b");
    dir.run("report --table")
        .prints("Each run's score on each case")
        .prints("*5       7     5")
        .prints("The total of the best is 18.");
    let winners = column(&dir.json("report --table --json")["best_by_case"], "winners");
    assert_eq!(winners, json!([["runs/a"], ["runs/a"], ["runs/a", "runs/b"]]));
}

#[test]
fn a_scratch_run_holds_the_best_score_where_no_other_run_has_one() {
    let dir = TestDir::new();
    for (hour, score) in [(1, 9.0), (2, 5.0)] {
        let run = Run::new("max", &[score]).with("purpose", json!("scratch"));
        run.at_hour(hour).save(&dir, &format!("runs/r{hour}"));
    }
    assert_eq!(dir.json("report 2 --json")["runs"][0]["worst"][0]["best_run"], "runs/r1");
}

#[test]
fn a_mark_is_the_same_in_the_table_and_in_the_sheet() {
    let dir = TestDir::new();
    let mut run = Run::new("exact", &[100.0, FAILED, 100.0]);
    run.results.pop();
    run.save(&dir, "class/ann");
    dir.write("class/ann/unjudged.jsonl", "{\"case\": \"0003\", \"reason\": \"no answer\"}\n");
    dir.run("report class --table").prints(" 50.000 ");
    dir.run("report class --table --csv").prints("class/ann,1,2,50,");
}
