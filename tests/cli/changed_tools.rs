//! A change to a problem's tools is seen by what they do, and no tool can change a record.

use serde_json::json;

use crate::problems::column;
use crate::snapshots::{ECHO_PROBLEM, project, shell};
use crate::test_dir::TestDir;

fn with_tools(generator: &str, scorer: &str) -> TestDir {
    let dir = project();
    let problem = ECHO_PROBLEM
        .replace(r#""echo", "{seed}""#, r#""sh", "gen.sh", "{seed}""#)
        .replace(r#""sed", "s/^/Score = /""#, r#""sh", "score.sh", "{input}""#);
    dir.write("p.toml", problem).write("gen.sh", generator).write("score.sh", scorer);
    dir
}

/// Makes a run, and returns what stands for its scorer.
fn judge(dir: &TestDir, variables: &str, run: &str) -> String {
    shell(dir, &format!("{variables} \"$GRIDWRIGHT\" run p.toml --out runs/{run} -- cat")).exits(0);
    let manifest: serde_json::Value =
        serde_json::from_str(&dir.read(&format!("runs/{run}/run.json"))).unwrap();
    manifest["problem"]["judge_sha1"].as_str().unwrap().into()
}

#[test]
fn a_scorer_is_the_same_for_as_long_as_it_gives_the_same_scores() {
    let scorer = r#"echo Score = $(($(cat "$2") * $(cat "$(dirname "$0")/weight") * ${BONUS:-1}))"#;
    let dir = with_tools("echo $1", scorer);
    let first = judge(dir.write("weight", "1"), "", "a");
    assert_eq!(judge(dir.write("notes", "an idea"), "", "b"), first);
    let heavier = judge(dir.write("weight", "2"), "", "c");
    assert_eq!(judge(&dir, "", "d"), heavier);
    assert_eq!(judge(dir.write("weight", "1"), "", "e"), first);
    let with_bonus = judge(&dir, "BONUS=3", "f");
    assert!(heavier != first && with_bonus != first && with_bonus != heavier);
    dir.run("report runs/a runs/c").prints("not comparable");
}

#[test]
fn a_scorer_that_does_not_repeat_itself_is_not_taken_for_a_new_one() {
    let dir = with_tools("echo $1", "echo Score = $$");
    assert_eq!(judge(&dir, "", "a"), judge(&dir, "", "b"));
}

#[test]
fn inputs_are_made_anew_and_no_tool_changes_a_stored_one() {
    let generator = r#"echo $1$(cat "$(dirname "$0")/digit")"#;
    let dir = with_tools(generator, r#"echo spoilt >> "$1"; echo Score = $(cat "$2")"#);
    for (run, digit) in [("a", "0"), ("b", "0"), ("c", "5")] {
        judge(dir.write("digit", digit), "", run);
    }
    assert_eq!(["a", "b"].map(|run| dir.read(&format!("runs/{run}/cases/0001.in"))), ["10\n"; 2]);
    assert_eq!(column(&dir, "runs/c", "score"), json!([15.0, 25.0, 35.0, 45.0]));
}

#[test]
fn scoring_again_needs_no_shell_on_the_path() {
    let dir = project();
    let problem = ECHO_PROBLEM.replace("\"echo\", \"{", "\"/bin/echo\", \"{");
    dir.write("p.toml", problem.replace(r#""sed", "s/^/Score = /""#, r#""/bin/cat""#));
    let run = "PATH=/nowhere \"$GRIDWRIGHT\" run p.toml -- /bin/echo Score = 5";
    shell(&dir, &format!("{run} && {run}")).exits(0);
}
