//! A game on a canvas, for constructions that look at what a shift would break before they make it.

use super::canvas::{Canvas, Place};
use crate::black_white::sorting::sort_by_ranks;
use crate::black_white::{Board, Shift};

#[derive(Clone)]
pub(super) struct Play {
    pub canvas: Canvas,
    pub holds_white: bool,
    pub shifts: Vec<Shift>,
}

/// 0 for a row, 1 for a column: the coordinate that all cells of the line share.
pub(super) fn axis(shift: Shift) -> usize {
    shift.direction as usize / 2
}

impl Play {
    pub fn new(board: &Board) -> Self {
        Self { canvas: Canvas::new(board), holds_white: false, shifts: Vec::new() }
    }

    /// Converts a distance from the line's entry end to a row or column coordinate, or the reverse.
    pub fn along(&self, shift: Shift, index: usize) -> usize {
        if (shift.direction as usize).is_multiple_of(2) {
            index
        } else {
            self.canvas.side - 1 - index
        }
    }

    fn place(&self, shift: Shift, index: usize) -> Place {
        let along = self.along(shift, index);
        if axis(shift) == 0 { [shift.line, along] } else { [along, shift.line] }
    }

    /// Whether the cell at distance `index` from the line's entry end is white.
    pub fn is_white(&self, shift: Shift, index: usize) -> bool {
        self.canvas.is_white(self.place(shift, index))
    }

    pub fn line(&self, shift: Shift) -> impl DoubleEndedIterator<Item = bool> + Clone {
        (0..self.canvas.side).map(move |index| self.is_white(shift, index))
    }

    /// The cells that change colour if `shift` is made `count` times. Cells that turn white come
    /// first.
    fn flips(&self, shift: Shift, count: usize) -> Vec<Place> {
        let after = std::iter::repeat_n(self.holds_white, count).chain(self.line(shift));
        let changed = self.line(shift).zip(after).enumerate().filter(|(_, (old, new))| old != new);
        let mut flips: Vec<Place> = changed.map(|(index, _)| self.place(shift, index)).collect();
        sort_by_ranks(&mut flips, |&place| [usize::from(self.canvas.is_white(place)), 0]);
        flips
    }

    /// Makes `shift` `count` times. Every tile that drops off, except the last, must have the
    /// colour of the tile that is held now.
    pub fn repeat(&mut self, shift: Shift, count: usize) {
        let dropped = self.is_white(shift, self.canvas.side - count);
        for place in self.flips(shift, count) {
            self.canvas.flip(place);
        }
        self.holds_white = dropped;
        self.shifts.extend(std::iter::repeat_n(shift, count));
    }

    /// Undoes shifts until only `length` remain.
    pub fn rewind(&mut self, length: usize) {
        while self.shifts.len() > length {
            self.repeat(self.shifts[self.shifts.len() - 1].inverse(), 1);
            self.shifts.truncate(self.shifts.len() - 2);
        }
    }

    /// How many groups making `shift` `count` times would add. Returns `None` if that would turn a
    /// white cell on the line of `kept` black.
    pub fn harm(&mut self, shift: Shift, count: usize, kept: Shift) -> Option<i32> {
        let flips = self.flips(shift, count);
        if flips.iter().any(|&place| place[axis(kept)] == kept.line && self.canvas.is_white(place))
        {
            return None;
        }
        let changes: Vec<i32> = flips.iter().map(|&place| self.canvas.flip(place)).collect();
        flips
            .iter()
            .zip(&changes)
            .for_each(|(&place, change)| self.canvas.flip_known(place, -change));
        Some(changes.iter().sum())
    }

    /// Tries to fill the black cell at `index` on the line of `fed`, by one shift of the crossing
    /// line that adds no group. Returns whether the cell was filled.
    pub fn feed(&mut self, fed: Shift, index: usize) -> bool {
        let direction = crate::black_white::Direction::ALL[2 * (1 - axis(fed))];
        let onward = Shift { direction, line: self.along(fed, index) };
        [onward, onward.inverse()].into_iter().any(|cross| {
            let hole = self.along(cross, fed.line);
            let fills = hole > 0
                && !self.is_white(cross, hole)
                && self.is_white(cross, hole - 1)
                && !self.is_white(cross, self.canvas.side - 1)
                && self.harm(cross, 1, fed).is_some_and(|harm| harm <= 0);
            if fills {
                self.repeat(cross, 1);
            }
            fills
        })
    }
}
