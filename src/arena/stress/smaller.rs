//! Generates new cases that are smaller than a failing one. Editing stops when every part of a case
//! is needed, but a different and much smaller case may also fail.

use std::collections::HashSet;
use std::marker::PhantomData;

use crate::puzzle::Puzzle;
use crate::random::Rng;

/// The limit on the total cells of all generated cases. It allows about 20,000 boards of 7 x 7.
const MAX_CELLS: usize = 1_000_000;
/// The search gives up after this many draws in a row that are too large or not new.
const MAX_MISSES: usize = 1000;

/// Returns a case's size in lines, which is what matters to someone who debugs with it.
pub(super) fn line_count(case: &impl ToString) -> usize {
    case.to_string().lines().count()
}

/// Distinct cases with fewer lines than `too_many`.
pub(super) struct SmallerCases<'a, P> {
    rng: &'a mut Rng,
    side: Option<usize>,
    too_many: usize,
    scale: f64,
    cells: usize,
    seen: HashSet<String>,
    puzzle: PhantomData<fn() -> P>,
}

impl<'a, P> SmallerCases<'a, P> {
    pub fn new(rng: &'a mut Rng, side: Option<usize>, too_many: usize) -> Self {
        Self {
            rng,
            side,
            too_many,
            scale: 1.0,
            cells: 0,
            seen: HashSet::new(),
            puzzle: PhantomData,
        }
    }
}

impl<P: Puzzle> Iterator for SmallerCases<'_, P> {
    type Item = P::Case;

    fn next(&mut self) -> Option<P::Case> {
        if self.cells >= MAX_CELLS {
            return None;
        }
        for _ in 0..MAX_MISSES {
            let case = P::adversary(self.rng, self.scale, self.side);
            let text = case.to_string();
            let is_smaller = text.lines().count() < self.too_many;
            // Adjust the scale so that the cases are as large as possible, and only a few are too
            // large.
            self.scale = (self.scale * if is_smaller { 1.01 } else { 0.9 }).clamp(0.01, 1.0);
            if is_smaller && self.seen.insert(text) {
                self.cells += P::side(&case).pow(2);
                return Some(case);
            }
        }
        None
    }
}
