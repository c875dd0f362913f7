use serde_json::json;

use crate::test_dir::{Ran, TestDir};

const RIGHT: &str = "At most 0 rose(s) trampled.\nAt most 1 rose(s) trampled.\n";

fn with_inputs() -> TestDir {
    let dir = TestDir::new();
    dir.write("gardens", "1\nP\n3\nRRR\nRPR\nRRR\n0\n")
        .write("right", RIGHT)
        .write("wrong", RIGHT.replace('1', "2"));
    dir.write("board", "2\nX.\n.X\n")
        .write("wins", "1\n0 -1\n")
        .write("loses", "0\n")
        .write("junk", "1\n0 0\n");
    dir
}

#[test]
fn a_board_gets_its_score_on_the_last_line() {
    let dir = with_inputs();
    assert_eq!(dir.output("check black-white board wins"), "Accepted: 1 shift\nScore = 75.0\n");
    dir.run("check black-white board loses")
        .exits(1)
        .prints("2 groups remain")
        .prints("\nScore = 0.0\n");
    dir.run("check black-white board junk")
        .exits(1)
        .prints("line 2, column 1: shift 1: 0 0 is not just outside");
    dir.run("check black-white gardens wins").exits(2).says("P is neither X nor .");
}

#[test]
fn the_first_wrong_case_is_named_with_both_values() {
    let dir = with_inputs();
    dir.run("check roses gardens wrong").exits(1).prints("case 2: expected 1, given 2");
    dir.feed("check roses gardens -", &RIGHT[..28])
        .exits(1)
        .prints("case 2: the answer ends early");
    dir.feed("check roses gardens -", &RIGHT.repeat(2)).exits(1).prints("text after the last");

    let page =
        dir.write("sets", "1\nU 1 0 0\n2\nR 1 3 7\nL 1 4 7\n").output("solve centipedes sets");
    dir.feed("check centipedes sets - --strict", &page).exits(0);
    dir.feed("check centipedes sets -", &page.replacen(" .\n28", "\n28", 1))
        .prints("line 3, column 61: case 1: row 29 ends after 29 of its 30 cells");
    dir.feed("check centipedes sets -", &page.replacen("\n28", " .\n28", 1))
        .prints("line 3, column 64: case 1: row 29 has more than 30 cells");
    dir.feed("check centipedes sets -", &page.replacen("\n\n", " .\n\n", 1))
        .prints("case 1: row 0 has more than 30 cells");
    dir.feed("check centipedes sets -", &page.replace('X', "."))
        .exits(1)
        .prints("case 2: cell (4, 7): expected X, given .");
    dir.feed("check centipedes sets -", &page.replacen('.', "X", 1))
        .exits(1)
        .prints("case 1: cell (0, 29): expected ., given X");
}

#[test]
fn each_strictness_forgives_what_it_should() {
    let dir = with_inputs();
    // Exit codes by default, for a contest tool, and with --strict.
    for (answer, codes) in [
        (RIGHT.to_owned(), [0, 0, 0]),
        (RIGHT.replace('\n', "  \r\n"), [0, 0, 1]),
        (RIGHT.trim_end().into(), [0, 0, 1]),
        (format!("{RIGHT}\n\n"), [0, 0, 1]),
        (format!("Sample Output\n{}", RIGHT.to_lowercase()), [0, 2, 1]),
        (RIGHT.replace('\n', " "), [0, 2, 1]),
        (RIGHT.replace('\n', ""), [1, 2, 1]),
    ] {
        for (flags, code) in ["", " right --protocol testlib", " --strict"].into_iter().zip(codes) {
            dir.feed(&format!("check roses gardens -{flags}"), &answer).exits(code);
        }
    }
    dir.feed("check roses gardens - --strict", &RIGHT.replace('\n', "\r\n"))
        .prints("Presentation error")
        .prints("line 1, column 28 has a carriage return");
    dir.run("check roses gardens wrong --strict").prints("Wrong answer");
}

#[test]
fn every_wrong_case_is_named() {
    let dir = TestDir::new();
    let answers = |counts: &[u8]| -> String {
        counts.iter().map(|count| format!("At most {count} rose(s) trampled.\n")).collect()
    };
    dir.write("gardens", "1 P ".repeat(5)).write("answer", answers(&[0, 7, 0, 8, 0]));
    let ran = dir.run("check roses gardens answer").exits(1).says("2 faults in 5 gardens");
    let heads: Vec<_> = ran.out.lines().map(|line| line.split(" (").next().unwrap()).collect();
    assert_eq!(
        heads,
        ["Wrong answer: case 2: expected 0, given 7", "Wrong answer: case 4: expected 0, given 8"]
    );

    let cut = answers(&[3, 0]) + "oops\n";
    dir.feed("check roses gardens -", &cut).says("the cases after case 3 are not judged");
    let report = json_of(dir.feed("check roses gardens - --json", &cut).exits(1));
    let faults = report["faults"].as_array().unwrap().iter();
    let faults: Vec<_> = faults.map(|it| json!([it["case"], it["verdict"], it["line"]])).collect();
    assert_eq!(faults, [json!([1, "wrong", null]), json!([3, "malformed", 3])]);
    assert_eq!(
        json!([report["accepted"], report["cases"], report["judged"]]),
        json!([false, 5, 3])
    );

    dir.write("many", "1 P ".repeat(1500));
    let report = json_of(dir.feed("check roses many - --json", &answers(&[1; 1500])));
    assert_eq!(report["faults"][1499]["case"], 1500);
    // A bad input is no ground for a verdict, wherever it goes bad.
    dir.write("bad", "1 P 1 P 2");
    assert_eq!(dir.run("check roses bad answer --json").exits(2).out, "");
}

