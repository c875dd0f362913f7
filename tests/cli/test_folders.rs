//! `run --inputs` on folders as judges lay them out, and how their answers are judged.

use serde_json::json;

use crate::problems::column;
use crate::test_dir::{Ran, TestDir, signal, wait_until};

const GARDEN: &str = "1\nP\n0\n";

#[test]
fn nested_tests_are_found_and_what_lies_beside_them_is_not() {
    let dir = TestDir::new();
    for input in ["sample/1.in", "secret/group1/1.in", "01", "OLD.IN"] {
        dir.write(&format!("data/{input}"), GARDEN);
    }
    let others = "sample/1.ans sample/1.desc sample/1.hint testdata.yaml 01.a OLD.OUT .git/HEAD \
                  invalid_input/1.in out/1.txt";
    for other in others.split(' ') {
        dir.write(&format!("data/{other}"), "no garden");
    }
    let run = "run roses --inputs data --out data/run --time 60s";
    dir.run(run).exits(0).prints("4 accepted").says("left out 1 file");
    assert_eq!(
        column(&dir, "data/run", "case"),
        json!(["01", "OLD", "sample/1", "secret/group1/1"])
    );
    assert_eq!(dir.read("data/run/cases/secret/group1/1.in"), GARDEN);
    dir.run(run).exits(0).prints("4 cases (4 recorded earlier)");
}

#[test]
fn an_input_without_a_case_passes_nobody() {
    for (puzzle, text) in
        [("roses", "0\n"), ("roses", ""), ("centipedes", "\n"), ("black-white", "")]
    {
        let dir = TestDir::new();
        dir.write("in/a.in", text)
            .run(&format!("run {puzzle} --inputs in -- true"))
            .exits(2)
            .says("a.in");
        assert!(!dir.path("runs").exists());
    }
}

#[test]
fn inputs_get_the_warnings_that_solve_gives() {
    let dir = TestDir::new();
    dir.write("in/a.in", format!("{GARDEN}{GARDEN}"));
    let warning = dir.run("solve roses in/a.in").exits(0).says("warning").err;
    dir.run("run roses --inputs in --out run -- true").exits(0).says(&warning);
}

#[test]
fn strict_forgives_nothing_that_the_contest_would_not() {
    let dir = TestDir::new();
    dir.write("solver.sh", "\"$GRIDWRIGHT\" solve roses | sed 's/$/ /'");
    let run =
        |flags: &str| dir.run(&format!("run roses --seeds 1 --time 60s {flags} -- sh solver.sh"));
    run("--out lenient").exits(0).prints("1 accepted");
    run("--out strict --strict").exits(0).prints("1 failed");
    run("--out lenient --strict").exits(2).says("--strict");
}

#[test]
fn judging_has_a_deadline_that_does_not_blame_the_solver() {
    let dir = TestDir::new();
    dir.write("solver.sh", "\"$GRIDWRIGHT\" solve roses");
    let run = |flags: &str| {
        dir.run(&format!("run roses --seeds 1 --out run --time 60s {flags} -- sh solver.sh"))
    };
    run("--judge-time 1ns").exits(3).prints("0 failed, 1 not judged").says("--judge-time");
    assert_eq!(dir.read("run/results.jsonl"), "");
    run("--judge-time 1m").exits(0).prints("1 accepted");
}

#[test]
fn judging_hears_a_request_to_stop() {
    let dir = TestDir::new();
    let solver = "cd \"$GRIDWRIGHT_TEST\"; touch begun; until [ -e go ]; do sleep 0.01; done; \"$GRIDWRIGHT\" solve roses; touch done";
    let run = "run roses --seeds 1 --size 5 --cases 50000 --out run --time 1h -- sh solver.sh";
    let runner = dir.write("solver.sh", solver).start(run);
    // The runner is held until the answer is there, so that the request finds it about to judge.
    wait_until(|| dir.path("begun").exists());
    signal(&runner, "STOP");
    dir.write("go", "");
    wait_until(|| dir.path("done").exists());
    signal(&runner, "TERM");
    signal(&runner, "CONT");
    Ran::of(runner).exits(130);
    assert_eq!(dir.read("run/results.jsonl"), "");
}
