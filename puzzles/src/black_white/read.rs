//! Reading boards and answers.

use std::io::Read;
use std::str::FromStr;

use super::legend::LEGEND;
use super::{Board, Shift};
use crate::text::{
    Cases, InputError, Likeness, SIZE_NAMES, Scanner, Title, Token, Vocabulary, counted,
};

/// The limit on an answer's length. Even the largest board scores 0 from 262,144 shifts on.
const MAX_SHIFTS: usize = 1_000_000;

const PAST_THE_LIMIT: &str = "past the limit of 1,000,000 shifts";
const AFTER_THE_COUNTED: &str =
    "text after the counted shifts, which the contest's tester would not read";

const ANSWER_TITLE: Vocabulary = Vocabulary {
    likeness: &|piece| (piece == b"-1").then_some(Likeness::Certain),
    names: &[
        "SIZE", "SIDE", "N", "SHIFTS", "MOVES", "STEPS", "COUNT", "TOTAL", "LENGTH", "ANSWER:",
        "RESULT:",
    ],
    is_numeric: true,
};

/// Names that may count something other than the shifts, such as a search's steps or the score.
const LOOSE_NAMES: &[&str] = &["STEPS", "TOTAL", "LENGTH", "ANSWER:", "RESULT:"];

/// Reads a board in any form that the tool reads. It returns as soon as the board is complete,
/// so the input may stay open, as it does under the contest's tester.
///
/// # Errors
/// The text is not a board.
pub fn read(input: impl Read) -> Result<Board, InputError> {
    scan(Scanner::live(input, || false)).only()
}

pub(super) fn scan(scanner: Scanner<'_>) -> Cases<'_, Board> {
    Cases::new(scanner, "board", |scanner, earlier| {
        if earlier > 0 {
            return Ok(None);
        }
        let title = LEGEND.skip_title(scanner)?;
        let first = scanner.next()?.ok_or_else(|| LEGEND.no_grid(scanner, "board"))?;
        let (side, white) = LEGEND.read(scanner, &title, first)?;
        match scanner.next_if_ready()? {
            Some(extra) => Err(scanner.error(
                extra,
                format!("text after the board, which is complete with {}", counted(side, "row")),
            )),
            None => Ok(Some(Board { side, white })),
        }
    })
}

impl FromStr for Board {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        scan(Scanner::new(text.as_bytes())).only()
    }
}

/// Reads shifts for a board of this side, with or without their count, to the end of the input.
///
/// ```
/// use gridwright::black_white::read_answer;
///
/// assert_eq!(read_answer(&b"2\n0 -1\n20 3\n"[..], 20)?, read_answer(&b"0,-1; 20,3"[..], 20)?);
/// # Ok::<(), gridwright::InputError>(())
/// ```
///
/// # Errors
/// A shift is malformed, or the count does not match the number of shifts.
pub fn read_answer(input: impl Read, side: usize) -> Result<Vec<Shift>, InputError> {
    let mut scanner = Scanner::new(input);
    let title = scanner.skip_title(&ANSWER_TITLE)?;
    let (shifts, error) = scan_list(&mut scanner, &title, side);
    error.map_or(Ok(shifts), Err)
}

/// Reads an answer as plain text or JSON. Returns the shifts before the first error, and that
/// error.
#[cfg(feature = "judge")]
pub(super) fn scan_answer(scanner: &mut Scanner, side: usize) -> (Vec<Shift>, Option<InputError>) {
    #[derive(serde::Deserialize)]
    struct Json {
        shifts: Vec<(i64, i64)>,
    }
    let start = scanner.skip_answer_title(&ANSWER_TITLE);
    let (entries, place) = match start.and_then(|title| Ok((title, scanner.json_object(64 << 20)?)))
    {
        Ok((_, Some((Json { shifts }, place)))) => (shifts, place),
        Ok((title, None)) => return scan_list(scanner, &title, side),
        Err(error) => return (Vec::new(), Some(error)),
    };
    if entries.len() > MAX_SHIFTS {
        return (Vec::new(), Some(scanner.error(place, PAST_THE_LIMIT)));
    }
    let shifts: Vec<Shift> =
        entries.iter().map_while(|&(row, column)| Shift::from_entry(row, column, side)).collect();
    let error = match entries.get(shifts.len()) {
        Some(&entry) => Some(scanner.error(place, off_the_rim(shifts.len() + 1, entry, side))),
        None => scanner.expect_end("text after the JSON").err(),
    };
    (shifts, error)
}

