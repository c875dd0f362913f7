//! Puts a run together from its scheduler, its executor and its recorder.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::plan::{Plan, Variant};
use super::queue::run_tasks;
use super::recorder::{Event, Recorder, Tally};
use crate::arena::error::Error;
use crate::arena::solver::Solver;

/// Returns one solver for all variants, or one for each if the build reads a swept variable.
pub(crate) fn prepare_solvers(plan: &Plan, variants: &[Variant]) -> Result<Vec<Solver>, Error> {
    let is_read = variants[0].settings.iter().any(|it| plan.build_reads(&it.name));
    let builds = if is_read { variants.len() } else { 1 };
    variants[..builds].iter().map(|variant| plan.prepare(&variant.settings)).collect()
}

/// Returns a tally for each variant.
pub(crate) fn run(
    plan: &Plan,
    variants: &[Variant],
    solvers: &[Solver],
    stop: &Arc<AtomicBool>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Tally>, Error> {
    // Another machine builds each solver in a folder of its own.
    if plan.destination.is_some() || solvers.iter().all(|solver| solver.can_run_beside(&solvers[0]))
    {
        return run_together(plan, variants, solvers, stop, on_event);
    }
    on_event(Event::Warning(
        "each value's build replaces files that the solver uses, so the values run one after another",
    ));
    let mut tallies = Vec::new();
    for variant in variants.chunks(1) {
        let solver = [plan.prepare(&variant[0].settings)?];
        tallies.extend(run_together(plan, variant, &solver, stop, on_event)?);
    }
    Ok(tallies)
}

fn run_together(
    plan: &Plan,
    variants: &[Variant],
    solvers: &[Solver],
    stop: &Arc<AtomicBool>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Tally>, Error> {
    let mut recorder = Recorder::open(plan, variants, solvers, on_event)?;
    let executor = plan.executor(solvers, recorder.cases_left());
    run_tasks(&*executor, &mut recorder, stop, &|warning| on_event(Event::Warning(warning)))?;
    recorder.close()
}
