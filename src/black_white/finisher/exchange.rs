//! Shifts that exchange two tiles and change nothing else.
//!
//! Slide a row, slide a column, slide the row back, slide the column back: all that changes is a
//! cycle of three cells where the lines cross, and another of the hand and one cell near an end of
//! each line. If those two cells are black, the net effect is to move one tile.

use crate::black_white::{Board, Direction, Shift};

type Cell = (usize, usize);

/// For tiles of unlike colour and a black hand. `None` if they share a line, or the way is blocked.
pub(super) fn exchange(board: &Board, one: usize, other: usize) -> Option<Vec<Shift>> {
    let [one, other] = [one, other].map(|cell| (cell / board.side, cell % board.side));
    if one.0 == other.0 || one.1 == other.1 {
        return None;
    }
    by_row_and_column(board, one, other).or_else(|| by_row_and_column(board, other, one))
}

fn by_row_and_column(board: &Board, on_row: Cell, on_column: Cell) -> Option<Vec<Shift>> {
    let crossing = (on_row.0, on_column.1);
    // Sliding one of the two to the crossing brings another cell of its line to the hand.
    let slide = |from: usize, to: usize, line: usize, [onward, back]: [Direction; 2]| {
        let count = from.abs_diff(to);
        let (direction, to_hand) =
            if from < to { (onward, board.side - count) } else { (back, count - 1) };
        (Shift { direction, line }, count, to_hand)
    };
    let (row, row_count, row_end) =
        slide(on_row.1, crossing.1, crossing.0, [Direction::Right, Direction::Left]);
    let (column, column_count, column_end) =
        slide(on_column.0, crossing.0, crossing.1, [Direction::Down, Direction::Up]);
    let is_clear = |cell: Cell| {
        !board.is_white(cell.0, cell.1) && ![on_row, on_column, crossing].contains(&cell)
    };
    if !is_clear((crossing.0, row_end)) || !is_clear((column_end, crossing.1)) {
        return None;
    }
    // The three cells cycle one way or the other; the crossing must receive its own colour.
    let mut slides = [(row, row_count), (column, column_count)];
    if board.is_white(crossing.0, crossing.1) != board.is_white(on_row.0, on_row.1) {
        slides.reverse();
    }
    let back = slides.map(|(shift, count)| (shift.inverse(), count));
    let runs = slides.into_iter().chain(back);
    Some(runs.flat_map(|(shift, count)| std::iter::repeat_n(shift, count)).collect())
}
