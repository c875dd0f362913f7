//! The board and its groups.

use std::fmt;

use super::legend::{self, LEGEND};
use super::sorting::sort_by_ranks;
use super::{Direction, Shift};
use crate::InputError;

/// A square of white and black tiles. It parses from, and displays as, the contest's format.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) side: usize,
    /// Row by row.
    pub(super) white: Vec<bool>,
}

/// White tiles that are joined through shared sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The row of its first tile in reading order.
    pub row: usize,
    /// The column of that tile.
    pub column: usize,
    /// How many tiles it has.
    pub tiles: usize,
}

impl Board {
    /// The longest side that is accepted.
    pub const MAX_SIDE: usize = legend::MAX_SIDE;

    /// A board that is white wherever `is_white(row, column)` says so.
    ///
    /// # Errors
    /// The side is 0, or past [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(
        side: usize,
        is_white: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, InputError> {
        (LEGEND.check_side)(side.try_into().unwrap_or(i64::MAX)).map_err(InputError::new)?;
        Ok(Self::painted(side, is_white))
    }

    /// A board from rows of `X` and `.`.
    ///
    /// # Errors
    /// The rows are not a square of those characters. The error's line is the row's index plus 2.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, InputError> {
        let lines: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
        format!("{}\n{}\n", rows.len(), lines.join("\n")).parse()
    }

    pub(super) fn painted(side: usize, mut is_white: impl FnMut(usize, usize) -> bool) -> Self {
        Self {
            side,
            white: (0..side * side).map(|cell| is_white(cell / side, cell % side)).collect(),
        }
    }

    /// The number of rows, and of columns.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Whether the tile in this cell is white. Row 0 is the top. Returns `false` off the board.
    pub fn is_white(&self, row: usize, column: usize) -> bool {
        row < self.side && column < self.side && self.white[row * self.side + column]
    }

    /// The groups of white tiles, the largest first.
    pub fn groups(&self) -> Vec<Group> {
        let group = |cells: Vec<usize>| Group {
            row: cells[0] / self.side,
            column: cells[0] % self.side,
            tiles: cells.len(),
        };
        self.cells_by_group().into_iter().map(group).collect()
    }

    /// The cells of each group, the largest group first.
    pub(super) fn cells_by_group(&self) -> Vec<Vec<usize>> {
        let mut unseen = self.white.clone();
        let mut groups = Vec::new();
        for first in 0..unseen.len() {
            if !std::mem::take(&mut unseen[first]) {
                continue;
            }
            let mut cells = vec![first];
            let mut done = 0;
            while let Some(&cell) = cells.get(done) {
                cells.extend(
                    self.neighbours(cell).filter(|&next| std::mem::take(&mut unseen[next])),
                );
                done += 1;
            }
            groups.push(cells);
        }
        sort_by_ranks(&mut groups, |cells| [usize::MAX - cells.len(), 0]);
        groups
    }

    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let column = cell % side;
        let beside = [(column > 0).then(|| cell - 1), (column + 1 < side).then_some(cell + 1)];
        let across = [cell.checked_sub(side), (cell + side < side * side).then_some(cell + side)];
        beside.into_iter().chain(across).flatten()
    }

    /// Pushes the held tile in, and returns the tile that drops off. The line must exist.
    pub(super) fn shift(&mut self, shift: Shift, held: bool) -> bool {
        let side = self.side;
        // Rows move as slices, because the longest answers consist of row shifts.
        let (kept, landing, entry, exit) = match shift.direction {
            Direction::Right => (0..side - 1, 1, 0, side - 1),
            Direction::Left => (1..side, 0, side - 1, 0),
            _ => {
                return shift
                    .cells(side)
                    .fold(held, |tile, cell| std::mem::replace(&mut self.white[cell], tile));
            }
        };
        let row = &mut self.white[shift.line * side..][..side];
        let dropped = row[exit];
        row.copy_within(kept, landing);
        row[entry] = held;
        dropped
    }

    /// The board after `shifts`, and whether the held tile is then white.
    pub(super) fn after(&self, shifts: &[Shift]) -> (Self, bool) {
        let mut board = self.clone();
        let held = shifts.iter().fold(false, |held, &shift| board.shift(shift, held));
        (board, held)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        LEGEND.write(f, self.side, &self.white)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_do_not_wrap_around_an_edge() {
        let board = Board::painted(3, |_, _| false);
        let neighbours = |cell| board.neighbours(cell).collect::<Vec<_>>();
        assert_eq!([2, 3, 4].map(neighbours), [vec![1, 5], vec![4, 0, 6], vec![3, 5, 1, 7]]);
    }

    #[test]
    fn groups_come_largest_first_and_do_not_join_at_corners() {
        let groups = Board::from_rows(&["X..", ".XX", "X.X"]).unwrap().groups();
        let found: Vec<_> =
            groups.iter().map(|group| (group.row, group.column, group.tiles)).collect();
        assert_eq!(found, [(1, 1, 3), (0, 0, 1), (2, 0, 1)]);
    }
}
