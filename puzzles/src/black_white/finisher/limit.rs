//! When a construction gives up.

use std::cell::Cell;

use crate::options::Clock;

/// Examining this many cells takes about as long as one step of the annealer.
const CELLS_PER_STEP: u64 = 40;

#[derive(Clone, Copy)]
pub(in crate::black_white) struct Limit<'a> {
    /// The construction gives up when its answer reaches this many shifts.
    pub shifts: usize,
    pub clock: Clock<'a>,
    /// The remaining work, in annealing steps, for a run that is limited by steps instead of time.
    pub steps: &'a Cell<u64>,
}

impl Limit<'_> {
    pub(super) fn is_reached(&self, shifts: usize) -> bool {
        shifts >= self.shifts || self.steps.get() == 0 || self.clock.is_over()
    }

    /// Subtracts the work of examining about `cells` cells, and returns whether work may continue.
    pub(super) fn allows(&self, cells: usize) -> bool {
        self.steps.set(self.steps.get().saturating_sub(1 + cells as u64 / CELLS_PER_STEP));
        !self.is_reached(0)
    }
}
