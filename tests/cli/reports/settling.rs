//! `extend --until-clear`, and the verdicts that need real runs.

use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::simulation::{in_parallel, trials_or};
use crate::test_dir::TestDir;

static NOISY: LazyLock<&str> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/noisy.rs");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/noisy");
    let arguments = ["--edition=2024", "-O", "-Cstrip=symbols", source, "-o", program];
    assert!(Command::new("rustc").args(arguments).status().unwrap().success());
    program
});

/// A problem whose input is its seed, and whose score is what the solver prints.
fn problem(keys: &str) -> TestDir {
    let dir = TestDir::new();
    let tools = "generate = ['echo', '{seed}']\nscore = ['cat', '{output}']\nparameters = ['N']";
    dir.write("p.toml", format!("{tools}\n{keys}\n"));
    dir
}

/// Runs the noisy solver twice, with these arguments.
fn two_runs(keys: &str, flags: &str, arguments: [&str; 2]) -> TestDir {
    let dir = problem(keys);
    for arguments in arguments {
        dir.output(&format!("run p.toml -j1 {flags} -- {} {arguments}", *NOISY));
    }
    dir
}

fn cases(report: &Value, run: usize) -> Vec<u64> {
    let cases = report["runs"][run]["cases"].as_array().unwrap();
    cases.iter().map(|case| case["case"].as_str().unwrap().parse().unwrap()).collect()
}

const MAX: &str = "objective = 'max'\nscoring = 'absolute'";

#[test]
fn fresh_seeds_are_added_until_the_verdict_is_clear_and_report_says_the_same() {
    let dir = two_runs(MAX, "--seeds 1-5", ["1 0", "2 0.02"]);
    dir.run("report").prints("To settle it: gridwright extend 1 2 --until-clear");
    let settled = dir.json("extend previous latest --until-clear -j1 --json");
    assert_eq!(settled["pairs"][0]["outcome"], "better");
    assert_eq!(settled, dir.json("report 1 2 --json"));
    assert_eq!(settled["pairs"], dir.json("report --json")["pairs"]);
    let seeds = cases(&settled, 0);
    assert!((6..150).contains(&seeds.len()) && seeds.iter().copied().eq(1..=seeds.len() as u64));
    assert_eq!(seeds, cases(&settled, 1));
    dir.run("extend 2 1 --until-clear").exits(0).prints("  worse  -").prints("nothing was run");
}

#[test]
fn the_budget_counts_both_runs_and_leaves_a_bound() {
    let dir = two_runs(MAX, "--seeds 1-10", ["1 0", "2 0"]);
    dir.output("extend 2 --seeds 50");
    let text = dir.run("extend 1 2 --until-clear --budget 41").exits(0).prints("  unclear  ").out;
    let report = dir.json("report 1 2 --json");
    assert!(cases(&report, 0).into_iter().eq((1..=10).chain(51..=70)));
    let figure = |name: &str| report["pairs"][0]["difference"][name].as_f64().unwrap().abs();
    let largest = 100.0 * figure("low").max(figure("high")) / figure("base");
    let ending = format!(
        "after 40 new cases (20 seeds for each run). The largest difference that is still possible is {largest:.1}%."
    );
    assert!(text.replace("\n  ", " ").contains(&ending), "{text}");
    dir.run("extend 1 2 --until-clear --for 1ms").exits(0).prints("The time ran out after 0 new");
}

#[test]
fn a_small_run_that_is_settled_as_better_becomes_the_best() {
    for seeds in ["1-5", "101-130"] {
        let dir = problem(MAX);
        dir.output(&format!("run p.toml --seeds 1-30 -- {} 1 0", *NOISY));
        dir.output(&format!("run p.toml --seeds {seeds} --out runs/double -- {} 2 1", *NOISY));
        dir.run("extend 1 2 --until-clear").exits(0).prints("Settled after");
        assert_eq!(dir.json("report --json")["best"], "runs/double");
    }
}

#[test]
fn a_restricted_run_is_settled_on_inputs_like_its_own() {
    let dir = problem(&format!("{MAX}\n[derived]\nrest = 'N % 3'"));
    dir.output(&format!("run p.toml --seeds 1-9 -- {} 1 0", *NOISY));
    dir.output(&format!("run p.toml --seeds 1-9 --where rest=0 -- {} 2 0", *NOISY));
    let report = dir.json("extend 1 2 --until-clear --budget 8 --json");
    assert_eq!(cases(&report, 1), [3, 6, 9, 12, 15, 18, 21]);
    assert_eq!(cases(&report, 0)[9..], [12, 15, 18, 21]);
    assert_eq!(dir.json("report --json")["runs"][1]["disqualified"], "restricted");
}

