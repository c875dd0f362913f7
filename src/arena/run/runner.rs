//! Starts the jobs of a run, each of which takes case after case until none is left.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::plan::Plan;
use super::progress::{Event, Progress, Tally};
use crate::arena::case_runner::{CaseRunner, Outcome};
use crate::arena::error::{AtPath, Error};
use crate::arena::solver::Solver;
use crate::arena::solver::fingerprint::{Fingerprint, main_file_sha1};
use crate::arena::store::format::Record;
use crate::arena::store::paths::{CASES, CaseFiles};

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
    let solvers: Vec<Solver> = (plan.variants.iter())
        .map(|variant| Solver { settings: variant.settings.clone(), ..solver.clone() })
        .collect();

    let progress = Progress::open(plan, &manifest, files, on_event)?;
    let jobs = progress.cases_left().min(plan.jobs as u64);
    let shared = Mutex::new(progress);
    thread::scope(|scope| {
        // No case begins until every job has started: short of processes, a solver would be blamed.
        let mut progress = lock(&shared);
        for _ in 0..jobs {
            let started =
                CaseRunner::new(plan.problem, &solvers[0], plan.limits, stop).and_then(|runner| {
                    let job = || work(plan, &solvers, runner, &shared, stop);
                    thread::Builder::new()
                        .spawn_scoped(scope, job)
                        .map_err(|error| Error::Other(error.to_string()))
                });
            if let Err(error) = started {
                let message = format!("cannot start {jobs} jobs: {error}. Try a smaller --jobs");
                progress.error = Some(Error::Other(message));
                break;
            }
        }
    });
    let progress = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    progress.error.map_or(Ok(progress.tallies), Err)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work<'a>(
    plan: &Plan,
    solvers: &'a [Solver],
    mut runner: CaseRunner<'a>,
    shared: &Mutex<Progress>,
    stop: &AtomicBool,
) {
    let mut task = lock(shared).next_task();
    while let Some((index, variant)) = task {
        runner.solver = &solvers[variant];
        let warn = |warning: &str| lock(shared).warn(warning);
        let result = match stop.load(Ordering::Relaxed) {
            true => Err(Error::Interrupted),
            false => run_case(plan, &plan.variants[variant].folder, index, &mut runner, warn),
        };
        let mut progress = lock(shared);
        progress.take(index, variant, result);
        stop.fetch_or(progress.error.is_some(), Ordering::Relaxed);
        task = progress.next_task();
    }
}

fn run_case(
    plan: &Plan,
    folder: &Path,
    index: u64,
    runner: &mut CaseRunner,
    warn: impl Fn(&str),
) -> Result<Record, Error> {
    let case = plan.inputs.list.name(index);
    let files = CaseFiles::new(&folder.join(CASES), &case);
    let (mut input, input_sha1) = plan.inputs.write(index, &files, runner)?;
    let Outcome { assessment, usage } = runner.run(&case, &files)?;
    if let Some(warning) = &assessment.warning {
        warn(&format!("{case}: {warning}"));
    }
    input.variables.extend(&assessment.variables);
    Ok(Record {
        index,
        case,
        size: input.side,
        input_sha1,
        verdict: assessment.verdict,
        detail: assessment.detail,
        score: assessment.score,
        cost: assessment.cost,
        wall_ms: usage.wall.as_micros() as f64 / 1e3,
        cpu_ms: usage.cpu.as_micros() as f64 / 1e3,
        peak_bytes: usage.peak_bytes,
        variables: input.variables,
        picture: assessment.picture,
    })
}
