//! A run keeps what it ran, and its record never holds two versions of that.

use std::process::Child;

use serde_json::json;

use crate::problems::column;
use crate::test_dir::{Ran, TestDir, signal, wait_until};

/// The input is the seed, and the score is what the solver prints.
pub const ECHO_PROBLEM: &str = r#"name = "echo"
objective = "max"
time = "1h"
seeds = "1-4"
generate = ["echo", "{seed}"]
score = ["sed", "s/^/Score = /", "{output}"]
"#;
/// Holds up the second case until the test has made its change.
const GATE: &str =
    "[ $GRIDWRIGHT_CASE = 0002 ] && { touch waiting; until [ -e go ]; do sleep 0.01; done; }";

pub fn project() -> TestDir {
    let dir = TestDir::new();
    dir.write("p.toml", ECHO_PROBLEM);
    dir
}

pub fn shell(dir: &TestDir, script: &str) -> Ran {
    Ran::of(dir.command("sh").args(["-c", script]).spawn().unwrap())
}

fn held_at_the_gate(dir: &TestDir, solver: &str) -> Child {
    let runner = dir.start(&format!("run p.toml -j 1 --out runs/a -- {solver}"));
    wait_until(|| dir.path("waiting").exists());
    runner
}

fn replace(dir: &TestDir, name: &str, text: &str) {
    dir.write_program("next", text);
    std::fs::rename(dir.path("next"), dir.path(name)).unwrap();
    dir.write("go", "");
}

#[test]
fn a_program_or_a_script_with_its_modules_can_be_replaced_during_a_run() {
    for (solver, edited) in [("./main.sh", "main.sh"), ("sh main.sh", "lib/part.sh")] {
        let dir = project();
        dir.write_program(
            "main.sh",
            &format!("#!/bin/sh\n{GATE}; . \"$(dirname \"$0\")/lib/part.sh\""),
        );
        let runner = held_at_the_gate(dir.write("lib/part.sh", "echo 5"), solver);
        replace(&dir, edited, "#!/bin/sh\necho 9");
        Ran::of(runner).exits(0);
        assert_eq!(column(&dir, "runs/a", "score"), json!([5.0, 5.0, 5.0, 5.0]));
        dir.run(&format!("run p.toml --seeds 1-5 --out runs/a -- {solver}"))
            .exits(2)
            .says(&format!("changed since, in {edited}"));
    }
}

