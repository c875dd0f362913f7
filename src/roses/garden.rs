//! The garden, and a direct implementation of the rules.

use std::collections::HashSet;
use std::fmt;

use super::legend::{self, LEGEND};
use super::route::{Offset, Step};
use crate::InputError;

/// A square garden of odd side with the plinth in its centre.
///
/// It parses from, and displays as, the judge's format without the closing `0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garden {
    pub(super) side: usize,
    /// The cells, row by row. The plinth counts as bare.
    pub(super) roses: Vec<bool>,
}

/// Where `offset` lies for someone turned `facing` quarters clockwise.
pub(super) fn turned(offset: Offset, facing: usize) -> Offset {
    (0..facing).fold(offset, |(down, right), _| (right, -down))
}

impl Garden {
    /// The longest side that is accepted.
    pub const MAX_SIDE: usize = legend::MAX_SIDE;

    /// Makes a garden with a rose wherever `is_rose(row, column)` is true, except on the plinth.
    ///
    /// # Errors
    /// The side is even, or past [`MAX_SIDE`](Self::MAX_SIDE).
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

    /// Whether a rose grows there. Rows count from the top; there are none off the map.
    pub fn is_rose(&self, row: usize, column: usize) -> bool {
        row < self.side && column < self.side && self.roses[row * self.side + column]
    }

    /// The roses that `steps` trample when facing up, right, down and left, each rose once.
    /// `None` unless the last step, and no earlier one, leaves the map.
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

    /// The place in `roses` of a cell on the map.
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
