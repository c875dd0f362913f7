mod agreement;
mod best;
mod exports;
mod glance;
mod history;
mod invented;
mod measure;
mod memos;
mod pairs;
mod ranking;
#[cfg(unix)]
mod settling;
mod simulation;
mod verdicts;

use serde_json::json;

use crate::test_dir::TestDir;

const MANIFEST: &str = include_str!("../fixtures/format-1/run.json");
const RESULTS: &str = include_str!("../fixtures/format-1/results.jsonl");

/// A run over the fixture's first inputs, with these counts of shifts; 0 is a wrong answer.
fn invent(dir: &TestDir, name: &str, costs: &[u64]) {
    let lines = RESULTS.lines().zip(costs).map(|(line, &cost)| {
        let mut record: serde_json::Value = serde_json::from_str(line).unwrap();
        record["detail"] = json!("<script>\u{1b}[31m");
        (record["verdict"], record["cost"], record["score"]) = if cost == 0 {
            (json!("wrong"), json!(null), json!(0))
        } else {
            (json!("accepted"), json!(cost), json!(100 - cost))
        };
        format!("{record}\n")
    });
    dir.write(&format!("{name}/run.json"), MANIFEST)
        .write(&format!("{name}/results.jsonl"), lines.collect::<String>());
}

/// Users keep their runs: this fixture must open, whole, in every later release.
#[test]
fn a_run_in_format_1_opens_whole() {
    let dir = TestDir::new();
    dir.write("old/run.json", MANIFEST).write("old/results.jsonl", RESULTS);
    let run = dir.json("report old --json")["runs"][0].take();
    assert_eq!(
        (&run["planned"], &run["recorded"], run["verdicts"].as_object().unwrap().len()),
        (&json!(8), &json!(7), 7)
    );
    for (line, case) in RESULTS.lines().zip(run["cases"].as_array().unwrap()) {
        let stored: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        stored.iter().for_each(|(field, value)| assert_eq!(&case[field], value));
    }
    assert!(run["cases"][0]["best_known"].as_u64().unwrap() <= 13);
}

#[test]
fn a_newer_or_damaged_record_is_refused() {
    let dir = TestDir::new();
    dir.write("new/run.json", MANIFEST.replace("\"format\": 1", "\"format\": 999"))
        .run("report new")
        .exits(2)
        .says("needs a newer");
    dir.write("bad/run.json", MANIFEST)
        .write("bad/results.jsonl", format!("oops\n{RESULTS}"))
        .run("report bad")
        .exits(2)
        .says("line 1 is damaged (expected value at column 1)");
    dir.run("report nowhere").exits(2).says("no run is recorded");
}

#[test]
fn a_pair_of_runs_is_told_from_noise() {
    let dir = TestDir::new();
    invent(&dir, "base", &[8, 8, 8, 8]);
    invent(&dir, "better", &[4, 5, 4, 3]);
    invent(&dir, "mixed", &[7, 8, 9, 0]);
    let report = dir.json("report base better mixed --json");
    let tally = |index: usize| {
        ["wins", "ties", "losses"].map(|field| report["pairs"][index][field].as_u64().unwrap())
    };
    assert_eq!([tally(0), tally(1)], [[4, 0, 0], [1, 1, 2]]);
    let difference = &report["pairs"][0]["score_difference"];
    assert_eq!(difference["mean"], 4.0);
    assert!((difference["low"].as_f64().unwrap() - 2.701).abs() < 0.001);
    assert_eq!(report["runs"][0]["relative_score"], 50.0);
    assert_eq!(report["runs"][2]["worst"][0]["case"], "0004");
    dir.run("report base better")
        .prints("unclear  +4.3%  against run 1 (base)\n      Too few inputs differ");
    dir.run("report base mixed").prints("1 new failure, unclear").prints("Run 3 failed: 1 wrong");
}

#[cfg(unix)]
#[test]
fn names_and_solver_output_stay_text() {
    let dir = TestDir::new();
    invent(&dir, "<img>\u{7}", &[5, 0]);
    assert!(!dir.output("report <img>\u{7}").contains(['\u{1b}', '\u{7}']));
    dir.output("report <img>\u{7} <img>\u{7} --html page.html");
    let page = dir.read("page.html");
    assert!(
        page.contains("&lt;img&gt;") && page.contains("&lt;script&gt;") && page.contains("<svg")
    );
    assert!(!page.contains("<img") && !page.contains("<script>\\u{1b}"));
}
