//! Situations in which a verdict or "the best" could mislead.

use serde_json::{Value, json};

use super::invented::{FAILED, Run, column, verdict_line};
use crate::test_dir::TestDir;

fn scores(count: usize, score: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..count).map(score).collect()
}

#[test]
fn the_scoring_decides_when_the_total_and_the_relative_score_disagree() {
    let dir = TestDir::new();
    Run::new("max", &scores(40, |at| if at < 30 { 10.0 } else { 1000.0 }))
        .at_hour(1)
        .save(&dir, "runs/a");
    Run::new("max", &scores(40, |at| if at < 30 { 11.0 } else { 950.0 }))
        .at_hour(2)
        .save(&dir, "runs/b");
    let verdict = |flags: &str| {
        let report = dir.json(&format!("report --json{flags}"));
        [report["pairs"][0]["outcome"].clone(), report["best"].clone()]
    };
    assert_eq!(verdict(""), ["unclear", "runs/a"]);
    assert_eq!(verdict(" --scoring absolute"), ["worse", "runs/a"]);
    assert_eq!(verdict(" --scoring relative"), ["better", "runs/b"]);
    assert_eq!(verdict(" --scoring rank"), ["better", "runs/b"]);
    dir.run("report")
        .prints("But its total score is 4.6% lower.")
        .prints("`scoring`")
        .prints("best by relative score");
    dir.run("report --rank")
        .prints("runs/a leads by total score, but runs/b leads by relative score");
    let groups = dir.json("report --by N --scoring absolute --json")["split"]["groups"].take();
    let outcomes: Vec<&Value> =
        groups.as_array().unwrap().iter().map(|group| &group["runs"][0]["outcome"]).collect();
    assert_eq!(outcomes, ["better", "better", "better", "worse"]);
    assert_eq!(dir.json("report --where N<=30 --json")["pairs"][0]["outcome"], "better");
}

#[test]
fn a_few_timeouts_do_not_outweigh_a_large_gain() {
    let dir = TestDir::new();
    Run::new("min", &[100.0; 1000]).save(&dir, "a");
    Run::new("min", &scores(1000, |at| if at < 6 { FAILED } else { 70.0 }))
        .with("note", json!("2-opt"))
        .save(&dir, "b");
    assert!(verdict_line(&dir, "report a b").starts_with("better, 6 new failures +41.6% ("));
}

#[test]
fn failures_on_the_largest_cases_never_flatter_a_run() {
    for (objective, sign) in [("min", 1.0), ("max", -1.0)] {
        let dir = TestDir::new();
        Run::new(objective, &scores(30, |at| sign * (at + 1) as f64)).save(&dir, "runs/sound");
        Run::new(
            objective,
            &scores(30, |at| if at < 20 { sign * (at + 1) as f64 } else { FAILED }),
        )
        .save(&dir, "runs/crashing");
        for scoring in ["absolute", "relative", "rank"] {
            let report =
                dir.json(&format!("report runs/sound runs/crashing --scoring {scoring} --json"));
            assert!(report["runs"][1]["value"].as_f64() < report["runs"][0]["value"].as_f64());
            assert_eq!(report["pairs"][0]["outcome"], "worse");
        }
        dir.run("report runs/sound runs/crashing").prints("with a penalty for each failure");
    }
}

#[test]
fn failures_alone_have_no_score_when_minimising() {
    let dir = TestDir::new();
    Run::new("min", &[FAILED; 3]).save(&dir, "runs/faulty");
    let shows_a_charge = || dir.output("report runs").contains("In `score`");
    assert!(!shows_a_charge());
    Run::new("min", &[4000.0; 3]).save(&dir, "runs/sound");
    assert!(shows_a_charge());
}

#[test]
fn a_single_run_has_one_value_in_every_view() {
    let dir = TestDir::new();
    Run::new("min", &[100.0; 10]).save(&dir, "runs/weak");
    Run::new("min", &[70.0; 10]).save(&dir, "runs/strong");
    for flags in ["--json", "--json --rank", "--json --table"] {
        let report = dir.json(&format!("report runs/weak {flags}"));
        assert_eq!(report["runs"][0]["value"], 70.0, "{flags}");
    }
}

#[test]
fn a_filter_is_named_and_takes_no_failure_for_a_low_score() {
    let dir = TestDir::new();
    Run::new("min", &[10.0, FAILED, 90.0]).save(&dir, "run");
    dir.run("report run --where score<50").prints("1 of 1 accepted").prints("meets `score<50`");
    dir.output("report run --where score<50 --html page.html");
    assert_eq!(dir.read("page.html").matches("only the inputs on which").count(), 1);
}

