//! Small tools of our own, one for each habit of real contests' tools.

use serde_json::json;

use crate::problems::{column, results};
use crate::snapshots::{ECHO_PROBLEM, project, shell};
use crate::test_dir::TestDir;

const GENERATOR: &str = "mkdir in; cp \"$1\" in/0000.txt";
const SCORER: &str =
    "read given < \"$2\" || echo no answer; echo Score = ${given:-0}; echo > vis.html";
const PRINTS_SCORE: &str =
    r#"println!("{}", err); println!("Score = {}", score); fn parse_output() -> Result<()> {"#;
const STARTS_COMMAND: &str = "Command::new(command)";

/// Each tool is its Rust source, which `init` reads, and the script that stands for its build.
fn atcoder(tools: &[(&str, &str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("tools/Cargo.toml", "")
        .write("tools/src/lib.rs", "impl Display for Input { writeln!(f, \"{}\", self.n)?; }");
    tools
        .iter()
        .for_each(|(name, source, _)| _ = dir.write(&format!("tools/src/bin/{name}.rs"), source));
    for (name, _, script) in tools {
        dir.write_program(&format!("tools/target/release/{name}"), &format!("#!/bin/sh\n{script}"));
    }
    dir.write("s.sh", "read n; case $n in 0) echo 0;; 1) ;; *) echo $n;; esac");
    dir
}

#[test]
fn init_knows_each_family_of_atcoder_tools() {
    let plain = ("gen", "", GENERATOR);
    let ask = "given=$(\"$@\"); [ -n \"$given\" ] || { echo no answer >&2; exit 0; }";
    let cost = (
        &*format!(
            r#"{STARTS_COMMAND} eprintln!("{{}}", err); eprintln!("Total Cost = {{}}", cost);"#
        ),
        &*format!("{ask}; echo Total Cost = $given >&2"),
    );
    let with_input = (
        &*format!(r#"{STARTS_COMMAND} "Usage: {{}} <input> <command>" {PRINTS_SCORE}"#),
        &*format!("exec < \"$1\"; shift; {ask}; echo Score = $given >&2"),
    );
    let families: [&[_]; 6] = [
        &[plain, ("vis", PRINTS_SCORE, SCORER)],
        &[plain, ("score", PRINTS_SCORE, SCORER)],
        &[plain, ("vis", PRINTS_SCORE, SCORER), ("tester", "Command::new(\"cargo\")", "exit 9")],
        &[
            ("gen", "while !is_stdin_empty()", "mkdir in; cat > in/0000.txt"),
            (
                "vis",
                r#"eprintln!("{}", err); println!("{}", score(&input));"#,
                "read given < \"$2\" || exit 101; echo $given",
            ),
        ],
        &[plain, ("tester", cost.0, cost.1)],
        &[plain, ("tester", with_input.0, with_input.1)],
    ];
    for tools in families {
        let dir = atcoder(tools);
        dir.write("sub/keep", "")
            .run("init --objective max --scoring rank --time 1m -o sub/p.toml")
            .exits(0)
            .says("Its tools work");
        let file = dir.read("sub/p.toml");
        assert!(file.contains("\"../tools/") && file.contains("scoring = \"rank\""), "{file}");
        dir.output("run sub/p.toml --seeds 0,1,7 --out run -- sh s.sh");
        assert_eq!(
            column(&dir, "run", "verdict"),
            json!(["accepted", "wrong", "accepted"]),
            "{file}"
        );
        assert_eq!(
            [&results(&dir, "run")[2]["score"], &results(&dir, "run")[2]["variables"]],
            [&json!(7.0), &json!({"n": 7})]
        );
        assert_eq!(dir.output("gen sub/p.toml --seed 8"), "8\n");
        dir.write("in.txt", "8\n").write("out.txt", "12\n");
        assert_eq!(dir.output("check sub/p.toml in.txt out.txt"), "accepted: score 12\n");
        dir.feed("check sub/p.toml in.txt -", "").exits(1).prints("wrong");
    }
}

#[test]
fn init_finds_out_at_once_that_tools_do_not_work() {
    TestDir::new().run("init --objective min").exits(2).says("tools");
    let dir = atcoder(&[("gen", "", "echo no seeds >&2; exit 3"), ("vis", PRINTS_SCORE, SCORER)]);
    dir.run("init --objective min").exits(2).says("does not work yet").says("no seeds");
    dir.run("init --objective min").exits(2).says("exists");
    let dir = atcoder(&[("gen", "", GENERATOR), ("vis", "", "echo Points: 0")]);
    dir.run("init --objective min").exits(2).says("Points: 0").says("score_regex");
}

#[test]
fn a_tester_that_makes_its_own_case_keeps_the_real_input_and_output() {
    let dir = TestDir::new();
    let tester = r#"printf '%s\n9\n' $(($2 * 2)) > $2.in; $4 < $2.in > $2.out; read given < $2.out
        [ "$given" -gt 0 ] && echo "Score = $given.0, RunTime = 7 ms" || { echo Invalid move; echo Score = -1.0; }"#;
    let problem = "objective = 'min'\nparameters = ['N', 'C']\ntester = ['sh', 't.sh', '-seed', '{seed}', '-exec', '{solver}']";
    dir.write("a b/t.sh", tester)
        .write("a b/p.toml", problem)
        .write("a b/my solver.sh", "read n; echo $((n - 2))")
        .write("t mp/keep", "");
    shell(&dir, "cd 'a b'; TMPDIR=$PWD/../t\\ mp \"$GRIDWRIGHT\" run p.toml --seeds 1,5 --time 1m --out ../run -- sh 'my solver.sh'").exits(0);
    assert_eq!(column(&dir, "run", "detail"), json!(["Invalid move", ""]));
    assert_eq!(column(&dir, "run", "variables")[1], json!({"N": 10, "C": 9}));
    assert_eq!([dir.read("run/cases/0005.in"), dir.read("run/cases/0005.out")], ["10\n9\n", "8\n"]);
}

#[test]
fn a_tool_cannot_write_into_the_project() {
    let dir = project();
    let tools = r#"generate = ["sh", "gen.sh", "{seed}", "input.txt", "./tests"]
        generated = "input.txt"
        score = ["sh", "score.sh", "{output}", "scratch.txt", "--bonus=../bonus.txt"]"#;
    dir.write("p/p.toml", format!("objective = 'max'\n{tools}"))
        .write("p/gen.sh", "echo $1 > $2; echo $1 > $3/a");
    dir.write("p/score.sh", "cat $1 >> $2; echo Score = $(($(cat $2) + $(cat ${3#*=})))")
        .write("bonus.txt", "100");
    dir.write("p/input.txt", "mine").write("p/tests/a", "mine").write("p/scratch.txt", "");
    dir.output("run p/p.toml --seeds 1-3 --out run -- cat");
    assert_eq!(column(&dir, "run", "score"), json!([101.0, 102.0, 103.0]));
    assert_eq!(
        ["p/input.txt", "p/tests/a", "p/scratch.txt"].map(|name| dir.read(name)),
        ["mine", "mine", ""]
    );
}

#[test]
fn no_score_is_a_rejection_once_the_tool_is_known_to_give_scores() {
    let dir = project();
    dir.write("p.toml", ECHO_PROBLEM.replace("s/^/Score = /", "s/^[0-9]/Score = &/"));
    dir.write("s.sh", "read n; [ $n = 4 ] && echo 5 || echo no such exit");
    dir.run("run p.toml --seeds 1-3 --out runs/a -- sh s.sh")
        .exits(2)
        .says("It printed: no such exit")
        .says("score_regex");
    assert_eq!(dir.read("runs/a/results.jsonl"), "");
    dir.output("run p.toml -j 1 --out runs/a -- sh s.sh");
    assert_eq!(column(&dir, "runs/a", "verdict"), json!(["wrong", "wrong", "wrong", "accepted"]));
    dir.run("run p.toml --seeds 1-3 --out runs/b -- sh s.sh").exits(0).prints("3 failed");
}

#[test]
fn a_score_that_could_be_a_rejection_names_the_key() {
    for (score, exit, count) in [("0", 2, "4 not judged"), ("-1", 0, "4 failed")] {
        let dir = project();
        dir.write("p.toml", ECHO_PROBLEM.replace("max", "min"));
        dir.run(&format!("run p.toml -- echo {score}"))
            .exits(exit)
            .prints(count)
            .says("failure_score");
    }
}

#[test]
fn tools_that_are_unpacked_over_the_old_ones_are_rebuilt() {
    let dir = project();
    let build =
        r#"build_tools = ["sh", "-c", "[ vis -nt $0 ] || cp $0 vis; chmod +x vis", "vis.c"]"#;
    dir.write("p.toml", format!("objective = 'max'\ngenerate = ['echo', '{{seed}}']\nscore = ['./vis', '{{output}}']\n{build}"));
    for (name, score) in [("a", 1.0), ("b", 2.0)] {
        // A file's times are only as fine as the system's tick.
        shell(&dir, &format!("sleep 0.05; printf '#!/bin/sh\\necho Score = {score}' > vis.c; touch -t 200101010000 vis.c")).exits(0);
        dir.output(&format!("run p.toml --seeds 1 --out runs/{name} -- true"));
        assert_eq!(column(&dir, &format!("runs/{name}"), "score"), json!([score]));
    }
    dir.run("report").prints("  not comparable  with run 1");
}

#[test]
fn a_change_to_a_module_of_the_scorer_makes_runs_incomparable() {
    let dir = project();
    dir.write(
        "p.toml",
        "objective = 'max'\ngenerate = ['echo', '{seed}']\nscore = ['sh', 'score.sh', '{output}']",
    );
    dir.write("score.sh", ". \"$(dirname \"$0\")/rules.sh\"");
    for score in [1, 2] {
        dir.write("rules.sh", format!("echo Score = {score}"))
            .output(&format!("run p.toml --seeds 1-8 --out runs/{score} -- true"));
    }
    assert_eq!(dir.json("report --json")["pairs"][0]["outcome"], "unclear");
    dir.run("report --rank").prints("the problem's tools changed: runs/1");
}

#[test]
fn parameters_outrank_the_solvers_data_and_may_be_named_later() {
    let dir = project();
    dir.write("s.sh", "echo '[DATA] p1 = 99' >&2; echo 5")
        .output("run p.toml --out runs/a -- sh s.sh");
    dir.write("p.toml", format!("{ECHO_PROBLEM}parameters = ['n']"));
    let report = dir.json("report runs/a --where n>2 --json");
    assert_eq!(report["runs"][0]["cases"][0]["variables"], json!({"n": 3}));
}

#[test]
fn corrected_parameters_and_scoring_apply_to_earlier_runs() {
    let dir = project();
    let problem = |keys: &str| dir.write("p.toml", format!("{ECHO_PROBLEM}{keys}"));
    problem("parameters = ['n', 'q']\nscoring = 'relative'").write("in/1.txt", "40 54 7\n");
    dir.output("run p.toml --inputs in --out runs/a -- echo 5");
    for (keys, variables, scoring) in [
        ("parameters = ['q', 'n']\nscoring = 'rank'", json!({"q": 40, "n": 54}), "rank"),
        ("parameters = ['n', '_', 'q']", json!({"n": 40, "q": 7}), "absolute"),
    ] {
        problem(keys);
        let report = dir.json("report runs/a --json");
        assert_eq!(report["runs"][0]["cases"][0]["variables"], variables);
        assert_eq!(report["scoring"], scoring);
    }
}

#[test]
fn a_large_picture_is_stored_compressed_and_view_writes_it_whole() {
    let dir = project();
    dir.write("p.toml", format!("{ECHO_PROBLEM}visualize = ['sh', '-c', 'seq 9000 > vis.html']"))
        .write("in", "1")
        .write("out", "5");
    dir.output("run p.toml --seeds 1 --out run -- cat");
    assert_eq!(column(&dir, "run", "picture"), json!(["html.gz"]));
    dir.output("view p.toml in out -o picture.html");
    assert_eq!(
        shell(&dir, "gzip -dc run/cases/0001.html.gz").exits(0).out,
        dir.read("picture.html")
    );
    dir.run("view p.toml in out -o picture.png").exits(2).says("picture is .html");
}

#[test]
fn a_time_of_zero_is_refused() {
    for command in [
        "run roses --seeds 1",
        "init --objective min",
        "solve roses",
        "check roses a b",
        "stress roses",
    ] {
        TestDir::new().run(&format!("{command} --time 0")).exits(2).says("more than 0");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_csv_file_with_other_letters_gets_a_byte_order_mark() {
    let dir = project();
    dir.output("run p.toml --out a -- cat");
    dir.output("run p.toml --out b --note 焼きなまし -- cat");
    shell(&dir, "for run in a b; do \"$GRIDWRIGHT\" report $run --csv > $run.csv; done").exits(0);
    assert!(dir.read("a.csv").starts_with("run,") && dir.read("b.csv").starts_with("\u{feff}run,"));
    assert!(dir.output("report b --csv").starts_with("run,"));
}
