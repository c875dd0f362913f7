//! The construction for nearly connected boards: carry each stray to the main group, one by one.
//!
//! Slide a row, slide a column, slide the row back, slide the column back: all that changes is a
//! cycle of three cells where the lines cross, and another of the hand and one cell near an end of
//! each line. If those two cells are black, the net effect is to move one tile.

use std::collections::VecDeque;
use std::time::Instant;

use crate::black_white::{Board, Direction, Shift};

/// The cells looked at before giving up.
const EFFORT: usize = 100_000_000;

type Cell = (usize, usize);

/// Winning shifts, unless they would be more than `most` or the way is blocked, or time is up.
pub(super) fn relocate(board: Board, most: usize, deadline: Option<Instant>) -> Option<Vec<Shift>> {
    let groups = board.cells_by_group();
    let cells = board.white.len();
    let mut mover =
        Mover { board, is_main: vec![false; cells], shifts: Vec::new(), effort: EFFORT };
    let Some(largest) = groups.first() else { return Some(Vec::new()) };
    mover.join(largest[0]);
    let mut strays = mover.strays_nearest_first();
    while !strays.is_empty() {
        // A stray that is carried in may link others, which then need not move.
        let mut put_off = Vec::new();
        for (index, &stray) in strays.iter().enumerate() {
            if mover.shifts.len() > most
                || (index % 16 == 15 && deadline.is_some_and(|end| Instant::now() > end))
            {
                return None;
            }
            if !mover.is_main[stray] && !mover.carry_in(stray) {
                put_off.push(stray);
            }
        }
        if put_off.len() == strays.len() {
            return None;
        }
        strays = put_off;
    }
    (mover.shifts.len() <= most).then_some(mover.shifts)
}

struct Mover {
    board: Board,
    is_main: Vec<bool>,
    shifts: Vec<Shift>,
    effort: usize,
}

impl Mover {
    /// Marks a tile, and all that hang on to it, as part of the main group.
    fn join(&mut self, tile: usize) {
        self.is_main[tile] = true;
        let mut pending = vec![tile];
        while let Some(cell) = pending.pop() {
            let whites = self.board.neighbours(cell).filter(|&next| self.board.white[next]);
            pending
                .extend(whites.filter(|&next| !std::mem::replace(&mut self.is_main[next], true)));
        }
    }

    fn strays_nearest_first(&self) -> Vec<usize> {
        let mut seen = self.is_main.clone();
        let mut queue: VecDeque<usize> = (0..seen.len()).filter(|&cell| seen[cell]).collect();
        let mut strays = Vec::new();
        while let Some(cell) = queue.pop_front() {
            strays.extend((self.board.white[cell] && !self.is_main[cell]).then_some(cell));
            queue.extend(
                self.board
                    .neighbours(cell)
                    .filter(|&next| !std::mem::replace(&mut seen[next], true)),
            );
        }
        strays
    }

    /// Moves a stray to the nearest free cell beside the main group that can be reached.
    fn carry_in(&mut self, stray: usize) -> bool {
        let side = self.board.side;
        let from = (stray / side, stray % side);
        for distance in 2..2 * side as isize {
            let Some(effort) = self.effort.checked_sub(4 * distance as usize) else {
                break;
            };
            self.effort = effort;
            let offsets = (1..distance).flat_map(|down| {
                let right = distance - down;
                [(down, right), (down, -right), (-down, right), (-down, -right)]
            });
            for (down, right) in offsets {
                let to = (from.0.wrapping_add_signed(down), from.1.wrapping_add_signed(right));
                let target = to.0.wrapping_mul(side).wrapping_add(to.1);
                if to.0 >= side
                    || to.1 >= side
                    || self.board.white[target]
                    || !self.board.neighbours(target).any(|cell| self.is_main[cell])
                {
                    continue;
                }
                if self.exchange(from, to) || self.exchange(to, from) {
                    self.board.white.swap(stray, target);
                    self.join(target);
                    return true;
                }
            }
        }
        false
    }

    /// Adds shifts that exchange two tiles of unlike colour, using the first one's row and the second
    /// one's column, if they can do so without changing anything else.
    fn exchange(&mut self, on_row: Cell, on_column: Cell) -> bool {
        let side = self.board.side;
        let crossing = (on_row.0, on_column.1);
        // Sliding one of the two to the crossing brings another cell of its line to the hand.
        let slide = |from: usize, to: usize, line: usize, [onward, back]: [Direction; 2]| {
            let count = from.abs_diff(to);
            let (direction, to_hand) =
                if from < to { (onward, side - count) } else { (back, count - 1) };
            (Shift { direction, line }, count, to_hand)
        };
        let (row, row_count, row_end) =
            slide(on_row.1, crossing.1, crossing.0, [Direction::Right, Direction::Left]);
        let (column, column_count, column_end) =
            slide(on_column.0, crossing.0, crossing.1, [Direction::Down, Direction::Up]);
        let is_clear = |cell: Cell| {
            !self.board.is_white(cell.0, cell.1) && ![on_row, on_column, crossing].contains(&cell)
        };
        if !is_clear((crossing.0, row_end)) || !is_clear((column_end, crossing.1)) {
            return false;
        }
        // The three cells cycle one way or the other; the crossing must receive its own colour.
        let mut slides = [(row, row_count), (column, column_count)];
        if self.board.is_white(crossing.0, crossing.1) != self.board.is_white(on_row.0, on_row.1) {
            slides.reverse();
        }
        let back = slides.map(|(shift, count)| (shift.inverse(), count));
        self.shifts.extend(
            slides
                .into_iter()
                .chain(back)
                .flat_map(|(shift, count)| std::iter::repeat_n(shift, count)),
        );
        true
    }
}