#[test]
fn any_other_change_stops_the_run_and_names_the_file() {
    let cases = [
        ("cat beam.txt", "beam.txt", "5", "9"),
        ("target/release/real", "target/release/real", "#!/bin/sh\necho 5", "#!/bin/sh\necho 9"),
        #[cfg(target_os = "linux")]
        ("cat .hid\"\"den", ".hidden", "5", "9"),
    ];
    for (line, file, before, after) in cases {
        let dir = project();
        dir.write(".gitignore", "target")
            .write("main.sh", format!("{GATE}; {line}"))
            .write_program(file, before);
        let runner = held_at_the_gate(&dir, "sh main.sh");
        replace(&dir, file, after);
        Ran::of(runner).exits(2).says(&format!("changed during the run, in {file}"));
        assert_eq!(column(&dir, "runs/a", "score"), json!([5.0]));
        dir.run("run p.toml --out runs/a -- sh main.sh")
            .exits(2)
            .says(&format!("changed since, in {file}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn outputs_and_unrelated_files_may_change() {
    let dir = project();
    let script = format!(
        "{GATE}; echo x >> log.txt; echo 5 > work.txt; cat work.txt; echo y > \"$(dirname \"$0\")/beside\""
    );
    dir.write("main.sh", script)
        .write("log.txt", "")
        .write("work.txt", "")
        .write("notes.txt", "")
        .write("main.cpp", "");
    let runner = held_at_the_gate(&dir, "sh main.sh");
    dir.write("notes.txt", "an idea").write("main.cpp", "int main() {}").write("go", "");
    Ran::of(runner).exits(0);
    dir.run("run p.toml --seeds 1-6 -j 1 --out runs/a -- sh main.sh")
        .exits(0)
        .prints("6 cases (4 recorded earlier)");
    assert_eq!((dir.read("log.txt").lines().count(), dir.read("beside")), (6, "y\n".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_may_be_read_while_it_grows() {
    use std::io::Write;

    let dir = project();
    dir.write("main.sh", format!("{GATE}; echo 5")).write("progress.txt", "begun\n");
    let mut log = std::fs::File::options().append(true).open(dir.path("progress.txt")).unwrap();
    let runner = held_at_the_gate(&dir, "sh main.sh");
    assert_eq!(dir.read("progress.txt"), "begun\n");
    log.write_all(b"going\n").unwrap();
    assert_eq!(dir.read("progress.txt"), "begun\ngoing\n");
    dir.write("go", "");
    Ran::of(runner).exits(0);
    dir.run("run p.toml --seeds 1-6 --out runs/a -- sh main.sh")
        .exits(0)
        .prints("4 recorded earlier");
}

#[test]
fn variables_are_recorded_and_replayed_in_a_project_that_has_moved() {
    let dir = TestDir::new();
    dir.write("old/p.toml", ECHO_PROBLEM)
        .write("old/s.sh", "read n; [ $n$PASSES$MODE = 20x ] && exit 7; echo 5");
    let run = "\"$GRIDWRIGHT\" run p.toml --set MODE=x --out runs/a";
    shell(&dir, &format!("cd old; PASSES=0 {run} -- sh s.sh; cp -r . ../new; echo > s.sh"))
        .exits(0);
    shell(&dir, &format!("cd new; {run} --seeds 1-5 -- sh s.sh"))
        .exits(2)
        .says("variable PASSES, which was 0");
    shell(&dir, &format!("cd new; PASSES=0 {run} --seeds 1-5 -- sh s.sh"))
        .exits(0)
        .prints("4 recorded earlier");
    shell(&dir, "mv new newer").exits(0);
    let failures = dir.json("report newer/runs/a --failures --json");
    shell(&dir, failures["runs"][0]["failures"][0]["replay"].as_str().unwrap()).exits(7);
}

#[test]
fn no_secret_enters_a_record() {
    let dir = project();
    dir.write("s.sh", ": $API_TOKEN $STORE; . ./.env; echo 5")
        .write(".env", "KEY=hunter2")
        .write(".gitignore", "mine.txt");
    dir.write("mine.txt", "hunter2")
        .write("id_rsa", "hunter2")
        .write("config/credentials.json", "hunter2");
    let run =
        "STORE=db://me:hunter2@x UNREAD=hunter2 \"$GRIDWRIGHT\" run p.toml --out runs/a -- sh s.sh";
    shell(&dir, &format!("API_TOKEN=hunter2 {run}")).exits(0);
    shell(&dir, "grep -r hunter2 runs").exits(1);
    shell(&dir, &format!("API_TOKEN=other {run}")).exits(2).says("API_TOKEN");
}

#[test]
fn a_build_that_reads_the_swept_variable_runs_for_each_value() {
    for solver in ["./solver", "sh wrapper.sh"] {
        let dir = project();
        let build = r#"printf '#!/bin/sh\necho %s\n' $WIDTH > solver; chmod +x solver"#;
        dir.write("build.sh", build).write("wrapper.sh", "./solver");
        let run = format!(
            "\"$GRIDWRIGHT\" run p.toml --build 'sh build.sh' --sweep WIDTH=10,20 --out s -- {solver}"
        );
        shell(&dir, &run).exits(0);
        assert_eq!(column(&dir, "s/WIDTH=10", "score"), json!([10.0, 10.0, 10.0, 10.0]));
        assert_eq!(column(&dir, "s/WIDTH=20", "score"), json!([20.0, 20.0, 20.0, 20.0]));
    }
}

#[test]
fn shards_that_each_build_are_one_run() {
    let dir = project();
    // Each build gives other bytes, as one on another machine would.
    dir.write("main.c", "int main() {}")
        .write("build.sh", "cp /bin/cat new$$; echo $$ >> new$$; mv new$$ solver");
    let shard =
        "\"$GRIDWRIGHT\" run p.toml --build 'sh build.sh' --shard $k/2 --out $out -- ./solver";
    shell(&dir, &format!("out=one; k=1; {shard} & k=2; {shard} && wait $! && for k in 1 2; do out=s$k; {shard}; done")).exits(0);
    for folders in ["one", "s1 s2"] {
        assert_eq!(dir.json(&format!("report {folders} --json"))["runs"][0]["accepted"], 4);
    }
    shell(&dir, &format!("echo >> main.c; k=2; out=s3; {shard}")).exits(0);
    dir.run("report s1 s3")
        .prints("not joined as shards of one run, because their solvers differ in main.c");
}

#[test]
fn in_a_home_folder_only_the_named_files_are_kept() {
    let dir = project();
    dir.write("s.sh", "echo 5").write("diary.txt", "private");
    shell(&dir, "HOME=$(pwd -P) \"$GRIDWRIGHT\" run p.toml --out r -- sh s.sh")
        .exits(0)
        .says("keeps only the 1 file that the command names: s.sh");
    shell(&dir, "grep -r private r").exits(1);
}

#[test]
fn a_run_shows_its_state_and_how_to_resume_it() {
    let dir = project();
    let mut runner = held_at_the_gate(dir.write("s.sh", format!("{GATE}; echo 5")), "sh s.sh");
    let run = || dir.json("report runs/a --json")["runs"][0].take();
    assert_eq!(run()["state"], "running");
    dir.run("history remove runs/a").exits(2).says("still running");
    signal(&runner, "KILL");
    runner.wait().unwrap();
    assert_eq!(run()["state"], "interrupted");
    let resume = run()["resume"].as_str().unwrap().replacen("gridwright", "\"$GRIDWRIGHT\"", 1);
    shell(dir.write("go", ""), &resume).exits(0).prints("4 cases (1 recorded earlier)");
    assert_eq!(run()["state"], "finished");
}

#[test]
fn a_closed_terminal_leaves_no_working_folder() {
    let dir = project();
    dir.write("s.sh", GATE).write(".tmp/keep", "");
    let mut command = dir.command(crate::test_dir::GRIDWRIGHT);
    let runner = command
        .env("TMPDIR", dir.path(".tmp"))
        .args("run p.toml -- sh s.sh".split(' '))
        .spawn()
        .unwrap();
    wait_until(|| dir.path("waiting").exists());
    signal(&runner, "HUP");
    Ran::of(runner).exits(130);
    assert_eq!(std::fs::read_dir(dir.path(".tmp")).unwrap().count(), 1);
}
