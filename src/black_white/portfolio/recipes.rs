//! The orders in which the finisher's stages are tried, and one try within a budget.

use std::cell::Cell;

use crate::black_white::finisher::Stage::{Align, Collect, Comb, Extrude, Mend, Spines, Stairs};
use crate::black_white::finisher::{Limit, Recipe, Stage, after_emptying_hand, finish, gaps_after};
use crate::black_white::search::{Budget, Incumbent};
use crate::black_white::{Board, Shift};

/// The steps that a construction gets even when a run has fewer.
const MIN_STEPS: u64 = 20_000;

const CHEAP_SPINES: Stage = Spines(4.0);
/// For whatever is out of the reach of single tiles.
const ANY_SPINES: Stage = Spines(f64::INFINITY);

pub(super) const MEND_ONLY: Recipe = &[Mend];
const MEND: Recipe = &[Mend, ANY_SPINES, Mend];
const COLLECT: Recipe = &[Collect, Mend, ANY_SPINES, Mend];
pub(super) const EXTRUDE_AND_MEND: Recipe = &[Extrude, Mend, ANY_SPINES, Mend];
pub(super) const EXTRUDE: Recipe = &[Extrude, Extrude, Mend];
pub(super) const STAIRS: Recipe = &[Stairs, Extrude, Mend];
pub(super) const SPINES: Recipe = &[CHEAP_SPINES, Extrude, Mend];
pub(super) const LONG_SPINES: Recipe = &[ANY_SPINES, Extrude, Mend];
pub(super) const ALIGN_AND_SPINES: Recipe = &[Align, CHEAP_SPINES, Mend];
pub(super) const ALIGN_AND_MEND: Recipe = &[Align, Mend, ANY_SPINES, Mend];
pub(super) const COMB: Recipe = &[Comb, Mend, ANY_SPINES, Mend];

/// Collecting suits a list that leaves one large group, with small ones far from it.
pub(super) fn quickest_for(board: &Board, draft: &[Shift]) -> Recipe {
    let last = after_emptying_hand(board, draft);
    let groups = last.cells_by_group();
    let tiles: usize = groups.iter().map(Vec::len).sum();
    let has_body = groups.first().is_some_and(|largest| 2 * largest.len() > tiles);
    if has_body && gaps_after(&last, &[]) > 2 * groups.len() { COLLECT } else { MEND }
}

/// Finishes `start` and offers the answer. Gives its length, if that is below `slack` times the
/// incumbent's.
pub(super) fn construct(
    incumbent: &mut Incumbent,
    start: &[Shift],
    recipe: Recipe,
    budget: Budget,
    slack: usize,
) -> Option<usize> {
    let steps = Cell::new(budget.steps().map_or(u64::MAX, |steps| steps.max(MIN_STEPS)));
    let limit = Limit { shifts: slack * incumbent.len(), clock: budget.clock, steps: &steps };
    let shifts = finish(incumbent.board, start, recipe, limit, &mut incumbent.rng)?;
    let length = shifts.len();
    incumbent.offer(shifts);
    Some(length)
}

pub(super) fn finish_quickly(incumbent: &mut Incumbent, draft: &[Shift], budget: Budget) {
    construct(incumbent, draft, quickest_for(incumbent.board, draft), budget, 1);
}
