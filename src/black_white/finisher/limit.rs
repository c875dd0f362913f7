//! When a construction gives up.

use std::cell::Cell;

use crate::options::Clock;

/// Looking at so many cells takes about as long as a step of the annealer.
const CELLS_PER_STEP: u64 = 40;

#[derive(Clone, Copy)]
pub(in crate::black_white) struct Limit<'a> {
    /// An answer of this length is of no use.
    pub shifts: usize,
    pub clock: Clock<'a>,
    /// The work that is left, in steps of the annealer, for a run that no clock paces.
    pub steps: &'a Cell<u64>,
}

impl Limit<'_> {
    pub(super) fn is_reached(&self, shifts: usize) -> bool {
        shifts >= self.shifts || self.steps.get() == 0 || self.clock.is_over()
    }

    /// Counts work on about so many cells, and tells whether it may go ahead.
    pub(super) fn allows(&self, cells: usize) -> bool {
        self.steps.set(self.steps.get().saturating_sub(1 + cells as u64 / CELLS_PER_STEP));
        !self.is_reached(0)
    }
}