#[test]
fn what_seeds_cannot_settle_is_not_run_for_long() {
    let dir = two_runs(MAX, "--seeds 1-3", ["1 0", "2 0"]);
    dir.run("extend 1 --until-clear").exits(2).says("compares two runs");
    dir.output("run p.toml --seeds 1-2 -- false");
    dir.run("extend 1 3 --until-clear").exits(2).says("more seeds cannot settle");
    dir.write("in/a.txt", "1").write("in/b.txt", "2");
    for salt in [1, 2] {
        dir.output(&format!("run p.toml --inputs in -- {} {salt} 0", *NOISY));
    }
    dir.run("extend 4 5 --until-clear").exits(2).says("run 5 cannot get more seeds");

    let dir = problem(MAX);
    dir.write("p.toml", dir.read("p.toml").replace("{seed}", "7"));
    for salt in [1, 2] {
        dir.output(&format!("run p.toml --seeds 1-3 -- {} {salt} 0", *NOISY));
    }
    dir.run("extend 1 2 --until-clear").exits(0).prints("new seeds give no new input");
}

#[test]
fn a_run_ends_with_the_verdict_of_report() {
    let dir = two_runs("objective = 'min'", "--seeds 1-20", ["1 0", "2 0.1"]);
    let ended = dir.output(&format!("run p.toml --seeds 1-20 -- {} 3 0.01", *NOISY));
    let reported = dir.output("report");
    let verdicts: Vec<&str> = ended.lines().skip(2).collect();
    assert!(
        verdicts.len() > 2 && reported.lines().skip(1).take(verdicts.len()).eq(verdicts),
        "{ended}"
    );
}

#[test]
fn only_seeds_that_follow_a_look_widen_the_interval() {
    let dir = two_runs(MAX, "--seeds 1-10 --scratch", ["1 0", "1 0"]);
    dir.output("extend 1 --seeds 11");
    dir.output(&format!("run p.toml --seeds 1-10 --scratch -- {} 2 0", *NOISY));
    let low =
        |run| dir.json(&format!("report {run} 3 --json"))["pairs"][0]["difference"]["low"].take();
    assert_eq!(low(1), low(2));
    dir.output("extend 1 --seeds 12");
    assert!(low(1).as_f64() < low(2).as_f64());
}

#[test]
fn a_retry_says_how_many_failures_now_pass() {
    let dir = problem(MAX);
    let run = |least: u32, flags: &str| {
        dir.write("s.sh", format!("read n; [ $n -ge {least} ] && echo Score = 5"));
        dir.run(&format!("run p.toml {flags} -- sh s.sh")).exits(0)
    };
    run(5, "--seeds 1-9 --out runs/bug");
    run(0, "--seeds 1-9");
    let line = "  3 of 4 failures now pass  against run 1 (runs/bug), which it retries\n";
    assert!(!run(2, "--failed 1").prints(line).out.contains("run 2"));
    dir.run("report").prints(line);
    run(0, "--failed runs/bug --out elsewhere/retry").says("4 of 4 failures now pass");
}

#[test]
fn the_problem_files_limits_decide_which_runs_are_looser() {
    let dir = problem(&format!("{MAX}\ntime = '20s'"));
    for (time, score) in [("20s", 1), ("60s", 2), ("60s", 3)] {
        dir.output(&format!(
            "run p.toml --seeds 1 --time {time} --out runs/r{score} -- echo Score = {score}"
        ));
    }
    assert_eq!(dir.json("report --json")["best"], "runs/r1");
    dir.write("p.toml", dir.read("p.toml").replace("20s", "60s"));
    assert_eq!(dir.json("report --json")["best"], "runs/r3");
}

#[test]
fn derived_variables_apply_to_earlier_runs_and_a_mistake_is_named() {
    let dir = two_runs(MAX, "--seeds 1-6", ["1 0", "2 0"]);
    let file = dir.read("p.toml");
    dir.write("p.toml", format!("{file}[derived]\nhalf = 'N / 2'\nband = 'floor(half / 2)'"));
    let groups = dir.json("report --by band --where half>=1 --json")["split"]["groups"].take();
    let sizes: Vec<_> =
        groups.as_array().unwrap().iter().map(|it| &it["runs"][0]["cases"]).collect();
    assert_eq!(sizes, [2, 3]);
    dir.write("p.toml", format!("{file}[derived]\nhalf = 'n / 2'"));
    dir.run("run p.toml --seeds 1 -- true")
        .exits(2)
        .says("line 7: derived `half`: there is no parameter n");
    dir.run("report").exits(0).prints("The problem file is ignored");
    dir.run("report --by half").exits(2).says("there is no parameter n");
}

