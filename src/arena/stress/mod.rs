//! Finds an input on which a solver fails, and shrinks it.

mod batches;
mod expected;
mod find_first;
mod finding;
mod seeds;
mod shrinker;
mod smaller;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use batches::Batches;
use find_first::find_first;
use finding::FailingCases;
pub(crate) use finding::{FEW, Finding, Report, Shrinking, Source, TestFile};
use shrinker::Shrinker;
use worker::Worker;

use super::error::Error;
use super::pool::cannot_start;
use super::problem::Solver;
use super::problem::case_runner::CaseRunner;
use super::problem::{BuiltIn, Problem};
use crate::arena::store::format::Limits;
use crate::puzzle::Puzzle;
use crate::random::Rng;
use crate::text::counted;

/// The most cases in a generated input.
const MAX_CASES: usize = 64;
/// The case name that the solver gets in `GRIDWRIGHT_CASE` for a generated input.
const GENERATED: &str = "stress";

pub(crate) struct StressTest<'a> {
    pub solver: &'a Solver,
    pub limits: Limits,
    /// The user's own inputs, which are all tried before any is generated.
    pub files: &'a [TestFile],
    pub seed: u64,
    pub search_time: Duration,
    /// The most inputs to generate.
    pub max_runs: usize,
    pub shrink_time: Duration,
    pub jobs: usize,
    pub stop: &'a Arc<AtomicBool>,
    pub on_progress: &'a (dyn Fn(String) + Sync),
}

impl<'a> StressTest<'a> {
    /// Tries the files and then one seed after another.
    pub fn on_problem(&self, problem: &'a dyn Problem) -> Result<Report, Error> {
        let workers = &mut self.workers(problem)?;
        if let Some((_, finding)) = self.try_files(workers)? {
            return Ok(Report { generated: 0, different: 0, finding: Some(finding) });
        }
        self.try_seeds(workers)
    }

    /// Tries the files and then cases from `Puzzle::adversary`, and shrinks the first failure.
    pub fn on_puzzle<P: Puzzle>(&self, problem: &'a BuiltIn<P>) -> Result<Report, Error> {
        let workers = &mut self.workers(problem)?;
        let side = problem.side();
        let (generated, name, found) = match self.try_files(workers)? {
            Some((name, finding)) => (0, name, Some(finding)),
            None => {
                let (generated, found) = self.try_adversary::<P>(workers, side)?;
                (generated, GENERATED, found)
            }
        };
        let shrinker = Shrinker {
            workers,
            name,
            side,
            time_limit: Duration::from_millis(self.limits.time_ms),
            began: Instant::now(),
            time: self.shrink_time,
            rng: Rng::new(!self.seed),
            stop: self.stop,
            on_progress: self.on_progress,
        };
        let finding = found.map(|finding| shrinker.shrink::<P>(finding));
        Ok(Report { generated, different: generated, finding: finding.transpose()? })
    }

    fn workers(&self, problem: &'a dyn Problem) -> Result<Vec<Worker<'a>>, Error> {
        let start = |_| {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let runner = CaseRunner::new(problem, self.solver, self.limits, self.stop);
            Worker::new(
                runner.map_err(|cause| cannot_start(self.jobs, cause))?,
                problem.exact().is_some(),
            )
        };
        (0..self.jobs).map(start).collect()
    }

    /// Whether to try another input. At least one is tried, however short the time is.
    fn should_continue(&self, run: usize, began: Instant) -> bool {
        run < self.max_runs && (run == 0 || began.elapsed() < self.search_time)
    }

    fn show_passed(&self, count: usize, noun: &str) {
        (self.on_progress)(format!("{} passed", counted(count, noun)));
    }

    /// Tries the user's files, and returns the first failure with its file's name.
    fn try_files(&self, workers: &mut [Worker]) -> Result<Option<(&'a str, Finding)>, Error> {
        let passed = AtomicUsize::new(0);
        let found = find_first(workers, self.files.iter(), |worker, file| {
            let failure = worker.try_file(file);
            let failure =
                failure.map_err(|error| blamed_on(&file.input.to_string_lossy(), error))?;
            if failure.is_none() {
                self.show_passed(passed.fetch_add(1, Ordering::Relaxed) + 1, "file");
            }
            Ok::<_, Error>(failure.map(|failure| (file, failure)))
        })?;
        let Some((file, failure)) = found else { return Ok(None) };
        let passes = |file| matches!(workers[0].try_file(file), Ok(None));
        // A missing score is a rejection only if the scorer does print scores.
        if failure.has_no_score && !self.files.iter().any(passes) {
            return Err(Error::no_score(&failure.detail));
        }
        let again = workers[0].try_file(file);
        Ok(Some((&file.name, Finding::new(Source::File(file.input.clone()), failure, again))))
    }

    /// Tries generated cases, and also returns how many were tried.
    fn try_adversary<P: Puzzle>(
        &self,
        workers: &mut [Worker],
        side: Option<usize>,
    ) -> Result<(usize, Option<Finding>), Error> {
        let began = Instant::now();
        let mut rng = Rng::new(self.seed);
        let batches = Batches {
            name: GENERATED,
            max_cases: MAX_CASES,
            time_limit: Duration::from_millis(self.limits.time_ms),
            wanted: None,
            on_pass: &|count| self.show_passed(count, P::PROFILE.noun),
        };
        let (tried, found) = batches.search::<P>(workers, |run, cases| {
            // Small cases come first: they find as many failures per second, and shrink faster.
            let scale = ((run + 1) as f64 / 8.0).min(1.0);
            (cases > 0 || self.should_continue(run, began))
                .then(|| P::adversary(&mut rng, scale, side))
        })?;
        let finding = found.map(|FailingCases { cases, failure }| {
            Finding::new(Source::Adversary, failure, workers[0].try_cases::<P>(GENERATED, &cases))
        });
        Ok((tried, finding))
    }
}

/// Says which input could not be made or judged.
fn blamed_on(input: &str, error: Error) -> Error {
    match error {
        Error::Unjudged { reason, is_out_of_budget } => {
            Error::Unjudged { reason: format!("{input}: {reason}"), is_out_of_budget }
        }
        other => other,
    }
}
