//! Judging an answer to a board.

use crate::black_white::read::scan_answer;
use crate::black_white::solver::write_answer;
use crate::black_white::{self, Board};
use crate::puzzle::{Fault, Marks};
use crate::text::Scanner;

pub(super) fn judge(
    board: &Board,
    answer: &mut Scanner,
    layout: &mut Vec<u8>,
) -> Result<Option<Marks>, Fault> {
    let (shifts, error) = scan_answer(answer, board.side);
    error.map_or(Ok(()), Err)?;
    let score =
        black_white::judge(board, &shifts).map_err(|loss| Fault::Wrong(loss.to_string()))?;
    let mut text = String::new();
    _ = write_answer(&mut text, board.side, &shifts);
    layout.extend(text.bytes());
    Ok(Some(Marks { score, cost: shifts.len() as u64 }))
}
