//! The faults that users of other runners have met, each with real child processes.

use serde_json::Value;

use crate::test_dir::{Ran, TestDir, signal, wait_until};

const SOLVE: &str = "\"$GRIDWRIGHT\" solve roses";

/// Runs a shell script as the solver of one input, and returns its record.
fn record_of(dir: &TestDir, flags: &str, script: &str) -> Value {
    dir.write("solver.sh", script)
        .output(&format!("run roses --seeds 1 --out run {flags} -- sh solver.sh"));
    serde_json::from_str(&dir.read("run/results.jsonl")).unwrap()
}

fn verdict_of(flags: &str, script: &str) -> Value {
    record_of(&TestDir::new(), flags, script)["verdict"].take()
}

/// One child in the solver's process group, and an orphan in a session of its own.
const BREED: &str = "sleep 600 & echo $! >> \"$GRIDWRIGHT_TEST/pids\"; (setsid sleep 600 & echo $! >> \"$GRIDWRIGHT_TEST/pids\")";

/// A stalled machine may stop the solver before it has done its part, so try again with more time.
fn with_growing_limit<T>(attempt: impl Fn(u32) -> Option<T>) -> T {
    [1, 4, 16, 64].into_iter().find_map(attempt).expect("the solver never got far enough")
}

fn survivors(dir: &TestDir) -> usize {
    let pids = dir.read("pids");
    assert_eq!(pids.lines().count(), 2);
    pids.lines().filter(|pid| std::fs::exists(format!("/proc/{pid}")).unwrap()).count()
}

#[test]
fn each_verdict_is_given_for_its_fault() {
    for (script, verdict) in [
        (SOLVE.to_owned(), "accepted"),
        (format!("{SOLVE} | sed 's/$/ \\r/'"), "accepted"),
        (format!("{SOLVE} | sed 's/most /most 1/'"), "wrong"),
        (format!("{SOLVE} | tr '\\n' ' '"), "malformed"),
        ("true".into(), "malformed"),
        (format!("{SOLVE}; exit 1"), "crashed"),
        ("echo wrong; kill -SEGV $$".into(), "crashed"),
    ] {
        assert_eq!(verdict_of("--time 1h", &script), verdict, "{script}");
    }
    assert_eq!(verdict_of("--time 200ms", &format!("{SOLVE}; sleep 600")), "too_slow");
}

#[test]
fn no_descendant_outlives_its_case() {
    let dir = TestDir::new();
    assert_eq!(record_of(&dir, "--time 1h", &format!("{BREED}; {SOLVE}"))["verdict"], "accepted");
    assert_eq!(survivors(&dir), 0);

    let (dir, record) = with_growing_limit(|seconds| {
        let dir = TestDir::new();
        let record = record_of(&dir, &format!("--time {seconds}"), &format!("{BREED}; wait"));
        (dir.read("pids").lines().count() == 2).then_some((dir, record))
    });
    assert_eq!((&record["verdict"], survivors(&dir)), (&"too_slow".into(), 0));
}

#[test]
fn no_descendant_outlives_an_interrupted_or_killed_runner() {
    for name in ["INT", "KILL"] {
        let dir = TestDir::new();
        let runner = dir
            .write("solver.sh", format!("{BREED}; wait"))
            .start("run roses --seeds 1 --out run --time 1h -- sh solver.sh");
        wait_until(|| dir.read("pids").lines().count() == 2);
        signal(&runner, name);
        let ran = Ran::of(runner);
        assert_eq!((ran.code, survivors(&dir)), ((name == "INT").then_some(130), 0));
        assert_eq!(dir.read("run/results.jsonl"), "", "an interrupted case has no verdict");
    }
}

#[test]
fn floods_are_cut_off_and_do_not_fill_the_disk() {
    let dir = TestDir::new();
    assert_eq!(
        record_of(&dir, "--time 1h --output-limit 1MB", "yes")["verdict"],
        "too_much_output"
    );
    assert!(dir.read("run/cases/0001.out").len() <= 65_536);

    let dir = TestDir::new();
    let chatty = format!("echo first >&2; yes | head -c 5000000 >&2; echo last >&2; {SOLVE}");
    assert_eq!(record_of(&dir, "--time 1h", &chatty)["verdict"], "accepted");
    let kept = dir.read("run/cases/0001.err");
    assert!(kept.len() <= 65_536 && kept.starts_with("first\n") && kept.ends_with("last\n"));
}

#[test]
fn a_solver_that_never_reads_a_large_input_stalls_nothing() {
    assert_eq!(verdict_of("--time 1h --cases 3000", "yes | head -c 300000"), "malformed");
}

