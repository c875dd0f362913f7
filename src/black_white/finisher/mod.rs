//! Constructions that connect a board without any search.

mod exchange;
mod pack;
mod relocate;

use std::time::Instant;

use super::{Board, Direction, Shift};

/// Extends `shifts` to a winning answer. It cannot fail: past `deadline` it only settles for a
/// longer answer.
pub(super) fn finish(
    board: &Board,
    mut shifts: Vec<Shift>,
    deadline: Option<Instant>,
) -> Vec<Shift> {
    let (mut rest, mut holds_white) = board.after(&shifts);
    // The hand began black, so while it is white some row has a black tile to give up.
    let line = rest.white.iter().position(|&white| !white).unwrap_or(0) / board.side;
    while holds_white {
        shifts.push(Shift { direction: Direction::Right, line });
        holds_white = rest.shift(shifts[shifts.len() - 1], true);
    }
    if rest.groups().len() < 2 {
        return shifts;
    }
    let packed = pack::pack(&rest);
    shifts.extend(relocate::relocate(rest, packed.len(), deadline).unwrap_or(packed));
    shifts
}
