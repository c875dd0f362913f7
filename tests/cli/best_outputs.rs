//! Fixed inputs: collecting, keeping and improving the best output of each.

use serde_json::json;

use crate::problems::column;
use crate::test_dir::TestDir;

/// The score is the output. `special` is the best on `a` only, and `allround` is the best run.
fn contest(objective: &str) -> TestDir {
    let dir = TestDir::new();
    let problem = format!(
        "objective = '{objective}'\nscoring = 'absolute'\ninputs = 'in'\ntime = '10m'\n\
         score = ['sed', 's/^/Score = /', '{{output}}']"
    );
    dir.write("p.toml", problem).write("in/a.txt", "1\n").write("in/b.txt", "2\n");
    dir.write("pick.sh", "[ $(cat \"$1\") = 1 ] && echo $2 || echo $3");
    for (name, scores) in [("allround", "100 100"), ("special", "150 1"), ("latest", "5 5")] {
        dir.output(&format!("run p.toml --out runs/{name} -- sh pick.sh {{input}} {scores}"));
    }
    dir
}

fn best(dir: &TestDir) -> [String; 2] {
    _ = std::fs::remove_dir_all(dir.path("submit"));
    dir.output("history best runs --to submit");
    ["a", "b"].map(|case| dir.read(&format!("submit/{case}.out")).trim().into())
}

#[test]
fn the_best_output_of_each_input_is_collected() {
    let dir = contest("max");
    assert_eq!(best(&dir), ["150", "100"]);
    dir.run("history best").exits(0).prints("runs/special").prints("250");
    assert_eq!(best(&contest("min")), ["5", "1"]);
}

#[test]
fn pruning_and_removing_keep_the_best_outputs_until_they_are_beaten() {
    let dir = contest("max");
    dir.output("history prune runs --keep 1");
    assert!(!dir.path("runs/special/cases/b.out").exists());
    assert_eq!(best(&dir), ["150", "100"]);
    dir.run("history remove runs/special runs/allround").exits(0).prints("2 best outputs");
    assert_eq!(best(&dir), ["150", "100"]);

    dir.output("run p.toml --out runs/new -- echo 120");
    dir.output("history prune runs --keep 1");
    let kept = walkdir::WalkDir::new(dir.path("runs/.removed")).into_iter().flatten();
    assert_eq!(kept.filter(|it| it.path().extension().is_some_and(|it| it == "out")).count(), 1);
    assert_eq!(best(&dir), ["150", "120"]);
}

#[test]
fn a_solver_improves_a_copy_of_the_best_output() {
    let dir = contest("max");
    dir.write("in/c.txt", "3\n").write(
        "improve.sh",
        r#"[ "$GRIDWRIGHT_BEST" ] || exec echo 7
        echo $(($(cat "$GRIDWRIGHT_BEST") + 1)); echo spoilt > "$GRIDWRIGHT_BEST"; true"#,
    );
    dir.output("run p.toml --from-best --out runs/better -- sh improve.sh");
    assert_eq!(column(&dir, "runs/better", "score"), json!([151.0, 101.0, 7.0]));
    assert_eq!(dir.read("runs/special/cases/a.out"), "150\n");
}

#[test]
fn the_outputs_of_an_earlier_scorer_are_scored_again() {
    let dir = contest("max");
    dir.write("p.toml", dir.read("p.toml").replace("'s/^/Score = /'", "'s/.*/Score = &0/'"));
    dir.output("run p.toml -- echo 120");
    assert_eq!(best(&dir), ["150", "120"]);
    dir.run("history best").exits(0).prints("Total: 2700").says("scored again");
    dir.write("again.sh", "cat \"$GRIDWRIGHT_BEST\"");
    dir.output("run p.toml --from-best --out runs/again -- sh again.sh");
    assert_eq!(column(&dir, "runs/again", "score"), json!([1500.0, 1200.0]));
}

#[test]
fn a_better_score_without_an_output_is_named() {
    let dir = contest("max");
    dir.output("run p.toml --scratch -- echo 999");
    dir.run("history best").exits(0).prints("250").says("better score");
}
