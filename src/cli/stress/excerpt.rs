//! Excerpts of two answers for the terminal, with the words that differ marked.

use std::ops::Range;

use crate::text::printable;

const SHOWN_LINES: usize = 70;
const SHOWN_COLUMNS: usize = 200;

/// Returns the first `SHOWN_LINES` lines of a text, with control characters escaped.
pub(super) fn start_of(text: &str) -> Vec<String> {
    excerpt(text, &[])
}

pub(super) fn end_of(text: &str) -> Vec<String> {
    match text.trim_end().rmatch_indices('\n').nth(SHOWN_LINES - 1) {
        Some((cut, _)) => [vec!["…".into()], start_of(&text[cut + 1..])].concat(),
        None => start_of(text),
    }
}

/// Returns an excerpt of each text around the first difference, with `^` under each word that
/// differs. Returns `None` if the texts have different numbers of words, or if no word differs.
pub(super) fn contrasted(one: &str, other: &str) -> Option<[Vec<String>; 2]> {
    let [one_words, other_words] = [one, other].map(str::split_whitespace);
    if one_words.clone().count() != other_words.clone().count() {
        return None;
    }
    let differs: Vec<bool> = one_words.zip(other_words).map(|(a, b)| !is_same(a, b)).collect();
    differs.contains(&true).then(|| [one, other].map(|text| excerpt(text, &differs)))
}

/// Compares two words as the judge does. It ignores letter case and a number's leading zeros.
fn is_same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
        || one.parse::<i64>().is_ok_and(|value| other.parse() == Ok(value))
}

/// `is_marked` has an entry for each word of the text, or none at all.
fn excerpt(text: &str, is_marked: &[bool]) -> Vec<String> {
    let mut is_marked = is_marked.iter();
    let lines = text.trim_end().lines().map(|line| {
        let marks = words(line).filter(|_| is_marked.next() == Some(&true));
        (line, marks.collect::<Vec<_>>())
    });
    let lines: Vec<_> = lines.collect();
    let first_mark =
        lines.iter().enumerate().find_map(|(row, (_, marks))| Some((row, marks.first()?.end)));
    let (row, column) = first_mark.unwrap_or_default();
    let start = |mark: usize, room: usize| if mark < room { 0 } else { mark - room / 2 };
    let top = start(row, SHOWN_LINES);
    let left = start(column, SHOWN_COLUMNS);

    let mut shown = Vec::from_iter((top > 0).then(|| "…".to_owned()));
    for (line, marks) in lines.iter().skip(top).take(SHOWN_LINES) {
        let mut text = String::from(if left > 0 { "…" } else { "" });
        let mut carets = " ".repeat(text.chars().count());
        let mut marks = marks.iter().peekable();
        for (column, character) in line.chars().enumerate().skip(left).take(SHOWN_COLUMNS) {
            while marks.next_if(|mark| mark.end <= column).is_some() {}
            let is_marked = marks.peek().is_some_and(|mark| mark.contains(&column));
            let escaped = printable(character.encode_utf8(&mut [0; 4]));
            carets.extend(escaped.chars().map(|_| if is_marked { '^' } else { ' ' }));
            text += &escaped;
        }
        text.extend(line.chars().nth(left + SHOWN_COLUMNS).map(|_| '…'));
        shown.push(text);
        shown.extend(carets.contains('^').then(|| carets.trim_end().to_owned()));
    }
    shown.extend((lines.len() > top + SHOWN_LINES).then(|| "…".to_owned()));
    shown
}

/// The columns of each word in a line.
fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let pieces = line.split(char::is_whitespace).scan(0, |start, piece| {
        let columns = *start..*start + piece.chars().count();
        *start = columns.end + 1;
        Some(columns)
    });
    pieces.filter(|columns| !columns.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_differ_are_marked_in_both_texts_whatever_their_spacing() {
        let [one, other] = contrasted("01 X . X\n00 . . 12\n", "1\tx  X X\n0 . . 9").unwrap();
        assert_eq!(one, ["01 X . X", "     ^", "00 . . 12", "       ^^"]);
        assert_eq!(other, ["1\\tx  X X", "      ^", "0 . . 9", "      ^"]);
    }

    #[test]
    fn nothing_is_marked_unless_the_words_pair_up_and_differ() {
        assert_eq!(contrasted("a b", "title a b"), None);
        assert_eq!(contrasted("a b", "a\nb"), None);
    }

    #[test]
    fn a_large_picture_is_shown_around_its_first_difference() {
        let row = " .".repeat(500) + "\n";
        let picture = |cell| format!("{0}{1} {cell}{row}{0}", row.repeat(300), row.trim_end());
        let [shown, _] = contrasted(&picture('X'), &picture('.')).unwrap();
        assert_eq!(shown.len(), SHOWN_LINES + 3);
        let row = shown.iter().position(|line| line.contains('X')).unwrap();
        let column = |line: &str, sought| line.chars().position(|found| found == sought);
        assert_eq!(column(&shown[row], 'X'), column(&shown[row + 1], '^'));
    }

    #[test]
    fn a_long_text_is_cut_at_the_other_end() {
        let text: String = (1..=100).map(|number| format!("{number}\n")).collect();
        assert_eq!(start_of(&text)[69..], ["70", "…"]);
        assert_eq!(end_of(&text)[..2], ["…", "31"]);
        assert_eq!(end_of(&text).last().unwrap(), "100");
    }
}
