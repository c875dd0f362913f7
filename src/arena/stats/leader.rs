//! Chooses the best of some runs, which may have been run on different inputs.

use std::cmp::Reverse;

use super::measure::{Entry, Measure, UNKNOWN_INPUT};
use super::shared::{distinct_inputs, gap, shared_inputs};
use crate::arena::store::format::Scoring;

/// A run with this many cases never counts as short, however long the other runs are.
const ENOUGH_CASES: usize = 30;
/// Runs on different inputs can beat each other in a cycle, so the number of rounds is limited.
const MAX_ROUNDS: usize = 4;

pub(crate) struct Candidate<'a> {
    /// The run's entries, sorted by input.
    pub entries: &'a [Entry],
    /// Whether the run has all the cases that it first set out to run.
    pub is_finished: bool,
}

/// Whether `cases` are too few to represent a run of `full_cases`.
pub(crate) fn is_short(cases: usize, full_cases: usize) -> bool {
    cases == 0 || (cases < ENOUGH_CASES && 2 * cases < full_cases)
}

/// Returns the index of the best candidate, or of the first if several are equal.
///
/// The first leader is the finished run with the most shared results, unless that run is short. A
/// challenger replaces the leader if it has at least half of the leader's inputs, and a higher mean
/// on the shared inputs. With fewer shared inputs, it must be clearly better. An unfinished run never
/// replaces a finished one.
pub(crate) fn leader(
    measure: &Measure,
    scoring: Scoring,
    candidates: &[Candidate],
    is_clearly_better: impl Fn(usize, usize) -> bool,
) -> Option<usize> {
    let sizes: Vec<usize> = candidates.iter().map(|run| distinct_inputs(run.entries)).collect();
    let longest = *sizes.iter().max()?;
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.retain(|&run| !is_short(sizes[run], longest));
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
        Reverse((has_valid, candidates[run].is_finished, comparisons))
    });

    let takes_over = |run: usize, leader: usize| {
        let (own, theirs) = (&candidates[run], &candidates[leader]);
        let is_full = || {
            !is_short(sizes[run], longest)
                && 2 * shared_inputs(own.entries, theirs.entries) >= sizes[leader]
        };
        (own.is_finished || !theirs.is_finished)
            && gap(measure, scoring, own.entries, theirs.entries) > Some(0.0)
            && (is_full() || (own.is_finished && is_clearly_better(run, leader)))
    };
    let short: Vec<usize> =
        (0..candidates.len()).filter(|&run| is_short(sizes[run], longest)).collect();
    let mut leader = *order.first()?;
    for _ in 0..MAX_ROUNDS {
        let before = leader;
        for &run in order.iter().chain(&short) {
            if takes_over(run, leader) {
                leader = run;
            }
        }
        // Among runs on the same inputs, one round finds the best.
        let have_same_inputs = runs_with.iter().all(|&runs| runs == 0 || runs == order.len());
        if leader == before || (have_same_inputs && short.is_empty()) {
            break;
        }
    }
    Some(leader)
}
