use serde_json::json;

use super::invented::{FAILED, Run, column, row};
use crate::test_dir::TestDir;

/// The names are not in the order of time.
fn three_runs() -> TestDir {
    let dir = TestDir::new();
    Run::new("min", &[100.0; 8]).at_hour(1).with("note", json!("2-opt")).save(&dir, "runs/z");
    Run::new("min", &[400.0; 8]).at_hour(2).save(&dir, "runs/y");
    Run::new("min", &[200.0; 8]).at_hour(3).save(&dir, "runs/x");
    dir
}

#[test]
fn a_folder_of_runs_is_a_history_that_opens_with_how_the_latest_stands() {
    let dir = three_runs();
    let report = dir.json("report runs --json");
    assert_eq!(column(&report["runs"], "name"), json!(["runs/z", "runs/y", "runs/x"]));
    assert_eq!(column(&report["runs"], "relative_score"), json!([100.0, 25.0, 50.0]));
    assert_eq!(
        ["latest", "previous", "best"].map(|it| &report[it]),
        ["runs/x", "runs/y", "runs/z"]
    );
    let text = dir.run("report runs/").exits(0).prints("2-opt").out;
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(
        lines[..3],
        [
            "Run 3 (runs/x): 8 of 8 accepted, mean score 200.",
            "  better   +100%  (+100 to +100)    than run 2 (runs/y), the run before",
            "  worse   -50.0%  (-50.0 to -50.0)  than run 1 \"2-opt\", the best",
        ]
    );
}

#[test]
fn a_lucky_trial_on_one_seed_is_not_the_best_run() {
    let dir = three_runs();
    Run::new("min", &[1.0]).at_hour(0).save(&dir, "runs/trial");
    assert_eq!(dir.json("report runs --json")["best"], "runs/z");
    dir.run("report runs").prints("The runs differ in their inputs");
}

#[test]
fn a_damaged_record_is_named_and_hides_no_other() {
    let dir = three_runs();
    dir.write("runs/y/results.jsonl", "oops\n").write("runs/torn/run.json", "{");
    dir.write("runs/headless/results.jsonl", "").write("runs/headless/cases/1.in", "");
    dir.write("runs/notes.txt", "").write("runs/plots/a.png", "");
    dir.run("report runs").exits(0).says("runs/y/results.jsonl: line 1 is damaged");
    let report = dir.json("report runs --json");
    assert_eq!(column(&report["runs"], "name"), json!(["runs/z", "runs/x"]));
    let damaged = json!(["runs/headless", "runs/torn", "runs/y"]);
    assert_eq!(column(&report["damaged"], "folder"), damaged);
    let named = dir.run("report runs/z runs/y runs/x").exits(2);
    named.says("runs/y").prints("Run 3 against run 1");
}

#[test]
fn each_problem_has_a_history_of_its_own() {
    let dir = three_runs();
    let other = Run::new("max", &[1.0, FAILED]).with("puzzle", json!("pack"));
    other.at_hour(4).save(&dir, "runs/w");
    let report = dir.json("report runs --json");
    assert_eq!(report["puzzle"], "pack");
    assert_eq!(report["other_problems"][0]["runs"][0]["relative_score"], 100.0);
    dir.run("report runs/w runs/x").exits(2).says("cannot be compared");
}

#[test]
fn shards_in_folders_of_their_own_are_one_run() {
    let dir = TestDir::new();
    for shard in [1, 2] {
        let run = Run::new("min", &[5.0, 7.0]).with("shards", json!(2));
        let results = format!("runs/{shard}/results-{shard}-of-2.jsonl");
        dir.write(&format!("runs/{shard}/run.json"), run.manifest.to_string());
        dir.write(&results, format!("{}\n", run.results[shard - 1]));
    }
    assert_eq!(column(&dir.json("report runs --json")["runs"], "mean_score"), json!([6.0]));
}

