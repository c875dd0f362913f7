//! Reading boards and answers.

use std::io::Read;
use std::str::FromStr;

use super::{Board, Shift};
use crate::text::grid::Legend;
use crate::text::{Cases, InputError, Scanner, Token, counted};

/// Far more than the 262,144 shifts past which even the largest board scores nothing.
const MOST_SHIFTS: usize = 1_000_000;

pub(super) const LEGEND: Legend =
    Legend { marked: b'X', centre: None, unknown: "neither X nor .", check_side };

fn check_side(side: i64) -> Result<usize, String> {
    match side {
        ..=0 => Err("the side must be positive".into()),
        _ if side > Board::MAX_SIDE as i64 => Err("the side is past the limit of 512".into()),
        _ => Ok(side as usize),
    }
}

/// Reads a board in any form that the tool reads. It returns as soon as the board is complete,
/// so the input may stay open, as it does under the contest's tester.
///
/// # Errors
/// The text is not a board.
pub fn read(input: impl Read) -> Result<Board, InputError> {
    scan(Scanner::live(input, || false)).only("board")
}

pub(super) fn scan(scanner: Scanner<'_>) -> Cases<'_, Board> {
    Cases::new(scanner, |scanner, earlier| {
        if earlier > 0 {
            return Ok(None);
        }
        scanner.skip_title(|token| LEGEND.resembles_cells(token))?;
        let first = scanner.next()?.ok_or_else(|| scanner.error(scanner.last(), "no board"))?;
        let (side, white) = LEGEND.read(scanner, first)?;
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
        scan(Scanner::new(text.as_bytes())).only("board")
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
/// A shift is malformed, or the count is not theirs.
pub fn read_answer(input: impl Read, side: usize) -> Result<Vec<Shift>, InputError> {
    let (shifts, error) = scan_answer(&mut Scanner::new(input), side);
    error.map_or(Ok(shifts), Err)
}

/// The shifts up to the first fault, and that fault.
pub(super) fn scan_answer(scanner: &mut Scanner, side: usize) -> (Vec<Shift>, Option<InputError>) {
    let mut numbers = Vec::new();
    let unreadable = scan_numbers(scanner, &mut numbers).err();
    let alone = |index: usize| numbers.get(index + 1).is_none_or(|(_, next)| next.starts_line);
    // Lines tell whether there is a count. Where they cannot, the total must.
    let has_count = match numbers.len() {
        0 => false,
        total if total > 2 && alone(0) && !alone(1) => true,
        total if total > 1 && !alone(0) && alone(1) => false,
        total if unreadable.is_some() => alone(0) || total % 2 == 1,
        total => total % 2 == 1,
    };
    let (count, pairs) = numbers.split_at(usize::from(has_count));
    let is_one_a_line = pairs.len() > 2
        && !pairs[1].1.starts_line
        && pairs[0].1.starts_line
        && pairs[2].1.starts_line;

    let mut shifts = Vec::new();
    for (index, pair) in pairs.chunks(2).enumerate() {
        let (place, number) = (pair[0].1, index + 1);
        let cause = match *pair {
            [(row, _), (column, second)] if !(is_one_a_line && second.starts_line) => {
                if let Some(shift) = Shift::from_entry(row, column, side) {
                    shifts.push(shift);
                    continue;
                }
                format!(
                    "shift {number}: {row} {column} is not just outside the board; one number must be -1 or {side}, the other from 0 to {}",
                    side.saturating_sub(1)
                )
            }
            [_] if unreadable.is_some() => break,
            _ => format!("shift {number}: the column is missing"),
        };
        return (shifts, Some(scanner.error(place, cause)));
    }
    let error = match (unreadable, count) {
        (Some(error), _) if numbers.is_empty() => Some(error),
        (Some(error), _) => Some(error.about(&format!("shift {}", shifts.len() + 1))),
        (None, &[(count, place)]) if usize::try_from(count) != Ok(shifts.len()) => {
            Some(scanner.error(
                place,
                format!(
                    "the count is {count}, but the list has {}",
                    counted(shifts.len(), "shift")
                ),
            ))
        }
        (None, _) => numbers
            .is_empty()
            .then(|| scanner.error(scanner.last(), "no answer: expected a count and shifts")),
    };
    (shifts, error)
}

fn scan_numbers(scanner: &mut Scanner, numbers: &mut Vec<(i64, Token)>) -> Result<(), InputError> {
    scanner.skip_title(|_| false)?;
    while let Some(token) = scanner.next()? {
        if numbers.len() > 2 * MOST_SHIFTS {
            return Err(scanner.error(token, "past the limit of 1,000,000 shifts"));
        }
        let what = if numbers.is_empty() { "the count" } else { "a row or column" };
        numbers.push((scanner.require_number(token, what)?, token));
    }
    Ok(())
}
