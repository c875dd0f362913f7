//! Looks at the inputs before any solver runs, so that `--where` and `tune --by` can choose among them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::inputs::Inputs;
use crate::arena::error::Error;
use crate::arena::pool::{cannot_start, run_workers, temporary_folder};
use crate::arena::problem::case_runner::CaseRunner;
use crate::arena::problem::{Problem, Solver};
use crate::arena::store::format::Limits;
use crate::arena::store::paths::CaseFiles;
use crate::arena::variables::{Variable, Variables};

/// Makes the inputs at these indices, and returns what is known of each before any solver has run:
/// its parameters, its `size` if it has one, and its `case`.
pub(crate) fn survey(
    problem: &dyn Problem,
    inputs: &Inputs,
    indices: Range<u64>,
    jobs: usize,
    stop: &Arc<AtomicBool>,
) -> Result<Vec<(u64, Variables)>, Error> {
    let (next, solver) = (AtomicU64::new(indices.start), Solver::default());
    let work = |runner: &mut CaseRunner| {
        let (folder, mut surveyed) = (temporary_folder()?, Vec::new());
        let files = CaseFiles::new(folder.path(), "input");
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in taken.take_while(|index| indices.contains(index)) {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let (facts, _) = inputs.write(index, &files, None, runner)?;
            let mut variables = facts.variables.with_others(&facts.generator_variables);
            if facts.side > 0 {
                variables.set("size", Variable::Number(facts.side as f64));
            }
            variables.set("case", Variable::parse(&inputs.list.name(index)));
            surveyed.push((index, variables));
        }
        Ok(surveyed)
    };
    let start = |_| CaseRunner::new(problem, &solver, Limits::default(), stop);
    let runners: Result<Vec<_>, _> = (0..jobs).map(start).collect();
    let shares = run_workers(&mut runners.map_err(|cause| cannot_start(jobs, cause))?, work)?;
    let mut surveyed = shares.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    surveyed.sort_unstable_by_key(|(index, _)| *index);
    Ok(surveyed)
}
