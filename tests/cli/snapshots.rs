//! A run works in a frozen copy of the project, so its record never holds two versions.

use std::os::unix::process::CommandExt;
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
pub const GATE: &str = r#"[ $GRIDWRIGHT_CASE = 0002 ] && { : > "$GRIDWRIGHT_TEST/.waiting"; until [ -e "$GRIDWRIGHT_TEST/.go" -o ! -d "$GRIDWRIGHT_TEST" ]; do sleep 0.01; done; }"#;

pub fn project() -> TestDir {
    let dir = TestDir::new();
    dir.write("p.toml", ECHO_PROBLEM);
    dir
}

/// In the script, `gridwright` is the program under test.
pub fn shell(dir: &TestDir, script: &str) -> Ran {
    let script = format!("gridwright() {{ \"$GRIDWRIGHT\" \"$@\"; }}\n{script}");
    Ran::of(dir.command("sh").args(["-c", &script]).spawn().unwrap())
}

pub fn held_at_the_gate(dir: &TestDir, solver: &str) -> Child {
    let runner = dir.start(&format!("run p.toml -j 1 --out runs/a -- {solver}"));
    wait_until(|| dir.path(".waiting").exists());
    runner
}

fn scores(dir: &TestDir, run: &str) -> Vec<f64> {
    serde_json::from_value(column(dir, run, "score")).unwrap()
}

#[test]
fn a_change_during_a_run_reaches_neither_it_nor_its_extension() {
    for (line, file) in [
        (". ./lib/part.sh", "lib/part.sh"),
        ("sh ignored/part.sh", "ignored/part.sh"),
        ("target/release/real", "target/release/real"),
        ("sh linked/part.sh", "real/part.sh"),
    ] {
        let dir = project();
        dir.write(".gitignore", "ignored\ntarget").write("target/CACHEDIR.TAG", "");
        dir.write("main.sh", format!("{GATE}; {line}")).write_program(file, "#!/bin/sh\necho 5");
        shell(&dir, "mkdir -p real; ln -s real linked").exits(0);
        let runner = held_at_the_gate(&dir, "sh main.sh");
        dir.write_program(file, "#!/bin/sh\necho 9");
        dir.write(".go", "");
        Ran::of(runner).exits(0);
        dir.run("run p.toml --seeds 1-5 --out runs/a -- sh main.sh")
            .exits(2)
            .says(&format!("changed since, in {file}"))
            .says("gridwright extend runs/a --seeds 1-5");
        shell(&dir, "rm -r main.sh p.toml").exits(0);
        dir.run("extend runs/a --seeds 5-6").exits(0);
        assert_eq!(scores(&dir, "runs/a"), [5.0; 6], "{file}");
    }
}

#[test]
fn every_path_leads_where_it_does_from_a_shell() {
    let dir = TestDir::new();
    dir.write("up/p/p.toml", ECHO_PROBLEM).write("data", "1").write("up/lib/a", "20");
    dir.write("up/p/.hidden", "300").write("up/p/venv/pyvenv.cfg", "4000");
    dir.write("up/p/v2/part", "50000").write_program(
        "up/p/v2/main.sh",
        r#"#!/bin/sh
echo $(($(cat ../../data) + $(cat ../lib/a) + $(cat .hidden) + $(cat venv/pyvenv.cfg) + $(cat "$(dirname "$(realpath "$0")")/part") + $(cat "$1")))"#,
    );
    shell(&dir, "cd up/p; ln -s v2/main.sh now; gridwright run p.toml --seeds 600000 --out r -- ./now {input}").exits(0);
    assert_eq!(scores(&dir, "up/p/r"), [654_321.0]);
}