#[test]
fn a_silent_zero_is_not_judged_when_minimising_until_the_file_says_what_it_is() {
    for (keys, verdict) in [
        ("", "unjudged"),
        ("failure_score = 0", "wrong"),
        ("failure_has_reason = true", "accepted"),
    ] {
        let dir = problem(&format!("objective = 'min'\n{keys}"));
        let ran = dir.run("run p.toml --seeds 1 -- echo Score = 0");
        assert_eq!(ran.err.contains("may be perfect or a rejection"), keys.is_empty(), "{ran:?}");
        dir.run("report --csv").prints(&format!(",0001,{verdict},"));
    }
}

#[test]
fn runs_stay_comparable_when_a_silent_zero_is_called_valid() {
    let dir = problem("objective = 'min'");
    dir.output("run p.toml --seeds 1-10 -- echo Score = 5");
    dir.write("p.toml", dir.read("p.toml") + "failure_has_reason = true");
    dir.run("run p.toml --seeds 1-10 -- echo Score = 0").exits(0).prints("  better  +");
}

#[test]
fn an_illegal_move_at_which_the_tester_is_silent_gets_the_visualizers_reason() {
    let dir = TestDir::new();
    let tester = r#"mkfifo in out; "$@" <in >out & exec 3>in 4<out
        read move <&4; echo "$move"; exec 3>&- 4<&-; wait $!"#;
    dir.write("tester.sh", tester).write("s.sh", "echo 99; read reply || exit 1");
    let keys = "objective = 'max'\ngenerate = ['echo', '{seed}']\ntester = ['sh', 'tester.sh']";
    for (drawn, verdict) in [("Out of range\nScore = 0", "wrong"), ("Score = 7", "crashed")] {
        let visualize = json!(["echo", drawn]);
        dir.write("p.toml", format!("{keys}\nvisualize = {visualize}"));
        for flags in ["", " --scratch"] {
            dir.output(&format!("run p.toml --seeds 1{flags} -- sh s.sh"));
            let failure =
                dir.json("report latest --failures --json")["runs"][0]["failures"][0].take();
            assert_eq!(failure["verdict"], verdict);
            assert_eq!(failure["detail"] == "Out of range", verdict == "wrong");
        }
    }
}

/// Settles a pair for each trial, under each scoring and objective in turn. Returns each outcome
/// with its number of seeds.
fn trials(count: usize, scorings: &[&str], gain: f64, budget: u32) -> Vec<(Value, u64)> {
    in_parallel(trials_or(count), |trial| {
        let (objective, gain) = [("max", gain), ("min", -gain)][trial % 2];
        let keys = format!("objective = '{objective}'\n{}", scorings[trial / 2 % scorings.len()]);
        let kind = if gain == 0.0 && trial / 8 % 2 == 1 { " rough" } else { "" };
        let solvers = [format!("{} 0{kind}", 2 * trial), format!("{} {gain}{kind}", 2 * trial + 1)];
        let dir = two_runs(&keys, "--seeds 1-30 --scratch", [&solvers[0], &solvers[1]]);
        let mut report =
            dir.json(&format!("extend 1 2 --until-clear -j1 --budget {budget} --json"));
        (report["pairs"][0]["outcome"].take(), report["pairs"][0]["common"].as_u64().unwrap())
    })
}

/// Real runs allow few trials, so a mean gets two standard errors of room. `stats::simulation` holds
/// the same figures without any.
fn least_plausible_mean(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    mean - 2.0 * values.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / count
}

const SCORINGS: [&str; 4] =
    ["", "scoring = 'absolute'", "scoring = 'relative'", "scoring = 'rank'"];

#[test]
#[ignore = "a full simulation"]
fn simulation_of_equal_solvers_through_the_commands() {
    let ends = trials(16, &SCORINGS, 0.0, 600);
    let errors = ends.iter().filter(|end| end.0 != "unclear").count();
    println!("equal solvers, through the commands: {errors} of {} called different", ends.len());
    let shares: Vec<f64> = ends.iter().map(|end| f64::from(end.0 != "unclear")).collect();
    assert!(least_plausible_mean(&shares) <= 0.05);
}

#[test]
#[ignore = "a full simulation"]
fn simulation_of_half_a_percent_through_the_commands() {
    let ends = trials(12, &SCORINGS[..3], 0.005, 2000);
    let settled = ends.iter().filter(|end| end.0 == "better").count();
    let seeds = ends.iter().map(|end| end.1).sum::<u64>() / ends.len() as u64;
    println!(
        "a gain of 0.5%, through the commands: {settled} of {} settled, on {seeds} seeds",
        ends.len()
    );
    let counts: Vec<f64> = ends.iter().map(|end| end.1 as f64).collect();
    assert!(settled * 10 >= ends.len() * 9 && least_plausible_mean(&counts) <= 336.0);
}
