use std::io::Read;

use gridwright::{InputError, black_white, centipedes, roses};
use proptest::prelude::*;

const BOARD: &str = "4\nX..X\n.XX.\n....\nXX.X\n";
const GARDENS: &str = "3\n.RR\nRP.\nR.R\n1\nP\n5\nRR.RR\n.R.R.\nR.PRR\n...R.\nRRRRR\n";
const SETS: &str = "2\nL 4 11 20\nD 2 9 25\n1\nU 10 0 29\n";
const ANSWER: &str = "3\n0 -1\n4 2\n-1 3\n";

/// Hands out a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn joined<T: ToString>(
    cases: impl Iterator<Item = Result<T, InputError>>,
) -> Result<String, InputError> {
    cases.map(|case| Ok(case?.to_string())).collect()
}

/// Reads `input` as what `clean` is, and spells it cleanly again.
fn reread(clean: &str, input: impl Read) -> Result<String, InputError> {
    match clean {
        BOARD => black_white::read(input).map(|board| board.to_string()),
        GARDENS => joined(roses::read(input)),
        SETS => joined(centipedes::read(input, 30)),
        _ => black_white::read_answer(input, 4).map(|shifts| {
            let entries = shifts.iter().map(|shift| shift.entry(4));
            entries.fold(format!("{}\n", shifts.len()), |text, (row, column)| {
                format!("{text}{row} {column}\n")
            })
        }),
    }
}

