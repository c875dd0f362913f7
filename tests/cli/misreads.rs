//! Files with a title, a comment or an empty cell that could be taken for data, or data for them.

use crate::test_dir::TestDir;

const BOARD: &str = "X.X\n...\n...\n";
const GARDEN: &str = "3\n.R.\nRPR\n.R.\n";
const SET: &str = "U 2 3 4\n";
const SHIFTS: &str = "0 3\n-1 2\n";

/// The answer, and what is said beside it.
fn solved(puzzle: &str, input: &str) -> (String, String) {
    let flags = if puzzle == "black-white" { " --iterations 50" } else { "" };
    let ran = TestDir::new().feed(&format!("solve {puzzle}{flags}"), input).exits(0);
    (ran.out, ran.err)
}

#[test]
fn a_title_with_one_sensible_reading_changes_nothing() {
    let board_titles = [
        "N = 3, seed = 9",
        "Seed: 9; the side is 3",
        "Grid size = 3\n3",
        "Size 3 x 3",
        "Board 3x3\n3",
        "# X is white\n3",
        "X marks a white tile\n=====\n3",
        "// made in 2012\nProblem X\n3",
    ];
    for (puzzle, clean_title, titles, data) in [
        ("black-white", "3", &board_titles[..], BOARD),
        ("roses", "", &["Problem P", "Task R: roses", "Proper input", "N = 3"], GARDEN),
        ("centipedes", "1", &["Problem D\n1", "Up and away\n1", "Size: 30\n1", "Count: 1"], SET),
    ] {
        let clean = solved(puzzle, &format!("{clean_title}\n{data}"));
        for title in titles {
            assert_eq!(solved(puzzle, &format!("{title}\n{data}")), clean, "{title:?}");
        }
    }
}

#[test]
fn a_title_that_may_be_damaged_data_gets_a_warning() {
    for (puzzle, input, warning) in [
        ("black-white", format!("three\n{BOARD}"), "the size is missing, and this line"),
        ("roses", format!("1 oops\n{GARDEN}"), "though it could be data"),
        ("roses", format!("# 1 P\n{GARDEN}"), "a comment, though it looks like data"),
        ("roses", format!("Saved at 12:30:15\n{GARDEN}"), "though it could be data"),
        ("roses", "0\n".into(), "no garden before the closing 0"),
    ] {
        let said = solved(puzzle, &input).1;
        assert!(said.starts_with("warning: ") && said.contains(warning), "{input:?}: {said}");
    }
}

#[test]
fn blanks_that_may_stand_for_black_tiles_get_a_warning() {
    let warning = "blanks are taken for spacing, not for cells";
    for board in ["X X\n   \nX X\n", "X X\n\nX X\n", "XX \n   \n XX\n"] {
        assert!(solved("black-white", board).1.contains(warning), "{board:?}");
    }
    for board in ["2\nX X\nX X\n", "X .\nX X\n", "XX\nXX\n", "X, X\nX, X\n", " X\n"] {
        assert_eq!(solved("black-white", board), ("0\n".into(), String::new()), "{board:?}");
    }
}

#[test]
fn what_has_no_one_reading_is_refused_with_its_cause() {
    let dir = TestDir::new();
    for (puzzle, input, cause) in [
        ("black-white", "X,,X\n,,\n,,\n", "line 1, column 4: an empty cell before this one"),
        ("black-white", "3\nX;;X\n;;\n;;\n", "line 2, column 4: an empty cell before"),
        ("black-white", "X\t\tX\n\t\t\nX\t\tX\n", "an empty cell before"),
        ("black-white", "X,X,\nX,X,\n,,\n", "an empty cell after"),
        ("roses", ",,\n,P,\n,,\n", "an empty cell before"),
        ("black-white", "Size = 3\n2\nX.\n.X\n", "the size is given twice, as 3 and as 2"),
        ("black-white", "N = 3\nX.\n.X\n", "a row of 2 cells where 3 are needed"),
        ("black-white", "2 2\nX.\n.X\n", "only one number, the size, goes above a grid"),
        ("roses", "1\n3\n...\n.P.\n...\n", "only one number, the size, goes above a grid"),
        ("roses", "0)\n1\nP\n0\n", "no garden before the closing 0, and text left over"),
        ("centipedes", "0\n1\nU 1 1 1\n", "no set of centipedes before the closing 0"),
        ("centipedes", "Size = 20\n1\nU 1 1 1\n", "nor the board's side, which is 30"),
        ("centipedes", "1 oops 1 1 1\n1 U 1 1 1\n", "oops is not one of U, D, L, R"),
    ] {
        assert_eq!(dir.feed(&format!("solve {puzzle}"), input).exits(2).says(cause).out, "");
    }
    let with_margins = "3,,,\n,X,,.,X,\n,,,\n,.,,.,.,\n,.,,.,.,\n";
    assert_eq!(solved("black-white", with_margins), solved("black-white", BOARD));
}

