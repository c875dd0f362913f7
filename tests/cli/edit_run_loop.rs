//! What `run` does around a run: building, naming, noting, extending, sweeping and comparing.

use serde_json::{Value, json};

use crate::problems::{column, results, with_problem};
use crate::test_dir::{Ran, TestDir};

fn runs(dir: &TestDir) -> Vec<String> {
    let entries = std::fs::read_dir(dir.path("runs")).into_iter().flatten();
    let mut names: Vec<String> =
        entries.map(|entry| format!("runs/{}", entry.unwrap().file_name().display())).collect();
    names.sort();
    names
}

fn manifest(dir: &TestDir, run: &str) -> Value {
    serde_json::from_str(&dir.read(&format!("{run}/run.json"))).unwrap()
}

#[test]
fn one_command_builds_runs_into_a_new_folder_and_compares() {
    let keys = "seeds = \"1-12\"\nbuild = [\"sh\", \"build.sh\"]\nsolver = [\"sh\", \"built.sh\"]";
    let dir = with_problem(keys);
    dir.write("p/build.sh", "echo building; cp source.sh built.sh");
    let edit_and_run = |factor: u32| {
        dir.write("p/source.sh", format!("read least _; echo $((least * {factor}))"));
        dir.run(&format!("run p/least.toml --note times{factor}")).exits(0).says("building")
    };
    assert_eq!(edit_and_run(1).out, "12 cases: 12 accepted, 0 failed, mean score 6.50000\n");
    edit_and_run(4);
    let last = edit_and_run(2);
    let names = runs(&dir);
    last.prints("  better   +100%  (+100 to +100)    than run 2 \"times4\", the run before\n")
        .prints("  worse   -50.0%  (-50.0 to -50.0)  than run 1 \"times1\", the best\n");
    assert_eq!(manifest(&dir, &names[2])["note"], "times2");

    dir.write("p/build.sh", "exit 1").run("run p/least.toml").exits(2).says("the build failed");
    assert_eq!(runs(&dir), names);
    dir.output("run p/least.toml --seeds 1 --no-build");
    dir.output("run p/least.toml --seeds 1 --build true");
}

#[test]
fn missing_tools_are_built_once() {
    let dir = with_problem("visualize = [\"./draw\"]\nbuild_tools = [\"sh\", \"make.sh\"]");
    dir.write("p/make.sh", "echo >> builds; echo '#!/bin/sh' > draw; chmod +x draw");
    for _ in 0..2 {
        dir.output("run p/least.toml --seeds 1 -- sh solver.sh");
    }
    assert_eq!(dir.read("p/builds"), "\n");
}

#[test]
fn the_commit_is_kept() {
    let dir = with_problem("");
    let git = "#!/bin/sh\necho '# branch.oid 0123456789abcdef'; echo '1 .M solver.sh'";
    dir.write_program("bin/git", git);
    let script = "PATH=$PWD/bin:$PATH \"$GRIDWRIGHT\" run p/least.toml --seeds 1 --out run -- true";
    Ran::of(dir.command("sh").args(["-c", script]).spawn().unwrap()).exits(0);
    assert_eq!(manifest(&dir, "run")["commit"], json!({"hash": "0123456789abcdef", "dirty": true}));
}

#[test]
fn more_seeds_or_inputs_extend_a_run() {
    let dir = with_problem("");
    dir.write("solver.sh", "read least _; echo $least | tee -a calls");
    let run = |cases: &str| dir.run(&format!("run p/least.toml {cases} -j 1 -- sh solver.sh"));
    run("--out run --seeds 4-5").exits(0);
    run("--out run --seeds 4-6")
        .exits(0)
        .prints("3 cases (2 recorded earlier)")
        .says("The solver is unchanged");
    run("--out run --seeds 2-7").exits(0).prints("6 cases (3 recorded earlier)");
    assert_eq!(dir.read("run/files/calls"), "4\n5\n6\n2\n3\n7\n");
    assert_eq!(column(&dir, "run", "index"), json!([0, 1, 2, 3, 4, 5]));
    assert_eq!(column(&dir, "run", "score"), json!([2.0, 3.0, 4.0, 5.0, 6.0, 7.0]));
    run("--out run --seeds 8-9").exits(2).says("--seeds 2-9 would keep");

    run("--out part --shard 1/2 --seeds 4-5").exits(0);
    run("--out part --shard 1/2 --seeds 3-5").exits(2).says("only at its end");
    run("--out part --shard 1/2 --seeds 4-7").exits(0).prints("2 cases (1 recorded earlier)");

    dir.write("in/b", "8\n");
    run("--out files --inputs in").exits(0);
    dir.write("in/a", "9\n");
    run("--out files --inputs in").exits(0).prints("2 cases (1 recorded earlier)");
    dir.write("in/b", "7\n").write("in/c", "1\n");
    run("--out files --inputs in").exits(2).says("its inputs differ");
}

