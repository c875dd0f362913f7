//! Tries the inputs of a user's generator. They cannot be edited, because only the generator knows
//! which inputs are legal. So after a failure the search goes on, with smaller inputs only.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

use super::find_first::find_first;
use super::finding::{FEW, Failure, Finding, Report, Shrinking, Source};
use super::worker::Worker;
use super::{StressTest, blamed_on};
use crate::arena::error::Error;
use crate::arena::pool::lock;
use crate::arena::seeds::Seeds;
use crate::text::counted;

#[derive(Default)]
struct Search {
    generated: usize,
    passed: usize,
    /// The hashes of the first `FEW` different inputs.
    different: HashSet<String>,
    first_failed: Option<Instant>,
    smallest: Option<(Rank, Failure)>,
}

/// An input's size in bytes, and its seed.
type Rank = (u64, u64);

impl Search {
    fn is_worth_trying(&self, rank: Rank) -> bool {
        self.smallest.as_ref().is_none_or(|(smallest, _)| rank < *smallest) || self.is_in_doubt()
    }

    /// A scorer that prints no score may be rejecting the answer, or may never print one.
    fn is_in_doubt(&self) -> bool {
        self.passed == 0 && self.smallest.as_ref().is_some_and(|(_, it)| it.has_no_score)
    }

    fn add(&mut self, rank: Rank, failure: Option<Failure>) {
        let Some(failure) = failure else { return self.passed += 1 };
        self.first_failed.get_or_insert_with(Instant::now);
        if self.smallest.as_ref().is_none_or(|(smallest, _)| rank < *smallest) {
            self.smallest = Some((rank, failure));
        }
    }

    fn progress(&self) -> String {
        match &self.smallest {
            None => format!("{} passed", counted(self.passed, "input")),
            Some(_) => "found a failure; looking for a smaller one (Ctrl-C ends that)".into(),
        }
    }
}

impl StressTest<'_> {
    pub(super) fn try_seeds(&self, workers: &mut [Worker]) -> Result<Report, Error> {
        let (began, search) = (Instant::now(), Mutex::new(Search::default()));
        let seeds = (self.seed..=u64::MAX).enumerate().take_while(|&(run, _)| {
            match lock(&search).first_failed {
                None => self.should_continue(run, began),
                Some(failed) => run < self.max_runs && failed.elapsed() < self.shrink_time,
            }
        });
        let try_seed = |worker: &mut Worker, seed| {
            let bytes = worker.generate(seed)?;
            let is_counted = lock(&search).different.len() < FEW;
            let sha1 = is_counted.then(|| worker.input_sha1()).transpose()?;
            // Without shrinking the lowest seed counts, whichever job finishes first.
            let rank = (if self.shrink_time.is_zero() { 0 } else { bytes }, seed);
            if lock(&search).is_worth_trying(rank) {
                let failure = worker.try_input(&Seeds::name(seed));
                let is_first = lock(&search).smallest.is_none();
                let failure =
                    failure.map_err(|it| if is_first { worker.explain(it) } else { it })?;
                lock(&search).add(rank, failure);
            }
            let mut search = lock(&search);
            search.generated += 1;
            search.different.extend(sha1);
            (self.on_progress)(search.progress());
            Ok(())
        };
        let ending = find_first(workers, seeds, |worker, (_, seed)| match try_seed(worker, seed) {
            Err(Error::Unjudged { .. }) if lock(&search).smallest.is_some() => Ok(None::<()>),
            tried => tried.map(|()| None).map_err(|it| blamed_on(&format!("seed {seed}"), it)),
        });

        let mut search = lock(&search);
        let report = Report {
            generated: search.generated,
            different: search.different.len(),
            finding: None,
        };
        let is_in_doubt = search.is_in_doubt();
        let Some(((_, seed), failure)) = search.smallest.take() else {
            return ending.map(|_| report);
        };
        let shrinking = match ending {
            Err(Error::Interrupted) => Shrinking::Interrupted,
            Ok(_) | Err(Error::Unjudged { .. }) if self.shrink_time.is_zero() => {
                Shrinking::NotTried
            }
            Ok(_) | Err(Error::Unjudged { .. }) => Shrinking::Searched,
            Err(error) => return Err(error),
        };
        if is_in_doubt {
            return Err(Error::no_score(&failure.detail));
        }
        let again = workers[0].try_again(&Seeds::name(seed), &failure);
        let finding = Finding { shrinking, ..Finding::new(Source::Seed(seed), failure, again) };
        Ok(Report { finding: Some(finding), ..report })
    }
}
