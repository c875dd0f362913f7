//! Finds an input on which a solver fails, and shrinks it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::record::Verdict;
use super::{AtPath, BuiltIn, CaseFiles, CaseRunner, Error, Limits, Solver};
use crate::Options;
use crate::puzzle::{Puzzle, Request, write_input};
use crate::random::Rng;
use crate::text::counted;

/// Starting a process costs more than a case, so an input holds up to this many.
const MOST_CASES: usize = 64;
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(30);
const KEPT_OUTPUT: u64 = 64 * 1024;

pub(crate) struct Hunt<'a> {
    pub command: &'a [OsString],
    pub limits: Limits,
    pub seed: u64,
    pub patience: Duration,
    pub most_runs: usize,
    pub stop: &'a std::sync::Arc<AtomicBool>,
    pub on_progress: &'a dyn Fn(String),
}

/// A failing input, with what the solver made of it.
pub(crate) struct Finding {
    pub input: Vec<u8>,
    pub verdict: Verdict,
    pub detail: String,
    pub expected: Vec<u8>,
    pub given: Vec<u8>,
    pub errors: Vec<u8>,
}

struct Bench<'a> {
    runner: CaseRunner<'a>,
    files: CaseFiles,
    /// The wall time of the last run.
    took: Duration,
}

impl Bench<'_> {
    fn failure<P: Puzzle>(&mut self, cases: &[P::Case]) -> Result<Option<Finding>, Error> {
        let (mut input, path) = (Vec::new(), &self.files.input);
        write_input::<P>(cases, &mut input).and_then(|()| fs::write(path, &input)).at(path)?;
        let outcome = self.runner.run("case", &self.files)?;
        self.took = outcome.usage.wall;
        let bout = outcome.assessment;
        if bout.verdict == Verdict::Accepted {
            return Ok(None);
        }
        let (given, errors) = (read_start(&self.files.output)?, read_start(&self.files.errors)?);
        Ok(Some(Finding {
            input,
            verdict: bout.verdict,
            detail: bout.detail,
            expected: Vec::new(),
            given,
            errors,
        }))
    }
}

fn read_start(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(KEPT_OUTPUT).read_to_end(&mut bytes)).at(path)?;
    Ok(bytes)
}

impl Hunt<'_> {
    /// Returns how many cases were tried, and the smallest failure found.
    pub fn run<P: Puzzle>(&self) -> Result<(usize, Option<Finding>), Error> {
        let solver = Solver::new(self.command)?;
        let problem = BuiltIn::<P>::new(Default::default(), crate::verdict::Strictness::Lines);
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let runner = CaseRunner::new(&problem, &solver, self.limits, self.stop)?;
        let mut bench =
            Bench { runner, files: CaseFiles::new(scratch.path(), "case"), took: Duration::ZERO };
        let (began, mut rng) = (Instant::now(), Rng::new(self.seed));
        let (mut tried, mut batch) = (0, 1);
        for run in
            (0..self.most_runs).take_while(|&run| run == 0 || began.elapsed() < self.patience)
        {
            // Small cases come first: they fail as often per second, and shrink sooner.
            let scale = ((run + 1) as f64 / 8.0).min(1.0);
            let cases: Vec<P::Case> = (0..batch).map(|_| P::adversary(&mut rng, scale)).collect();
            tried += batch;
            if let Some(finding) = bench.failure::<P>(&cases)? {
                return Ok((tried, Some(self.shrink::<P>(&mut bench, cases, finding)?)));
            }
            (self.on_progress)(format!("{} passed", counted(tried, P::PROFILE.noun)));
            // A solver must not be made too slow by the mere number of cases.
            if P::PROFILE.is_exact() {
                let has_time_to_spare = bench.took * 8 < Duration::from_millis(self.limits.time_ms);
                batch = if has_time_to_spare {
                    (2 * batch).min(MOST_CASES)
                } else {
                    (batch / 2).max(2)
                };
            }
        }
        Ok((tried, None))
    }

    /// Drops cases, and then simplifies those that are left, for as long as the verdict stays the same.
    fn shrink<P: Puzzle>(
        &self,
        bench: &mut Bench,
        mut cases: Vec<P::Case>,
        mut finding: Finding,
    ) -> Result<Finding, Error> {
        let deadline = Instant::now() + self.patience.max(LEAST_SHRINKING_TIME);
        // Going on from where the last success was saves trying the same failures over and over.
        let (mut position, mut misses) = (0, 0);
        let mut candidates = simpler_inputs::<P>(&cases);
        while misses < candidates.len() && Instant::now() < deadline {
            position %= candidates.len();
            let candidate = candidates[position].applied_to(&cases);
            match bench.failure::<P>(&candidate) {
                Ok(Some(smaller)) if smaller.verdict == finding.verdict => {
                    if candidate.len() < cases.len() {
                        position = 0;
                    }
                    (cases, finding, misses) = (candidate, smaller, 0);
                    candidates = simpler_inputs::<P>(&cases);
                    (self.on_progress)(format!(
                        "shrinking: {}",
                        counted(finding.input.len(), "byte")
                    ));
                }
                Ok(_) => (position, misses) = (position + 1, misses + 1),
                Err(Error::Interrupted) => break,
                Err(error) => return Err(error),
            }
        }
        let time =
            if P::PROFILE.is_exact() { LEAST_SHRINKING_TIME } else { Duration::from_millis(200) };
        let request = Request { options: Options::new().time(time), ..Request::default() };
        for case in &cases {
            _ = P::solve(&mut P::Solver::default(), case, &request, &mut finding.expected);
        }
        Ok(finding)
    }
}

enum Edit<Case> {
    Drop(std::ops::Range<usize>),
    Replace(usize, Case),
}

impl<Case: Clone> Edit<Case> {
    fn applied_to(&self, cases: &[Case]) -> Vec<Case> {
        let mut edited = cases.to_vec();
        match self {
            Self::Drop(range) => _ = edited.drain(range.clone()),
            Self::Replace(index, case) => edited[*index] = case.clone(),
        }
        edited
    }
}

fn simpler_inputs<P: Puzzle>(cases: &[P::Case]) -> Vec<Edit<P::Case>> {
    let count = cases.len();
    let spans =
        std::iter::successors(Some(count / 2), |span| Some(span / 2)).take_while(|&span| span > 0);
    let drops = spans.flat_map(|span| {
        (0..count).step_by(span).rev().map(move |start| Edit::Drop(start..count.min(start + span)))
    });
    let replacements = cases.iter().enumerate().flat_map(|(index, case)| {
        P::shrink(case).into_iter().map(move |simpler| Edit::Replace(index, simpler))
    });
    drops.chain(replacements).collect()
}
