//! Runs on other machines, with stand-ins for `ssh` and `srun` that start the worker here.

use std::collections::BTreeSet;

use serde_json::json;

use crate::problems::{column, results};
use crate::snapshots::{ECHO_PROBLEM, shell};
use crate::test_dir::{Ran, TestDir};

/// Each host has a home folder of its own, and only the variables of its `profile`.
const SSH: &str = r#"#!/bin/sh
until [ "$1" = -- ]; do shift; done
home="$GRIDWRIGHT_TEST/hosts/$2"
[ -d "$home" ] || { echo "Could not resolve hostname $2" >&2; exit 255; }
exec env -i HOME="$home" PATH="$PATH" sh -c ". \"\$HOME/profile\"; $3""#;
/// It gives out the node `bad` until that is excluded.
const SRUN: &str = r#"#!/bin/sh
echo "$* " | cut -c1-150 >> "$GRIDWRIGHT_TEST/sruns"
node=bad
until [ "$1" = sh ]; do case $1 in --exclude=*bad*) node=good; esac; shift; done
. "$GRIDWRIGHT_TEST/hosts/$node/profile"
SLURM_JOB_ID=1 SLURMD_NODENAME=$node exec "$@""#;

/// `hosts` has each host's name and profile. The project is in `p/`.
fn cluster(solver: &str, hosts: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/p.toml", ECHO_PROBLEM).write("p/s.sh", solver);
    dir.write_program("bin/ssh", SSH);
    dir.write_program("bin/srun", SRUN);
    hosts
        .iter()
        .for_each(|(name, profile)| _ = dir.write(&format!("hosts/{name}/profile"), profile));
    dir
}

fn run(dir: &TestDir, variables: &str, flags: &str) -> Ran {
    let run = format!("{variables} \"$GRIDWRIGHT\" run p.toml {flags} -- sh s.sh");
    shell(dir, &format!("PATH=$PWD/bin:$PATH; cd p; {run}"))
}

fn hosts_of(dir: &TestDir, run: &str) -> BTreeSet<String> {
    results(dir, run)
        .iter()
        .map(|record| record["host"].as_str().unwrap_or("here").into())
        .collect()
}

#[test]
fn a_host_gets_the_whole_project_and_no_credential() {
    let solver = r#"# Never commit .env or deploy.pem, which hold SITE_PASSWORD.
read n; eval "heat=\$P_""HEAT"; cat best 2>/dev/null || echo $((n + heat + $(head -n 1 table))); echo 1 > best"#;
    let dir = cluster(solver, &[("a", "")]);
    dir.write("p/.gitignore", "table").write("p/table", format!("20\n{}", "x".repeat(2 << 20)));
    dir.write("p/.env", "hunter2")
        .write("p/deploy.pem", "hunter2")
        .write("p/submit.py", "password='hunter2'");
    for (out, heat) in [("r", 300), ("s", 400)] {
        let variables = format!("P_HEAT={heat} SITE_PASSWORD=hunter2");
        run(&dir, &variables, &format!("--seeds 1 --hosts a --out {out}")).exits(0);
        assert_eq!(column(&dir, &format!("p/{out}"), "score"), json!([f64::from(heat + 21)]));
    }
    assert_eq!([dir.read("p/r/cases/0001.out"), dir.read("p/r/files-a/best")], ["321\n", "1\n"]);
    shell(&dir, "grep -rl --exclude-dir=programs hunter2 hosts").exits(1);
}

