//! Tries a stream of cases, with many cases in each input. Starting a process costs more than
//! solving a case, and some bugs appear only when a solver keeps state between cases.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::find_first::find_first;
use super::finding::FailingCases;
use super::worker::Worker;
use crate::arena::error::Error;
use crate::arena::store::format::Verdict;
use crate::puzzle::Puzzle;

/// An input gets no more cases once its boards have this many cells in total. An answer that prints
/// the boards then stays well below the output limit.
const MAX_CELLS: usize = 100_000;

/// How many cases were tried, and the first failure.
pub(super) type Searched<Case> = (usize, Option<FailingCases<Case>>);

pub(super) struct Batches<'a> {
    /// The case name that the solver gets in `GRIDWRIGHT_CASE`.
    pub name: &'a str,
    pub max_cases: usize,
    pub time_limit: Duration,
    /// If this is set, only this verdict counts as a failure.
    pub wanted: Option<Verdict>,
    /// Is called with the number of cases that have passed so far.
    pub on_pass: &'a (dyn Fn(usize) + Sync),
}

impl Batches<'_> {
    /// Tries inputs until `draw` has no more cases. `draw` gets the number of the input, and the
    /// number of cases already in it.
    pub fn search<P: Puzzle>(
        &self,
        workers: &mut [Worker],
        mut draw: impl FnMut(usize, usize) -> Option<P::Case> + Send,
    ) -> Result<Searched<P::Case>, Error> {
        let max_cases = if P::PROFILE.is_exact() { self.max_cases } else { 1 };
        let length = AtomicUsize::new(1);
        let is_growing = AtomicBool::new(max_cases > 1);
        let passed = AtomicUsize::new(0);

        let mut drawn = 0;
        let mut inputs = (0..)
            .map_while(|number| {
                let length = length.load(Relaxed);
                let mut cases = Vec::new();
                let mut cells = 0;
                while cases.len() < length && cells < MAX_CELLS {
                    let Some(case) = draw(number, cases.len()) else { break };
                    cells += P::side(&case).pow(2);
                    cases.push(case);
                }
                drawn += cases.len();
                (!cases.is_empty()).then_some(Batch { cases, length, drawn })
            })
            .fuse();
        let test = |worker: &mut Worker, batch: Batch<P::Case>| {
            let failure = match worker.try_cases::<P>(self.name, &batch.cases) {
                Err(Error::Unjudged { .. }) if self.wanted.is_some() => return Ok(None),
                tried => tried?,
            };
            let next = next_length(batch.length, worker.took, self.time_limit).min(max_cases);
            length.store(next, Relaxed);
            is_growing.fetch_and(next > batch.length, Relaxed);
            let Some(failure) = failure else {
                (self.on_pass)(passed.fetch_add(batch.cases.len(), Relaxed) + batch.cases.len());
                return Ok(None);
            };
            let counts = self.wanted.is_none_or(|verdict| verdict == failure.verdict);
            Ok(counts.then_some((batch.drawn, FailingCases { cases: batch.cases, failure })))
        };

        // Inputs run one at a time while each input's number of cases depends on how long the
        // previous input took. The inputs are then the same for any number of workers.
        let growing = std::iter::from_fn(|| is_growing.load(Relaxed).then(|| inputs.next())?);
        let found = match find_first(&mut workers[..1], growing, test)? {
            None => find_first(workers, inputs, test)?,
            found => found,
        };
        Ok(match found {
            Some((drawn, failing)) => (drawn, Some(failing)),
            None => (passed.into_inner(), None),
        })
    }
}

struct Batch<Case> {
    cases: Vec<Case>,
    /// The planned number of cases. `cases` may have fewer.
    length: usize,
    /// The number of cases in this batch and all earlier batches.
    drawn: usize,
}

/// Returns the next input's number of cases. The number doubles only while the solver is far below
/// its time limit, so that a long input does not cause a timeout.
fn next_length(length: usize, took: Duration, time_limit: Duration) -> usize {
    if took * 8 < time_limit { 2 * length } else { (length / 2).max(2) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_grow_only_while_the_solver_has_time_to_spare_and_keep_two_cases() {
        let next =
            |length, ms| next_length(length, Duration::from_millis(ms), Duration::from_secs(1));
        assert_eq!([next(8, 100), next(8, 200), next(2, 900)], [16, 4, 2]);
    }
}