#[test]
fn memory_is_resident_and_summed_over_children() {
    let hog = "dd if=/dev/zero bs=40M count=1 2>/dev/null | sleep 600";
    assert_eq!(
        verdict_of("--time 1h --memory 100MB", &format!("{hog} & {hog} & {hog}")),
        "too_much_memory"
    );
    // A JVM reserves far more address space than it touches, and so does this.
    let reserves = format!("dd if=/dev/null bs=500M; {SOLVE}");
    assert_eq!(verdict_of("--time 1h --memory 100MB", &reserves), "accepted");
}

#[test]
fn parallel_cases_are_each_charged_their_own_usage() {
    let dir = TestDir::new();
    dir.write("inputs/heavy.txt", "1\nP\n").write("inputs/light.txt", "3\n...\n.P.\n...\n");
    let script = "read side; if [ $side = 1 ]; then dd if=/dev/zero of=/dev/null bs=80M count=9; touch done; else until [ -e done ]; do sleep 0.1; done; fi";
    dir.write("solver.sh", script)
        .output("run roses --inputs inputs --out run --jobs 2 --time 1h -- sh solver.sh");
    let cases = dir.json("report run --json")["runs"][0]["cases"].take();
    let peak = |index: usize| cases[index]["peak_bytes"].as_u64().unwrap() >> 20;
    assert!(peak(0) >= 80 && peak(1) < 40, "{cases}");
}

#[test]
fn the_command_is_run_as_given_without_a_shell() {
    let dir = TestDir::new();
    dir.output("run roses --seeds 1 --out run -- echo $HOME;touch *");
    assert_eq!(dir.read("run/cases/0001.out"), "$HOME;touch *\n");
    dir.run("run roses --seeds 1 --out typo -- ./no-such-solver").exits(2).says("no such program");
    assert!(!dir.path("typo").exists());
}

fn shell(dir: &TestDir, script: &str) -> Ran {
    Ran::of(dir.command("bash").args(["-c", script]).spawn().unwrap())
}

#[test]
fn no_descendant_outlives_a_killed_supervisor() {
    let dir = TestDir::new();
    dir.write("solver.sh", format!("{BREED}; kill -KILL $PPID; wait"));
    dir.run("run roses --seeds 1 --out run --time 1h -- sh solver.sh").exits(2).says("supervisor");
    assert_eq!(survivors(&dir), 0);
    assert_eq!(dir.read("run/results.jsonl"), "");
}

#[test]
fn the_stack_may_take_all_the_memory() {
    let dir = TestDir::new();
    record_of(&dir, "--time 1h --memory 64MB", "ulimit -s");
    let kilobytes = dir.read("run/cases/0001.out");
    assert!(kilobytes.trim().parse().unwrap_or(u64::MAX) >= 65_536, "{kilobytes}");
}

#[test]
fn pages_that_forked_children_share_count_once() {
    let fill = "text=$(head -c 20000000 /dev/zero | tr '\\0' x)";
    let forks = "for child in $(seq 12); do (sleep 1; true) & done; wait";
    let record = record_of(
        &TestDir::new(),
        "--time 1h --memory 150MB",
        &format!("{fill}; {forks}; {SOLVE}"),
    );
    assert_eq!(record["verdict"], "accepted", "{record}");
}

#[test]
fn a_slow_solver_is_told_by_how_much() {
    let (limit, record) = with_growing_limit(|seconds| {
        let record =
            record_of(&TestDir::new(), &format!("--time {seconds}"), &format!("sleep {seconds}.1"));
        record["detail"].as_str()?.contains("took").then_some((f64::from(1000 * seconds), record))
    });
    let took = record["wall_ms"].as_f64().unwrap().ceil();
    let detail = format!("more than {limit} ms: took {took} ms, {} ms too long", took - limit);
    assert_eq!(record["verdict"], "too_slow");
    assert!(record["detail"].as_str().unwrap().starts_with(&detail), "{record}");

    let record = record_of(&TestDir::new(), "--time 100ms", "sleep 600");
    assert!(record["detail"].as_str().unwrap().contains("still running at"), "{record}");
}

#[test]
fn an_ignored_sigchld_hides_no_exit_code() {
    let dir = TestDir::new();
    dir.write("solver.sh", "exit 3");
    let run = "trap '' CHLD; exec \"$GRIDWRIGHT\" run roses --seeds 1 --out run --time 1h --build true -- sh solver.sh";
    shell(&dir, run).exits(0);
    assert!(dir.read("run/results.jsonl").contains("\"exit code 3\""));
}

#[test]
fn too_many_jobs_are_refused_before_any_solver_is_blamed() {
    let dir = TestDir::new();
    let run = "\"$GRIDWRIGHT\" run roses --seeds 1-1000 --jobs 1000 --out run -- true";
    // Too few open files for the supervisors, and a thread's stack that cannot be had.
    for shortage in ["ulimit -n 40", "export RUST_MIN_STACK=$((1 << 60))"] {
        shell(&dir, &format!("{shortage}; {run}")).exits(2).says("Try a smaller --jobs");
        assert_eq!(dir.read("run/results.jsonl"), "");
    }
}

