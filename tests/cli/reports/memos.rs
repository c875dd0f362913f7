//! A history that was seen before comes from the cache, and must equal one that is read afresh.

use std::fs::{self, File};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::invented::{FAILED, Run, column};
use crate::test_dir::{TestDir, wait_until};

const PROBLEM: &str = "name = 'tour'\nobjective = 'min'\nscore = ['true']\n";

/// Reports until both runs are in the cache, and returns the report with the cache's files.
fn remembered(dir: &TestDir) -> (Value, Vec<PathBuf>) {
    let memos = || fs::read_dir(dir.cache().join("memos")).unwrap().map(|it| it.unwrap().path());
    let first = dir.json("report runs --json");
    wait_until(|| dir.json("report runs --json") == first && memos().count() == 2);
    assert_eq!(dir.json("report runs --json"), first);
    (first, memos().collect())
}

fn two_runs() -> TestDir {
    let dir = TestDir::new();
    dir.write("tour.toml", PROBLEM);
    let problem = json!({ "title": "tour", "objective": "min", "file": dir.path("tour.toml") });
    for (hour, scores) in [[100.0, FAILED, 300.0], [200.0, 400.0, 600.0]].iter().enumerate() {
        let run = Run::new("min", scores).at_hour(hour).with("problem", problem.clone());
        run.save(&dir, &format!("runs/{hour}"));
    }
    dir
}

#[test]
fn an_edit_is_seen_although_it_keeps_the_size_and_the_time() {
    let dir = two_runs();
    assert_eq!(column(&remembered(&dir).0["runs"], "total_score"), json!([400.0, 1200.0]));
    let results = "runs/1/results.jsonl";
    let time = dir.path(results).metadata().unwrap().modified().unwrap();
    dir.write(results, dir.read(results).replace("600.0", "700.0"));
    File::open(dir.path(results)).unwrap().set_modified(time).unwrap();
    let report = dir.json("report runs --json");
    assert_eq!(column(&report["runs"], "total_score"), json!([400.0, 1300.0]));
}

#[test]
fn a_new_variable_in_the_problem_file_is_seen() {
    let dir = two_runs();
    remembered(&dir);
    dir.run("report runs --by twice").exits(2);
    dir.write(
        "tour.toml",
        format!("{PROBLEM}parameters = ['N']\nderived = {{ twice = '2 * N' }}\n"),
    );
    dir.run("report runs --by twice").exits(0);
}

#[test]
fn a_filter_neither_uses_nor_changes_what_is_remembered() {
    let dir = two_runs();
    let (whole, _) = remembered(&dir);
    let filtered = dir.json("report runs --json --where N=1");
    assert_eq!(column(&filtered["runs"], "total_score"), json!([100.0, 200.0]));
    assert_eq!(dir.json("report runs --json"), whole);
}

#[test]
fn a_damaged_memo_is_replaced() {
    let dir = two_runs();
    let (report, memos) = remembered(&dir);
    let whole = fs::read(&memos[0]).unwrap();
    for place in (0..whole.len()).step_by(29) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x10;
        fs::write(&memos[0], damaged).unwrap();
        assert_eq!(dir.json("report runs --json"), report);
        assert_eq!(fs::read(&memos[0]).unwrap(), whole);
    }
}
