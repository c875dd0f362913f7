use serde_json::json;

use super::invented::{FAILED, Run, column, first_line, verdict_line};
use crate::test_dir::TestDir;

#[test]
fn the_objective_decides_which_run_is_better() {
    for (objective, relative, conclusion) in [
        ("min", [50.0, 100.0], "better +100% (+100 to +100) than run 1 (a)"),
        ("max", [100.0, 50.0], "worse -50.0% (-50.0 to -50.0) than run 1 (a)"),
    ] {
        let dir = TestDir::new();
        Run::new(objective, &[200.0; 8]).save(&dir, "a");
        Run::new(objective, &[100.0; 8]).save(&dir, "b");
        assert_eq!(verdict_line(&dir, "report a b"), conclusion);
        let report = dir.json("report a b --json");
        assert_eq!(column(&report["runs"], "relative_score"), json!(relative));
    }
}

#[test]
fn negative_scores_compare_by_their_difference() {
    let dir = TestDir::new();
    Run::new("max", &[-20.0; 8]).save(&dir, "a");
    Run::new("max", &[-10.0; 8]).save(&dir, "b");
    let expected = "better +50.0% (+50.0 to +50.0) than run 1 (a)";
    assert_eq!(verdict_line(&dir, "report a b --scoring absolute"), expected);
    assert_eq!(dir.json("report a b --json")["runs"][0]["relative_score"], 50.0);
}

#[test]
fn a_failure_does_not_lower_a_minimised_mean() {
    let dir = TestDir::new();
    Run::new("min", &[10.0, FAILED, 30.0]).save(&dir, "a");
    let expected = "Run 1 (a): 2 of 3 accepted (1 wrong), mean score 20 where accepted.";
    assert_eq!(first_line(&dir, "report a"), expected);
    let run = dir.json("report a --json")["runs"][0].take();
    assert_eq!(column(&run["worst"], "case"), json!(["0002", "0003", "0001"]));
    assert_eq!(column(&run["cases"], "relative_score"), json!([null, 0.0, null]));
}

#[test]
fn a_solver_that_fails_quickly_is_neither_within_noise_nor_faster() {
    let dir = TestDir::new();
    Run::new("exact", &[100.0; 10]).save(&dir, "right");
    let mut scores = [100.0; 10];
    scores[..2].fill(FAILED);
    let mut hasty = Run::new("exact", &scores);
    hasty.results[..2].iter_mut().for_each(|result| result["cpu_ms"] = json!(0.0));
    hasty.save(&dir, "hasty");
    let text = dir.output("report right hasty");
    assert!(text.contains("\n  worse, 2 new failures  -2 cases  than run"), "{text}");
    assert!(!text.contains("within noise") && !text.contains("better"), "{text}");
    let pair = dir.json("report right hasty --json")["pairs"][0].take();
    assert_eq!(pair["cpu_ms_difference"]["mean"], 0.0);
    assert_eq!(pair["both_accepted"], 8);
}

#[test]
fn failures_cost_what_they_would_in_the_contest_and_are_always_named() {
    let dir = TestDir::new();
    Run::new("min", &[100.0; 20]).save(&dir, "safe");
    for (failures, outcome, p_value) in
        [(0, "better", 1.0), (2, "better", 0.5), (10, "unclear", 0.001_953), (18, "worse", 0.0)]
    {
        let mut scores = [50.0; 20];
        scores[..failures].fill(FAILED);
        Run::new("min", &scores).save(&dir, "bold");
        let pair = dir.json("report safe bold --json")["pairs"][0].take();
        assert_eq!(pair["outcome"], outcome);
        assert!((pair["failures"]["p_value"].as_f64().unwrap() - p_value).abs() < 1e-5);
        let named = format!("{failures} new failures");
        assert_eq!(pair["conclusion"].as_str().unwrap().contains(&named), failures > 0);
    }
}

#[test]
fn little_evidence_is_not_called_clear() {
    let dir = TestDir::new();
    Run::new("max", &[10.0, 10.0]).save(&dir, "a");
    Run::new("max", &[11.0, 11.0]).save(&dir, "b");
    assert!(verdict_line(&dir, "report a b").starts_with("unclear +10.0% against"));
    assert_eq!(verdict_line(&dir, "report a a"), "same 0.0% (on every input) as run 1 (a)");
}

#[test]
fn extreme_scores_and_empty_runs_are_reported() {
    let dir = TestDir::new();
    Run::new("max", &[1.7e308, -1.7e308, 5e-324, 0.0]).save(&dir, "runs/a");
    Run::new("max", &[-1.7e308, 1.7e308, 1.7e308, 1.7e308]).save(&dir, "runs/b");
    let mut empty = Run::new("max", &[1.0]);
    empty.results.clear();
    empty.save(&dir, "runs/c");
    for folders in ["runs", "runs/c", "runs/a runs/b runs/c"] {
        for flags in ["", " --json", " --csv", " --table", " --rank --csv", " --failures"] {
            let text = dir.output(&format!("report {folders}{flags}"));
            assert!(!text.is_empty() && !text.contains("NaN"), "{folders}{flags}: {text}");
        }
    }
    assert_eq!(
        first_line(&dir, "report runs/c"),
        "Run 3 (runs/c): no results. It was interrupted, with 1 case not run."
    );
}
