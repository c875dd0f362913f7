//! A problem whose tester talks to the solver, and who is blamed when that goes wrong.

use serde_json::{Value, json};

use crate::problems::results;
use crate::test_dir::{Ran, TestDir};

const PROBLEM: &str = r#"objective = "max"
generate = ["echo", "{seed}"]
tester = ["sh", "tester.sh"]
visualize = ["cp", "{output}", "talk.svg"]
"#;
/// Starts the solver, tells it the input, and reads one line back.
const OPENING: &str = r#"read number; mkfifo to from
"$@" < to > from & solver=$!
exec 3> to 4< from
trap '' PIPE; echo $number >&3; read answer <&4; echo "$answer""#;
/// Like AtCoder's: it kills a solver that is wrong, and waits for one that is right.
const CLOSING: &str = r#"if [ "$answer" = $((2 * number)) ]; then wait $solver; echo "Score = $answer" >&2
else kill -KILL $solver; echo "not double" >&2; echo "Score = 0" >&2; fi"#;
const DOUBLE: &str = "read number; echo $((2 * number))";

fn run(tester: &str, solver: &str, flags: &str) -> (TestDir, Ran) {
    let dir = TestDir::new();
    dir.write("p/double.toml", PROBLEM).write("p/tester.sh", tester).write("solver.sh", solver);
    let ran = dir.run(&format!("run p/double.toml --seeds 21 --out run {flags} -- sh solver.sh"));
    (dir, ran)
}

fn record(closing: &str, solver: &str, flags: &str) -> Value {
    let (dir, ran) = run(&format!("{OPENING}\n{closing}"), solver, flags);
    ran.exits(0);
    results(&dir, "run").remove(0)
}

#[test]
fn the_solver_runs_in_its_own_folder_and_cannot_give_itself_a_score() {
    let solver = format!(
        "{DOUBLE}; echo '[DATA] turns = 1' > /dev/stderr; echo Score = 999 >&2; touch here"
    );
    let (dir, ran) = run(&format!("{OPENING}\n{CLOSING}"), &solver, "--time 60s");
    ran.exits(0).prints("1 accepted, 0 failed, mean score 42");
    assert_eq!(results(&dir, "run")[0]["variables"], json!({"p1": 21, "turns": 1}));
    assert_eq!(dir.read("run/cases/0021.svg"), "42\n");
    assert_eq!(dir.read("run/cases/0021.err"), "[DATA] turns = 1\nScore = 999\nScore = 42\n");
    assert!(dir.path("run/files/here").exists());
}

#[test]
fn the_solvers_faults_get_their_verdicts() {
    let hog = "dd if=/dev/zero bs=150M count=1 2>/dev/null | sleep 600";
    for (solver, flags, verdict, detail) in [
        ("echo 1; sleep 600", "--time 60s", "wrong", "not double"),
        ("echo Score = 9 >&2; exit 7", "--time 60s", "crashed", "exit code 7"),
        (&format!("{DOUBLE}; kill -ABRT $$"), "--time 60s", "crashed", "signal 6"),
        ("read number; read more", "--time 1s", "too_slow", "stopped; it was mostly idle"),
        (&format!("{DOUBLE}; sleep 600"), "--time 200ms", "too_slow", "still running"),
        #[cfg(target_os = "linux")]
        (hog, "--time 60s --memory 100MB", "too_much_memory", "100 MB"),
    ] {
        let record = record(CLOSING, solver, flags);
        assert_eq!(record["verdict"], verdict, "{solver}: {record}");
        assert!(record["detail"].as_str().unwrap().contains(detail), "{solver}: {record}");
    }
}

#[test]
fn the_testers_memory_is_not_the_solvers() {
    let closing = format!("dd if=/dev/zero of=/dev/null bs=150M count=3 2>/dev/null; {CLOSING}");
    assert_eq!(record(&closing, DOUBLE, "--time 60s --memory 100MB")["verdict"], "accepted");
}

#[test]
fn a_solver_that_dies_of_its_testers_leaving_is_judged_by_the_tester() {
    let closing = "exec 3>&- 4<&-; wait $solver; echo bad move >&2; echo Score = 0 >&2";
    let record = record(closing, "read number; echo 1; read more || exit 1", "--time 60s");
    assert_eq!((&record["verdict"], &record["detail"]), (&json!("wrong"), &json!("bad move")));
}

#[test]
fn a_broken_tester_is_the_problems_fault() {
    let waits = format!("{DOUBLE}; read more || {{ sleep 1; exit 1; }}");
    for (tester, solver, reason) in [
        ("echo Score = 5 >&2".to_owned(), DOUBLE, "never started the solver"),
        ("sleep 600".to_owned(), DOUBLE, "did not finish within 2s"),
        (format!("{OPENING}\nwait; sleep 600"), DOUBLE, "did not finish within 2s"),
        (format!("{OPENING}\nexit 3"), &waits, "failed (exit code 3)"),
    ] {
        let patience = if tester.contains("sleep") { "2s" } else { "60s" };
        let (dir, ran) = run(&tester, solver, &format!("--time 60s --judge-time {patience}"));
        ran.exits(2).says(&format!("the problem's tester {reason}"));
        assert_eq!(dir.read("run/results.jsonl"), "");
    }
}

#[test]
fn a_solver_that_fails_before_its_tester_does_keeps_its_verdict() {
    let closing = "exec 3>&- 4<&-; wait $solver || exit 1; echo Score = 5 >&2";
    let record = record(closing, "read number; echo 1; read more || exit 4", "--time 60s");
    assert_eq!(record["verdict"], "crashed");
    assert!(record["detail"].as_str().unwrap().contains("illegal move"), "{record}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solver_that_its_tester_kills_is_charged_only_its_own_usage() {
    let busy = "i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done";
    for signal in ["TERM", "KILL"] {
        let closing = format!("kill -{signal} $solver; {busy}; echo Score = $answer >&2");
        let own = record(&closing, &format!("{DOUBLE}; exec sleep 600"), "--time 60s");
        let with_work =
            record(&closing, &format!("{busy}; {DOUBLE}; exec sleep 600"), "--time 60s");
        assert_eq!(own["verdict"], "accepted");
        assert!(own["peak_bytes"].as_u64().unwrap() > 0);
        assert!(
            4.0 * own["cpu_ms"].as_f64().unwrap() < with_work["cpu_ms"].as_f64().unwrap(),
            "{own} {with_work}"
        );
    }
}

#[test]
fn a_solver_that_never_ends_is_too_slow_although_its_tester_does_not_wait() {
    let record = record("echo Score = $answer >&2", &format!("{DOUBLE}; sleep 600"), "--time 1s");
    assert_eq!(record["verdict"], "too_slow");
}
