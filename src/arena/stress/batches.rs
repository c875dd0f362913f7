//! Tries a stream of cases, with many cases in each input. Starting a process costs more than
//! solving a case, and some bugs appear only when a solver keeps state between cases.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::find_first::find_first;
use super::finding::FailingCases;
use super::worker::Worker;
use crate::arena::error::Error;
use crate::arena::pool::lock;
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
        let pace = Mutex::new(Pace::new(self.time_limit));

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
            let next = lock(&pace).next_length(batch.length, worker.took).min(max_cases);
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

/// Chooses how many cases an input gets, so that a long input does not cause a timeout.
struct Pace {
    time_limit: Duration,
    /// The solver's shortest time so far. That is taken for its start, which more cases do not
    /// lengthen.
    start: Duration,
}

impl Pace {
    fn new(time_limit: Duration) -> Self {
        Self { time_limit, start: time_limit }
    }

    /// The number doubles while the cases take less than an eighth of the time that the solver has
    /// after its start, and halves when they take more than a quarter.
    fn next_length(&mut self, length: usize, took: Duration) -> usize {
        self.start = self.start.min(took);
        let (used, room) = (took - self.start, self.time_limit - self.start);
        if used * 8 < room {
            2 * length
        } else if used * 4 < room {
            length.max(2)
        } else {
            (length / 2).max(2)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_grow_while_their_cases_leave_time_to_spare_however_slow_the_start() {
        let longest = |start_ms: u64, case_ms: u64| {
            let mut pace = Pace::new(Duration::from_secs(3));
            let took = |length: usize| Duration::from_millis(start_ms + case_ms * length as u64);
            let next = |&length: &usize| Some(pace.next_length(length, took(length)));
            std::iter::successors(Some(1), next).take(7).max().unwrap()
        };
        assert_eq!([longest(0, 1), longest(400, 1), longest(2500, 1)], [64; 3]);
        assert_eq!([longest(400, 100), longest(0, 1000)], [8, 2]);
    }
}
