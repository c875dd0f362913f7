//! Makes a failing input smaller for as long as its verdict stays the same.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::batches::{Batches, Searched};
use super::expected::expected;
use super::find_first::find_first;
use super::finding::{FailingCases, Failure, Finding, Shrinking, Source};
use super::smaller::{SmallerCases, line_count};
use super::worker::Worker;
use crate::arena::error::{AtPath, Error};
use crate::puzzle::Puzzle;
use crate::puzzle::shrink::{Edit, parts};
use crate::random::Rng;
use crate::text::{Scanner, counted};

/// A larger input is not shrunk, because shrinking holds all its cases in memory.
const MAX_BYTES: u64 = 32 << 20;
/// Small cases seldom fail, and are quick, so an input holds many.
const MAX_SMALL_CASES: usize = 1024;
/// One search among smaller cases may take this fraction of the time for shrinking.
const SEARCH_SHARE: f64 = 0.2;

pub(super) struct Shrinker<'a, 'w> {
    pub workers: &'a mut [Worker<'w>],
    /// The case name that the solver gets in `GRIDWRIGHT_CASE`.
    pub name: &'a str,
    pub side: Option<usize>,
    pub time_limit: Duration,
    pub began: Instant,
    pub time: Duration,
    pub rng: Rng,
    pub stop: &'a Arc<AtomicBool>,
    pub on_progress: &'a (dyn Fn(String) + Sync),
}

/// Why shrinking ends before it is done.
enum Halt {
    OutOfTime,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// An edit of an input: remove the cases in `range`, and insert `case` there if it is given.
struct Splice<Case> {
    range: Range<usize>,
    case: Option<Case>,
}

impl Shrinker<'_, '_> {
    /// Shrinks the failure for as long as time allows, and adds our answer to the result.
    pub fn shrink<P: Puzzle>(mut self, mut finding: Finding) -> Result<Finding, Error> {
        let Some(cases) = self.read::<P>(&finding.failure.input).at(&std::env::temp_dir())? else {
            return Ok(Finding { shrinking: Shrinking::TooLarge(MAX_BYTES), ..finding });
        };
        // Stop the solver at the time limit, since shrinking need not know how late the solver is.
        self.workers.iter_mut().for_each(|worker| worker.runner.overtime = Duration::ZERO);
        let mut failing = FailingCases { cases, failure: finding.failure };
        let is_as_written = matches!(finding.source, Source::File(_)) && finding.repeats;
        let ending = match is_as_written.then(|| self.fails_when_rewritten::<P>(&failing)) {
            Some(Ok(false)) => Ok(Shrinking::FailsOnlyAsWritten),
            Some(Err(error)) => Err(Halt::Error(error)),
            _ => self.edit_and_search::<P>(&mut failing).map(|drawn| Shrinking::Done { drawn }),
        };
        finding.shrinking = match ending {
            Ok(shrinking) => shrinking,
            Err(Halt::OutOfTime) => Shrinking::OutOfTime,
            Err(Halt::Error(Error::Interrupted)) => Shrinking::Interrupted,
            Err(Halt::Error(error)) => return Err(error),
        };
        let expected = expected::<P>(&failing.cases, self.stop);
        Ok(Finding { failure: Failure { expected, ..failing.failure }, ..finding })
    }

    /// `None` if the input is too large.
    fn read<P: Puzzle>(&self, mut input: &File) -> io::Result<Option<Vec<P::Case>>> {
        if input.metadata()?.len() > MAX_BYTES {
            return Ok(None);
        }
        let cases: Result<Vec<_>, _> = P::read(Scanner::new(input), self.side).collect();
        input.rewind()?;
        cases.map(Some).map_err(io::Error::other)
    }

    fn fails_when_rewritten<P: Puzzle>(
        &mut self,
        failing: &FailingCases<P::Case>,
    ) -> Result<bool, Error> {
        let again = self.workers[0].try_cases::<P>(self.name, &failing.cases)?;
        Ok(again.is_some_and(|again| again.verdict == failing.failure.verdict))
    }

    /// Returns how many smaller cases passed in the last search.
    fn edit_and_search<P: Puzzle>(
        &mut self,
        failing: &mut FailingCases<P::Case>,
    ) -> Result<usize, Halt> {
        let lines = |cases: &[P::Case]| cases.iter().map(line_count).sum::<usize>();
        self.edit::<P>(failing)?;
        loop {
            let (drawn, found) = self.search_smaller::<P>(failing)?;
            let Some(mut other) = found else {
                return Ok(drawn);
            };
            let edited = self.edit::<P>(&mut other);
            if lines(&other.cases) >= lines(&failing.cases) {
                return edited.map(|()| 0);
            }
            *failing = other;
            edited?;
        }
    }

