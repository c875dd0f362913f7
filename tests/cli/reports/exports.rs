use std::collections::HashMap;

use serde_json::json;

use super::invented::{FAILED, Run, column};
use crate::test_dir::TestDir;

#[test]
fn in_csv_figures_stay_figures_and_text_stays_text() {
    let dir = TestDir::new();
    let mut run = Run::new("min", &[-2.5, FAILED]).with("note", json!("@SUM(1), \"a\"\nb"));
    run.results[0]["variables"] = json!({ "score": -7, "=x": "+cmd" });
    run.results[1]["detail"] = json!("=HYPERLINK(1)");
    run.save(&dir, "=run");
    let text = dir.output("report =run --csv");
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let cells = |name: &str| [rows[0][name].as_str(), rows[1][name].as_str()];
    assert_eq!(cells("run"), ["'=run"; 2]);
    assert_eq!(cells("case"), ["0001", "0002"]);
    assert_eq!(cells("verdict"), ["accepted", "wrong"]);
    assert_eq!(cells("score"), ["-2.5", ""]);
    assert_eq!(cells("data_score"), ["-7", ""]);
    assert_eq!(cells("'=x"), ["'+cmd", ""]);
    assert_eq!(cells("detail"), ["", "'=HYPERLINK(1)"]);
    assert_eq!(cells("note"), ["'@SUM(1), \"a\"\\nb"; 2]);
    assert_eq!(dir.output("report =run --csv --failures").lines().count(), 2);
}

#[test]
fn cases_are_split_by_a_variable() {
    let dir = TestDir::new();
    let mut run = Run::new("max", &(1..=14).map(f64::from).collect::<Vec<_>>());
    run.results[12]["variables"] = json!({ "N": "huge" });
    run.results[13]["variables"] = json!({});
    run.save(&dir, "a");
    let groups = dir.json("report a --by n --json")["split"]["groups"].take();
    let labels = json!(["1 to 3", "4 to 6", "7 to 9", "10 to 12", "huge", "(none)"]);
    assert_eq!(column(&groups, "label"), labels);
    let means = groups.as_array().unwrap().iter().map(|group| &group["runs"][0]["mean_score"]);
    assert!(means.eq(&[2.0, 5.0, 8.0, 11.0, 13.0, 14.0].map(|mean| json!(mean))));
    dir.run("report a --by N").prints("By N").prints("10 to 12");
    dir.run("report a --by N --csv").prints("4 to 6,4,6,a,3,3,5,,10\n");
    dir.run("report a --by M").exits(2).says("no variable called M: these runs have N");
}

#[cfg(unix)]
#[test]
fn every_failure_is_listed_with_a_command_that_replays_it() {
    let dir = TestDir::new();
    let script = "echo \"it's $GRIDWRIGHT_CASE;\"\n\tcat";
    let mut run = Run::new("min", &[FAILED; 30]).with("command", json!(["sh", "-c", script]));
    run.results[0]["verdict"] = json!("accepted");
    run.save(&dir, "$(a)");
    let errors: String = (1..=9).map(|line| format!("\u{1b}line {line}\n[DATA] n = 1\n")).collect();
    dir.write("$(a)/cases/0030.in", "the input").write("$(a)/cases/0030.err", errors);
    let text = dir.output("report $(a) --failures");
    assert!(text.starts_with("$(a) fails 29 of 30 cases."));
    assert_eq!(text.matches("wrong: a city is left out").count(), 2);
    assert!(text.contains("The same failure on 27 more cases: "), "{text}");
    assert!(text.contains("line 5") && text.contains("line 9") && !text.contains("[DATA]"));
    assert!(!text.contains("line 4") && !text.contains('\u{1b}'));
    let replay = text.split("replay: ").nth(1).unwrap();
    let replayed = dir.command("sh").args(["-c", replay]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&replayed.stdout), "it's 0030;\nthe input");
    let listed = dir.json("report $(a) --failures --json");
    assert_eq!(listed["runs"][0]["failures"][28]["replay"], replay.trim_end());
}

#[test]
fn a_page_is_never_written_over_a_record() {
    let dir = TestDir::new();
    Run::new("min", &[1.0]).save(&dir, "runs/a");
    for file in ["runs/a/results.jsonl", "runs/a/run.json"] {
        let before = dir.read(file);
        for folder in ["runs", "runs/a"] {
            dir.run(&format!("report {folder} --html {file}")).exits(2).says("record");
        }
        assert_eq!(dir.read(file), before);
    }
}

#[test]
fn a_stray_copy_of_the_results_is_not_counted() {
    let dir = TestDir::new();
    Run::new("min", &[1.0, 9.0]).save(&dir, "a");
    dir.write("a/results-old.jsonl", dir.read("a/results.jsonl"));
    let mut run = Run::new("min", &[3.0, 3.0]);
    run.results.pop();
    run.save(&dir, "a");
    assert_eq!(dir.json("report a --json")["runs"][0]["total_score"], 3.0);
}
