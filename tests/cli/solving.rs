use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::test_dir::{Ran, TestDir, wait_until};

#[test]
fn a_board_is_answered_while_the_pipe_stays_open() {
    let dir = TestDir::new();
    let board = dir.output("gen black-white --seed 1");
    let mut child = dir.start("solve black-white --iterations 3000");
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(board.as_bytes()).unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    let ran = Ran::of(child).exits(0);
    assert_eq!(ran.err, "", "nothing but results when no terminal watches");
    dir.write("board", board)
        .write("answer", ran.out)
        .run("check black-white board answer --strict")
        .exits(0);
}

#[test]
fn each_case_is_answered_as_it_arrives() {
    let dir = TestDir::new();
    let mut child = dir.start("solve roses");
    let (mut pipe, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (garden, count) in [("1\nP\n", 0), ("3\nRRR\nRPR\nRRR\n", 1)] {
        pipe.write_all(garden.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), format!("At most {count} rose(s) trampled."));
    }
    pipe.write_all(b"0\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_prints_the_best_answer_so_far() {
    let dir = TestDir::new();
    dir.write("board", dir.output("gen black-white --seed 3"));
    let child = dir.start("solve black-white board --time 1h --threads 2");
    // A second thread shows that the search, and so the handler, is in place.
    wait_until(|| std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
    crate::test_dir::signal(&child, "INT");
    dir.write("answer", Ran::of(child).exits(0).out).run("check black-white board answer").exits(0);
}

#[test]
fn json_has_the_promised_fields() {
    let dir = TestDir::new();
    dir.write("board", "X.X\n...\n...")
        .write("garden", "3\n.R.\nRPR\n.R.")
        .write("set", "2\nR 3 5 5\nU 1 6 4");
    let answer = dir.json("solve black-white board --json");
    assert_eq!(
        (answer["shifts"].as_array().unwrap().len(), &answer["lower_bound"], &answer["optimal"]),
        (2, &json!(2), &json!(true))
    );
    assert_eq!(answer["score"], json!(700.0 / 9.0));
    assert_eq!(
        dir.json("solve roses garden --json"),
        json!({"trampled": 1, "route": "UU", "by_facing": [1, 1, 1, 1], "at_least": 1, "at_most": 1})
    );
    assert_eq!(
        dir.json("solve centipedes set --json"),
        json!({"sites": [{"x": 6, "y": 5, "segments": 4, "round": 1, "centipedes": [0, 1]}], "fell_off": 0, "rounds": 3})
    );
    dir.run("solve roses garden --explain")
        .prints("facing left  1  (worst)")
        .prints("  .*.\n  RPR\n");
    dir.run("solve centipedes set --explain")
        .prints("Round 1: centipede 1 strikes 0 at (6, 5); 4 segments stay.");
    dir.run("solve black-white board --explain").prints("2 shifts, score 77.78, proven optimal");
}

#[test]
fn threads_keep_the_order_and_stop_at_a_bad_case() {
    let dir = TestDir::new();
    for puzzle in ["roses", "centipedes"] {
        let input = dir.output(&format!("gen {puzzle} --seed 5 --cases 4000"));
        let good = dir.feed(&format!("solve {puzzle} --threads 1"), &input).exits(0).out;
        assert_eq!(dir.feed(&format!("solve {puzzle} --threads 3"), &input).exits(0).out, good);
        let damaged = input.strip_suffix("\n0\n").unwrap_or(&input).to_owned() + "\nnonsense\n";
        assert_eq!(
            dir.feed(&format!("solve {puzzle} --threads 3"), &damaged)
                .exits(2)
                .says("nonsense")
                .out,
            good
        );
    }
}

#[test]
fn an_unproven_number_is_never_printed() {
    let dir = TestDir::new();
    dir.write("garden", dir.output("gen roses --seed 1 --size 101 --cases 1 --density 0.4"));
    assert_eq!(
        dir.run("solve roses garden --memory 1KB")
            .exits(3)
            .says("proven to lie from")
            .says("best route")
            .out,
        ""
    );
    dir.run("solve roses garden --memory 1KB --json").exits(3).prints("\"trampled\":null");
}

#[test]
fn a_start_must_win_and_is_never_lengthened() {
    let dir = TestDir::new();
    dir.write("board", dir.output("gen black-white --seed 1")).write("losing", "0\n");
    let good = dir.output("solve black-white board --iterations 5000");
    assert_eq!(
        dir.write("good", &good).output("solve black-white board --from good --iterations 0"),
        good
    );
    dir.run("solve black-white board --from losing").exits(2).says("does not win");
}

#[test]
fn generated_inputs_repeat_and_keep_the_contests_limits() {
    let dir = TestDir::new();
    for puzzle in ["black-white", "roses", "centipedes"] {
        dir.output(&format!("gen {puzzle} --seeds 1-12,10000 --dir {puzzle}"));
        for seed in (1..=12).chain([10_000]) {
            dir.run(&format!("validate {puzzle} {puzzle}/{seed:04}.txt")).exits(0);
        }
        assert_eq!(
            dir.read(&format!("{puzzle}/0007.txt")),
            dir.output(&format!("gen {puzzle} --seed 7"))
        );
    }
    for size in 1..=5 {
        let full =
            dir.output(&format!("gen centipedes --seed 1 --size {size} --count {}", size * size));
        dir.feed(&format!("solve centipedes --size {size}"), &full).exits(0);
        dir.run(&format!("gen black-white --seed 1 --size {size}")).exits(if size < 3 {
            2
        } else {
            0
        });
    }
}

#[test]
fn bad_usage_exits_2_with_a_cause_and_no_raw_control_characters() {
    let dir = TestDir::new();
    for (arguments, cause) in [
        ("solve roses missing\u{1b}[2J", "missing\\u{1b}[2J"),
        ("solve ro\u{7}ses", "possible values"),
        ("solve roses .", "a folder"),
        ("solve roses --size 5", "does not apply"),
        ("solve centipedes --size 1001", "limit of 1,000"),
        ("solve black-white --time soon", "such as 10s"),
        ("solve black-white --threads 0", "from 1"),
        ("gen roses --size 4", "odd"),
        ("gen roses --density 2", "from 0 to 1"),
        ("gen black-white --cases 2", "does not apply"),
        ("gen centipedes --size 2 --count 5", "do not fit"),
        ("gen roses --seeds 5-1 --dir d", "rising"),
        ("gen roses --seeds 0-18446744073709551615 --dir d", "limit"),
        ("check roses - -", "both"),
    ] {
        let ran = dir.run(arguments).exits(2).says(cause);
        assert!(
            ran.out.is_empty() && !ran.err.contains(|c: char| c.is_control() && c != '\n'),
            "{ran:?}"
        );
    }
    dir.feed("solve roses", "1\nP\n0\nmore").exits(0).says("warning: line 4");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let dir = TestDir::new();
    dir.write("sets", dir.output("gen centipedes --seed 1 --cases 3000"));
    for arguments in [
        "gen roses --cases 100000000",
        "solve centipedes sets --threads 2",
        "view centipedes sets --case 2",
    ] {
        let mut child = dir.start(arguments);
        drop(child.stdout.take());
        assert_eq!(Ran::of(child).exits(0).err, "");
    }
}

#[test]
fn every_command_has_an_example_a_manual_section_and_completions() {
    let dir = TestDir::new();
    let manual = dir.output("man");
    let completions = dir.output("completions bash");
    dir.output("man --dir pages");
    for command in [
        "solve",
        "gen",
        "check",
        "validate",
        "view",
        "init",
        "run",
        "report",
        "stress",
        "serve",
        "completions",
        "man",
    ] {
        dir.run(&format!("{command} --help")).exits(0).prints("Example");
        let page = dir.output(&format!("man {command}"));
        assert!(page.contains(&format!(".TH gridwright-{command} 1")), "{page}");
        assert!(page.contains(".SH SYNOPSIS") && page.contains(".SH EXAMPLES"), "{page}");
        assert_eq!(dir.read(&format!("pages/gridwright-{command}.1")), page);
        assert!(
            manual.contains(&format!(".SH {}", command.to_uppercase()))
                && completions.contains(command)
        );
    }
    assert!(dir.read("pages/gridwright.1").contains("EXIT STATUS"));
    assert!(dir.output("man stress").contains(r"[PROBLEM] [\-\- <COMMAND>...]"));
}