    fn search_smaller<P: Puzzle>(
        &mut self,
        failing: &FailingCases<P::Case>,
    ) -> Result<Searched<P::Case>, Error> {
        let end = (self.began.elapsed() + self.time.mul_f64(SEARCH_SHARE)).min(self.time);
        let longest = failing.cases.iter().map(line_count).max().unwrap_or(0);
        let mut cases = SmallerCases::<P>::new(&mut self.rng, self.side, longest);
        let batches = Batches {
            name: self.name,
            max_cases: MAX_SMALL_CASES,
            time_limit: self.time_limit,
            wanted: Some(failing.failure.verdict),
            on_pass: &|count| {
                let passed = counted(count, &format!("smaller {}", P::PROFILE.noun));
                (self.on_progress)(format!("shrinking: {passed} passed"));
            },
        };
        let began = self.began;
        batches.search::<P>(self.workers, |_, _| (began.elapsed() < end).then(|| cases.next())?)
    }

    /// Drops cases and simplifies the rest, until neither helps.
    fn edit<P: Puzzle>(&mut self, failing: &mut FailingCases<P::Case>) -> Result<(), Halt> {
        loop {
            self.apply::<P>(failing, drops)?;
            let mut has_changed = false;
            for index in 0..failing.cases.len() {
                has_changed |=
                    self.apply::<P>(failing, |cases| simplifications::<P>(cases, index))?;
            }
            if !has_changed || failing.cases.len() == 1 {
                return Ok(());
            }
        }
    }

    /// Applies edits until no edit keeps the verdict the same. Returns whether any edit was
    /// applied.
    fn apply<P: Puzzle>(
        &mut self,
        failing: &mut FailingCases<P::Case>,
        edits_of: impl Fn(&[P::Case]) -> Vec<Edit<'_, Splice<P::Case>>>,
    ) -> Result<bool, Halt> {
        let verdict = failing.failure.verdict;
        let mut last_success = None;
        loop {
            let cases = &failing.cases;
            let edits = edits_of(cases);
            // Continue from the last success, so that failed edits are not tried again and again.
            let start = last_success.unwrap_or(0).min(edits.len());
            let order = (start..edits.len()).chain(0..start);
            let found = find_first(self.workers, order, |worker, index| {
                if self.began.elapsed() >= self.time {
                    return Err(Halt::OutOfTime);
                }
                let Some(splice) = edits[index]() else {
                    return Ok(None);
                };
                let before = &cases[..splice.range.start];
                let edited = before.iter().chain(&splice.case).chain(&cases[splice.range.end..]);
                match worker.try_cases::<P>(self.name, edited) {
                    Ok(Some(failure)) if failure.verdict == verdict => {
                        Ok(Some((index, splice, failure)))
                    }
                    Ok(_) | Err(Error::Unjudged { .. }) => Ok(None),
                    Err(error) => Err(Halt::Error(error)),
                }
            })?;
            drop(edits);
            let Some((index, splice, failure)) = found else {
                return Ok(last_success.is_some());
            };
            last_success = Some(index);
            failing.cases.splice(splice.range, splice.case);
            let bytes = failure.input.metadata().map_or(0, |metadata| metadata.len());
            (self.on_progress)(format!("shrinking: {}", counted(bytes, "byte")));
            failing.failure = failure;
        }
    }
}

fn drops<Case>(cases: &[Case]) -> Vec<Edit<'_, Splice<Case>>> {
    let proper_parts = parts(cases.len()).filter(|part| part.len() < cases.len());
    let drop = |range: Range<usize>| -> Edit<Splice<Case>> {
        Box::new(move || Some(Splice { range: range.clone(), case: None }))
    };
    proper_parts.map(drop).collect()
}

fn simplifications<P: Puzzle>(cases: &[P::Case], index: usize) -> Vec<Edit<'_, Splice<P::Case>>> {
    let edits = P::shrink(&cases[index]).into_iter();
    edits
        .map(|edit| -> Edit<Splice<P::Case>> {
            Box::new(move || Some(Splice { range: index..index + 1, case: Some(edit()?) }))
        })
        .collect()
}