#[test]
fn a_path_that_is_named_or_included_is_frozen_wherever_it_lies() {
    for (flags, command) in [
        ("", "sh ../lib/a.sh"),
        ("", "sh -c 'true; sh \"$0\"' \"$PWD/../lib/a.sh\""),
        ("", "sh -c \"sh $PWD/../lib/a.sh | cat\""),
        ("--include ../lib", "sh main.sh"),
        ("--include '../l*/*.sh'", "sh main.sh"),
    ] {
        let dir = TestDir::new();
        dir.write("p/p.toml", ECHO_PROBLEM)
            .write("p/main.sh", "sh ../lib/a.sh")
            .write("lib/a.sh", "echo 5");
        shell(&dir, &format!("cd p; gridwright run p.toml --seeds 1 --out r {flags} -- {command}"))
            .exits(0);
        dir.write("lib/a.sh", "echo 9").output("extend p/r --seeds 2");
        assert_eq!(scores(&dir, "p/r"), [5.0; 2], "{flags} {command}");
    }
    project().run("run p.toml --include nothing -- cat").exits(2).says("no such file");
}

#[test]
fn search_paths_and_variables_lead_to_the_copy_in_any_later_shell() {
    let dir = project();
    dir.write(
        ".venv/lib/python3/site-packages/mine.pth",
        dir.path("").canonicalize().unwrap().join("src").to_str().unwrap(),
    );
    dir.write("src/a", "5").write("data/b", "6").write_program("bin/tool", "#!/bin/sh\necho 7");
    dir.write("s.sh", "echo $(cat $(printenv PYTHON''PATH)/a $DATA/b; tool) | tr -d ' '; echo >> ../frozen-test-log");
    shell(&dir, "unset PYTHONPATH; here=$(pwd -P); PATH=$here/bin:$PATH DATA=$here/data \"$GRIDWRIGHT\" run p.toml --seeds 1 --out r -- sh s.sh").exits(0);
    dir.write("src/a", "1").write("data/b", "1").write_program("bin/tool", "#!/bin/sh\necho 1");
    shell(&dir, "unset PYTHONPATH; gridwright extend r --seeds 2").exits(0);
    assert_eq!(scores(&dir, "r"), [567.0; 2]);
    assert_eq!(dir.read("r/files/outside/frozen-test-log"), "\n\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_shared_library_is_loaded_from_the_copy() {
    let dir = project();
    dir.write(
        "main.rs",
        "extern \"C\" { fn value() -> i32; } fn main() { println!(\"{}\", unsafe { value() }) }",
    );
    let library = |value: u32| {
        format!(
            "echo '#[no_mangle] pub extern \"C\" fn value() -> i32 {{ {value} }}' | rustc --crate-type cdylib -o lib/libvalue.so -"
        )
    };
    let program =
        "rustc main.rs -L lib -l value -C link-arg=-Wl,--enable-new-dtags,-rpath,$(pwd -P)/lib";
    shell(
        &dir,
        &format!(
            "mkdir lib && {} && {program} && gridwright run p.toml --seeds 1 --out r -- ./main",
            library(5)
        ),
    )
    .exits(0);
    shell(&dir, &format!("{} && gridwright extend r --seeds 2", library(9))).exits(0);
    assert_eq!(scores(&dir, "r"), [5.0; 2]);
}

#[test]
fn neither_a_cache_in_the_project_nor_a_maze_of_links_is_followed() {
    let dir = project();
    let maze = "for n in $(seq 30); do mkdir d$n; ln -s ../d$((n + 1)) d$n/a; ln -s ../d$((n + 1)) d$n/b; done";
    let run = "XDG_CACHE_HOME=$PWD/cache \"$GRIDWRIGHT\" run p.toml --seeds 1 -- cat";
    shell(&dir, &format!("{maze}; {run} && {run}")).exits(0);
    dir.run("history diff 1 2").exits(0).says("are the same");
}

#[test]
fn a_missing_file_is_named_with_the_key_that_adds_it() {
    let dir = project();
    dir.write("target/CACHEDIR.TAG", "")
        .write("target/table", "5")
        .write("s.sh", "cat target/table");
    dir.run("run p.toml -- sh s.sh").says("target/table is not in").says("`include`");
    dir.run("run p.toml --exclude s.sh --include target/table --out r -- sh s.sh").exits(0);
    assert_eq!(scores(&dir, "r"), [5.0; 4]);
}

#[test]
fn what_a_solver_writes_stays_with_its_run() {
    let dir = project();
    dir.write("log", "mine\n")
        .write("s.sh", "echo $K >> log; mkdir -p new; echo $K > new/f; wc -l < log");
    for (run, value) in [("a", 1), ("b", 2)] {
        dir.run(&format!(
            "run p.toml -j 1 --seeds 1-2 --set K={value} --out runs/{run} -- sh s.sh"
        ))
        .says(&format!("wrote 2 files, kept in runs/{run}/files: log, new/f"));
    }
    dir.output("extend runs/a --seeds 3");
    assert_eq!([dir.read("log"), dir.read("runs/a/files/log")], ["mine\n", "mine\n1\n1\n1\n"]);
    assert_eq!(
        [dir.read("runs/b/files/log"), dir.read("runs/b/files/new/f")],
        ["mine\n2\n2\n", "2\n"]
    );
}

#[test]
fn shared_paths_live_on_in_the_project() {
    let dir = project();
    dir.write("p.toml", format!("{ECHO_PROBLEM}shared = [\"best.txt\", \"cache/\", \"*.memo\"]"));
    dir.write(
        "s.sh",
        "echo >> best.txt; echo >> cache/a; echo >> x.memo; cat best.txt cache/a x.memo | wc -l",
    );
    for run in ["a", "b"] {
        dir.output(&format!("run p.toml --seeds 1 --out runs/{run} -- sh s.sh"));
    }
    assert_eq!([scores(&dir, "runs/a"), scores(&dir, "runs/b")], [[3.0], [6.0]]);
    assert_eq!(dir.read("x.memo"), "\n\n");
}

#[test]
fn a_killed_run_keeps_its_files_and_says_how_to_go_on() {
    let dir = project();
    let mut runner =
        held_at_the_gate(dir.write("s.sh", format!("echo >> log; {GATE}; echo 5")), "sh s.sh");
    let run = || dir.json("report runs/a --json")["runs"][0].take();
    assert_eq!((&run()["state"], dir.read("runs/a/files/log")), (&json!("running"), "\n\n".into()));
    dir.run("history remove runs/a").exits(2).says("still running");
    signal(&runner, "KILL");
    runner.wait().unwrap();
    assert_eq!(
        (&run()["state"], dir.read("runs/a/files/log")),
        (&json!("interrupted"), "\n\n".into())
    );

    // The next run takes the same working folder, and must neither see nor lose the log.
    dir.write("s.sh", "cat log || echo 7").output("run p.toml --out runs/b -- sh s.sh");
    assert_eq!(scores(&dir, "runs/b"), [7.0; 4]);
    assert!(!dir.path("runs/a/files").is_symlink() && dir.read("runs/a/files/log") == "\n\n");
    shell(dir.write(".go", ""), run()["resume"].as_str().unwrap()).exits(0);
    assert_eq!((scores(&dir, "runs/a"), dir.read("runs/a/files/log").len()), (vec![5.0; 4], 5));
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let dir = project();
    for value in [5, 6] {
        shell(&dir, &format!("echo echo {value} > s.sh; touch -t 200001010000 s.sh; sleep 0.05"))
            .exits(0);
        dir.output(&format!("run p.toml --seeds 1 --out runs/{value} -- sh s.sh"));
        assert_eq!(scores(&dir, &format!("runs/{value}")), [f64::from(value)]);
    }
}

#[test]
fn variables_are_recorded_and_replayed_in_a_project_that_has_moved() {
    let dir = TestDir::new();
    dir.write("old/p.toml", ECHO_PROBLEM)
        .write("old/s.sh", "read n; [ $n$PASSES$1 = 20x ] && exit 7; echo ${LATER:-5}$PASSES");
    let run = "gridwright run p.toml --set MODE=x --out runs/a";
    shell(
        &dir,
        &format!("cd old; PASSES=0 {run} -- sh s.sh {{MODE}}; cp -r . ../new; echo > s.sh"),
    )
    .exits(0);
    shell(&dir, &format!("cd new; {run} --seeds 1-5 -- sh s.sh {{MODE}}"))
        .exits(2)
        .says("variable PASSES, which was 0");
    shell(&dir, "mv new newer; PASSES=1 LATER=9 gridwright extend newer/runs/a --seeds 5").exits(0);
    assert_eq!(scores(&dir, "newer/runs/a"), [50.0, 0.0, 50.0, 50.0, 50.0]);
    let failure =
        || dir.json("report newer/runs/a --failures --json")["runs"][0]["failures"][0].take();
    shell(&dir, failure()["replay"].as_str().unwrap()).exits(7);

    assert_eq!(failure()["changed_file"], json!(null));
    dir.write("newer/s.sh", "echo 1")
        .run("report newer/runs/a --failures")
        .prints("changed since, in s.sh");
    shell(&dir, failure()["frozen_replay"].as_str().unwrap()).exits(1).says("crashed: exit code 7");
}

#[test]
fn no_secret_enters_a_record() {
    let dir = project();
    dir.write(
        "s.sh",
        ": $API_TOKEN $STORE; . ./.env; test -n \"$GIVEN_KEY\" && cat secrets.py | wc -l",
    )
    .write(".env", "KEY=hunter2")
    .write(".gitignore", "mine.txt");
    for name in ["mine.txt", "id_rsa", "config/credentials.json", "secrets.py"] {
        dir.write(name, "hunter2\n");
    }
    dir.write("submit.py", "password = 'hunter2'").write("aws.csv", "AKIAHUNTER2000000000,hunter2");
    let run = "STORE=db://me:hunter2@x UNREAD=hunter2 \"$GRIDWRIGHT\" run p.toml --set GIVEN_KEY=hunter2 --out runs/a -- sh s.sh";
    shell(&dir, &format!("API_TOKEN=hunter2 {run}")).exits(0).says("submit.py is not kept");
    assert_eq!(scores(&dir, "runs/a"), [1.0; 4]);
    shell(&dir, "grep -r hunter2 runs").exits(1);
    shell(&dir, &format!("API_TOKEN=other {run}")).exits(2).says("API_TOKEN");
    dir.run("extend runs/a").exits(2).says("does not keep the value of API_TOKEN");
    dir.run("run p.toml -- echo ghp_hunter2").exits(2).says("holds a credential");
    dir.run("run p.toml -- echo --password hunter2x").exits(2).says("holds a credential");
    dir.run("history restore runs/a --to back").exits(0).says("secrets.py").says("submit.py");
    shell(&dir, "grep -rl hunter2 back").prints("back/mine.txt");

    shell(
        &dir,
        "echo private > notes.txt; chmod 600 notes.txt; gridwright run p.toml --out b -- cat",
    )
    .exits(0);
    let readable = shell(&dir, "find b -type f -perm -g=r -exec cat {} +").exits(0).out;
    assert!(!readable.contains("private\n") && dir.read("b/source.json").contains("notes.txt"));
}

#[test]
fn each_setting_of_a_sweep_gets_its_own_build() {
    let dir = project();
    dir.write("build.sh", r#"eval "echo echo \$WI""DTH" > built.sh"#);
    shell(
        &dir,
        "gridwright run p.toml --build 'sh build.sh' --sweep WIDTH=10,20 --out s -- sh built.sh",
    )
    .exits(0);
    dir.output("extend s --seeds 5");
    assert_eq!([scores(&dir, "s/WIDTH=10"), scores(&dir, "s/WIDTH=20")], [[10.0; 5], [20.0; 5]]);
}

#[test]
fn an_edit_between_the_builds_of_a_sweep_reaches_all_settings() {
    let dir = project();
    dir.write("source.sh", "echo 1").write(
        "build.sh",
        "[ $WIDTH = 20 ] && mkdir .edited && echo echo 2 > source.sh
        echo >> .builds; { cat source.sh; echo : $WIDTH; } > built.sh",
    );
    let sweep = "gridwright run p.toml --build 'sh build.sh' --sweep WIDTH=10,20";
    shell(&dir, &format!("touch -t 202001010000 source.sh; {sweep} --out s -- sh built.sh"))
        .exits(0);
    assert_eq!([scores(&dir, "s/WIDTH=10"), scores(&dir, "s/WIDTH=20")], [[2.0; 4]; 2]);
    // What the builds themselves write is no edit.
    shell(&dir, &format!("rm .builds; {sweep} --out t -- sh built.sh")).exits(0);
    assert_eq!(dir.read(".builds"), "\n\n");
}

#[test]
fn cargo_is_asked_once_for_its_program() {
    let dir = project();
    dir.write(
        "Cargo.toml",
        "[package]\nname = \"s\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]",
    );
    dir.write("k.txt", "5").write(
        "src/main.rs",
        r#"fn main() { println!("{}{}{}", include_str!("../k.txt"), std::env::args().nth(1).unwrap(), std::env::var("K").unwrap()) }"#,
    );
    shell(&dir, "unset CARGO_TARGET_DIR; gridwright run p.toml --seeds 1 --set K=7 --set B=s --out r -- cargo run -q --offline --bin {B} -- 6").exits(0);
    shell(dir.write("k.txt", "9"), "rm -r target; gridwright extend r --seeds 2").exits(0);
    assert_eq!(scores(&dir, "r"), [567.0; 2]);
}

#[test]
fn shards_that_each_build_and_log_are_one_run() {
    let dir = project();
    // Each build gives other bytes, as one on another machine would.
    dir.write("main.c", "int main() {}").write(
        "build.sh",
        "echo building; cp /bin/cat .new$$; echo $$ >> .new$$; mv .new$$ solver",
    );
    let shard = "gridwright run p.toml --build 'sh build.sh' --shard $k/2 --out $out -- ./solver >> job-$k.out 2>&1";
    shell(&dir, &format!("out=one; k=1; {shard} & k=2; {shard} && wait $! && for k in 1 2; do out=s$k; {shard}; done")).exits(0);
    for folders in ["one", "s1 s2"] {
        assert_eq!(dir.json(&format!("report {folders} --json"))["runs"][0]["accepted"], 4);
    }
    shell(&dir, &format!("rm -r s2; echo >> main.c; k=2; out=s3; {shard}")).exits(0);
    shell(&dir, "gridwright report s1 s3 | xargs").prints("their solvers differ in main.c");
    dir.output("extend one --seeds 5-7");
    assert_eq!(dir.json("report one --json")["runs"][0]["accepted"], 7);
}

#[test]
fn in_a_home_folder_only_the_named_files_are_frozen() {
    let dir = project();
    dir.write("s.sh", "cat five").write("five", "5").write("diary.txt", "my own");
    shell(&dir, "HOME=$(pwd -P) \"$GRIDWRIGHT\" run p.toml --out r -- sh s.sh")
        .exits(0)
        .says("only the paths in the commands");
    assert_eq!(scores(&dir, "r"), [5.0; 4]);
    shell(&dir, "grep -r -e 'my own' -e diary r").exits(1);
}

#[test]
#[allow(unsafe_code)]
fn a_closed_terminal_leaves_no_temporary_folder() {
    let dir = project();
    dir.write("s.sh", GATE).write(".tmp/keep", "");
    let mut command = dir.command(crate::test_dir::GRIDWRIGHT);
    // If the tests run under `nohup`, the run would inherit that and ignore the signal.
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let runner = command
        .env("TMPDIR", dir.path(".tmp"))
        .args("run p.toml -- sh s.sh".split(' '))
        .spawn()
        .unwrap();
    wait_until(|| dir.path(".waiting").exists());
    signal(&runner, "HUP");
    Ran::of(runner).exits(130);
    assert_eq!(std::fs::read_dir(dir.path(".tmp")).unwrap().count(), 1);
}
