//! A problem of the user's own, with shell scripts for its tools.

use serde_json::{Value, json};

use crate::test_dir::TestDir;

/// The input is a number and its parity. Any answer from that number up is right, and is its score.
pub const PROBLEM: &str = r#"name = "least"
objective = "min"
time = "60s"
generate = ["sh", "gen.sh", "{seed}"]
score = ["sh", "score.sh", "{input}", "{output}"]
"#;
const SCORER: &str = r#"read least _ < "$1"; read given < "$2"
if [ "$given" -ge "$least" ] 2>/dev/null; then echo "Score = $given"
else echo "Score = 0"; echo "expected $least or more"; fi"#;

/// With the problem in `p/`, so that its paths are not the solver's.
pub fn with_problem(more_keys: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/least.toml", format!("{PROBLEM}{more_keys}"))
        .write("p/gen.sh", "echo $1 $(($1 % 2))")
        .write("p/score.sh", SCORER)
        .write("solver.sh", "read least _; echo $((least + ${EXTRA:-0}))");
    dir
}

/// In the order of the cases.
pub fn results(dir: &TestDir, run: &str) -> Vec<Value> {
    let lines = dir.read(&format!("{run}/results.jsonl"));
    let mut records: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    records.sort_by_key(|record| record["index"].as_u64());
    records
}

pub fn column(dir: &TestDir, run: &str, field: &str) -> Value {
    results(dir, run).iter_mut().map(|record| record[field].take()).collect()
}

const RUN: &str = "run p/least.toml --seeds 1-3 --out run -- sh solver.sh";

#[test]
fn scores_verdicts_and_variables_are_recorded() {
    let dir = with_problem("parameters = [\"n\", \"odd\"]");
    let solver = r#"read least _; echo "[DATA] name = c$GRIDWRIGHT_CASE" >&2
        case $least in 1) echo 10;; 2) echo 1;; 3) echo 20; exit 4;; esac"#;
    let ran = dir.write("solver.sh", solver).run(RUN).exits(0);
    assert_eq!(ran.out, "3 cases: 1 accepted, 2 failed, mean score 10 where accepted\n");
    assert_eq!(column(&dir, "run", "verdict"), json!(["accepted", "wrong", "crashed"]));
    assert_eq!(column(&dir, "run", "detail"), json!(["", "expected 2 or more", "exit code 4"]));
    assert_eq!(column(&dir, "run", "variables")[2], json!({"n": 3, "odd": 1, "name": "c0003"}));

    std::fs::remove_dir_all(dir.path("p")).unwrap();
    dir.run("report run --by odd").exits(0).prints("odd");
}

#[test]
fn what_means_failure_can_be_chosen() {
    for (keys, scorer, verdict, score) in [
        ("", "echo Score = -1.5", "accepted", -1.5),
        ("", "echo Score = 1; echo Score = 2 >&2", "accepted", 2.0),
        ("", "echo Score = 0; exit 1", "wrong", 0.0),
        ("failure_score = \"none\"", "echo Score = 0", "accepted", 0.0),
        ("failure_score = -1", "echo Score = -1", "wrong", 0.0),
        ("failure_exits = [1]", "exit 1", "wrong", 0.0),
    ] {
        let dir = with_problem(keys);
        dir.write("p/score.sh", scorer).output(RUN);
        let record = &results(&dir, "run")[0];
        assert_eq!(
            (&record["verdict"], &record["score"]),
            (&json!(verdict), &json!(score)),
            "{scorer}"
        );
    }
}

#[test]
fn each_case_has_a_folder_of_its_own_and_keeps_its_picture() {
    let dir = with_problem("");
    let scorer =
        r#"[ -z "$(ls)" ] || exit 1; pwd > vis.html; cat "$1" >> vis.html; echo Score = 1"#;
    dir.write("p/score.sh", scorer).output(&RUN.replace("--out", "--jobs 2 --out"));
    assert_eq!(column(&dir, "run", "picture"), json!(["html", "html", "html"]));
    for (case, input) in [("0001", "1 1\n"), ("0003", "3 1\n")] {
        let picture = dir.read(&format!("run/cases/{case}.html"));
        let (folder, rest) = picture.split_once('\n').unwrap();
        assert_eq!(rest, input);
        assert!(!std::fs::exists(folder).unwrap());
    }
    assert!(!dir.path("vis.html").exists() && !dir.path("p/vis.html").exists());
}

