//! Reading sets.

use std::hint::select_unpredictable;
use std::io::Read;
use std::str::FromStr;

use super::set::{Occupancy, check_count};
use super::{Centipede, Direction, Set};
use crate::text::{Cases, InputError, Likeness, Scanner, Title, Token, Vocabulary};

const TITLE: Vocabulary = Vocabulary {
    likeness: &|piece| direction(piece).map(|_| Likeness::Letter),
    names: &["SIZE", "SIDE", "N", "COUNT:", "CENTIPEDES:"],
    is_numeric: false,
};
const EXTRA_NUMBER: &str = "one number too many: a centipede has only a length, an x and a y";

/// Reads the sets of an input, for a board with the given side. It accepts every input format that
/// the command-line tool accepts.
pub fn read<'a>(input: impl Read + 'a, side: usize) -> Cases<'a, Set> {
    scan(Scanner::live(input, || false), side)
}

pub(super) fn scan(scanner: Scanner<'_>, side: usize) -> Cases<'_, Set> {
    let mut occupancy = Occupancy::new(side);
    Cases::new(scanner, "set of centipedes", move |scanner, earlier| {
        let occupancy = occupancy.as_mut().map_err(|error| error.clone())?;
        let title = if earlier == 0 { scanner.skip_title(&TITLE)? } else { Title::default() };
        let Some(first) = scanner.next()? else {
            return if earlier == 0 { Err(scanner.no_case("set of centipedes")) } else { Ok(None) };
        };
        let (count, place) = match (direction(scanner.bytes(first)), title.stated.last()) {
            (None, _) => (scanner.require_number(first, "the count of centipedes")?, first),
            (Some(_), Some(stated)) => {
                scanner.unread(stated.token);
                (stated.value, stated.token)
            }
            (Some(_), None) if earlier == 0 => {
                return Err(scanner.error(first, "the count of centipedes is missing"));
            }
            (Some(_), None) => {
                return Err(scanner.error(first, "more centipedes than the count of this set"));
            }
        };
        let mut stated = title.stated.iter();
        if let Some(other) = stated.find(|it| it.value != count && it.value != side as i64) {
            let cause = format!(
                "{} is neither the count, which is {count}, nor the board's side, which is {side}",
                other.value
            );
            return Err(scanner.error(other.token, cause));
        }
        if count == 0 {
            if earlier > 0 && !place.starts_line && scanner.next()?.is_some() {
                return Err(scanner.error(place, EXTRA_NUMBER));
            }
            return Ok(None);
        }
        let count = check_count(count).map_err(|cause| scanner.error(place, cause))?;
        occupancy.start_set();
        let mut centipedes = Vec::with_capacity(count.min(16));
        while centipedes.len() < count {
            let (start, centipede) = match read_clean_row(scanner) {
                Some(row) => row,
                None => {
                    let start = start_of_centipede(scanner, centipedes.len(), count, earlier > 0)?;
                    (start, read_centipede(scanner, start)?)
                }
            };
            occupancy.lay(&centipede).map_err(|cause| scanner.error(start, cause))?;
            centipedes.push(centipede);
        }
        Ok(Some(Set { side, centipedes }))
    })
}

/// The fast path: reads the next line if it is like `R 3 15 5`. The processor cannot predict which
/// numbers have two digits, so there is no branch on that.
#[inline(always)]
fn read_clean_row(scanner: &mut Scanner) -> Option<(Token, Centipede)> {
    let text: &[u8; 11] = scanner.next_lines().first_chunk()?;
    let (mut is_clean, mut last, mut numbers) = (true, 0..1, [0; 3]);
    for number in &mut numbers {
        let start = last.end + 1;
        let [first, second] = [text[start], text[start + 1]].map(|it| usize::from(it ^ b'0'));
        is_clean &= (text[last.end] == b' ') & (first < 10);
        *number = select_unpredictable(second < 10, 10 * first + second, first);
        last = start..start + 1 + usize::from(second < 10);
    }
    let [length, x, y] = numbers;
    is_clean &= (text[last.end] == b'\n') & (length > 0);
    let direction = direction(&text[..1]).filter(|_| is_clean)?;
    Some((scanner.take_line(last).part(0, 1), Centipede { direction, length, x, y }))
}

/// Reads the first token of the next centipede, after `done` of the set's `count`.
fn start_of_centipede(
    scanner: &mut Scanner,
    done: usize,
    count: usize,
    is_later_set: bool,
) -> Result<Token, InputError> {
    let previous = scanner.last();
    let token = scanner.next()?;
    if let Some(word) = token.filter(|&token| scanner.number(token).is_none()) {
        return Ok(word);
    }
    if done == 0 && is_later_set && !previous.starts_line {
        return Err(scanner.error(previous, EXTRA_NUMBER));
    }
    match token {
        Some(number) if !number.starts_line && done > 0 => Err(scanner.error(number, EXTRA_NUMBER)),
        Some(number) if !number.starts_line => Ok(number),
        Some(number) if scanner.follows_empty_field(true) && scanner.line_continues()? => {
            Err(empty_field(scanner, number, "the direction"))
        }
        Some(number)
            if scanner.line_continues()?
                && scanner.next()?.is_some_and(|next| scanner.number(next).is_some()) =>
        {
            Err(scanner.error(number, "the direction is missing"))
        }
        _ => {
            let cause = format!("the set ends after {done} of its {count} centipedes");
            Err(scanner.error(previous.end(), cause))
        }
    }
}

fn read_centipede(scanner: &mut Scanner, start: Token) -> Result<Centipede, InputError> {
    let Some(direction) = direction(scanner.bytes(start)) else {
        return Err(
            scanner.error(start, format!("{} is not one of U, D, L, R", scanner.quote(start)))
        );
    };
    let mut values = [0; 3];
    // If a centipede has its own line, a missing number must not be taken from the next line.
    let mut has_own_line = false;
    // Two tabs count as an empty field only if the row then lacks a number.
    let mut after_tabs = None;
    for (index, what) in
        ["the length", "the x coordinate", "the y coordinate"].into_iter().enumerate()
    {
        let previous = scanner.last();
        let Some(token) = scanner.next()?.filter(|token| !(has_own_line && token.starts_line))
        else {
            return Err(match after_tabs {
                Some((token, what)) => empty_field(scanner, token, what),
                None => scanner.error(previous.end(), format!("{what} is missing")),
            });
        };
        if token.is_apart_from(previous) && !token.starts_line {
            if scanner.follows_empty_field(false) {
                return Err(empty_field(scanner, token, what));
            }
            after_tabs = after_tabs.or(scanner.follows_empty_field(true).then_some((token, what)));
        }
        has_own_line |= index == 0 && start.starts_line && !token.starts_line;
        let value = scanner.require_number(token, what)?;
        if index == 0 && value < 1 {
            return Err(scanner.error(token, "the length must be at least 1"));
        }
        values[index] = usize::try_from(value).unwrap_or(usize::MAX);
    }
    let [length, x, y] = values;
    Ok(Centipede { direction, length, x, y })
}

#[cold]
fn empty_field(scanner: &Scanner, next: Token, what: &str) -> InputError {
    scanner.error(next, format!("{what} is missing: the field before this one is empty"))
}

/// A lookup table avoids branches, which the processor cannot predict here.
static BY_LETTER: [Option<Direction>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < 8 {
        table[b"URDLurdl"[index] as usize] = Some(Direction::ALL[index % 4]);
        index += 1;
    }
    table
};

#[inline]
fn direction(token: &[u8]) -> Option<Direction> {
    let found = match token {
        [letter] => return BY_LETTER[usize::from(*letter)],
        word => ["up", "right", "down", "left"]
            .iter()
            .position(|known| word.eq_ignore_ascii_case(known.as_bytes())),
    };
    found.map(|index| Direction::ALL[index])
}

impl FromStr for Set {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        scan(Scanner::new(text.as_bytes()), Self::CONTEST_SIZE).only()
    }
}
