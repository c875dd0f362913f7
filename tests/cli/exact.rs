//! Problems whose answers are right or wrong: a folder of tests, a checker, and a brute force.

use serde_json::json;

use crate::problems::column;
use crate::test_dir::{GRIDWRIGHT, Ran, TestDir};

/// The answer is the sum of two numbers. `wrong.sh` subtracts if the first number is 3 or more.
fn sums() -> TestDir {
    let dir = TestDir::new();
    dir.write("tests/01.in", "1 2\n").write("tests/01.out", "3\n");
    dir.write("tests/02.in", "3 4\n").write("tests/02.out", "7\n");
    dir.write("right.sh", "read a b; echo $((a + b))");
    dir.write("wrong.sh", "read a b; echo $((a < 3 ? a + b : a - b))");
    dir
}

/// Splits the arguments as a shell does. No clock can end a case, however busy the machine is.
fn gridwright(dir: &TestDir, arguments: &str) -> Ran {
    let arguments = arguments.replacen(" -- ", " --time 10m --judge-time 10m -- ", 1);
    let line = format!("exec \"$0\" {arguments}");
    Ran::of(dir.command("sh").args(["-c", &line, GRIDWRIGHT]).spawn().unwrap())
}

#[test]
fn a_failure_shows_the_first_difference_and_the_three_texts() {
    let dir = sums();
    gridwright(&dir, "run tests -- sh right.sh").exits(0);
    gridwright(&dir, "run tests --out bad -- sh wrong.sh").exits(1).says(
        "02: wrong: line 1, word 1: expected 7, given -1\n  input:\n    3 4\n  expected:\n    7\n  \
         given:\n    -1\n",
    );
    assert_eq!(column(&dir, "bad", "verdict"), json!(["accepted", "wrong"]));
}

