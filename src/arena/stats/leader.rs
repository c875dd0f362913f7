//! Chooses the best of some runs, which may have been run on different inputs.

use std::cmp::Reverse;

use super::measure::{Entry, Measure, UNKNOWN_INPUT};
use super::paired::{Chances, Difference, Outcome};
use super::shared::{distinct_inputs, gap, shared_inputs};
use crate::arena::store::format::Scoring;

/// A run with this many cases never counts as short, however long the other runs are.
const ENOUGH_CASES: usize = 30;
/// Runs on different inputs can beat each other in a cycle, so the number of rounds is limited.
const MAX_ROUNDS: usize = 4;

pub(crate) struct Candidate<'a> {
    /// The run's entries, sorted by input.
    pub entries: &'a [Entry],
    pub is_finished: bool,
}

/// Whether `cases` are too few to represent a run of `full_cases`.
pub(crate) fn is_short(cases: usize, full_cases: usize) -> bool {
    cases == 0 || (cases < ENOUGH_CASES && 2 * cases < full_cases)
}

/// Returns the index of the best candidate, or of the first if several are equal.
///
/// The first leader is the run with the most shared results. A challenger replaces the leader if it
/// has at least half of the leader's inputs, and a higher mean on the shared inputs. A challenger
/// that shares fewer inputs must be finished, not short, and significantly better. No run needs
/// more than `usual_size` inputs in order not to be short.
pub(crate) fn leader(
    measure: &Measure,
    scoring: Scoring,
    candidates: &[Candidate],
    usual_size: usize,
) -> Option<usize> {
    let sizes: Vec<usize> = candidates.iter().map(|run| distinct_inputs(run.entries)).collect();
    let longest = *sizes.iter().max()?;
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.retain(|&run| !is_short(sizes[run], longest.min(usual_size)));
    let inputs = |run: usize| {
        let inputs = candidates[run].entries.iter().map(|entry| entry.input);
        inputs.filter(|&input| input != UNKNOWN_INPUT).map(|input| input as usize)
    };
    let input_count = order.iter().filter_map(|&run| inputs(run).next_back()).max();
    let mut runs_with = vec![0; input_count.map_or(0, |last| last + 1)];
    order.iter().flat_map(|&run| inputs(run)).for_each(|input| runs_with[input] += 1);
    order.sort_by_cached_key(|&run| {
        let comparisons: usize = inputs(run).map(|input| runs_with[input] - 1).sum();
        let has_valid = candidates[run].entries.iter().any(Entry::is_valid);
        Reverse((has_valid, comparisons, candidates[run].is_finished))
    });

    let takes_over = |challenger: &Candidate, leader: &Candidate, leader_size: usize| {
        if gap(measure, scoring, challenger.entries, leader.entries) <= Some(0.0) {
            return false;
        }
        let is_clearly_better = || {
            let chances = Chances::among(order.len());
            let difference = Difference::of(measure, challenger.entries, leader.entries, chances);
            difference.is_some_and(|difference| difference.outcome == Outcome::Better)
        };
        let shared = shared_inputs(challenger.entries, leader.entries);
        2 * shared >= leader_size
            || (challenger.is_finished
                && !is_short(shared, leader_size.min(usual_size))
                && is_clearly_better())
    };
    let mut leader = *order.first()?;
    for _ in 0..MAX_ROUNDS {
        let before = leader;
        for &run in &order {
            if takes_over(&candidates[run], &candidates[leader], sizes[leader]) {
                leader = run;
            }
        }
        // Among runs on the same inputs, one round finds the best.
        if leader == before || runs_with.iter().all(|&runs| runs == 0 || runs == order.len()) {
            break;
        }
    }
    Some(leader)
}
