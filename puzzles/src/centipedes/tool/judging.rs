//! Reading and judging a printout.

use std::cmp::Reverse;

use crate::centipedes::printout::{Cells, header_digits};
use crate::centipedes::{Set, Solver};
use crate::puzzle::{Fault, Score};
use crate::text::{InputError, Scanner, Token, Vocabulary, counted};

pub(super) fn judge(
    solver: &mut Solver,
    set: &Set,
    answer: &mut Scanner,
    layout: &mut Vec<u8>,
) -> Result<Option<Score>, Fault> {
    let given = read_answer(answer, set.side).map_err(|unreadable| unreadable.error)?;
    solver.print(set, layout);
    let expected: Cells = solver.simulation.site_cells().collect();
    compare(&given, &expected).map(|()| None)
}

/// If the two sets of sites differ, names the first different cell in reading order.
pub(super) fn compare(given: &Cells, expected: &Cells) -> Result<(), Fault> {
    let differences = given.symmetric_difference(expected);
    let Some(&(x, y)) = differences.clone().min_by_key(|&&(x, y)| (Reverse(y), x)) else {
        return Ok(());
    };
    let values =
        if expected.contains(&(x, y)) { "expected X, given ." } else { "expected ., given X" };
    Err(Fault::Wrong(format!(
        "cell ({x}, {y}): {values} ({} wrong)",
        counted(differences.count(), "cell")
    )))
}

#[derive(serde::Deserialize)]
struct Json {
    sites: Vec<JsonSite>,
}

#[derive(serde::Deserialize)]
struct JsonSite {
    x: usize,
    y: usize,
}

/// Why a printout cannot be read.
pub(super) struct Unreadable {
    pub error: InputError,
    /// The cell, as (x, y), that holds something other than `X` or `.`.
    pub cell: Option<(usize, usize)>,
}

impl From<InputError> for Unreadable {
    fn from(error: InputError) -> Self {
        Self { error, cell: None }
    }
}

/// Reads a printout or its JSON, and returns the cells that it marks.
pub(super) fn read_answer(answer: &mut Scanner, side: usize) -> Result<Cells, Unreadable> {
    fn next(answer: &mut Scanner) -> Result<Token, InputError> {
        answer.next()?.ok_or_else(|| answer.ends_early("picture"))
    }
    let unexpected = |answer: &Scanner, token: Token, wanted: String| {
        let cause = format!("expected {wanted}, but found {}", answer.quote(token));
        Unreadable::from(answer.error(token, cause))
    };
    if answer.last().len == 0 {
        answer.skip_answer_title(&Vocabulary {
            likeness: &|_| None,
            names: &[],
            is_numeric: true,
        })?;
    }
    if let Some((Json { sites }, place)) = answer.json_object(128 << 20)? {
        return match sites.iter().find(|site| site.x.max(site.y) >= side) {
            Some(JsonSite { x, y }) => {
                Err(answer.error(place, format!("the site ({x}, {y}) lies off the board")).into())
            }
            None => Ok(sites.iter().map(|site| (site.x, site.y)).collect()),
        };
    }
    for digit in header_digits(side).flatten() {
        let token = next(answer)?;
        if answer.bytes(token) != [digit] {
            return Err(unexpected(
                answer,
                token,
                format!("the header's digit {}", char::from(digit)),
            ));
        }
    }
    let mut marked = Cells::new();
    for y in (0..side).rev() {
        let label = next(answer)?;
        if answer.number(label) != Some(y as i64) {
            return Err(unexpected(answer, label, format!("the number of row {y}")));
        }
        for x in 0..side {
            let (previous, token) = (answer.last(), next(answer)?);
            match answer.bytes(token) {
                b"." => {}
                b"X" | b"x" => _ = marked.insert((x, y)),
                _ if token.starts_line && answer.number(token).is_some() => {
                    let cause = format!("row {y} ends after {x} of its {side} cells");
                    return Err(answer.error(previous.end(), cause).into());
                }
                _ => {
                    let fault = unexpected(answer, token, format!("X or . for cell ({x}, {y})"));
                    return Err(Unreadable { cell: Some((x, y)), ..fault });
                }
            }
        }
        if answer.line_continues()? {
            let (previous, token) = (answer.last(), next(answer)?);
            if matches!(answer.bytes(token), b"." | b"X" | b"x") {
                let cause = format!("row {y} has more than {}", counted(side, "cell"));
                return Err(answer.error(token, cause).into());
            }
            answer.unread(previous);
        }
    }
    Ok(marked)
}
