//! The construction for nearly connected boards: move single tiles, to carry each stray to the main
//! group, or to bridge the gap to a larger piece.

use std::collections::VecDeque;
use std::time::Instant;

use super::exchange::exchange;
use crate::black_white::{Board, Shift};

/// The cells looked at before giving up.
const EFFORT: usize = 100_000_000;

/// Bridges are built over gaps shorter than this, from tiles nearer than that.
const LONGEST_BRIDGE: usize = 6;
const FURTHEST_SPARE: usize = 12;

/// Winning shifts, unless they would be more than `most` or the way is blocked, or time is up.
pub(super) fn relocate(board: Board, most: usize, deadline: Option<Instant>) -> Option<Vec<Shift>> {
    let groups = board.cells_by_group();
    let cells = board.white.len();
    let mut mover =
        Mover { board, is_main: vec![false; cells], shifts: Vec::new(), effort: EFFORT };
    let Some(largest) = groups.first() else { return Some(Vec::new()) };
    mover.join(largest[0]);
    let mut group_sizes = vec![0; cells];
    for group in &groups {
        group.iter().for_each(|&cell| group_sizes[cell] = group.len());
    }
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
            // It may since have been linked, and then have been taken for a bridge.
            let is_stray = mover.board.white[stray] && !mover.is_main[stray];
            if is_stray && !mover.bring_in(stray, group_sizes[stray]) {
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

    /// Joins a stray to the main group, by a bridge if that moves fewer tiles than its group has.
    fn bring_in(&mut self, stray: usize, group_size: usize) -> bool {
        let mut reach = group_size.min(LONGEST_BRIDGE);
        while let Some(gap) = self.nearest(stray, reach, Self::fill_with_spare) {
            if self.is_main[stray] {
                return true;
            }
            reach = gap;
        }
        self.nearest(stray, usize::MAX, |mover, to| mover.is_berth(to) && mover.carry(stray, to))
            .is_some()
    }

    fn fill_with_spare(&mut self, to: usize) -> bool {
        let take = |mover: &mut Self, from: usize| mover.is_spare(from) && mover.carry(from, to);
        self.is_berth(to) && self.nearest(to, FURTHEST_SPARE, take).is_some()
    }

    /// Offers `take` the cells fewer than `reach` steps from `centre`, nearest first, and returns
    /// the steps to the one that it takes.
    fn nearest(
        &mut self,
        centre: usize,
        reach: usize,
        mut take: impl FnMut(&mut Self, usize) -> bool,
    ) -> Option<usize> {
        for distance in 1..reach.min(2 * self.board.side) {
            self.effort = self.effort.checked_sub(4 * distance)?;
            for (near, far) in (0..distance).map(|near| (near as isize, (distance - near) as isize))
            {
                for (down, right) in [(near, far), (far, -near), (-near, -far), (-far, near)] {
                    if self.beside(centre, down, right).is_some_and(|cell| take(self, cell)) {
                        return Some(distance);
                    }
                }
            }
        }
        None
    }

    fn beside(&self, cell: usize, down: isize, right: isize) -> Option<usize> {
        let side = self.board.side;
        let row = (cell / side).wrapping_add_signed(down);
        let column = (cell % side).wrapping_add_signed(right);
        (row < side && column < side).then(|| row * side + column)
    }

    /// Whether a cell is free, and beside the main group.
    fn is_berth(&self, cell: usize) -> bool {
        !self.board.white[cell] && self.board.neighbours(cell).any(|next| self.is_main[next])
    }

    /// Whether the main group is sure to stay whole without this tile of it.
    fn is_spare(&self, cell: usize) -> bool {
        const RING: [(isize, isize); 8] =
            [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
        let is_main = |index: usize| {
            let (down, right) = RING[index % 8];
            self.beside(cell, down, right).is_some_and(|next| self.is_main[next])
        };
        let ends_a_side =
            |&index: &usize| is_main(index) && !(is_main(index + 1) && is_main(index + 2));
        self.is_main[cell] && (0..8).step_by(2).filter(ends_a_side).count() == 1
    }

    /// Moves a tile to a berth, if the way is clear.
    fn carry(&mut self, from: usize, to: usize) -> bool {
        let Some(shifts) = exchange(&self.board, from, to) else { return false };
        self.shifts.extend(shifts);
        self.board.white.swap(from, to);
        self.is_main[from] = false;
        self.join(to);
        true
    }
}