fn json_of(ran: Ran) -> serde_json::Value {
    serde_json::from_str(&ran.out).unwrap()
}

#[test]
fn json_has_a_score_only_where_there_is_one() {
    let dir = with_inputs();
    for (files, expected) in [
        ("black-white board wins", json!([true, 75.0, 1, 0])),
        ("black-white board loses", json!([false, 0.0, null, 1])),
        ("roses gardens right", json!([true, null, null, 0])),
    ] {
        let report = json_of(dir.run(&format!("check {files} --json")));
        let faults = report["faults"].as_array().unwrap().len();
        assert_eq!(json!([report["accepted"], report["score"], report["cost"], faults]), expected);
    }
}

#[test]
fn a_judge_out_of_time_blames_only_what_it_can_prove_wrong() {
    let dir = TestDir::new();
    dir.write("hard", dir.output("gen roses --seed 1 --size 101 --cases 1 --density 0.4"));
    let right = dir.output("solve roses hard");
    let ran = dir.feed("check roses hard - --time 1ns", &right).exits(3).says("out of time");
    assert_eq!(ran.out, "");
    let report = json_of(dir.feed("check roses hard - --time 1ns --json", &right).exits(3));
    assert_eq!(
        json!([report["accepted"], report["faults"], report["undecided"][0]["case"]]),
        json!([false, [], 1])
    );
    let absurd = "At most 51 rose(s) trampled.\n";
    dir.feed("check roses hard - --time 1ns", absurd).exits(1).prints("expected from");
}

#[test]
fn the_note_follows_the_contests_tester() {
    let dir = with_inputs();
    let check = |answer| dir.feed("check black-white board -", answer);
    check("1 \n0 -1\n").exits(0).says("line 1 ends in a space, for which the contest's tester");
    check("1\n0 -1\t\n").exits(0).says("line 2 ends in a tab");
    for taken in ["+1\n00 -1\n", "1\r\n0 -1 \r\n"] {
        assert_eq!(check(taken).exits(0).err, "");
        dir.feed("check black-white board - --protocol pahcer", taken).prints("Score = 1");
    }
    for trailing in ["1\n0 -1\nDone\n", "1\n0 -1\n42\n"] {
        check(trailing).exits(1).prints("line 3, column 1: text after the counted shifts");
    }
}

#[test]
fn a_third_file_is_used_or_warned_of() {
    let dir = with_inputs();
    dir.write("blank", "\n");
    assert_eq!(dir.run("check roses gardens right right").exits(0).err, "");
    for (expected, warning) in [
        ("wrong", "wrong, the expected answer, is not right"),
        ("missing", "not used: missing"),
        ("blank", "blank is not used"),
    ] {
        dir.run(&format!("check roses gardens right {expected}")).exits(0).says(warning);
    }
    dir.run("check black-white board loses wins").exits(1).says("Accepted: 1 shift");
}

#[test]
fn testlib_gets_its_exit_codes() {
    let dir = with_inputs();
    dir.write("marked", format!("\u{feff}{RIGHT}"));
    for (arguments, code) in [
        ("gardens right right", 0),
        ("--testset tests --group 1 gardens marked right", 0),
        ("gardens wrong right", 1),
        ("gardens junk right", 2),
        ("gardens missing right", 2),
        ("board right right", 3),
        ("missing missing right", 3),
        ("gardens right wrong", 3),
        ("gardens right missing", 3),
        ("gardens right", 3),
        ("gardens", 3),
        ("gardens right right report -xml", 3),
    ] {
        dir.run(&format!("check roses --protocol testlib {arguments}")).exits(code);
    }
    let board = "check black-white --protocol testlib board wins";
    dir.run(&format!("{board} missing")).exits(3);
    dir.run(&format!("{board} wins")).exits(0);
    let ran = dir.run(&format!("{board} wins report -appes --score points")).exits(7);
    assert!(ran.err.starts_with("points 75 "), "{ran:?}");
    assert!(dir.read("report").contains("<result outcome = \"points\" points = \"75\">"));

    let validate = "validate roses --protocol testlib --testset tests --group 1";
    dir.feed(&format!("{validate} --testOverviewLogFileName log"), "1\nP\n0\n").exits(0);
    assert!(dir.path("log").exists());
    let marking = format!("{validate} --testMarkupFileName m --testCase 1 --testCaseFileName c");
    dir.feed(&marking, "1\nP\n0\n").exits(0);
    dir.feed(validate, "1\nP\n").exits(3).says("FAIL line 2");
}