#[test]
fn a_sweep_runs_each_setting_and_ranks_them() {
    let dir = with_problem("");
    let sweep = "run p/least.toml --seeds 1-4 --sweep EXTRA=5,0,2 --out sweep -- sh solver.sh";
    let out = dir.run(sweep).exits(0).out;
    let places = ["0", "2", "5"].map(|value| out.rfind(&format!("  EXTRA={value}  ")).unwrap());
    assert!(places.is_sorted(), "{out}");
    assert_eq!(column(&dir, "sweep/EXTRA=2", "score"), json!([3.0, 4.0, 5.0, 6.0]));
    dir.run(&sweep.replace("5,0,2", "0,1"))
        .exits(0)
        .prints("EXTRA=0: 4 cases (4 recorded earlier)")
        .prints("EXTRA=1: 4 cases: ");
}

#[test]
fn a_sweep_ends_with_how_its_leader_stands_against_earlier_runs() {
    let dir = with_problem("");
    let sweep = |flags: &str| {
        dir.run(&format!("run p/least.toml --seeds 1-8 --sweep {flags} -- sh solver.sh")).exits(0)
    };
    assert!(!sweep("EXTRA=5,7").out.contains("the run before"));
    sweep("EXTRA=5,1,9")
        .prints("  better  +81%  (")
        .prints(" (EXTRA=5), the run before and the next best");

    dir.output("run p/least.toml --seeds 1-8 --out plain -- sh solver.sh");
    sweep("EXTRA=2,3 --out tuned").says("  worse  -").says("than run 1 (plain)");
}

#[test]
fn a_sweep_stops_early_only_when_the_answer_is_clear() {
    let dir = with_problem("");
    let sweep = |values: &str, out: &str| {
        dir.run(&format!(
            "run p/least.toml --seeds 1-40 -j 1 --sweep EXTRA={values} --stop-early --out {out} -- sh solver.sh"
        ))
    };
    sweep("9000,0", "clear").exits(0).prints("stopped early, as EXTRA=0 is clearly better");
    assert!(results(&dir, "clear/EXTRA=9000").len() < 20);

    sweep("0,00,9000", "tied").exits(0);
    let count = |value| results(&dir, &format!("tied/EXTRA={value}")).len();
    assert!(count("0") == 40 && count("00") == 40 && count("9000") < 20);
}

#[test]
fn the_replay_command_repeats_a_failure() {
    let dir = with_problem("");
    dir.write("my solver.sh", "echo \"$GRIDWRIGHT_CASE $MODE $(cat)\" >&2; exit 3");
    let run = ["run", "p/least.toml", "--seeds", "5", "--sweep", "MODE=a b;c", "--out", "o", "--"];
    let mut command = dir.command(crate::test_dir::GRIDWRIGHT);
    Ran::of(command.args(run).args(["sh", "my solver.sh"]).spawn().unwrap()).exits(0);
    let listing = dir.output("report o --failures");
    let start = listing.find("MODE='").unwrap();
    let replay = listing[start..].lines().next().unwrap();
    Ran::of(dir.command("sh").args(["-c", replay]).spawn().unwrap())
        .exits(3)
        .says("0005 a b;c 5 1");
}

#[test]
fn a_run_shows_its_first_failure() {
    let dir = with_problem("");
    dir.write("solver.sh", "read n _; [ $n -lt 2 ] && echo 9 || { echo \"no $n\" >&2; exit 3; }");
    let run = |flags: &str| dir.run(&format!("run p/least.toml {flags} -- sh solver.sh")).exits(0);
    assert!(!run("--seeds 1").err.contains("failure"));
    let ran = run("--seeds 1-3").says("First failure: 0002: crashed: exit code 3\n  | no 2\n");
    assert!(!ran.says("replay: GRIDWRIGHT_CASE=0002 sh").err.contains("no 3"));
    run("--seeds 3 --sweep K=a,b").says("First failure: K=a: 0003: crashed");
}

#[test]
fn a_path_of_the_wrong_kind_is_explained() {
    let dir = with_problem("");
    dir.run("run p").exits(2).says("FILE.toml").says("gridwright init");
    dir.run("stress rose").exits(2).says("a similar value exists: 'roses'");
    dir.run("run p/least.toml --seeds 1 --out solver.sh -- true").exits(2).says("this is a file");
    dir.run("report solver.sh").exits(2).says("give a run's folder");
    dir.run("report").exits(2).says("runs: no run is recorded here: there is no such folder");
}
