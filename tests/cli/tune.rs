//! `gridwright tune`, on solvers whose best constants are known.

use std::collections::HashSet;

use serde_json::Value;

use crate::server::Server;
use crate::test_dir::{Ran, TestDir, signal, wait_until};

const TOOLS: &str = "generate = ['echo', '{seed}']\nscore = ['cat', '{output}']\nsolver = ['awk', '-f', 'solver.awk']\n";
const TUNE: &str = "tune p.toml --param X=0.0..1.0 WIDTH=1..9 MODE=a,b --out runs/t";
/// The best setting is X=0.3 WIDTH=9 MODE=b.
const LOSS: &str = "loss = (x - 0.3) ^ 2 + 0.02 * (9 - width) + 0.1 * (mode != \"b\")";

/// `body` sets `loss`, or exits. The solver logs each seed that it is given.
fn project(objective: &str, body: &str) -> TestDir {
    let dir = TestDir::new();
    let sign = if objective == "min" { "+" } else { "-" };
    let solver = format!(
        r#"function get(name, otherwise) {{ return name in ENVIRON ? ENVIRON[name] : otherwise }}
        {{
            x = get("X", 0.6) + 0; width = get("WIDTH", 3) + 0; mode = get("MODE", "a")
            print $1 >> (ENVIRON["GRIDWRIGHT_TEST"] "/.seeds.log")
            {body}
            printf "Score = %d\n", (1 + $1 % 7) * 100000 * (2 {sign} loss)
        }}"#
    );
    dir.write("p.toml", format!("objective = '{objective}'\n{TOOLS}")).write("solver.awk", solver);
    dir
}