#[test]
fn testlibs_report_is_written_on_failure_too() {
    let dir = with_inputs();
    for (files, text, outcome) in [
        ("gardens right right", "Accepted", "accepted"),
        ("gardens wrong right", "Wrong answer: case 2", "wrong-answer"),
        ("gardens missing right", "missing: ", "presentation-error"),
        ("gardens right wrong", "wrong: the jury's answer is not right", "fail"),
    ] {
        dir.run(&format!("check roses --protocol testlib {files} report"));
        assert!(dir.read("report").starts_with(text), "{files}");
        dir.run(&format!("check roses {files} report -APPES --protocol=testlib"));
        assert!(dir.read("report").contains(&format!("outcome = \"{outcome}\">{text}")));
    }
}

#[test]
fn kattis_gets_its_exit_codes_and_files() {
    let dir = with_inputs();
    for (folder, flags, answer, code, scores) in [
        ("bad", "", "0\n", 43, ["", ""]),
        ("points", "", "1\n0 -1\n", 42, ["75.0\n", ""]),
        ("share", " --score multiplier", "1\n0 -1\n", 42, ["", "0.75\n"]),
        ("pass", " --score none", "1\n0 -1\n", 42, ["", ""]),
    ] {
        let file = |name| dir.read(&format!("{folder}/{name}.txt"));
        dir.write(&format!("{folder}/.keep"), "");
        let arguments = format!("check black-white --protocol kattis board wins {folder}/{flags}");
        dir.feed(&arguments, answer).exits(code);
        assert_eq!(["score", "score_multiplier"].map(file), scores);
        assert!(file("judgemessage").contains(if code == 42 { "1 shift" } else { "2 groups" }));
    }
    dir.feed("validate roses --protocol kattis", "1\nP\n0\n").exits(42);
    dir.feed("validate roses --protocol kattis", "1\nP\n").exits(43);
    dir.feed("validate roses", "0\n").exits(1).prints("no garden before the closing 0");
}

#[test]
fn kattis_compares_words_unless_the_problem_asks_for_more() {
    let dir = with_inputs();
    dir.write("f/.keep", "").write("blank", " \r\n\n");
    let check = |rest: &str, answer: &str| {
        dir.feed(&format!("check roses --protocol kattis gardens {rest}"), answer)
    };
    for (answer, codes) in [
        (RIGHT.to_owned(), [42, 42, 42]),
        (RIGHT.to_uppercase(), [42, 43, 42]),
        (format!(" {}", RIGHT.replace(' ', "\n")), [42, 42, 43]),
        (format!("Output\n{RIGHT}"), [43, 43, 43]),
        (RIGHT.replace(' ', ", "), [43, 43, 43]),
    ] {
        for (flag, code) in
            ["-x --y=1", "case_sensitive", "space_change_sensitive"].iter().zip(codes)
        {
            check(&format!("right f {flag}"), &answer).exits(code);
        }
    }
    check("blank f", RIGHT).exits(42);
    check("missing f", RIGHT).exits(2);
    check("wrong f", RIGHT).exits(2);
    assert!(dir.read("f/judgemessage.txt").contains("the jury's answer is not right"));
}

#[test]
fn pahcer_gets_a_whole_number_from_a_step_that_succeeds() {
    let dir = with_inputs();
    for (answer, score) in [("wins", 1), ("loses", 0), ("junk", 0)] {
        let out = dir.output(&format!("check black-white --protocol pahcer board {answer}"));
        assert!(out.ends_with(&format!("\nScore = {score}\n")), "{out}");
    }
}

#[test]
fn validate_lists_every_breach() {
    let dir = TestDir::new();
    let lines_of = |puzzle: &str, text: &str| {
        let out = dir.write("in", text).run(&format!("validate {puzzle} in")).exits(1).out;
        out.lines()
            .filter_map(|line| line.strip_prefix("in:"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lines_of("roses", "03\nRRR \nRRr\n\nRR\n0\n1"),
        [
            "1: the side must be written 3, not 03",
            "2: blanks at the end of the line",
            "3: cell 2 is R where only P may stand",
            "3: cell 3 is r where only R or . may stand",
            "4: an empty line",
            "5: a row of 2 cells where 3 are needed",
            "7: no line break at the end of the file",
            "7: text after the closing 0",
        ]
    );
    assert_eq!(
        lines_of(
            "centipedes",
            "6\nR 30 29 0\nR 30 29 1\r\nR  30 29 2\nR 30 29 3\nU 1 4 2\nN 31 1 1\n0\n"
        ),
        [
            "3: a carriage return: lines must end in a line feed alone",
            "4: fields must be separated by one space",
            "6: overlaps centipede 2 at (4, 2)",
            "7: the direction must be one of U, D, L, R",
            "7: the length must be from 1 to 30, not 31",
            "7: 121 segments in the set, where 100 is the most",
            "8: the count must be from 1 to 10, not 0",
        ]
    );
    assert_eq!(
        lines_of("black-white", "\u{feff}2\nX.\n"),
        [
            "1: a byte-order mark",
            "1: the side must be from 20 to 100, not 2",
            "2: 1 row where 2 are needed"
        ]
    );
}
