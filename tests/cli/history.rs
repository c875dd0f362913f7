//! The store of many runs: what they share, `history`, and the flags of the edit-run loop.

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::problems::column;
use crate::snapshots::{ECHO_PROBLEM, project, shell};
use crate::test_dir::TestDir;

/// Records `runs/NAME` with a solver that scores this much on each of eight seeds.
fn record(dir: &TestDir, name: &str, score: u32) {
    dir.write("s.sh", format!("echo {score}\n"))
        .output(&format!("run p.toml --seeds 1-8 --out runs/{name} -- sh s.sh"));
}

#[test]
fn a_source_comes_back_and_two_are_compared() {
    let dir = project();
    dir.write("lib/old.txt", "gone\n").write_program("tool", "#!/bin/sh\n");
    record(&dir, "a", 5);
    std::fs::remove_file(dir.path("lib/old.txt")).unwrap();
    dir.write("s.sh", "echo 6\n").output("run p.toml --set K=2 --out runs/b -- sh s.sh");
    let diff = dir.output("history diff runs/a runs/b");
    assert!(diff.starts_with("deleted lib/old.txt\nchanged s.sh\n"), "{diff}");
    for line in ["+K=2", "-echo 5", "+echo 6", "--- a/lib/old.txt", "+++ /dev/null"] {
        assert!(diff.lines().any(|it| it == line), "{line} in {diff}");
    }
    shell(&dir, "mv runs/a moved; rm -rf runs").exits(0);
    dir.output("history restore moved --to back");
    assert_eq!([dir.read("back/s.sh"), dir.read("back/lib/old.txt")], ["echo 5\n", "gone\n"]);
    shell(&dir, "back/tool").exits(0);
    dir.run("history restore moved --to back").exits(2).says("has files in it");
    dir.write("moved/source.json", r#"{"../out":{"sha1":"00"}}"#)
        .run("history restore moved --to new")
        .exits(2)
        .says("not a file of a project");
}

#[test]
fn a_diff_has_headers_only_for_files_and_shows_where_their_names_end() {
    let dir = project();
    record(&dir, "a", 5);
    dir.write("my notes.txt", "new\n").output("run p.toml --set K=2 --out runs/b -- sh s.sh");
    assert_eq!(
        dir.output("history diff runs/a runs/b"),
        "added   my notes.txt\n\n(variables)\n+K=2\n\
         --- /dev/null\n+++ b/my notes.txt\t\n@@ -0,0 +1 @@\n+new\n"
    );
}

#[test]
fn a_run_makes_each_input_once_and_each_file_is_stored_once() {
    let dir = project();
    let generator =
        format!("echo $1 >> {}; echo $1; echo '[DATA] kind = x' >&2", dir.path(".calls").display());
    dir.write("gen.sh", generator).write(
        "p.toml",
        ECHO_PROBLEM.replace(r#""echo", "{seed}""#, r#""sh", "gen.sh", "{seed}""#),
    );
    record(&dir, "a", 5);
    dir.output("run p.toml --seeds 1-8 --sweep K=1,2 --out runs/s -- sh s.sh");
    assert_eq!(dir.read(".calls").lines().count(), 16);
    assert_eq!(dir.path("runs/s/K=2/cases/0003.in").metadata().unwrap().nlink(), 3);
    assert_eq!(column(&dir, "runs/s/K=2", "variables")[2], json!({"p1": 3, "kind": "x"}));
    let sources = std::fs::read_dir(dir.path("runs/a/source")).unwrap();
    assert!(sources.map(|file| file.unwrap().metadata().unwrap().nlink()).eq([3, 3, 3]));

    shell(&dir, "chmod u+w runs/a/cases/0003.in; echo damaged > runs/a/cases/0003.in").exits(0);
    record(&dir, "b", 5);
    assert_eq!(dir.read("runs/b/cases/0003.in"), "3\n");
    dir.write("gen.sh", "echo 9$1");
    record(&dir, "c", 5);
    assert_eq!(dir.read("runs/c/cases/0001.in"), "91\n");
}

#[test]
fn pruning_spares_the_latest_the_best_and_the_pinned() {
    let dir = project();
    [("pinned", 1), ("best", 9), ("old", 2), ("latest", 3)]
        .into_iter()
        .for_each(|(name, score)| record(&dir, name, score));
    dir.output("history pin runs/pinned");
    dir.run("history prune runs --keep 1 --dry-run").exits(0).prints("Pruning 1 run would free");
    assert_eq!(dir.read("runs/old/cases/0001.out"), "2\n");
    dir.run("history prune runs --keep 1").exits(0).prints("Pruned 1 run, which freed");
    let has_output = |name| dir.path(&format!("runs/{name}/cases/0001.out")).exists();
    assert_eq!(["pinned", "best", "old", "latest"].map(has_output), [true, true, false, true]);
    assert_eq!(dir.json("report runs/old --json")["runs"][0]["mean_score"], 2.0);
    dir.output("history restore runs/old --to back");
    dir.run("report").prints("than run 1 (runs/pinned), the pinned run");
}

#[test]
fn a_removed_run_leaves_its_best_scores() {
    let dir = project();
    record(&dir, "a", 10);
    record(&dir, "b", 5);
    dir.output("history note runs/b halved");
    dir.run("history remove runs/a runs/nothing").exits(2);
    dir.run("history remove runs/a").exits(0).prints("Removed 1 run");
    let runs = dir.json("report --json")["runs"].take();
    assert_eq!(runs.as_array().unwrap().len(), 1);
    assert_eq!([&runs[0]["relative_score"], &runs[0]["note"]], [&json!(50.0), &json!("halved")]);
    assert!(!dir.path("runs/a").exists());
}

#[test]
fn retries_and_scratch_runs_are_neither_the_run_before_nor_the_best() {
    let dir = project();
    dir.write("s.sh", "read n; [ $((n % 4)) = 0 ] && exit 1; echo 5")
        .output("run p.toml --seeds 1-12 --out runs/a -- sh s.sh");
    dir.output("run p.toml --failed runs/a --out runs/retry -- echo 50");
    assert_eq!(column(&dir, "runs/retry", "case"), json!(["0004", "0008", "0012"]));
    let scratch =
        dir.json("run p.toml --seeds 1-12 --scratch --json --out runs/scratch -- echo 70");
    assert_eq!([&scratch["value"], &scratch["best"]], [&json!(70.0), &json!("runs/a")]);
    assert!(!dir.path("runs/scratch/cases").exists() && scratch["runs"][0].get("cases").is_none());
    let next = dir.json("run p.toml --seeds 1-12 --json --out runs/b -- echo 6");
    assert_eq!(
        [&next["previous"], &next["best"], &next["pairs"][0]["outcome"]],
        ["runs/a", "runs/b", "better"]
    );
    dir.run("run p.toml --failed runs/b -- true").exits(0).says("no failures");
}

#[test]
fn a_retry_has_the_variables_of_the_failed_run() {
    let dir = project();
    dir.write("s.sh", "[ \"$CUT\" = 1 ] && exit 1; echo 5");
    dir.output("run p.toml --set CUT=1 --out runs/a -- sh s.sh");
    dir.run("run p.toml --failed runs/a -- sh s.sh").says("gets CUT=1").prints("0 accepted");
    dir.run("run p.toml --failed runs/a --set CUT=0 -- sh s.sh").prints("4 accepted");
    dir.run("run p.toml --set CUTT=1 -- sh s.sh").says("CUTT is not in the solver's files");
}

#[test]
fn a_folder_of_runs_is_not_taken_for_a_run() {
    let dir = project();
    dir.write("s.sh", "echo $K").output("run p.toml --sweep K=1,2 --out s -- sh s.sh");
    dir.run("history pin s").exits(2).says("give one of the runs inside it, such as s/K=1");
}

#[test]
fn a_run_can_be_narrowed_and_stopped_at_its_first_failure() {
    let dir = project();
    dir.write("seeds.txt", "\u{feff}seed\r\n9\r\n\r\n2 \r\n5\r\n");
    dir.output("run p.toml --seeds seeds.txt --where p1>=5 --out w -- cat");
    assert_eq!(column(&dir, "w", "score"), json!([5.0, 9.0]));
    dir.run("run p.toml --where n>1 -- cat")
        .exits(2)
        .says("nothing is called n. The names are: p1");
    dir.write("s.sh", "read n; [ $n = 2 ] && exit 1; echo 5");
    dir.run("run p.toml --fail-fast -j 1 --out f -- sh s.sh").exits(1).prints("2 cases");
    assert_eq!(dir.json("report f --json")["runs"][0]["state"], "stopped_early");
}

#[test]
fn a_damaged_manifest_is_described_in_plain_words() {
    let dir = project();
    record(&dir, "a", 5);
    for (text, damage) in [
        ("", "it is empty"),
        ("{\"format\": 2,", "it is cut short"),
        ("{\n?", "it is damaged at line 2"),
    ] {
        dir.write("runs/a/run.json", text).run("report runs/a").exits(2).says(damage);
    }
}

/// The release of format 1 wrote this project's sweep. It must open whole and resume in every later one.
#[test]
fn a_sweep_in_format_1_opens_whole_and_resumes() {
    let dir = TestDir::new();
    shell(
        &dir,
        &format!("cp -r '{}/tests/fixtures/format-1-sweep/.' .", env!("CARGO_MANIFEST_DIR")),
    )
    .exits(0);
    let run = dir.json("report runs/sweep/STEP=2 --json")["runs"][0].take();
    for (line, case) in
        dir.read("runs/sweep/STEP=2/results.jsonl").lines().zip(run["cases"].as_array().unwrap())
    {
        let stored: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        stored.iter().for_each(|(field, value)| assert_eq!(&case[field], value));
    }
    let ran =
        dir.run("run problem.toml --seeds 1-4 --sweep STEP=1,2 --out runs/sweep -j 1").exits(0);
    ran.prints("STEP=2: 4 cases (3 recorded earlier)");
    assert_eq!(column(&dir, "runs/sweep/STEP=2", "picture"), json!(["svg", null, "svg", "svg"]));
    let next = dir.json("run problem.toml --seeds 1-4 --json --set STEP=3");
    assert_eq!(next["pairs"][0]["caveats"], json!([]));
    assert_eq!(next["runs"][0]["note"], "first try");
}

#[test]
fn a_record_in_format_2_opens_whole_and_goes_on_while_its_files_are_unchanged() {
    let dir = TestDir::new();
    shell(&dir, &format!("cp -r '{}/tests/fixtures/format-2/.' .", env!("CARGO_MANIFEST_DIR")))
        .exits(0);
    let run = dir.json("report runs/first --json")["runs"][0].take();
    assert_eq!([&run["note"], &run["environment"]["STEP"]], ["first try", "10"]);
    let stored = crate::problems::results(&dir, "runs/first");
    for (line, case) in stored.iter().zip(run["cases"].as_array().unwrap()) {
        line.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&case[field], value));
    }
    dir.output("history restore runs/first --to .back");
    assert_eq!(dir.read(".back/solver.sh"), dir.read("solver.sh"));

    dir.output("extend runs/first --seeds 4");
    dir.output("run problem.toml --seeds 1-5 --set STEP=10 --out runs/first");
    assert_eq!(column(&dir, "runs/first", "score"), json!([111.0, 0.0, 113.0, 114.0, 115.0]));
    let next = dir.json("run problem.toml --seeds 1-5 --set STEP=10 --json");
    assert_eq!(next["pairs"][0]["outcome"], "same");
    for (file, cause) in [("generate.sh", "tools have changed"), ("bonus.txt", "in bonus.txt")] {
        dir.write(file, "echo 7").run("extend runs/first --seeds 6").exits(2).says(cause);
    }
}

