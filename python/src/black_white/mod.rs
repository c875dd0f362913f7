//! The functions behind `gridwright.black_white`.

mod board;
mod game;
mod shift;
mod solution;

pub use board::Board;
pub use game::Game;
use gridwright::{Options, black_white};
use pyo3::prelude::*;
pub use shift::Shift;
pub use solution::Solution;

use crate::arguments::{Int, optional, recipe, timed};
use crate::cases::{self, Judgement};
use crate::errors::{input_error, refuse};
use crate::interrupt::{interruptible, interruptible_with_events};

/// The time, iterations, threads and seed of a search.
type Budget = (Option<f64>, Option<Int>, Int, Int);

fn options((time, iterations, threads, seed): Budget) -> PyResult<Options> {
    let options =
        timed(time)?.threads(threads.at_least(1, "threads")?).seed(seed.at_least(0, "seed")?);
    Ok(optional(iterations, 0, "iterations")?.into_iter().fold(options, Options::iterations))
}

fn only(mut boards: Vec<black_white::Board>) -> PyResult<Board> {
    boards.pop().map(Board).ok_or_else(|| refuse("no board"))
}

#[pyfunction]
pub fn generate_board(
    py: Python<'_>,
    seed: Int,
    size: Option<Int>,
    style: Option<String>,
    density: Option<f64>,
) -> PyResult<Board> {
    only(cases::generate(py, seed, &recipe(size, style, density)?)?)
}

#[pyfunction]
pub fn read_board(py: Python<'_>, text: &[u8]) -> PyResult<Board> {
    only(cases::read(py, text, None)?)
}

#[pyfunction]
pub fn read_shifts(text: &[u8], side: Int) -> PyResult<Vec<Shift>> {
    let shifts = black_white::read_answer(text, shift::checked_side(side)?).map_err(input_error)?;
    Ok(shifts.into_iter().map(Shift).collect())
}

#[pyfunction]
pub fn format_shifts(shifts: Vec<Shift>, side: Int) -> PyResult<String> {
    let shifts: Vec<_> = shifts.into_iter().map(|shift| shift.0).collect();
    shift::answer_text(&shifts, shift::checked_side(side)?)
}

#[pyfunction]
pub fn solve_board(
    board: Bound<'_, Board>,
    budget: Budget,
    on_better: Option<Bound<'_, PyAny>>,
) -> PyResult<Solution> {
    let start = &board.get().0;
    let wrap = |solution| Solution { board: board.clone().unbind(), solution };
    let is_watched = on_better.is_some();
    let best = interruptible_with_events(
        board.py(),
        options(budget)?,
        |options, events| {
            black_white::solve_with(start, &options, |better| {
                if is_watched {
                    _ = events.send(better.clone());
                }
            })
        },
        |better| on_better.as_ref().map_or(Ok(()), |call| call.call1((wrap(better),)).map(drop)),
    )?;
    Ok(wrap(best))
}

#[pyfunction]
pub fn improve_shifts(
    board: Bound<'_, Board>,
    shifts: Vec<Shift>,
    budget: Budget,
) -> PyResult<Solution> {
    let start = &board.get().0;
    let shifts: Vec<_> = shifts.into_iter().map(|shift| shift.0).collect();
    let search = |options| black_white::improve(start, &shifts, &options);
    let solution = interruptible(board.py(), options(budget)?, search)?
        .map_err(|loss| refuse(format!("the shifts do not win: {loss}")))?;
    Ok(Solution { board: board.unbind(), solution })
}

#[pyfunction]
pub fn check_board(
    py: Python<'_>,
    board: &Board,
    answer: &[u8],
    strict: bool,
) -> PyResult<Judgement> {
    cases::check(py, &[&board.0], None, answer, strict, None)
}
