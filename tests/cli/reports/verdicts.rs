//! Pairs of runs on which a plain test would mislead.

use serde_json::{Value, json};

use super::invented::{FAILED, Run, column, verdict_line};
use crate::test_dir::TestDir;

fn saved(earlier: Run, later: Run) -> TestDir {
    let dir = TestDir::new();
    earlier.at_hour(1).save(&dir, "runs/a");
    later.at_hour(2).save(&dir, "runs/b");
    dir
}

fn pair(dir: &TestDir) -> Value {
    dir.json("report 1 2 --json")["pairs"][0].take()
}

fn with_results(mut run: Run, fields: Value) -> Run {
    for (field, value) in fields.as_object().unwrap() {
        run.results.iter_mut().for_each(|result| result[field] = value.clone());
    }
    run
}

#[test]
fn lost_cpu_time_excuses_only_what_it_could_explain() {
    let timed = |score, wall_ms: u32, cpu_ms: u32| {
        with_results(Run::new("max", &[score; 20]), json!({"wall_ms": wall_ms, "cpu_ms": cpu_ms}))
    };
    let too_slow =
        |cpu_ms| with_results(timed(FAILED, 2000, cpu_ms), json!({"verdict": "too_slow"}));
    for (later, outcome) in [
        (timed(980.0, 1900, 950), "unclear"),
        (too_slow(1000), "unclear"),
        (timed(1020.0, 1900, 950), "better"),
        (timed(300.0, 1900, 950), "worse"),
        (timed(980.0, 950, 950), "worse"),
        (timed(980.0, 1990, 1900), "worse"),
        (too_slow(2000), "worse"),
        (too_slow(3), "worse"),
    ] {
        let dir = saved(timed(1000.0, 1900, 1900), later);
        let conclusion = pair(&dir)["conclusion"].take();
        assert_eq!(pair(&dir)["outcome"], outcome, "{conclusion}");
        let is_explained =
            conclusion.as_str().unwrap().contains("50% of the CPU time of this run, which could");
        assert_eq!(is_explained, outcome == "unclear");
    }
}

#[test]
fn copies_of_an_input_are_one_input() {
    let copies = |score| with_results(Run::new("max", &[score; 8]), json!({"input_sha1": "same"}));
    let dir = saved(copies(100.0), copies(101.0));
    let pair = pair(&dir);
    assert_eq!([&pair["common"], &pair["wins"], &pair["difference"]["inputs"]], [1, 1, 1]);
    assert_eq!(pair["outcome"], "unclear");
    dir.run("report").prints("They have 1 distinct input in common. Copies count once");

    let mostly_copies = |scores: &[f64]| {
        let mut run = Run::new("max", scores);
        run.results[1..].iter_mut().for_each(|result| result["input_sha1"] = json!("same"));
        run
    };
    let dir = saved(mostly_copies(&[10.0; 4]), mostly_copies(&[2.0, 14.0, 14.0, 14.0]));
    assert_eq!(dir.json("report 1 2 --json")["pairs"][0]["score_difference"]["mean"], -2.0);
}

#[test]
fn fixed_inputs_ask_for_no_seeds_and_a_whole_contest_needs_no_test() {
    for (is_whole, line) in [
        (false, "unclear +100% against run 1 (runs/a)"),
        (true, "better +100% (exact, on all inputs) than run 1 (runs/a)"),
    ] {
        let run = |factor: f64| {
            let names = ["0001", "0002", "0003", "0004", "0005"];
            let mut run = Run::new("max", &[1.0, 20.0, 300.0, 4000.0, 5e4].map(|it| it * factor));
            run.manifest["problem"]["fixed_inputs"] = json!(is_whole);
            run.with("cases", json!({"files": {"names": names, "sha1": ""}}))
        };
        let dir = saved(run(1.0), run(2.0));
        assert_eq!(verdict_line(&dir, "report 1 2 --scoring absolute"), line);
        let text = dir.output("report");
        assert!(!text.contains("seed") && !text.contains("extend"), "{text}");
        assert_eq!(pair(&dir)["difference"]["more_seeds"], Value::Null);
    }
}