#[test]
fn a_diff_covers_what_is_not_source() {
    let dir = project();
    dir.write(".gitignore", "table").write("table", "5");
    for (run, flags) in [("a", ""), ("b", ""), ("c", "--build true ")] {
        dir.output(&format!("run p.toml {flags}--out runs/{run} -- cat table"));
    }
    dir.write("table", "6").output("run p.toml --out runs/d -- cat table");
    dir.run("history diff runs/a runs/b").says("are the same");
    dir.run("history diff runs/a runs/c").prints("(build)\n+");
    dir.run("history diff runs/a runs/d").prints("changed table (not source");

    // Only the best and the latest run are spared, and both have the new table.
    dir.output("history restore runs/a --to .whole");
    dir.output("history prune runs --keep 1");
    dir.run("history restore runs/a --to .pruned").says("cannot be given back: table");
    dir.run("extend runs/a --seeds 5").exits(2).says("it was pruned: table");
    dir.write("table", "5").output("extend runs/a --seeds 5");
    assert_eq!([dir.read(".whole/table"), dir.read(".pruned/table")], ["5", ""]);
}

#[test]
fn removing_spares_a_run_inside_and_finishes_a_killed_removal() {
    let dir = project();
    ["a", "a/inner", "b"].into_iter().for_each(|name| record(&dir, name, 5));
    dir.run("history remove runs/a").exits(2).says("holds another run");
    shell(&dir, "mkdir runs/.removed; mv runs/b runs/.removed/b-killed").exits(0);
    dir.output("history prune runs --keep 9");
    assert_eq!(shell(&dir, "ls runs/.removed/b-killed").out, "results.jsonl\nrun.json\n");
}