fn mangle(clean: &str, forms: [bool; 7], [title, gap, line_end, encoding]: [usize; 4]) -> Vec<u8> {
    let [lower, spaced, quoted, indented, drops_head, closes, ends_bare] = forms;
    let mut lines: Vec<String> = clean.lines().map(String::from).collect();
    if drops_head && [BOARD, ANSWER].contains(&clean) {
        lines.remove(0);
    }
    if closes && [GARDENS, SETS].contains(&clean) {
        lines.push("0".into());
    }
    for line in &mut lines {
        if spaced && !line.contains(|c: char| c.is_ascii_digit()) {
            *line = line.chars().map(String::from).collect::<Vec<_>>().join(" ");
        }
        *line = line.replace(' ', [" ", "\t", "\u{a0}", ", ", ";"][gap]);
        if lower {
            *line = line.to_lowercase();
        }
        if quoted {
            *line = format!("\"{line}\",");
        }
        if indented {
            *line = format!("\t {line}  ");
        }
    }
    lines.splice(
        0..0,
        [None, Some("Sample Input"), Some("Données:"), Some("Seed = 12")][title].map(String::from),
    );
    let line_end = ["\n", "\r\n", "\r", "\n\n", " "][line_end];
    let text = lines.join(line_end) + if ends_bare { "" } else { line_end };
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into_bytes(),
        1 => marked.into_bytes(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn any_mix_of_forms_reads_as_the_clean_text(
        clean in prop::sample::select(&[BOARD, GARDENS, SETS, ANSWER][..]),
        forms: [bool; 7],
        choices in [0..4usize, 0..5, 0..5, 0..4],
        stride in prop::sample::select(&[1, 2, 3, 7, 9999][..]),
    ) {
        let bytes = mangle(clean, forms, choices);
        prop_assert_eq!(reread(clean, Trickle(&bytes, stride)), Ok(clean.to_owned()), "{:?}", String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn damage_gives_a_printable_error_or_a_case_that_reads_back(
        clean in prop::sample::select(&[BOARD, GARDENS, SETS, ANSWER][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = clean.as_bytes().to_vec();
        edits.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
        match reread(clean, &bytes[..]) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => prop_assert_eq!(reread(clean, text.as_bytes()), Ok(text.clone())),
            Err(error) => assert!(!error.annotated("\u{1b}").contains(|c: char| c.is_control() && c != '\n')),
        }
    }

    /// Clean lines take a fast path, and a blank at the end of each line turns that off.
    #[test]
    fn blanks_after_the_lines_change_neither_a_case_nor_an_error(
        seed in 0..50u64,
        is_roses: bool,
        (place, byte) in (any::<prop::sample::Index>(), prop::sample::select(&b"\n \t,0179RrPDx.-"[..])),
    ) {
        let (kind, text) = match is_roses {
            true => (GARDENS, joined(roses::generate(seed).take(2).map(Ok))),
            false => (SETS, joined(centipedes::generate(seed).take(2).map(Ok))),
        };
        let mut bytes = text.unwrap().into_bytes();
        *place.get_mut(&mut bytes) = byte;
        // The first read gives only three bytes, and the reader never waits for text after a 0.
        bytes.splice(..0, *b"\n\n\n");
        let padded = String::from_utf8_lossy(&bytes).replace('\n', " \n");
        let read = |text: &[u8]| reread(kind, text).map_err(|error| error.to_string());
        prop_assert_eq!(read(&bytes), read(padded.as_bytes()));
    }
}

#[test]
fn headings_of_web_pages_are_passed_over() {
    for heading in [
        "Grid size = 4",
        "N: 4",
        "Seed = 9 Grid size = 4",
        "10798 - Some title\n---\nExample 2\n4",
        "```text\n4",
    ] {
        assert_eq!(
            reread(BOARD, format!("{heading}{}", &BOARD[1..]).as_bytes()).as_deref(),
            Ok(BOARD),
            "{heading}"
        );
    }
    assert_eq!(reread(BOARD, "[“X..X”, “.XX.”, “….”, “XX.X”]".as_bytes()).as_deref(), Ok(BOARD));
}

#[test]
fn refusals_name_the_line_the_column_and_the_cause() {
    let cases = [
        (BOARD, "", "line 1, column 1: no board"),
        (BOARD, "2\nX.\nX\n", "line 3, column 2: a row of 1 cell where 2 are needed"),
        (BOARD, "2\nX..\nX.\n", "line 2, column 3: a row of 3 cells where 2 are needed"),
        (
            BOARD,
            "3\nX . . X\n. . .\n. . .\n",
            "line 2, column 8: a row of 4 cells where 3 are needed",
        ),
        (BOARD, "2\nX.\n", "line 2, column 3: 1 row where 2 are needed"),
        (BOARD, "2\nX.\n.é\n", "line 3, column 2: é is neither X nor ."),
        (
            BOARD,
            "2\nX.\n.X\nXX\n",
            "line 4, column 1: text after the board, which is complete with 2 rows",
        ),
        (BOARD, "XO.\n...\n...\n", "line 1, column 2: O is neither X nor ."),
        (BOARD, "513\n", "line 1, column 1: the side is past the limit of 512"),
        (BOARD, "2\nX\u{1b}\n", "line 2, column 2: \\u{1b} is neither X nor ."),
        (GARDENS, "1\nP\n2\n", "line 3, column 1: the side must be odd"),
        (GARDENS, "3\n...\n..P\n...\n", "line 3, column 2: no plinth in the centre"),
        (GARDENS, "3\n...\n.P.\n..p\n", "line 4, column 3: the plinth must be in the centre"),
        (GARDENS, "3\n...\n.P.\n0\n", "line 3, column 4: 2 rows where 3 are needed"),
        (GARDENS, "3 ... .P. RQQ\n1 P\n", "line 1, column 12: Q is not one of R, P and ."),
        (GARDENS, "1003\n", "line 1, column 1: the side is past the limit of 1,001"),
        (SETS, "1\nR 2 5\n1\nU 1 1 1\n", "line 2, column 6: the y coordinate is missing"),
        (
            SETS,
            "2\nR 2 5 5\n1\nU 1 1 1\n",
            "line 2, column 8: the set ends after 1 of its 2 centipedes",
        ),
        (
            SETS,
            "1\nR 1 5 5\nU 1 1 1\n",
            "line 3, column 1: more centipedes than the count of this set",
        ),
        (SETS, "1\nR 1.5 5 5\n", "line 2, column 3: the length must be a whole number, not 1.5"),
        (
            SETS,
            "1\nR 3 4 5 7\n1\nR 3 4 5\n",
            "line 2, column 9: one number too many: a centipede has only a length, an x and a y",
        ),
        (
            SETS,
            "2\nR 3 4 5 7\nR 3 4 6\n",
            "line 2, column 9: one number too many: a centipede has only a length, an x and a y",
        ),
        (
            SETS,
            "1\nR 3 5 5 6 7\n",
            "line 2, column 9: one number too many: a centipede has only a length, an x and a y",
        ),
        (
            SETS,
            "1\nR 3 5 5 0\n1\nR 2 4 4\n",
            "line 2, column 9: one number too many: a centipede has only a length, an x and a y",
        ),
        (SETS, "2\n3 5 5\nU 2 8 3\n", "line 2, column 1: the direction is missing"),
        (SETS, "1\nR 1 -1 5\n", "line 2, column 1: the head lies off the board, which is 30 x 30"),
        (SETS, "1\nD 2 3 29\n", "line 2, column 1: the tail lies off the board, which is 30 x 30"),
        (
            SETS,
            "1\nL 1 1 1\n2\nL 3 1 1\nU 1 2 1\n",
            "line 5, column 1: overlaps centipede 0 at (2, 1)",
        ),
        (
            SETS,
            "1\nR,,5,5\n",
            "line 2, column 4: the length is missing: the field before this one is empty",
        ),
        (
            SETS,
            "1\nR;3;;5;5\n",
            "line 2, column 6: the x coordinate is missing: the field before this one is empty",
        ),
        (
            SETS,
            "1\nR\t3\t\t5\n",
            "line 2, column 6: the x coordinate is missing: the field before this one is empty",
        ),
        (
            SETS,
            "1\n,3,5,5\n",
            "line 2, column 2: the direction is missing: the field before this one is empty",
        ),
        (SETS, "10001\n", "line 1, column 1: the number of centipedes is past the limit of 10,000"),
        (ANSWER, "2\n0 -1\n", "line 1, column 1: the count is 2, but the list has 1 shift"),
        (ANSWER, "2\n0 -1\n3\n", "line 3, column 1: shift 2: the column is missing"),
        (
            ANSWER,
            "1\n0 x\n",
            "line 2, column 3: shift 1: a row or column must be a whole number, not x",
        ),
        (ANSWER, "\n", "line 1, column 1: no answer: expected a count and shifts"),
        (
            ANSWER,
            "oops\n",
            "line 1, column 1: no count or shifts, only text that is taken for a title",
        ),
    ];
    for (kind, text, expected) in cases {
        assert_eq!(
            reread(kind, text.as_bytes()).map_err(|error| error.to_string()),
            Err(expected.to_owned()),
            "{text:?}"
        );
    }
}

#[test]
fn a_byte_from_another_encoding_is_named_wherever_it_stands() {
    for clean in [BOARD, GARDENS, SETS, ANSWER] {
        let text = format!("Sample input\n{clean}");
        for cut in 0..text.len() {
            let (before, after) = text.split_at(cut);
            let bytes = [before.as_bytes(), b"\xe9", after.as_bytes()].concat();
            let error = reread(clean, &bytes[..]).unwrap_err();
            assert!(error.cause().contains("encoding: found the byte 0xE9"), "{before:?}: {error}");
            let line = before.matches('\n').count() as u64 + 1;
            let column = before.rsplit('\n').next().unwrap().len() as u64 + 1;
            assert_eq!([error.line(), error.column()], [Some(line), Some(column)]);
        }
    }
}

#[test]
fn endless_input_is_refused() {
    for kind in [BOARD, GARDENS, SETS, ANSWER] {
        for byte in [0, b' ', b'\n', b'X', b'7', b'a', 0xff, 0x1a] {
            assert!(reread(kind, std::io::repeat(byte)).is_err());
            assert!(reread(kind, b"3\n".chain(std::io::repeat(byte))).is_err());
        }
    }
}

#[test]
fn a_complete_board_is_returned_without_another_read() {
    struct NeverEnds;
    impl Read for NeverEnds {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("this read would wait for ever")
        }
    }
    for text in [
        BOARD.to_owned(),
        BOARD.trim_end().into(),
        BOARD.replace('\n', "\r"),
        BOARD.replace('\n', " ").trim_end().into(),
    ] {
        assert_eq!(reread(BOARD, text.as_bytes().chain(NeverEnds)).as_deref(), Ok(BOARD));
    }
}

#[test]
fn text_after_the_closing_zero_is_a_warning() {
    let mut gardens = roses::read(&b"1\nP\n0\n1\nP\n"[..]);
    assert_eq!(gardens.by_ref().count(), 1);
    assert_eq!(gardens.warning().and_then(InputError::line), Some(4));
}

#[test]
fn an_error_deep_in_a_long_input_still_quotes_its_line() {
    let text = SETS.repeat(20_000) + "1\nQ 1 1 1\n";
    let error = reread(SETS, text.as_bytes()).unwrap_err().annotated("sets.txt");
    assert!(
        error.ends_with("--> sets.txt:100002:1\n       |\n100002 | Q 1 1 1\n       | ^"),
        "{error}"
    );
}

#[test]
fn a_board_in_other_characters_is_told_the_right_ones() {
    for (pair, side) in [("01", 3), ("10", 3), ("10", 30), ("WB", 3), ("WB", 30)] {
        for (gap, has_size) in [("", false), ("", true), (" ", false), (",", true)] {
            let cells: Vec<&str> = (0..side).map(|column| &pair[column % 2..][..1]).collect();
            let size = if has_size { format!("{side}\n") } else { String::new() };
            let text = size + &(cells.join(gap) + "\n").repeat(side);
            let error = text.parse::<gridwright::black_white::Board>().unwrap_err();
            assert!(error.cause().contains("X for a white tile and . for a"), "{text}{error}");
        }
    }
}
