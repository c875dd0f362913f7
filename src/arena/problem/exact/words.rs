//! Compares an output with its answer word by word, in one pass and in constant memory.

use std::io::{self, BufRead};

use crate::text::counted;

/// A longer word is compared in pieces of this size, and is never read as a number.
const PIECE_BYTES: usize = 4096;
/// How much of a word is shown on each side of its first difference.
const SHOWN_BYTES: usize = 30;

/// Describes the first difference, if there is one. Numbers may differ by `tolerance`.
pub(super) fn first_difference(
    expected: impl BufRead,
    given: impl BufRead,
    tolerance: Option<f64>,
) -> io::Result<Option<String>> {
    let (mut expected, mut given) = (Words::new(expected), Words::new(given));
    loop {
        let has_words = [expected.advance()?, given.advance()?];
        let tolerance = tolerance.filter(|_| expected.is_whole() && given.is_whole());
        let shown = |words: [&[u8]; 2]| {
            let same = expected.piece.iter().zip(&given.piece).take_while(|(a, b)| a == b).count();
            words.map(|word| around(word, same, given.is_continued))
        };
        let [wanted, found] = match has_words {
            [false, false] => return Ok(None),
            [true, true] if is_same(&expected.piece, &given.piece, tolerance) => continue,
            _ => shown([&expected.piece, &given.piece]),
        };
        let place = format!("line {}, word {}", given.line, given.word);
        return Ok(Some(match has_words {
            [true, true] if tolerance.is_some() && wanted.eq_ignore_ascii_case("nan") => {
                format!("{place}: expected {wanted}, given {found}, and NaN is within no tolerance")
            }
            [true, true] if tolerance.is_none() && is_rounded(&wanted, &found) => {
                format!("{place}: expected {wanted}, given {found}, and no tolerance is set")
            }
            [true, true] => format!("{place}: expected {wanted}, given {found}"),
            [false, _] => format!("{place}: expected the end of the output, given {found}"),
            _ if given.count == 0 => format!("the output is empty: expected {wanted}"),
            _ => {
                let words = counted(given.count, "word");
                format!(
                    "the output ends after {words}: expected {wanted} on line {}",
                    expected.line
                )
            }
        }));
    }
}

/// Whether two decimal fractions differ only as rounding would make them.
fn is_rounded(expected: &str, given: &str) -> bool {
    (expected.contains('.') || given.contains('.'))
        && is_same(expected.as_bytes(), given.as_bytes(), Some(1e-4))
}

fn is_same(expected: &[u8], given: &[u8], tolerance: Option<f64>) -> bool {
    let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok();
    let numbers = tolerance.and_then(|it| Some((it, number(expected)?, number(given)?)));
    match numbers {
        // As in testlib, 1e-15 lets an error of exactly the tolerance pass in spite of rounding.
        Some((tolerance, wanted, found)) if wanted.is_finite() => {
            (wanted - found).abs() <= (tolerance + 1e-15) * wanted.abs().max(1.0)
        }
        // Numbers that overflow must be the same text. NaN is not equal to itself.
        Some((_, wanted, found)) => {
            wanted == found && (expected == given || !given.iter().any(u8::is_ascii_digit))
        }
        None => expected == given,
    }
}

/// Returns the part of a word around byte `at`.
fn around(word: &[u8], at: usize, is_continued: bool) -> String {
    let (start, end) = (at.saturating_sub(SHOWN_BYTES), word.len().min(at + SHOWN_BYTES));
    let dots = |is_cut| if is_cut { "…" } else { "" };
    let text = String::from_utf8_lossy(&word[start..end]);
    // These are quoted so that a character that cannot be seen is spelled out.
    let text = if text.is_ascii() { text.into() } else { format!("{text:?}") };
    format!("{}{text}{}", dots(start > 0 || is_continued), dots(end < word.len()))
}

struct Words<R> {
    reader: R,
    piece: Vec<u8>,
    /// Whether `piece` continues the word of the piece before.
    is_continued: bool,
    /// The line, and the word within that line, both from 1.
    line: u64,
    word: u64,
    count: u64,
}

impl<R: BufRead> Words<R> {
    fn new(reader: R) -> Self {
        Self { reader, piece: Vec::new(), is_continued: false, line: 1, word: 0, count: 0 }
    }

    fn is_whole(&self) -> bool {
        !self.is_continued && self.piece.len() < PIECE_BYTES
    }