#[test]
fn new_failures_come_first_and_a_solver_that_always_crashes_needs_no_seeds() {
    for (cases, start) in [(5, "worse, 5 new failures -100%"), (2, "2 new failures, unclear")] {
        let dir = saved(Run::new("max", &vec![9.0; cases]), Run::new("max", &vec![FAILED; cases]));
        assert!(verdict_line(&dir, "report").starts_with(start));
        let text = dir.output("report");
        assert!(
            !text.contains("seed") && !text.contains("extend") && !text.contains("chance"),
            "{text}"
        );
    }
}

#[test]
fn better_never_stands_without_the_failures() {
    let run = |score| Run::new("max", &[&[score; 19][..], &[FAILED]].concat());
    let dir = saved(run(10.0), run(20.0));
    assert!(verdict_line(&dir, "report").starts_with("better, 1 failure +100%"));
}

#[test]
fn a_perfect_zero_does_not_make_the_other_runs_tie() {
    let dir = saved(Run::new("min", &[10.0; 10]), Run::new("min", &[5.0; 10]));
    Run::new("min", &[0.0; 10]).at_hour(3).save(&dir, "runs/perfect");
    assert_eq!(pair(&dir)["outcome"], "better");
    assert_eq!(dir.json("report 2 3 --json")["pairs"][0]["outcome"], "better");
}

#[test]
fn groups_cover_only_the_shared_inputs() {
    let mut long = Run::new("max", &[&[100.0; 10][..], &[1.0; 30]].concat());
    let mut short = Run::new("max", &[90.0; 10]);
    for run in [&mut long, &mut short] {
        run.results.iter_mut().for_each(|result| result["variables"] = json!({"N": 1}));
    }
    let dir = saved(short, long);
    let split = dir.json("report 1 2 --by N --json")["split"].take();
    let group = &split["groups"][0];
    assert_eq!(column(&group["runs"], "mean_score"), json!([90.0, 100.0]));
    assert_eq!([&group["winner"], &split["left_out"]], [&json!("runs/b"), &json!(30)]);
}

#[test]
fn each_group_names_its_winner_among_all_settings() {
    let dir = TestDir::new();
    for value in 1..=6 {
        let score = |seed| match value {
            1 if seed < 10 => 2000.0,
            1 => 100.0,
            _ => 1000.0 + f64::from(value),
        };
        let run = Run::new("max", &(0..40).map(score).collect::<Vec<_>>()).at_hour(1);
        let settings = json!([{ "name": "K", "value": value.to_string() }]);
        run.with("settings", settings).save(&dir, &format!("runs/s/K={value}"));
    }
    for folder in ["runs", "runs/s"] {
        let groups = dir.json(&format!("report {folder} --by N --json"))["split"]["groups"].take();
        assert_eq!(
            column(&groups, "winner"),
            json!(["runs/s/K=1", "runs/s/K=6", "runs/s/K=6", "runs/s/K=6"])
        );
    }
    dir.run("report runs/s --by N").prints("1 to 10   K=1  leads");
}

#[test]
fn only_a_run_that_was_picked_from_many_is_held_to_a_stricter_test() {
    let dir = TestDir::new();
    let noisy =
        |gain: f64| (0..40).map(|at| 100.0 + gain + [3.0, -3.0][at % 2]).collect::<Vec<_>>();
    let save = |name: &str, hour, scores: &[f64]| {
        Run::new("max", scores).at_hour(hour).save(&dir, &format!("runs/{name}"));
    };
    let outcome = || {
        dir.json("report runs/last runs/top --json --scoring absolute")["pairs"][0]["outcome"]
            .take()
    };
    save("top", 0, &noisy(1.4));
    save("last", 23, &[100.0; 40]);
    (1..20).for_each(|hour| save(&format!("r{hour}"), hour, &[50.0; 40]));
    assert_eq!(outcome(), "better");
    (1..20).for_each(|hour| save(&format!("r{hour}"), hour, &[100.5; 40]));
    assert_eq!(outcome(), "unclear");
}

#[test]
fn runs_on_other_inputs_are_grouped_but_not_compared() {
    let apart = with_results(Run::new("max", &[9.0]), json!({"input_sha1": "other"}));
    let dir = saved(Run::new("max", &[5.0]), apart);
    let group = dir.json("report 1 2 --by N --json")["split"]["groups"][0].take();
    assert_eq!((column(&group["runs"], "cases"), &group["winner"]), (json!([1, 1]), &Value::Null));
    dir.run("report 1 2 --by N").prints("these means cannot be compared");
}
