//! Iterative deepening over every list of shifts. Each depth that fails raises the lower bound.

use super::timeline::{Change, Timeline};
use super::{Budget, Incumbent};
use crate::black_white::Shift;
use crate::black_white::bitboard::instructions::Instructions;
use crate::black_white::bitboard::layout::{CellId, Move};
use crate::black_white::bitboard::outcome::Outcome;
use crate::black_white::bound::Bound;

/// The work limit for one depth if a proof of optimality seems possible, in cell flips per
/// annealing step of the budget.
const FLIPS_FOR_PROOF: f64 = 8.0;
/// The work limit, in the same unit, if the search can only raise the lower bound.
const FLIPS_FOR_BOUND: f64 = 0.1;
/// A cap on the flips for one depth that only raises the bound: a fraction of a second. A long run
/// may be interrupted, so annealing must start early.
const MAX_FLIPS_FOR_BOUND: f64 = 1e7;

pub(super) fn exhaust<const W: usize, I: CellId>(
    incumbent: &mut Incumbent,
    bound: &Bound,
    budget: Budget,
) {
    let mut search = Search::<W, I> {
        timeline: Timeline::new(incumbent.board),
        outcome: Outcome::new(incumbent.board),
        bound,
        touches: vec![0; bound.picked],
        untouched: bound.picked,
        budget,
        work: 0,
        max_work: 0,
    };
    let steps = budget.expected_steps() as f64;
    // Predict the cost of the next depth from the last depth's cost and growth factor.
    let (mut cost, mut growth) = (1.0, 1.0_f64);
    while !incumbent.is_optimal() {
        // Count one depth less than the gap: the answer from the first short anneal may be one
        // shift too long, and no proof is tried after the main anneal.
        let gap = incumbent.len() - incumbent.lower_bound;
        let depths_to_proof = (gap - 1).clamp(1, 64) as i32;
        let is_within_reach =
            growth > 1.0 && cost * growth.powi(depths_to_proof) < FLIPS_FOR_PROOF * steps;
        let allowance = if is_within_reach {
            steps * FLIPS_FOR_PROOF
        } else {
            MAX_FLIPS_FOR_BOUND.min(steps * FLIPS_FOR_BOUND)
        };
        if cost * growth > allowance {
            return;
        }
        (search.work, search.max_work) = (0, allowance as u64);
        match search.wins_within(incumbent.lower_bound) {
            None => return,
            Some(true) => {
                return incumbent.offer(search.timeline.moves().map(Shift::from).collect());
            }
            Some(false) => incumbent.lower_bound += 1,
        }
        growth = (search.work as f64 / cost).min(4.0 * incumbent.board.side as f64);
        cost = search.work.max(1) as f64;
    }
}

struct Search<'a, const W: usize, I: CellId> {
    timeline: Timeline<W, I>,
    outcome: Outcome<W>,
    bound: &'a Bound,
    /// For each group that `Bound` picked, how many shifts so far move a line through or next to
    /// it.
    touches: Vec<usize>,
    untouched: usize,
    budget: Budget<'a>,
    work: u64,
    max_work: u64,
}

impl<const W: usize, I: CellId> Search<'_, W, I> {
    /// Whether at most `depth` more shifts can win. If so, the timeline holds the winning list.
    /// Returns `None` if the work limit or the budget runs out.
    fn wins_within(&mut self, depth: usize) -> Option<bool> {
        if self.outcome.is_won() || depth == 0 {
            return Some(self.outcome.is_won());
        }
        if self.work > self.max_work || (depth > 1 && self.budget.is_spent()) {
            return None;
        }
        for shift in (0..4 * self.timeline.side).map(Move::numbered) {
            let owner = self.bound.owners[shift.axis()][shift.line()];
            let is_first_touch = owner.is_some_and(|owner| self.touches[owner] == 0);
            if self.untouched - usize::from(is_first_touch) >= depth
                || self.timeline.past.last() == Some(&shift.inverse())
            {
                continue;
            }
            let change = self.timeline.change(shift);
            self.work += 1;
            if !(change.cells.any() || change.of_hand) || (depth == 1 && !self.could_win(change)) {
                continue;
            }
            let groups = self.outcome.groups;
            self.work += change.cells.count() as u64;
            self.timeline.each_flip(shift, change, |cell| self.outcome.flip_and_count(cell));
            self.timeline.apply(shift, change, Instructions::PORTABLE);
            self.timeline.past.push(shift);
            owner.inspect(|&owner| self.touches[owner] += 1);
            self.untouched -= usize::from(is_first_touch);
            if self.wins_within(depth - 1)? {
                return Some(true);
            }
            self.untouched += usize::from(is_first_touch);
            owner.inspect(|&owner| self.touches[owner] -= 1);
            self.timeline.past.pop();
            self.timeline.apply(shift, change, Instructions::PORTABLE);
            self.timeline.each_flip(shift, change, |cell| self.outcome.flip(cell));
            self.outcome.groups = groups;
        }
        Some(false)
    }

    /// A quick test for the last shift: it must leave a black tile in the hand, and flip enough
    /// cells. A moved tile flips two cells and removes at most four groups: one where it leaves,
    /// and three where it lands.
    fn could_win(&self, change: Change<W>) -> bool {
        let flips = change.cells.count() + usize::from(change.of_hand);
        change.of_hand == self.timeline.holds_white && 2 * flips as i32 >= self.outcome.groups - 1
    }
}