fn scan_list(
    scanner: &mut Scanner,
    title: &Title,
    side: usize,
) -> (Vec<Shift>, Option<InputError>) {
    let mut numbers = Vec::new();
    let unreadable = scan_numbers(scanner, &mut numbers).err();
    let (count, pairs) = numbers.split_at(usize::from(has_count(&numbers, unreadable.is_some())));
    let count = count.first().copied();
    let mut shifts = Vec::new();
    let misshapen = pair_up(pairs, side, &mut shifts).err();
    let is_all_counted = count.is_some_and(|(count, _)| count == shifts.len() as i64);
    let error = match (misshapen, unreadable) {
        (Some((place, _)), _) if is_all_counted => Some(scanner.error(place, AFTER_THE_COUNTED)),
        (None, Some(error)) if is_all_counted => Some(error.with_cause(AFTER_THE_COUNTED)),
        (Some((place, cause)), unreadable)
            if unreadable.is_none() || pairs.len() > 2 * shifts.len() + 1 =>
        {
            Some(scanner.error(place, cause))
        }
        (_, Some(error)) if numbers.is_empty() => Some(error),
        (_, Some(error)) => Some(error.about(&format!("shift {}", shifts.len() + 1))),
        (_, None) => check_count(scanner, title, count, shifts.len(), side).err(),
    };
    (shifts, error)
}

fn scan_numbers(scanner: &mut Scanner, numbers: &mut Vec<(i64, Token)>) -> Result<(), InputError> {
    while let Some(token) = scanner.next()? {
        if numbers.len() > 2 * MAX_SHIFTS {
            return Err(scanner.error(token, PAST_THE_LIMIT));
        }
        let what = if numbers.is_empty() { "the count" } else { "a row or column" };
        numbers.push((scanner.require_exact_number(token, what)?, token));
    }
    Ok(())
}

/// Whether the first number is a count of shifts. The line breaks decide if they can. Otherwise an
/// odd number of numbers means that there is a count.
fn has_count(numbers: &[(i64, Token)], is_cut_short: bool) -> bool {
    let alone = |index: usize| numbers.get(index + 1).is_none_or(|(_, next)| next.starts_line);
    match numbers.len() {
        0 => false,
        total if total > 2 && alone(0) && !alone(1) => true,
        total if total > 1 && !alone(0) && alone(1) => false,
        total if is_cut_short => alone(0) || total % 2 == 1,
        total => total % 2 == 1,
    }
}

/// Appends shifts until a pair of numbers is not a valid shift. The error has that pair's position
/// and a message.
fn pair_up(
    pairs: &[(i64, Token)],
    side: usize,
    shifts: &mut Vec<Shift>,
) -> Result<(), (Token, String)> {
    let is_one_a_line = matches!(pairs, [(_, first), (_, second), (_, third), ..]
        if first.starts_line && !second.starts_line && third.starts_line);
    for (pair, number) in pairs.chunks(2).zip(1..) {
        match *pair {
            [(row, place), (column, second)] if !(is_one_a_line && second.starts_line) => {
                let shift = Shift::from_entry(row, column, side);
                shifts
                    .push(shift.ok_or_else(|| (place, off_the_rim(number, (row, column), side)))?);
            }
            _ => return Err((pair[0].1, format!("shift {number}: the column is missing"))),
        }
    }
    Ok(())
}

fn off_the_rim(number: usize, (row, column): (i64, i64), side: usize) -> String {
    format!(
        "shift {number}: {row} {column} is not just outside the board; one number must be -1 or {side}, the other from 0 to {}",
        side.saturating_sub(1)
    )
}

/// Checks the number of shifts against the list's own count, and against any count in its title.
fn check_count(
    scanner: &mut Scanner,
    title: &Title,
    own: Option<(i64, Token)>,
    shifts: usize,
    side: usize,
) -> Result<(), InputError> {
    let stated = title.stated.iter();
    let stated = stated.filter(|it| !(SIZE_NAMES.contains(&it.name) && it.value == side as i64));
    let mut counts = Vec::from_iter(own);
    for it in stated {
        if own.is_some_and(|(count, _)| count != it.value) && LOOSE_NAMES.contains(&it.name) {
            scanner.warn(it.token, "this is taken for part of a title, as the count differs");
        } else {
            counts.push((it.value, it.token));
        }
    }
    if let Some(&(count, place)) = counts.iter().find(|(count, _)| *count != shifts as i64) {
        let cause = format!("the count is {count}, but the list has {}", counted(shifts, "shift"));
        return Err(scanner.error(place, cause));
    }
    if counts.is_empty() {
        if shifts == 0 {
            let blank = || scanner.error(scanner.last(), "no answer: expected a count and shifts");
            return Err(scanner.only_title("count or shifts").unwrap_or_else(blank));
        }
        title.warn_of_missing(scanner, "the count");
    }
    Ok(())
}