#[test]
fn a_host_that_differs_is_named_with_the_cause() {
    for (solver, profile, cause) in [
        ("${PRINT:-echo} 5", "export PRINT=nothing", "passes here, but not there: crashed"),
        ("echo ${MORE}5", "export MORE=1", "the solver gives another output there"),
        ("echo 5", "export SEED=9", "the generator makes another input there"),
        ("echo 5", "export BONUS=1", "the scorer gives another score there"),
        ("echo $$", "export BONUS=1", "the scorer gives another score there"),
        ("echo 5", "export BONUS=/", "the problem's scorer failed"),
    ] {
        let dir = cluster(solver, &[("odd", profile)]);
        let problem = ECHO_PROBLEM
            .replace(r#""echo", "{seed}""#, r#""sh", "-c", "echo ${SEED:-$0}", "{seed}""#)
            .replace(
                r#""sed", "s/^/Score = /""#,
                r#""sh", "-c", "echo Score = $(($(cat $0) + ${BONUS:-0}))""#,
            );
        dir.write("p/p.toml", problem);
        run(&dir, "", "--hosts odd,nowhere --out r")
            .exits(2)
            .says("odd is left out")
            .says(cause)
            .says("nowhere is left out: Could not resolve");
        assert_eq!(dir.read("p/r/results.jsonl"), "");
    }
}

#[test]
fn hosts_check_each_other_if_the_solver_fails_here() {
    let hosts = [("odd", "export GPU=1"), ("a", "export GPU=2"), ("b", "export GPU=2")];
    let dir = cluster("echo ${GPU:?}", &hosts);
    run(&dir, "", "--hosts odd,a,b --seeds 1-12 --out r").exits(0).says("odd is left out");
    assert_eq!(column(&dir, "p/r", "score"), json!(vec![2.0; 12]));
}

#[test]
fn a_host_builds_only_if_the_program_from_here_fails() {
    let dir = cluster("sh built.sh", &[("same", ""), ("other", "export CPU=arm")]);
    dir.write(
        "p/build.sh",
        r#"echo >> "$GRIDWRIGHT_LOG"; echo "[ \"\$CPU\" = \"$CPU\" ] && echo 5" > built.sh"#,
    );
    for (host, builds) in [("same", ""), ("other", "\n")] {
        let profile = dir.read(&format!("hosts/{host}/profile"));
        dir.write(
            &format!("hosts/{host}/profile"),
            profile + "\nexport GRIDWRIGHT_LOG=$HOME/builds",
        );
        run(
            &dir,
            "GRIDWRIGHT_LOG=/dev/null",
            &format!("--build 'sh build.sh' --hosts {host} --out ../{host}"),
        )
        .exits(0);
        assert_eq!(column(&dir, host, "score"), json!(vec![5.0; 4]));
        assert_eq!(dir.read(&format!("hosts/{host}/builds")), builds);
    }
}

#[test]
fn a_failure_counts_unless_it_is_the_hosts_alone() {
    let solver = "read n; [ $n = 2 ] && exit 1; [ $n$WEAK = 3yes ] && exit 1; echo 5";
    let dir = cluster(solver, &[("weak", "export WEAK=yes")]);
    run(&dir, "", "--hosts weak --out r").exits(0).says("case 0003 fails only on weak");
    assert_eq!(column(&dir, "p/r", "score"), json!([5.0, 0.0, 5.0, 5.0]));
    assert_eq!(column(&dir, "p/r", "host"), json!(["weak", "weak", null, "weak"]));
}

#[test]
fn the_settings_of_a_case_run_on_one_host() {
    let dir = cluster("sleep 0.02; echo $K", &[("a", ""), ("b", "")]);
    run(&dir, "", "--hosts 1/a,1/b --seeds 1-12 --sweep K=1,2,3 --out s").exits(0);
    assert_eq!(column(&dir, "p/s/K=3", "score"), json!(vec![3.0; 12]));
    assert!(
        ["2", "3"]
            .iter()
            .all(|it| column(&dir, &format!("p/s/K={it}"), "host")
                == column(&dir, "p/s/K=1", "host"))
    );
}

#[test]
fn slurm_avoids_a_broken_node_and_gets_no_credential() {
    let dir = cluster(
        "echo ${BROKEN:+x}5",
        &[("bad", "export BROKEN=1"), ("good", "env > $GRIDWRIGHT_TEST/env")],
    );
    run(&dir, "API_TOKEN=hunter2", "--slurm='--exclude=mine -M far' -j 1 --out r")
        .exits(0)
        .says("bad is left out");
    assert_eq!(hosts_of(&dir, "p/r"), ["good".into()].into());
    assert!(dir.read("sruns").contains("-M far --nodes=1 --ntasks=1 --exclude=mine,bad"));
    assert!(dir.read("env").contains("PATH=") && !dir.read("env").contains("hunter2"));
}

#[test]
fn a_case_that_was_suspended_runs_again() {
    // The solver's parent is its supervisor, which Slurm continues with the rest of the job.
    let solver = "[ -e once ] && echo 5 || { : > once; kill -CONT $PPID; sleep 0.1; echo 1; }";
    let dir = cluster(solver, &[]);
    run(&dir, "", "--seeds 1 --out r").exits(0);
    assert_eq!(column(&dir, "p/r", "score"), json!([5.0]));
}

#[test]
fn a_verdict_is_settled_on_hosts() {
    let dir = cluster("read seed; echo $((100 + seed + GAIN))", &[("one", ""), ("two", "")]);
    for gain in [0, 5] {
        run(&dir, "", &format!("--seeds 1-2 --set GAIN={gain} --out runs/gain{gain}")).exits(0);
    }
    let extend =
        "PATH=$PWD/bin:$PATH; cd p; \"$GRIDWRIGHT\" extend 1 2 --until-clear --hosts one,two";
    shell(&dir, extend).exits(0).prints("  better  +").prints("Settled after");
    assert!(hosts_of(&dir, "p/runs/gain5").len() > 1);
    assert_eq!(dir.json("report p/runs/1 p/runs/2 --json")["pairs"][0]["outcome"], "better");
}

#[test]
fn a_host_judges_a_folder_of_tests_with_its_answers_and_its_tools() {
    let dir = cluster("cat", &[("a", "")]);
    dir.write("tests/1.in", "1\n").write("tests/1.out", "1\n").write("tests/3.in", "3\n");
    dir.write("tests/2.in", "2\n").write("tests/2.out", "20\n");
    dir.write("p/check.sh", r#"cmp -s "$2" "$3""#);
    let flags = "--checker 'sh check.sh' --reference cat --time 10m --hosts a --out r";
    let run = format!("\"$GRIDWRIGHT\" run ../tests {flags} -- sh s.sh");
    shell(&dir, &format!("PATH=$PWD/bin:$PATH; cd p; {run}")).exits(1);
    assert_eq!(column(&dir, "p/r", "verdict"), json!(["accepted", "wrong", "accepted"]));
    assert_eq!([dir.read("p/r/cases/2.ans"), dir.read("p/r/cases/3.ans")], ["20\n", "3\n"]);
    dir.run("history replay p/r 2").exits(1).says("wrong");
}
