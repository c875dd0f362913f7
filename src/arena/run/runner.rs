//! Puts a run together from its scheduler, its executor and its recorder.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::local::LocalExecutor;
use super::plan::Plan;
use super::queue::run_tasks;
use super::recorder::{Event, Recorder, Tally};
use crate::arena::error::{AtPath, Error};
use crate::arena::solver::Solver;
use crate::arena::solver::fingerprint::{Fingerprint, main_file_sha1};

/// Returns a tally for each variant.
pub(crate) fn run(
    plan: &Plan,
    stop: &Arc<AtomicBool>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Tally>, Error> {
    let mut manifest = plan.manifest();
    let (solver, mut files) = if plan.command.is_empty() {
        let program = std::env::current_exe().at(Path::new("gridwright"))?;
        let arguments = manifest.own_arguments().into_iter().map(OsString::from);
        let command: Vec<_> = [program.clone().into()].into_iter().chain(arguments).collect();
        (Solver::new(&command)?, Fingerprint::of_this_program(&program))
    } else {
        (Solver::new(&plan.command)?, Fingerprint::of_command(&plan.command))
    };
    if plan.shard.count > 1 {
        // One shard could not tell an edit from what the solver of another has written.
        files.forget_data();
    }
    manifest.solver_sha1 = main_file_sha1(&solver.command)?;
    manifest.solver_files = Some(files.hashes());

    let mut recorder = Recorder::open(plan, &manifest, files, on_event)?;
    let executor = LocalExecutor {
        problem: plan.problem,
        inputs: &plan.inputs,
        solver: &solver,
        limits: plan.limits,
        jobs: recorder.cases_left().min(plan.jobs as u64) as usize,
    };
    run_tasks(&executor, &mut recorder, stop, &|warning| on_event(Event::Warning(warning)))?;
    Ok(recorder.tallies)
}
