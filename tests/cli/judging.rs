use crate::sandbox::Sandbox;

const RIGHT: &str = "At most 0 rose(s) trampled.\nAt most 1 rose(s) trampled.\n";

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("gardens", "1\nP\n3\nRRR\nRPR\nRRR\n0\n")
        .write("right", RIGHT)
        .write("wrong", RIGHT.replace('1', "2"));
    sandbox
        .write("board", "2\nX.\n.X\n")
        .write("wins", "1\n0 -1\n")
        .write("loses", "0\n")
        .write("junk", "1\n0 0\n");
    sandbox
}

#[test]
fn a_board_gets_its_score_on_the_last_line() {
    let sandbox = with_inputs();
    assert_eq!(sandbox.output("check black-white board wins"), "Accepted: 1 shift\nScore = 75.0\n");
    sandbox
        .run("check black-white board loses")
        .exits(1)
        .prints("2 groups remain")
        .prints("\nScore = 0.0\n");
    sandbox
        .run("check black-white board junk")
        .exits(1)
        .prints("line 2, column 1: shift 1: 0 0 is not just outside");
    sandbox.run("check black-white gardens wins").exits(2).says("P is neither X nor .");
}

#[test]
fn the_first_wrong_case_is_named_with_both_values() {
    let sandbox = with_inputs();
    sandbox.run("check roses gardens wrong").exits(1).prints("case 2: expected 1, given 2");
    sandbox
        .feed("check roses gardens -", &RIGHT[..28])
        .exits(1)
        .prints("case 2: the answer ends early");
    sandbox.feed("check roses gardens -", &RIGHT.repeat(2)).exits(1).prints("text after the last");

    let page =
        sandbox.write("sets", "1\nU 1 0 0\n2\nR 1 3 7\nL 1 4 7\n").output("solve centipedes sets");
    sandbox.feed("check centipedes sets - --strict", &page).exits(0);
    sandbox
        .feed("check centipedes sets -", &page.replace('X', "."))
        .exits(1)
        .prints("case 2: cell (4, 7): expected X, given .");
    sandbox
        .feed("check centipedes sets -", &page.replacen('.', "X", 1))
        .exits(1)
        .prints("case 1: cell (0, 29): expected ., given X");
}

#[test]
fn each_strictness_forgives_what_it_should() {
    let sandbox = with_inputs();
    // Exit codes by default, for a contest tool, and with --strict.
    for (answer, codes) in [
        (RIGHT.to_owned(), [0, 0, 0]),
        (RIGHT.replace('\n', "  \r\n"), [0, 0, 1]),
        (RIGHT.trim_end().into(), [0, 0, 1]),
        (format!("{RIGHT}\n\n"), [0, 0, 1]),
        (format!("Sample Output\n{}", RIGHT.to_lowercase()), [0, 1, 1]),
        (RIGHT.replace('\n', " "), [0, 1, 1]),
        (RIGHT.replace('\n', ""), [1, 1, 1]),
    ] {
        for (flags, code) in ["", " --protocol pahcer", " --strict"].into_iter().zip(codes) {
            sandbox.feed(&format!("check roses gardens -{flags}"), &answer).exits(code);
        }
    }
    sandbox
        .feed("check roses gardens - --strict", &RIGHT.replace('\n', "\r\n"))
        .prints("Layout slip")
        .prints("line 1, column 28 has a carriage return");
    sandbox.run("check roses gardens wrong --strict").prints("Wrong answer");
}

#[test]
fn testlib_and_oj_get_their_exit_codes() {
    let sandbox = with_inputs();
    for (files, code) in [
        ("gardens right right", 0),
        ("gardens wrong right report", 1),
        ("gardens junk right", 2),
        ("board right right", 3),
        ("gardens right wrong", 3),
    ] {
        sandbox.run(&format!("check roses --protocol testlib {files}")).exits(code);
    }
    assert!(sandbox.read("report").starts_with("Wrong answer: case 2"));
    sandbox.run("check roses gardens right right").exits(0);
}

#[test]
fn kattis_gets_its_exit_codes_and_files() {
    let sandbox = with_inputs();
    sandbox
        .write("bad/.keep", "")
        .feed("check black-white --protocol kattis board wins bad", "0\n")
        .exits(43);
    assert!(
        sandbox.read("bad/judgemessage.txt").contains("2 groups")
            && !sandbox.path("bad/score.txt").exists()
    );
    sandbox
        .write("good/.keep", "")
        .feed("check black-white --protocol kattis board wins good/", "1\n0 -1\n")
        .exits(42);
    assert_eq!(sandbox.read("good/score.txt"), "75.0\n");
    sandbox.feed("validate roses --protocol kattis", "1\nP\n0\n").exits(42);
    sandbox.feed("validate roses --protocol kattis", "1\nP\n").exits(43);
}

#[test]
fn pahcer_gets_a_whole_number_to_minimise() {
    let sandbox = with_inputs();
    assert!(
        sandbox.output("check black-white --protocol pahcer board wins").ends_with("\nScore = 1\n")
    );
    sandbox.run("check black-white --protocol pahcer board loses").exits(1).prints("Score = 0\n");
}

#[test]
fn validate_lists_every_breach() {
    let sandbox = Sandbox::new();
    let lines_of = |puzzle: &str, text: &str| {
        let out = sandbox.write("in", text).run(&format!("validate {puzzle} in")).exits(1).out;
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