#[test]
fn a_filter_on_results_keeps_the_same_inputs_in_every_run() {
    let dir = TestDir::new();
    Run::new("min", &[10.0, 20.0, 30.0, 40.0]).at_hour(1).save(&dir, "runs/sound");
    Run::new("min", &[10.0, FAILED, 30.0, FAILED]).at_hour(2).save(&dir, "runs/faulty");
    for runs in ["runs", "runs/sound runs/faulty"] {
        let report = dir.json(&format!("report {runs} --where verdict!=accepted --json"));
        assert_eq!(column(&report["runs"], "accepted"), json!([2, 0]));
        assert_eq!(report["runs"][0]["mean_score"], 30.0);
        assert_eq!(report["pairs"][0]["losses"], 2);
    }
    assert_eq!(dir.json("report runs --where verdict!=accepted --json")["best"], "runs/sound");
}

#[test]
fn many_cases_on_one_input_are_a_short_trial() {
    let dir = TestDir::new();
    let mut repeated = Run::new("min", &[100.0; 30]);
    let first_input = repeated.results[0]["input_sha1"].clone();
    repeated.results.iter_mut().for_each(|it| it["input_sha1"] = first_input.clone());
    repeated.save(&dir, "runs/repeated");
    Run::new("min", &[70.0; 10]).save(&dir, "runs/varied");
    assert_eq!(dir.json("report runs --json")["best"], "runs/varied");
}

#[test]
fn cases_that_were_not_judged_never_help() {
    let dir = TestDir::new();
    Run::new("min", &[100.0; 50]).save(&dir, "runs/sound");
    let mut breaking = Run::new("min", &[70.0; 50]);
    let unjudged = breaking.results.split_off(30).into_iter();
    breaking.save(&dir, "runs/breaking");
    dir.write(
        "runs/breaking/unjudged.jsonl",
        unjudged
            .map(|it| format!("{}\n", json!({"case": it["case"], "reason": "x"})))
            .collect::<String>(),
    );
    assert_eq!(
        dir.json("report runs/sound runs/breaking --json")["pairs"][0]["outcome"],
        "unclear"
    );
    assert_eq!(
        column(&dir.json("report --rank --json")["ranking"]["places"], "name"),
        json!(["runs/sound", "runs/breaking"])
    );
    let text = dir.output("report runs/sound runs/breaking");
    assert!(text.contains("20 more inputs not judged") && text.contains("as a failure"), "{text}");
    assert!(!text.contains("differ in their inputs") && !text.contains("within noise"), "{text}");
    dir.run("report --rank").prints("30/50").prints("not judged");
    dir.run("report --table --csv").prints(",unjudged,0001").prints("70,unjudged");
}

#[test]
fn a_trial_leaves_the_best_run_unchanged() {
    let on_new_seeds = |mut run: Run| {
        run.results
            .iter_mut()
            .for_each(|result| result["input_sha1"] = json!(format!("new {}", result["case"])));
        run
    };
    let mut just_started = Run::new("max", &[500.0; 100]);
    just_started.results.truncate(35);
    let trials = [
        Run::new("max", &[500.0]),
        Run::new("max", &[FAILED]),
        on_new_seeds(Run::new("max", &[500.0; 300])),
        on_new_seeds(Run::new("max", &[FAILED; 300])),
        just_started,
    ];
    for trial in trials {
        let dir = TestDir::new();
        for (hour, score) in [50.0, 90.0, 70.0].into_iter().enumerate() {
            Run::new("max", &[score; 100]).at_hour(hour).save(&dir, &format!("runs/{score}"));
        }
        trial.at_hour(9).save(&dir, "runs/trial");
        for flags in ["", " --scoring relative", " --scoring rank"] {
            assert_eq!(dir.json(&format!("report --json{flags}"))["best"], "runs/90");
            assert_eq!(
                dir.json(&format!("report --rank --json{flags}"))["ranking"]["places"][0]["name"],
                "runs/90"
            );
        }
    }
}

#[test]
fn the_worst_cases_of_one_run_are_those_furthest_behind_the_folders_best() {
    let dir = TestDir::new();
    Run::new("max", &[10.0, 500.0, 100.0]).save(&dir, "runs/a");
    Run::new("max", &[10.0, 900.0, 110.0]).save(&dir, "runs/b");
    assert_eq!(
        column(&dir.json("report runs/a --json")["runs"][0]["worst"], "case"),
        json!(["0002", "0003", "0001"])
    );
}

#[test]
fn two_variables_split_the_cases_and_other_machines_are_named() {
    let dir = TestDir::new();
    for (name, machine) in [("a", "slow"), ("b", "fast")] {
        let mut run = Run::new("max", &[5.0; 8]).with("machine", json!(machine));
        (0..8).for_each(|at| run.results[at]["variables"] = json!({"n": at / 4, "m": at % 2}));
        run.save(&dir, name);
    }
    let report = dir.json("report a b --by n,m --json");
    assert_eq!(
        column(&report["split"]["groups"], "label"),
        json!(["0, 0", "0, 1", "1, 0", "1, 1"])
    );
    dir.run("report a b").prints("On 8 inputs, they ran on different kinds of machine.\n");
    dir.run("report a b --where k>1").exits(2).says("nothing is called k");
}
