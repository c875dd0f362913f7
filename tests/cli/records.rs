use crate::test_dir::{Ran, TestDir, signal, wait_until};

const RUN: &str = "run roses --seeds 1-6 --out run --jobs 1 --time 1h -- sh solver.sh";
/// Counts its calls, and hangs on the fourth while the file `hang` exists.
const SOLVER: &str = "cd \"$GRIDWRIGHT_TEST\"; echo >> .calls; [ -e hang -a $(wc -l < .calls) -eq 4 ] && sleep 600; \"$GRIDWRIGHT\" solve roses";

#[test]
fn a_folder_in_use_is_refused_and_a_killed_run_resumes() {
    let dir = TestDir::new();
    let runner = dir.write("solver.sh", SOLVER).write("hang", "").start(RUN);
    wait_until(|| {
        dir.read(".calls").len() == 4 && dir.read("run/results.jsonl").lines().count() == 3
    });
    dir.run(RUN).exits(2).says("in use");
    signal(&runner, "KILL");
    Ran::of(runner);

    let finished = dir.read("run/results.jsonl");
    dir.write("run/results.jsonl", format!("{finished}{{\"index\":3,\"ca"));
    dir.run("report run").exits(0).prints("missing 3 cases: 0004 0005 0006");
    dir.run(RUN).exits(0).prints("6 cases (3 recorded earlier): 6 accepted");
    assert!(dir.read("run/results.jsonl").starts_with(&finished));
    assert_eq!(dir.read(".calls").len(), 7);
}

#[test]
fn a_write_that_fails_loses_nothing_and_the_run_resumes() {
    let dir = TestDir::new();
    let run = "run roses --seeds 1-40 --size 1 --cases 1 --out run";
    // A cap on the size of files fails a write half way, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$GRIDWRIGHT\" {run}");
    Ran::of(dir.command("sh").args(["-c", &script]).spawn().unwrap())
        .exits(2)
        .says("results.jsonl");
    let kept = dir.json("report run --json")["runs"][0]["accepted"].as_u64().unwrap();
    assert!((1..40).contains(&kept));
    dir.run(run).exits(0).prints(&format!("40 cases ({kept} recorded earlier): 40 accepted"));
}

#[test]
fn a_different_run_never_overwrites() {
    let dir = TestDir::new();
    dir.write("solver.sh", SOLVER).output(RUN);
    let before = dir.read("run/results.jsonl");
    for (old, new, cause) in [
        ("1-6", "2-7", "inputs differ; --seeds 1-7"),
        ("1h", "2h", "limits"),
        ("sh solver.sh", "cat", "command"),
        ("roses", "centipedes", "puzzle"),
    ] {
        dir.run(&RUN.replace(old, new)).exits(2).says("different run").says(cause);
    }
    dir.write("solver.sh", "true").run(RUN).exits(2).says("the solver has changed");
    assert_eq!(dir.read("run/results.jsonl"), before);
    dir.write("papers/thesis.txt", "")
        .run("run roses --seeds 1 --out papers")
        .exits(2)
        .says("has files in it");
}

#[test]
fn shards_join_from_one_folder_or_from_several() {
    let dir = TestDir::new();
    let start = |folder: &str, shard: usize| {
        dir.start(&format!("run centipedes --seeds 1-7 --out {folder} --shard {shard}/3"))
    };
    for runner in
        [start("all", 1), start("all", 2), start("all", 3), start("one", 1), start("three", 3)]
    {
        Ran::of(runner).exits(0);
    }
    assert_eq!(dir.json("report all --json")["runs"][0]["accepted"], 7);
    let runs = dir.json("report one three --json")["runs"].take();
    assert_eq!(
        (runs.as_array().unwrap().len(), &runs[0]["missing"]),
        (1, &serde_json::json!(["0002", "0005"]))
    );
}

#[test]
fn a_folder_of_inputs_is_checked_first_and_kept_for_viewing() {
    let dir = TestDir::new();
    dir.write("in/a.in", "2\nX.\n.X\n")
        .write("in/a.out", "not an input")
        .write("in/b.txt", "2\nX\n");
    dir.run("run black-white --inputs in --out run").exits(2).says("b.txt:2:2");
    dir.write("in/b.txt", "XX\n..\n")
        .run("run black-white --inputs in --out run")
        .exits(0)
        .prints("mean score 87.500");
    dir.run("view black-white run/cases/a.in run/cases/a.out").exits(0).prints("Won: score 75.00");
}