/// The history streams its runs and keeps digests; naming them all takes the plain way.
#[test]
fn a_history_has_the_figures_of_its_runs_named_one_by_one() {
    for objective in ["min", "max"] {
        let dir = TestDir::new();
        for run in 0..5 {
            let score = |seed: usize| match (seed * seed * 7 + run * seed * 13 + run) % 11 {
                0 => FAILED,
                value => value as f64 - 3.0,
            };
            let scores: Vec<f64> = (0..10 + run).map(score).collect();
            Run::new(objective, &scores).at_hour(run).save(&dir, &format!("r/{run}"));
        }
        let history = dir.json("report r --json");
        let named = dir.json("report r/0 r/1 r/2 r/3 r/4 --json");
        for field in ["relative_score", "mean_score", "accepted"] {
            assert_eq!(column(&history["runs"], field), column(&named["runs"], field));
        }
        assert_eq!(dir.output("report r --csv"), dir.output("report r/0 r/1 r/2 r/3 r/4 --csv"));
    }
}

#[test]
fn a_sweeps_leader_is_set_against_the_runs_outside_it() {
    let dir = three_runs();
    for (value, score) in [("1", 70.0), ("2", 50.0), ("3", 60.0)] {
        let run = Run::new("min", &[score; 8]).at_hour(4);
        let run = run.with("settings", json!([{ "name": "K", "value": value }]));
        run.save(&dir, &format!("runs/sweep/{value}"));
    }
    let report = dir.json("report --json");
    assert_eq!(
        ["latest", "previous", "best"].map(|it| &report[it]),
        ["runs/sweep/2", "runs/x", "runs/sweep/2"]
    );
    assert_eq!(column(&report["pairs"], "baseline"), json!(["runs/x", "runs/z"]));
    let alone = dir.json("report runs/sweep --json");
    assert_eq!(column(&alone["pairs"], "baseline"), json!(["runs/sweep/3"]));
}

#[test]
fn a_case_without_a_result_does_not_look_like_a_failure() {
    let dir = three_runs();
    let results = dir.read("runs/y/results.jsonl");
    dir.write("runs/y/results.jsonl", results.split_inclusive('\n').take(3).collect::<String>());
    let text = dir.run("report runs").prints("not run").prints("interrupted").out;
    assert_eq!(row(&text, "runs/y")[..2], ["3/3", "5"]);
}

#[test]
fn solvers_that_pass_alike_are_all_the_best() {
    let dir = TestDir::new();
    dir.write("right.sh", "\"$GRIDWRIGHT\" solve roses");
    for (name, solver) in [("cy", "false"), ("ann", "sh right.sh"), ("bo", "sh right.sh")] {
        dir.output(&format!("run roses --seeds 1 --time 60s --out class/{name} -- {solver}"));
    }
    let text = dir.run("report class").prints("--table").out;
    let is_best = |name| row(&text, name).contains(&"best");
    assert_eq!(["class/cy", "class/ann", "class/bo"].map(is_best), [false, true, true]);
    assert!(!text.contains("score +0.000"), "{text}");
}

#[test]
fn after_a_sweep_the_run_before_is_its_leader() {
    let dir = three_runs();
    for (value, score) in [("1", 150.0), ("2", 120.0), ("3", 900.0)] {
        let run = Run::new("min", &[score; 8]).at_hour(4);
        let run = run.with("settings", json!([{ "name": "K", "value": value }]));
        run.save(&dir, &format!("runs/sweep/{value}"));
    }
    Run::new("min", &[130.0; 8]).at_hour(5).save(&dir, "runs/next");
    dir.run("report").prints("than run 5 (K=2), the run before");
}

#[test]
fn scores_line_up_and_a_tie_is_not_called_noise() {
    let dir = TestDir::new();
    for (name, scores) in [("a", [3000.0, 3001.0]), ("b", [3144.0; 2]), ("c", [3144.0; 2])] {
        Run::new("max", &scores).save(&dir, &format!("runs/{name}"));
    }
    for arguments in ["", " --rank", " runs/a runs/b"] {
        dir.run(&format!("report{arguments}")).prints(" 3000.50 ").prints(" 3144.00 ");
    }
    dir.run("report runs/b runs/c").prints("same  0.0%  (on every input)  as run 2");
}
