//! Looks at the inputs before the search, for `--where` and `--by`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::budget::Budget;
use super::journal::Line;
use super::pool::Input;
use super::study::Study;
use crate::arena::analysis::Filter;
use crate::arena::run::{self, Inputs};
use crate::arena::store::format::CaseList;
use crate::arena::variables::Variables;
use crate::arena::{Error, Problem, Variable};

/// The budget that is assumed if only the time is limited.
const ASSUMED_CASES: u64 = 2000;
const MIN_WANTED: u64 = 100;
const MAX_WANTED: u64 = 6000;
/// Seeds are endless, so a rare condition gets fewer inputs than it wants.
const MAX_SEEN_PER_WANTED: u64 = 30;
/// With fewer inputs than this, the check says little, so ten times as many are looked at.
const ENOUGH: u64 = 18;
/// If none of this many seeds meets the condition, it is taken to be a mistake.
const MAX_SEEN_IN_VAIN: u64 = 2000;

pub(crate) struct Survey {
    /// The variable of `--by`, spelled as the inputs have it.
    pub by: Option<String>,
    pub filter: Option<Filter>,
    /// The inputs that meet the filter, among the run's first `until`.
    inputs: Vec<Input>,
    until: u64,
}

impl Survey {
    /// Makes inputs until enough for the budget meet the filter. Returns `None` if the tuning takes
    /// every input, whatever its size.
    pub fn take(
        (problem, inputs): (&dyn Problem, &Inputs),
        (by, filter): (Option<String>, Option<Filter>),
        budget: Budget,
        jobs: usize,
        stop: &Arc<AtomicBool>,
    ) -> Result<Option<Self>, Error> {
        if by.is_none() && filter.is_none() {
            return Ok(None);
        }
        let count = inputs.list.count();
        // The check needs most of them, and it gets a third.
        let sixths = if by.is_some() { 4 } else { 1 };
        let wanted = match inputs.list {
            CaseList::Files { .. } => count,
            CaseList::Generated { .. } => {
                (budget.cases.unwrap_or(ASSUMED_CASES) / 6 * sixths).clamp(MIN_WANTED, MAX_WANTED)
            }
        };
        let mut survey = Self { by, filter, inputs: Vec::new(), until: 0 };
        loop {
            let found = survey.inputs.len() as u64;
            let limit = match found {
                0 => MAX_SEEN_IN_VAIN,
                1..ENOUGH => 10 * MAX_SEEN_PER_WANTED * wanted,
                _ => MAX_SEEN_PER_WANTED * wanted,
            };
            // The first input comes alone, so that a wrong name is reported at once.
            let more = if survey.until == 0 { 1 } else { wanted.saturating_sub(found) };
            let end = count.min(limit.max(wanted)).min(survey.until + more);
            if end <= survey.until {
                break;
            }
            for (index, variables) in run::survey(problem, inputs, survey.until..end, jobs, stop)? {
                survey.add(index, &variables, &inputs.list.name(index))?;
            }
            survey.until = end;
        }
        if survey.inputs.is_empty() {
            let seen = survey.until;
            return Err(Error::Other(format!("none of the first {seen} inputs meets --where")));
        }
        Ok(Some(survey))
    }

    /// Returns the journal line that adds the inputs which the study lacks. A check that repeats
    /// its inputs must keep the same ones.
    pub(super) fn news(&self, study: &Study) -> Option<Line> {
        let inputs = &self.inputs[self.inputs.partition_point(|it| it.0 < study.surveyed)..];
        let is_open = study.pool.is_empty() || !study.pool.repeats;
        (is_open && !inputs.is_empty())
            .then(|| Line::Survey { inputs: inputs.into(), until: self.until })
    }

    fn add(&mut self, index: u64, variables: &Variables, case: &str) -> Result<(), Error> {
        if !self.filter.as_ref().map_or(Ok(true), |filter| filter.keeps_input(variables))? {
            return Ok(());
        }
        let Some(by) = &mut self.by else {
            self.inputs.push(Input(index, 0.0));
            return Ok(());
        };
        let alike = || variables.iter().find(|it| it.0.eq_ignore_ascii_case(by));
        match variables.iter().find(|it| it.0 == by).or_else(alike) {
            Some((name, Variable::Number(size))) => {
                *by = name.into();
                self.inputs.push(Input(index, *size));
                Ok(())
            }
            Some((name, text)) => Err(Error::Other(format!(
                "--by takes a number, but {name} is {text} in case {case}. To tune for one value, \
                 use --where {name}={text}"
            ))),
            None => Err(Error::Other(format!(
                "--by takes one parameter or derived variable of the inputs, and case {case} has \
                 none called {by}. It has: {}",
                variables.iter().map(|it| it.0).collect::<Vec<_>>().join(", ")
            ))),
        }
    }
}