#[test]
fn an_answer_as_people_save_it_gives_the_clean_verdict() {
    let dir = sums();
    let utf16: Vec<u8> = "\u{feff}3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("tests/01.out", utf16).write("tests/02.out", "\u{feff}\n\n 7 \r\n\r\n");
    dir.write("check.sh", r#"[ $(cat "$2") = $(tr -d '\r' < "$3") ]"#);
    for flags in ["", "--tolerance 0", "--checker 'sh check.sh'"] {
        gridwright(&dir, &format!("run tests {flags} -- sh right.sh")).exits(0);
        gridwright(&dir, &format!("run tests {flags} -- sh wrong.sh")).exits(1);
    }
}

#[test]
fn an_input_as_windows_saves_it_reaches_the_solver_as_plain_text() {
    let dir = sums();
    dir.write("tests/01.in", "\u{feff}1 2\n");
    gridwright(&dir, "run tests -- sh right.sh").exits(0);
}

#[test]
fn strict_minds_the_spacing() {
    let dir = sums();
    dir.write("spaced.sh", "echo \"$(sh wrong.sh) \"");
    gridwright(&dir, "run tests --strict -- sh right.sh").exits(0);
    gridwright(&dir, "run tests --strict --out run -- sh spaced.sh").exits(1).says("a space");
    assert_eq!(column(&dir, "run", "verdict"), json!(["malformed", "wrong"]));
}

#[test]
fn an_empty_input_and_an_empty_answer_are_a_test() {
    let dir = TestDir::new();
    dir.write("tests/1.in", "").write("tests/1.ans", "");
    gridwright(&dir, "run tests -- true").exits(0);
    gridwright(&dir, "run tests -- echo 1").exits(1).says("expected the end of the output");
}

#[test]
fn an_input_without_an_answer_is_not_judged_and_stops_nothing() {
    let dir = sums();
    (0..10).for_each(|n| _ = dir.write(&format!("tests/00{n}.in"), "5 5\n"));
    gridwright(&dir, "run tests --out run -j 1 -- sh right.sh").exits(2).says("no answer");
    assert_eq!(column(&dir, "run", "case"), json!(["01", "02"]));
    gridwright(&dir, "run tests --checker true -- sh right.sh").exits(2);
    gridwright(&dir, "run tests --reference 'sh right.sh' --out all -- sh wrong.sh").exits(1);
    assert_eq!(dir.read("all/cases/000.ans"), "10\n");
}

#[test]
fn a_corrected_answer_is_judged_anew_and_the_other_results_are_kept() {
    let dir = sums();
    let run = "run tests --out run -- sh right.sh";
    dir.write("tests/02.out", "8\n");
    gridwright(&dir, run).exits(1);
    let first = column(&dir, "run", "wall_ms")[0].take();
    dir.write("tests/02.out", "7\n");
    gridwright(&dir, "run tests --failed run -- sh right.sh").exits(0);
    gridwright(&dir, run).exits(0);
    assert_eq!(column(&dir, "run", "verdict"), json!(["accepted", "accepted"]));
    assert_eq!(column(&dir, "run", "wall_ms")[0], first);
    dir.write("tests/01.out", "4\n");
    gridwright(&dir, run).exits(1).says("expected 4, given 3");
    dir.write("tests/01.in", "2 2\n");
    gridwright(&dir, run).exits(0).says("reusing 1 old result");
}

#[test]
fn a_checker_has_the_arguments_and_exit_codes_of_testlib() {
    let dir = TestDir::new();
    for code in [0, 1, 2, 3] {
        dir.write(&format!("tests/{code}.in"), format!("{code}\n"));
        dir.write(&format!("tests/{code}.ans"), "jury\n");
    }
    dir.write("check.sh", r#"echo $(cat "$2" "$3") >&2; exit $(cat "$1")"#);
    gridwright(&dir, "run tests --checker 'sh check.sh' --out run -- echo mine")
        .exits(1)
        .says("3: not judged: the problem's checker failed (exit code 3)");
    assert_eq!(column(&dir, "run", "verdict"), json!(["accepted", "wrong", "malformed"]));
    assert_eq!(column(&dir, "run", "detail"), json!(["", "mine jury", "mine jury"]));
}

#[test]
fn a_checker_that_cannot_run_is_not_the_solvers_fault() {
    let dir = sums();
    dir.write("broken.sh", "if then").write("curt.sh", r#"cmp -s "$2" "$3" || ! echo WA"#);
    gridwright(&dir, "run tests --checker 'sh broken.sh' -- sh right.sh")
        .exits(2)
        .says("not judged");
    gridwright(&dir, "run tests --checker 'sh curt.sh' -- echo 0")
        .exits(1)
        .says("The same failure on 1 more case: 02");
}

#[test]
fn a_problem_file_does_the_same_with_a_folder_or_with_seeds() {
    let dir = sums();
    dir.write("seeds.txt", "2\n3\n").write(
        "p.toml",
        "objective = 'exact'\ninputs = 'tests'\ntolerance = 1e-3\nreference = ['sh', 'right.sh']\n\
         generate = ['echo', '{seed}', '1']",
    );
    dir.write("near.sh", "echo $(sh wrong.sh).0001");
    gridwright(&dir, "run p.toml --out a -- sh near.sh").exits(1);
    gridwright(&dir, "run p.toml --seeds 2-3 --out b -- sh near.sh").exits(1);
    dir.write("p.toml", dir.read("p.toml").replace("inputs = 'tests'", "seeds = 'seeds.txt'"));
    gridwright(&dir, "run p.toml --out c -- sh near.sh").exits(1);
    for run in ["a", "b", "c"] {
        assert_eq!(column(&dir, run, "verdict"), json!(["accepted", "wrong"]));
    }
    gridwright(&dir, "check p.toml tests/02.in tests/01.out").exits(1).prints("expected 7");
}

#[test]
fn a_wrong_answer_file_of_a_built_in_puzzle_gets_a_warning() {
    let dir = TestDir::new();
    dir.output("gen roses --seeds 1-2 --cases 1 --size 5 --dir tests --answers");
    dir.write("tests/0002.ans", "At most 99 rose(s) trampled.\n");
    let ran = dir.run("run roses --inputs tests --time 10m").exits(0).says("tests/0002.ans");
    assert!(!ran.err.contains("0001.ans"), "{ran:?}");
}

#[test]
fn stress_finds_the_smallest_input_on_which_a_brute_force_differs() {
    let dir = sums();
    dir.write("gen.sh", "echo $((1000 / ($1 + 1))) 1");
    let stress = "stress --generator 'sh gen.sh {seed}' --reference 'sh right.sh' --for 1h \
                  --shrink-for 1h --runs 20";
    gridwright(&dir, &format!("{stress} -- sh right.sh")).exits(0).says("No failure in 20");
    let ran = gridwright(&dir, &format!("{stress} -- sh wrong.sh")).exits(1);
    assert_eq!(ran.says("Expected:\n91\n\nGiven:\n89").out, "90 1\n");
}

#[test]
fn stress_does_not_blame_the_solver_for_a_tool_that_fails() {
    let dir = sums();
    for (tools, culprit) in [
        ("--generator false --reference cat", "generator failed"),
        ("--generator 'echo 1' --reference false", "reference failed"),
    ] {
        let scratch = dir.path("tests");
        let line = format!("TMPDIR='{}' \"$0\" stress {tools} -- false", scratch.display());
        let stress = dir.command("sh").args(["-c", &line, GRIDWRIGHT]).spawn().unwrap();
        assert_eq!(Ran::of(stress).exits(2).says(culprit).out, "");
    }
    gridwright(&dir, "stress --generator 'echo 1' -- cat").exits(2).says("--reference");
}

#[test]
fn a_submission_that_does_not_build_is_a_row_until_the_next_attempt() {
    let dir = sums();
    gridwright(&dir, "run tests --out marks/ann -- sh right.sh").exits(0);
    dir.write("build.sh", "echo 'main.c:1: error: no semicolon' >&2; exit 1");
    let fay = "run tests --out marks/fay --build 'sh build.sh' -- sh fay.sh";
    gridwright(&dir, fay).exits(2).says("no semicolon");
    let sheet = dir.output("report marks --table --csv");
    assert!(sheet.contains("marks/fay,0,"), "{sheet}");
    dir.run("report marks --table").exits(0).prints("not built");
    dir.run("report marks/fay --failures").exits(0).prints("no semicolon");
    dir.run("extend marks/fay").exits(2).says("did not build");
    dir.write("build.sh", "cp right.sh fay.sh");
    gridwright(&dir, fay).exits(0);
    assert!(!dir.output("report marks --table").contains("not built"));

    // A build that fails must not replace results.
    dir.write("build.sh", "exit 1");
    gridwright(&dir, fay).exits(2);
    assert_eq!(column(&dir, "marks/fay", "verdict"), json!(["accepted", "accepted"]));
}

#[test]
fn flags_of_other_commands_are_pointed_to_the_right_ones() {
    sums().run("run tests -c ./sol").exits(2).says("-- ./sol");
    TestDir::new().run("run roses --seed 1").exits(2).says("--seeds");
}