#[test]
fn a_count_in_a_title_binds_the_shifts() {
    let dir = TestDir::new();
    dir.write("board", BOARD);
    let check = |title: &str| dir.feed("check black-white board -", &format!("{title}\n{SHIFTS}"));
    for title in ["Shifts: 5", "5 moves", "Answer = 5", "Number of shifts: 5\n2", "N = 5\n2"] {
        check(title).exits(1).prints("the count is 5, but the list has 2 shifts");
    }
    for title in ["Shifts: 2", "2 shifts", "Grid size = 3\nScore = 77\n2", "Answer 1\n2"] {
        let ran = check(title).exits(0).prints("Accepted: 2 shifts");
        assert!(!ran.err.contains("warning"), "{ran:?}");
    }
    check("# 1 -1").exits(0).prints("Accepted: 2 shifts").says("though it looks like data");
    check("Attempt 5").exits(0).says("the count is missing, and this line");
    check("-1 oops").exits(1).prints("not oops");
}

#[test]
fn a_mistyped_answer_is_no_title() {
    let dir = TestDir::new();
    dir.write("garden", GARDEN);
    for extra in ["Atmost 5 rose(s) trampled.", "Ta most 5 roses", "5 roses trampled.", "5"] {
        let answer = format!("{extra}\nAt most 1 rose(s) trampled.\n");
        dir.feed("check roses garden -", &answer).exits(1).prints("line 1, ");
    }
}

#[test]
fn an_input_with_no_case_passes_no_answer() {
    let dir = TestDir::new();
    dir.write("empty", "0\n").write("nothing", "");
    for puzzle in ["roses", "centipedes"] {
        dir.run(&format!("check {puzzle} empty nothing")).exits(2).says("before the closing 0");
    }
}

#[test]
fn check_gives_the_warnings_that_solve_gives() {
    let dir = TestDir::new();
    dir.write("joined", format!("{GARDEN}0\n{GARDEN}0\n"));
    let solved = dir.run("solve roses joined").exits(0).says("text after the closing 0");
    assert_eq!(dir.feed("check roses joined -", &solved.out).exits(0).err, solved.err);

    dir.write("board", BOARD).write("start", format!("Best\n{SHIFTS}"));
    let started = dir.run("solve black-white board --from start --iterations 0").exits(0);
    dir.run("check black-white board start").says(&started.says("read as a title").err);
}

#[test]
fn a_figure_that_need_not_be_the_count_gives_way_to_the_answers_own() {
    let dir = TestDir::new();
    dir.write("board", BOARD);
    let check = |title: &str| dir.feed("check black-white board -", &format!("{title}\n{SHIFTS}"));
    for title in ["Steps: 9000", "Total = 77", "Result: 77"] {
        check(&format!("{title}\n2")).exits(0).prints("2 shifts").says("as the count differs");
        check(&format!("{title}\n3")).exits(1).prints("the count is 3");
        check(title).exits(1).prints("but the list has 2 shifts");
    }
}

#[test]
fn a_file_that_is_all_title_is_shown_as_such() {
    let dir = TestDir::new();
    dir.write("words", "Answer: unknown\n");
    let cause = "only text that is taken for a title";
    for (puzzle, input) in [
        ("black-white", BOARD.into()),
        ("roses", GARDEN.into()),
        ("centipedes", format!("1 {SET}")),
    ] {
        dir.run(&format!("solve {puzzle} words")).exits(2).says(cause).says("| Answer: unknown");
        dir.feed(&format!("check {puzzle} - words"), &input).exits(1).prints(cause);
    }
}

#[test]
fn a_fault_of_layout_or_json_is_named_in_the_users_words() {
    let dir = TestDir::new();
    dir.write("garden", GARDEN).write("board", BOARD);
    for (before, fault) in [
        ("Impossible\n", "line 1 has other text before the answer"),
        ("\u{feff}", "column 1 has a byte-order mark"),
        ("\u{a0}", "column 1 has a character outside ASCII"),
        ("\t", "column 1 has a tab"),
        ("\"", "column 1 has '\"'"),
    ] {
        let answer = format!("{before}At most 1 rose(s) trampled.\n");
        dir.feed("check roses garden -", &answer).exits(0).says(fault);
        dir.feed("check roses garden - --strict", &answer).exits(1).prints(fault);
    }
    for (files, answer, wanted) in [
        ("roses garden", r#"{"trampled": "1"}"#, "expected a whole number"),
        ("black-white board", r#"{"shifts": [7]}"#, "expected [row, column]"),
        ("black-white board", r#"{"shifts": 7}"#, "expected a list"),
    ] {
        dir.feed(&format!("check {files} -"), answer).exits(1).prints(wanted);
    }
}

#[test]
fn files_in_the_wrong_order_are_pointed_out() {
    let dir = TestDir::new();
    dir.write("board", BOARD).write("shifts", SHIFTS);
    dir.run("check black-white shifts board").exits(2).says("the order is INPUT ANSWER");
    assert!(!dir.run("check black-white shifts shifts").exits(2).err.contains("order"));
}