    /// Reads the next piece. Returns false at the end of the text.
    fn advance(&mut self) -> io::Result<bool> {
        self.is_continued = self.piece.len() == PIECE_BYTES;
        self.piece.clear();
        let mut has_begun = self.is_continued;
        while let chunk @ [_, ..] = self.reader.fill_buf()? {
            let mut start = 0;
            while !has_begun && let Some(&byte) = chunk.get(start) {
                if is_space(byte) {
                    start += 1;
                    if byte == b'\n' {
                        (self.line, self.word) = (self.line + 1, 0);
                    }
                } else {
                    (has_begun, self.word, self.count) = (true, self.word + 1, self.count + 1);
                }
            }
            let room = &chunk[start..chunk.len().min(start + PIECE_BYTES - self.piece.len())];
            let space = room.iter().position(|&byte| is_space(byte));
            let length = space.unwrap_or(room.len());
            self.piece.extend_from_slice(&room[..length]);
            self.reader.consume(start + length);
            if space.is_some() || self.piece.len() == PIECE_BYTES {
                break;
            }
        }
        Ok(has_begun)
    }
}

/// The white space of C's `isspace`.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;
    use crate::random::Rng;

    fn difference(expected: &str, given: &str, tolerance: Option<f64>) -> Option<String> {
        first_difference(expected.as_bytes(), given.as_bytes(), tolerance).unwrap()
    }

    #[test]
    fn the_first_difference_is_named_with_both_texts() {
        let long = |middle: &str| format!("{0}{middle}{0}", "a".repeat(5000));
        let (side, rest) = ("a".repeat(30), "a".repeat(29));
        for (expected, given, words) in [
            ("1 2\n3 4\n", "1 2\r\n3 5\r\n", "line 2, word 2: expected 4, given 5"),
            ("0.5", "0.50", "line 1, word 1: expected 0.5, given 0.50, and no tolerance is set"),
            ("YES", "yes", "line 1, word 1: expected YES, given yes"),
            ("1", "1\n\n2", "line 3, word 1: expected the end of the output, given 2"),
            ("1 2\n3", "1 2\n", "the output ends after 2 words: expected 3 on line 2"),
            ("1", " \n", "the output is empty: expected 1"),
            ("1", "1\u{a0}", r#"line 1, word 1: expected 1, given "1\u{a0}""#),
            (
                &long("b"),
                &long("c"),
                &format!("line 1, word 1: expected …{side}b{rest}…, given …{side}c{rest}…"),
            ),
        ] {
            assert_eq!(difference(expected, given, None).as_deref(), Some(words));
        }
    }

    #[test]
    fn a_number_passes_within_the_absolute_or_the_relative_tolerance() {
        for (expected, given, passes) in [
            ("0.5", "0.500001", true),
            ("0.5", "0.5000011", false),
            ("0", "-1e-7", true),
            ("2000000", "2000001.9", true),
            ("2000000", "2000002.1", false),
            ("1", "nan", false),
            ("1", "-nan", false),
            ("nan", "nan", false),
            ("1", "inf", false),
            ("inf", "1", false),
            ("inf", "INF", true),
            ("inf", "-inf", false),
            ("1e999", "1e998", false),
            ("Case 1.0", "Case 1", true),
            ("Case 1", "case 1", false),
        ] {
            let found = difference(expected, given, Some(1e-6));
            assert_eq!(found.is_none(), passes, "{expected} {given}");
        }
        assert!(difference("1.0", "1", None).is_some());
    }

    #[test]
    fn any_texts_compare_as_their_lists_of_words_do() {
        let mut rng = Rng::new(1);
        let long = "a".repeat(PIECE_BYTES - 1);
        let parts = ["a", "a", " ", "\n", "\r\n", &long];
        let mut passed = 0;
        for _ in 0..3000 {
            let mut text =
                || -> String { (0..rng.below(6)).map(|_| parts[rng.below(parts.len())]).collect() };
            let (one, other) = (text(), text());
            let [a, b] = [&one, &other]
                .map(|text| BufReader::with_capacity(1 + 700 * rng.below(9), text.as_bytes()));
            let is_same = first_difference(a, b, None).unwrap().is_none();
            assert_eq!(is_same, one.split_whitespace().eq(other.split_whitespace()));
            passed += usize::from(is_same);
        }
        assert!((300..2700).contains(&passed), "{passed}");
    }
}