#[test]
fn a_command_that_cannot_start_gets_advice_that_helps() {
    let dir = TestDir::new();
    dir.write("main.cpp", "int main() {}")
        .write("main.py", "print(1)")
        .write("plain", "#!/bin/sh\n");
    dir.write_program("crlf.py", "#!/usr/bin/env python3\r\nprint(1)\r\n");
    dir.write_program("marked.cpp", "int main() {}");
    dir.write_program("lost", "#!/no/such/interpreter\n");
    dir.write_program("here", "#!/bin/sh\n");
    for (command, advice) in [
        ("main.cpp", "c++ -O2 -o solver main.cpp"),
        ("./marked.cpp", "compile it"),
        ("./main.py", "try python3 ./main.py"),
        ("./crlf.py", "CRLF"),
        ("./lost", "asks for /no/such/interpreter"),
        ("./plain", "chmod +x ./plain"),
        ("here", "try ./here"),
    ] {
        dir.run(&format!("run roses --seeds 1 -- {command}")).exits(2).says(advice);
    }
    assert!(!dir.path("runs").exists());
}

#[test]
fn a_solver_dies_even_if_the_runner_and_its_supervisor_are_killed_together() {
    let dir = TestDir::new();
    dir.write(
        "solver.sh",
        "[ $GRIDWRIGHT_CASE = 0001 ] && exit; echo $PPID $$ > \"$GRIDWRIGHT_TEST/pids\"; exec sleep 600",
    );
    let runner = dir.start("run roses --seeds 1-2 -j 1 --out run --time 1h -- sh solver.sh");
    wait_until(|| dir.read("pids").ends_with('\n'));
    let pids = dir.read("pids");
    let (supervisor, solver) = pids.trim().split_once(' ').unwrap();
    signal(&runner, "STOP");
    shell(&dir, &format!("kill -KILL {supervisor} {}", runner.id())).exits(0);
    Ran::of(runner);
    // A process that has ended has no command line, even before it is reaped.
    wait_until(|| std::fs::read(format!("/proc/{solver}/cmdline")).unwrap_or_default().is_empty());
}

#[test]
fn a_solver_starts_as_it_would_from_a_shell() {
    let dir = TestDir::new();
    let script = r"tr '\0' '\n' < /proc/$$/environ | grep -e ^HEAT -e ^GRIDWRIGHT_CASE | sort";
    dir.write("solver.sh", format!("{script}; kill -PIPE $$"));
    let run =
        "\"$GRIDWRIGHT\" run roses --seeds 1 --out run --time 1h --sweep HEAT=2 -- sh solver.sh";
    shell(&dir, &format!("HEAT=1 HEATH=3 GRIDWRIGHT_CASE=x {run}")).exits(0);
    let output = dir.read("run/HEAT=2/cases/0001.out");
    let variables: std::collections::BTreeSet<&str> = output.lines().collect();
    assert_eq!(variables, ["GRIDWRIGHT_CASE=0001", "HEAT=2", "HEATH=3"].into());
    assert!(dir.read("run/HEAT=2/results.jsonl").contains("SIGPIPE"));
}

#[test]
fn a_program_that_the_system_cannot_start_is_not_a_crash() {
    let dir = TestDir::new();
    dir.write("interpreter", "").write_program("inner", "#!./interpreter\n");
    dir.write_program("nested", "#!./inner\n");
    shell(&dir, r"printf 'MZ\n\0\ntouch shell\n' > foreign; chmod +x foreign").exits(0);
    for solver in ["nested", "foreign"] {
        dir.run(&format!("run roses --seeds 1 --out runs/{solver} --time 1h -- ./{solver}"))
            .exits(2)
            .says("cannot run ")
            .says(&format!("/{solver}"));
        assert_eq!(dir.read(&format!("runs/{solver}/results.jsonl")), "");
    }
    assert!(!dir.path("shell").exists());
}

#[test]
fn a_program_is_sought_along_the_path_that_it_is_given() {
    let dir = TestDir::new();
    dir.write("plain/cat", "").write_program("other/cat", "#!/bin/sh\necho other");
    dir.output("run roses --seeds 1 --out run --time 1h --sweep PATH=none:plain:other -- cat");
    let run = std::fs::read_dir(dir.path("run")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(std::fs::read_to_string(run.join("cases/0001.out")).unwrap(), "other\n");
}

#[test]
fn threads_start_under_a_limit_on_the_address_space() {
    let dir = TestDir::new();
    let run = "ulimit -v 8000000; ulimit -s > before; \"$GRIDWRIGHT\" run roses --seeds 1 --out run -- sh -c 'ulimit -s'";
    shell(&dir, run).exits(0);
    assert_eq!(dir.read("run/cases/0001.out"), dir.read("before"));
}
