//! The replay of an answer, the user's or ours.

use crate::Options;
use crate::black_white::read::scan_answer;
use crate::black_white::replay::Game;
use crate::black_white::{Board, solve};
use crate::scene::Replay;
use crate::text::{InputError, Scanner};

pub(super) fn replay(
    board: &Board,
    answer: Option<&mut Scanner>,
    options: &Options,
) -> Result<Box<dyn Replay>, InputError> {
    let Some(answer) = answer else {
        let shifts = solve(board, options).shifts().to_vec();
        return Ok(Box::new(Game::new(board, shifts, None, true)));
    };
    // An answer that goes wrong half way is worth watching up to there.
    match scan_answer(answer, board.side) {
        (shifts, Some(error)) if shifts.is_empty() => Err(error),
        (shifts, error) => Ok(Box::new(Game::new(board, shifts, error, false))),
    }
}
