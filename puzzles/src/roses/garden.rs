//! The garden, and a direct implementation of the rules.

use std::collections::HashSet;
use std::fmt;

use super::legend::{self, LEGEND};
use super::route::{Offset, Step};
use crate::InputError;

/// A square garden of odd side with the plinth in its centre.
///
/// `FromStr` and `Display` use the contest's input format, without the `0` that ends an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garden {
    pub(super) side: usize,
    /// Whether each cell has a rose, row by row. The plinth has none.
    pub(super) roses: Vec<bool>,
}

/// Rotates `offset` clockwise by `facing` quarter turns.
pub(super) fn turned(offset: Offset, facing: usize) -> Offset {
    (0..facing).fold(offset, |(down, right), _| (right, -down))
}

impl Garden {
    /// The longest side that is accepted.
    pub const MAX_SIDE: usize = legend::MAX_SIDE;

    /// Makes a garden with a rose wherever `is_rose(row, column)` is true, except on the plinth.
    ///
    /// # Errors
    /// The side is even, or larger than [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(
        side: usize,
        is_rose: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, InputError> {
        (LEGEND.check_side)(side as i64).map_err(InputError::new)?;
        Ok(Self::planted(side, is_rose))
    }

    pub(super) fn planted(side: usize, mut is_rose: impl FnMut(usize, usize) -> bool) -> Self {
        let mut roses: Vec<bool> =
            (0..side * side).map(|at| is_rose(at / side, at % side)).collect();
        roses[side * side / 2] = false;
        Self { side, roses }
    }

    /// The number of rows, and of columns.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Whether the cell has a rose. Row 0 is at the top. A cell off the map has no rose.
    pub fn is_rose(&self, row: usize, column: usize) -> bool {
        row < self.side && column < self.side && self.roses[row * self.side + column]
    }

    /// Counts the roses that `steps` trample in each facing: up, right, down and left. A rose that
    /// is stepped on twice counts once. Returns `None` unless the last step is the first to leave
    /// the map.
    pub fn walk(&self, steps: &[Step]) -> Option<[usize; 4]> {
        let mut at = (0, 0);
        let mut visited = HashSet::new();
        for step in steps {
            self.index(at)?;
            visited.insert(at);
            at = step.from(at);
        }
        let count = |facing: usize| {
            let cells = visited.iter().filter_map(|&offset| self.index(turned(offset, facing)));
            cells.filter(|&cell| self.roses[cell]).count()
        };
        self.index(at).is_none().then(|| [0, 1, 2, 3].map(count))
    }

    /// Returns the cell's index in `roses`, or `None` if the cell is off the map.
    pub(super) fn index(&self, (down, right): Offset) -> Option<usize> {
        let half = (self.side / 2) as isize;
        let is_on_map = down.abs() <= half && right.abs() <= half;
        is_on_map.then(|| (down + half) as usize * self.side + (right + half) as usize)
    }
}

impl fmt::Display for Garden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        LEGEND.write(f, self.side, &self.roses)
    }
}
