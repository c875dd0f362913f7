//! A *recipe* is a sequence of the finisher's stages. This module lists the recipes, and runs one
//! within a budget.

use std::cell::Cell;

use crate::black_white::finisher::Stage::{Align, Collect, Comb, Extrude, Mend, Spines, Stairs};
use crate::black_white::finisher::{Limit, Recipe, Stage, after_emptying_hand, finish, gaps_after};
use crate::black_white::search::{Budget, Incumbent};
use crate::black_white::{Board, Shift};

/// The minimum work allowed for a construction, in annealing steps, even if the run has fewer.
const MIN_STEPS: u64 = 20_000;

const CHEAP_SPINES: Stage = Spines(4.0);
/// Spines at any cost, for gaps that moving single tiles cannot close.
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

/// Chooses `COLLECT` if `draft` leaves one large group with small groups far from it, and otherwise
/// `MEND`.
pub(super) fn quickest_for(board: &Board, draft: &[Shift]) -> Recipe {
    let last = after_emptying_hand(board, draft);
    let groups = last.cells_by_group();
    let tiles: usize = groups.iter().map(Vec::len).sum();
    let has_body = groups.first().is_some_and(|largest| 2 * largest.len() > tiles);
    if has_body && gaps_after(&last, &[]) > 2 * groups.len() { COLLECT } else { MEND }
}

/// Extends `start` to a winning answer, and offers that answer to the incumbent. Returns its
/// length, or `None` if no answer shorter than `slack` times the incumbent's was found.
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
