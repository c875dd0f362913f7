//! Puts down a white tile that a list has left in the hand.

use crate::black_white::{Board, Direction, Shift};

/// The estimated shifts needed to move a tile by one cell.
const CARRY_COST: usize = 2;
/// The estimated shifts needed to repair a cell that changes colour.
const CHANGE_COST: usize = 3;

/// The board after `shifts`, and after a white tile that they leave in the hand is put down.
pub(in crate::black_white) fn after_emptying_hand(board: &Board, shifts: &[Shift]) -> Board {
    let (mut last, holds_white) = board.after(shifts);
    if holds_white {
        empty_hand(&mut last);
    }
    last
}

/// Makes shifts until the hand, which is white, has become black.
pub(super) fn empty_hand(board: &mut Board) -> Vec<Shift> {
    let mut shifts = Vec::new();
    loop {
        let shift = next_shift(board);
        shifts.push(shift);
        if !board.shift(shift, true) {
            return shifts;
        }
    }
}

/// Chooses a shift that helps to put down the held white tile. The game starts with a black tile in
/// the hand, so a black tile must now be on the board. Among the lines that drop a black tile
/// soonest, this prefers one that changes few cells and whose entry is near other white tiles.
fn next_shift(board: &Board) -> Shift {
    let side = board.side;
    let mut best = ((usize::MAX, usize::MAX), Shift { direction: Direction::Right, line: 0 });
    for direction in Direction::ALL {
        let tiles_of = |line| Shift { direction, line }.cells(side).map(|cell| board.white[cell]);
        let depths: Vec<_> = (0..side).map(|line| tiles_of(line).position(|white| white)).collect();
        for line in 0..side {
            let tiles: Vec<bool> = tiles_of(line).collect();
            let wait = tiles.iter().rev().position(|&white| !white).unwrap_or(usize::MAX);
            let changes = tiles.windows(2).filter(|pair| pair[0] != pair[1]).count();
            let distances =
                (0..side).filter_map(|other| Some(depths[other]? + line.abs_diff(other)));
            let cost = CARRY_COST * distances.min().unwrap_or(0) + CHANGE_COST * changes;
            if (wait, cost) < best.0 {
                best = ((wait, cost), Shift { direction, line });
            }
        }
    }
    best.1
}

#[test]
fn a_tile_is_put_down_at_the_edge_nearest_to_the_others() {
    let mut board = Board::painted(40, |row, column| row == 37 && (20..24).contains(&column));
    assert_eq!(empty_hand(&mut board).len(), 1);
    assert!((19..25).any(|column| board.is_white(39, column)), "{board}");
}