#[test]
fn a_broken_tool_is_the_problems_fault() {
    for (tool, script, reason) in [
        ("gen", "echo no seed >&2; exit 3", "generator failed (exit code 3): no seed"),
        ("gen", "sleep 600", "generator did not finish within 2s"),
        ("gen", "echo", "generator made an empty input"),
        ("score", "echo Score = 5; exit 1", "scorer failed (exit code 1)"),
        ("score", "kill -SEGV $$", "scorer failed (killed by signal 11"),
        ("score", "sleep 600", "scorer did not finish within 2s"),
        ("score", "echo Score = 1 234 567", "scorer printed an ambiguous score"),
    ] {
        let dir = with_problem(if script.contains("sleep") { "tool_time = 2" } else { "" });
        dir.write(&format!("p/{tool}.sh"), script);
        dir.run(&RUN.replace("1-3", "1"))
            .exits(2)
            .says(&format!("the problem's {reason}"))
            .prints("0 failed");
        assert_eq!(dir.read("run/results.jsonl"), "");
        let report = dir.output("report run").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(report.contains(reason), "{report}");
    }
}

#[test]
fn a_case_that_was_not_judged_is_tried_again_and_a_hopeless_run_stops() {
    let dir = with_problem("");
    let flag = dir.path(".broken");
    let scorer =
        format!("[ -e {} -a $GRIDWRIGHT_CASE = 0002 ] && exit 1; echo Score = 4", flag.display());
    dir.write("p/score.sh", scorer).write(".broken", "");
    dir.run(RUN).exits(2).prints("2 accepted, 0 failed, 1 not judged, mean score 4");
    std::fs::remove_file(flag).unwrap();
    dir.run(RUN).exits(0).prints("3 cases (2 recorded earlier): 3 accepted");
    assert!(!dir.path("run/unjudged.jsonl").exists());

    dir.write("p/score.sh", "exit 1").run(RUN).exits(2).says("the problem's tools have changed");
    dir.run("run p/least.toml --seeds 1-100000 -- true").exits(2).says("each of the first 8 cases");
}

#[test]
fn a_mistake_in_the_file_is_named_before_anything_is_recorded() {
    for (old, new, cause) in [
        ("time =", "tiem =", "least.toml, line 3: unknown key `tiem`"),
        ("\"min\"", "\"best\"", "line 2: `objective` must be"),
        ("\"sh\", \"score.sh\"", "\"./vis\"", "line 5: cannot run"),
        ("objective", "# objective", "needs `objective`"),
        ("generate", "# generate", "give --inputs"),
    ] {
        let dir = with_problem("");
        dir.write("p/least.toml", PROBLEM.replace(old, new)).run(RUN).exits(2).says(cause);
        assert!(!dir.path("run").exists());
    }
    let dir = with_problem("");
    dir.write("p/least.toml", format!("\u{feff}{}", PROBLEM.replace('\n', "\r\n"))).output(RUN);
    dir.run("run p/least.toml --seeds 1 --size 3 -- true").exits(2).says("built-in");
    dir.run("run p/least.toml --seeds 1").exits(2).says("give your solver");
}

#[test]
fn inputs_limits_and_shards_work_as_for_a_puzzle() {
    let dir = with_problem("");
    dir.write("in/a.txt", "5 1\n").write("in/b/c.txt", "7 1\n");
    for shard in [0, 1] {
        dir.output(&format!(
            "run p/least.toml --inputs in --out s{shard} --shard {shard}/2 -- sh solver.sh"
        ));
    }
    let runs = dir.json("report s0 s1 --json")["runs"].take();
    assert_eq!((runs.as_array().unwrap().len(), &runs[0]["mean_score"]), (1, &json!(6.0)));
    assert_eq!(runs[0]["cases"][1]["variables"], json!({"p1": 7, "p2": 1}));

    dir.output("run p/least.toml --inputs in/a.txt --out slow --time 100ms -- sleep 600");
    assert_eq!(column(&dir, "slow", "verdict"), json!(["too_slow"]));
    dir.write("in/d.txt", " \n")
        .run("run p/least.toml --inputs in -- true")
        .exits(2)
        .says("d.txt: this input is empty");
}

#[test]
fn slips_in_the_command_and_the_file_get_advice() {
    let dir = with_problem("");
    for command in ["run p/least.toml --seeds 1", "stress p/least.toml", "run roses --seeds 1"] {
        dir.run(&format!("{command} sh solver.sh")).exits(2).says("'sh'; the solver goes last");
    }
    dir.run("run p/least.toml -- sh solver.sh").exits(2).says("seeds = \"1-100\" in the file");
    assert!(!dir.path("runs").exists());

    dir.write("p/least.toml", PROBLEM.replace("{output}", "{input}"));
    dir.run(RUN).exits(0).says("`score` has no {output}");
}

#[test]
fn a_scorers_fault_names_an_odd_output() {
    for (solver, oddity) in
        [("echo", "is empty"), (r"printf '1\377'", "is not UTF-8 at byte 2"), ("echo 1", "")]
    {
        let dir = with_problem("");
        let ran = dir.write("p/score.sh", "exit 1").write("solver.sh", solver).run(RUN).exits(2);
        let ran = ran.prints("0 failed, 3 not judged").says(oddity);
        assert_eq!(ran.err.contains("may be the cause"), !oddity.is_empty(), "{ran:?}");
    }
}