fn lines(dir: &TestDir, name: &str) -> Vec<Value> {
    dir.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn trials(dir: &TestDir) -> Vec<Value> {
    lines(dir, "runs/t/trials.jsonl").iter().filter_map(|line| line.get("trial").cloned()).collect()
}

#[track_caller]
fn assert_near_best(result: &Value) {
    let best = &result["best"];
    assert!((best["X"].as_f64().unwrap() - 0.3).abs() < 0.1, "{result}");
    assert_eq!((&best["WIDTH"], &best["MODE"]), (&9.into(), &"b".into()), "{result}");
}

#[test]
fn it_finds_the_constants_and_proves_the_gain_on_fresh_seeds() {
    for objective in ["max", "min"] {
        // A crash scores 0, which must not attract a search that minimises.
        let dir = project(objective, &format!("if (x < 0.1) exit 1; {LOSS}"));
        let result = dir.json(&format!("{TUNE} --budget 200 --json -j1"));
        assert_near_best(&result);
        assert_eq!(result["check"]["outcome"], "better");
        assert!(result["check"]["low"].as_f64().unwrap() > 0.0);
        assert_eq!(result["parameters"][1]["edge"], "high");
        assert_eq!((&result["cases"], dir.read(".seeds.log").lines().count()), (&200.into(), 200));

        let cases =
            |lines: &[Value]| lines.iter().map(|it| it["case"].to_string()).collect::<HashSet<_>>();
        let checked = cases(&lines(&dir, "runs/t/results.jsonl"));
        assert!(checked.len() == 20 && checked.is_disjoint(&cases(&trials(&dir))));
        assert!(!dir.path("runs/t/cases").exists());
    }
}

#[test]
fn good_present_constants_are_not_beaten() {
    let dir = project("max", LOSS);
    let tune = "tune p.toml --param X=0.5..1.0 --set X=0.3 --budget 100 --out runs/t";
    let ran =
        dir.run(tune).exits(0).prints("Worse -2.2% (-2.2 to -2.2) than the present constants");
    ran.prints("X lies at the lower edge").prints("\nX=0.5\n");
    let ran = dir.run("extend runs/t --code cpp").exits(0).prints("Keep the present constants.");
    assert!(!ran.out.contains("constexpr"), "{ran:?}");
    dir.run("report runs/t").exits(0).prints("Keep the present constants.");
    let history = dir.output("report runs");
    assert!(history.contains("X=0.5") && !history.contains("X=0.3"), "{history}");
}

#[test]
fn a_tuning_survives_being_killed_and_takes_more_budget() {
    let dir = project("max", &format!("system(\"sleep 0.01\"); {LOSS}"));
    dir.run("run p.toml --seeds 1-2 --out runs/plain").exits(0);
    for name in ["KILL", "INT"] {
        let before = dir.read("runs/t/trials.jsonl").lines().count();
        let child = dir.start(&format!("{TUNE} --budget 200 -j2"));
        wait_until(|| dir.read("runs/t/trials.jsonl").lines().count() > before + 15);
        signal(&child, name);
        assert_ne!(Ran::of(child).code, Some(0));
    }
    for report in ["report runs", "report runs/t"] {
        let ran = dir.run(report).prints("(runs/t) is a tuning that stopped before it chose");
        assert!(["missing", "not run", "common"].iter().all(|it| !ran.out.contains(it)), "{ran:?}");
    }
    dir.write("runs/t/trials.jsonl", dir.read("runs/t/trials.jsonl") + "{\"trial\":{\"bl");
    let first = dir.json(&format!("{TUNE} --budget 200 --json"));
    let places: HashSet<_> = trials(&dir)
        .iter()
        .map(|it| format!("{} {} {}", it["block"], it["row"], it["setting"]))
        .collect();
    assert_eq!((places.len(), trials(&dir).len()), (160, 160));

    let log = dir.read(".seeds.log");
    let again = dir.json(&format!("{TUNE} --budget 200 --json"));
    assert_eq!(
        (&again["best"], &again["check"], dir.read(".seeds.log")),
        (&first["best"], &first["check"], log)
    );

    let more = dir.json(&format!("{TUNE} --budget 300 --json"));
    assert_near_best(&more);
    assert_eq!((&more["cases"], trials(&dir).len()), (&300.into(), 220));
    assert_eq!(lines(&dir, "runs/t/results.jsonl").len(), 20);

    dir.run("run p.toml --seeds 1 --out runs/t").exits(2).says("it is a tuning");
    dir.run("tune p.toml --param X=0.0..2.0 --out runs/t")
        .exits(2)
        .says("its parameters are X=0.0..1.0");
    dir.write("solver.awk", dir.read("solver.awk") + "\n");
    dir.run(&format!("{TUNE} --budget 400")).exits(2).says("the solver has changed");
    assert_eq!(lines(&dir, "runs/t/results.jsonl").len(), 20);
}

#[test]
fn the_problem_file_may_hold_the_parameters_and_time_may_be_the_budget() {
    let dir = project("max", LOSS);
    dir.write("p.toml", dir.read("p.toml") + "[tune]\nX = '0.0..1.0'\nMODE = ['b', 2]\n");
    let result = dir.json("tune p.toml --for 1s --seeds 1-12 --json");
    let names: Vec<_> =
        result["parameters"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["X", "MODE"]);
    assert!(dir.read(".seeds.log").lines().all(|seed| seed.parse::<u32>().unwrap() <= 12));
    dir.write("p.toml", dir.read("p.toml") + "WIDTH = '9..1'\n");
    dir.run("tune p.toml").exits(2).says("p.toml, line 8: WIDTH: the start of the range");
}

#[test]
fn a_folder_of_inputs_is_split_between_the_search_and_the_check() {
    let dir = project("max", LOSS);
    (10..28).for_each(|number| _ = dir.write(&format!("in/{number}.txt"), format!("{number}\n")));
    for budget in [100, 160] {
        let result = dir.json(&format!("{TUNE} --inputs in --budget {budget} --json"));
        assert_eq!(result["check"]["inputs"], 6);
    }
    assert!(trials(&dir).iter().all(|it| it["case"].as_str().unwrap() >= "16"));
}

#[test]
fn mistakes_get_a_quick_and_clear_message() {
    let dir = project("max", LOSS);
    for (arguments, message) in [
        ("tune p.toml", "give the parameters"),
        ("tune p.toml --param X=0..9:log", "must start above 0"),
        ("tune p.toml --param X=1,100:log", "LOW..HIGH"),
        ("tune p.toml --param X=1..2 X=1..3", "given twice"),
        ("tune p.toml --param X=1..9:step=10", "the step is longer than the range"),
        ("tune p.toml --param X=1..2 --by N", "has none called N. It has: p1"),
        ("tune p.toml --param X=1..2 --where N>1", "nothing is called N"),
        ("tune p.toml --param X=1..2 --seeds 1-30 --where p1>30", "none of the first 30 inputs"),
        ("tune black-white --param X=1..2", "a solver of your own"),
        ("run p.toml --seeds 1 --sweep X=1e3..1e6", "gridwright tune"),
    ] {
        dir.run(arguments).exits(2).says(message);
    }
    assert!(!dir.path("runs").exists());

    let ran = dir.run("tune p.toml --param X=0.0..1.0 WITDH=1..9 --budget 60").exits(0);
    let ran = ran.says("WITDH is not in the solver's files").says("changing WITDH had no effect");
    assert!(!ran.err.contains("X is not") && !ran.err.contains("changing X"), "{ran:?}");
    dir.run("tune p.toml --param WITDH=1..9 --budget 5000")
        .exits(2)
        .says("seems never to read WITDH");
    assert!(dir.read(".seeds.log").lines().count() < 200);

    let ran = dir.run("tune p.toml --param X=0..1 --budget 10 -- awk -f solver.awk -v y={Y}");
    ran.says("For real numbers, write 0.0..1.0").says("the solver gets {Y} as it stands");

    let dir = project("max", "exit 3");
    dir.run(&format!("{TUNE} --budget 5000 -j2"))
        .exits(2)
        .says("the solver failed on all")
        .says("--set X=");
    assert!(dir.read(".seeds.log").lines().count() < 30);
}

#[test]
fn a_tuning_is_one_row_of_the_history_and_has_a_page() {
    let dir = project("max", LOSS);
    dir.run("run p.toml --seeds 1-10 --out runs/plain").exits(0);
    dir.run("tune p.toml --param X=0.0..1.0 MODE=<b>,b --budget 100 --out runs/t").exits(0);
    assert_eq!(dir.output("report runs").matches("tuning").count(), 1);
    let server = Server::start(&dir, "serve runs --port 0");
    let page = server.get("/runs/t").is(200).has("Better than the present constants");
    page.has("The loss against MODE").has("&lt;b&gt;").lacks("<b>,");
}

#[test]
fn a_tuning_that_ends_in_an_error_keeps_it_and_advises_nothing() {
    let dir = project("max", LOSS);
    dir.run("tune p.toml --param WITDH=1..9 --out runs/t").exits(2).says("seems never to read");
    let ran = dir.run("report runs/t").prints("failed: every setting gave the same scores");
    assert!(!ran.out.contains("interrupted") && !ran.out.contains("resume"), "{ran:?}");
    assert_eq!(dir.json("report runs/t --json")["runs"][0]["state"], "failed");
    let server = Server::start(&dir, "serve runs --port 0");
    server.get("/runs/t").is(200).has("seems never to read WITDH").lacks("Best so far");
}

#[test]
fn a_tuning_at_work_is_searching_and_extend_finishes_it_after_an_edit() {
    let wait = r#"if ($1 > 5008) system("until [ -e $GRIDWRIGHT_TEST/go ]; do sleep 0.02; done")"#;
    let dir = project("max", &format!("{wait}; {LOSS}"));
    let child = dir.start(&format!("{TUNE} --budget 200 --time 100s -j1"));
    wait_until(|| dir.read(".seeds.log").contains("5009"));
    let state = || dir.json("report runs/t --json")["runs"][0]["state"].clone();
    assert_eq!(state(), "searching");
    signal(&child, "INT");
    Ran::of(child).exits(130).says("gridwright extend runs/t");
    assert_eq!(state(), "interrupted");

    dir.write("go", "").write("solver.awk", "{ exit 1 }");
    let result = dir.json("extend runs/t --json -j1");
    assert_near_best(&result);
    assert_eq!((&result["cases"], state()), (&200.into(), "finished".into()));
    assert_eq!(dir.json("extend runs/t --budget 100 --json")["cases"], 300);
}

#[test]
fn a_tuning_of_format_2_opens_whole_and_goes_on() {
    let dir = TestDir::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2-tuning");
    for name in ["run.json", "results.jsonl", "trials.jsonl", "tune.json"] {
        dir.write(&format!("runs/t/{name}"), std::fs::read(format!("{fixture}/{name}")).unwrap());
    }
    let ran = dir.run("report runs/t").exits(0).prints("6 of 6 accepted");
    ran.prints("54.7% higher").prints("\nX=6\n");
    let server = Server::start(&dir, "serve runs --port 0");
    server.get("/runs/t").is(200).has("X = 6").has("The loss against X");

    dir.write(
        "p.toml",
        "objective = 'max'\ngenerate = ['echo', '{seed}']\nscore = ['cat', '{output}']",
    );
    let solver = r#"{ print "Score = " 100 + $1 % 5 - (ENVIRON["X"] - 6) ^ 2 }"#;
    let mut tune = dir.command(env!("CARGO_BIN_EXE_gridwright"));
    tune.args("tune p.toml --param X=1..9 --budget 100 --out runs/t -- awk".split(' ')).arg(solver);
    Ran::of(tune.spawn().unwrap()).exits(0).says("reusing 24 cases").prints("\nX=6\n");
}
