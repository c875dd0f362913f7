//! The executor for this machine: one thread and one supervisor for each job.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use tempfile::TempDir;

use super::inputs::Inputs;
use super::queue::{Executor, TaskQueue};
use super::scheduler::{Task, TaskResult};
use crate::arena::analysis::Filter;
use crate::arena::analysis::case::SIZE;
use crate::arena::case_runner::{CaseRunner, Outcome};
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::{cannot_start, lock, run_workers};
use crate::arena::problem::Problem;
use crate::arena::solver::Solver;
use crate::arena::store::format::{Limits, Record, Unjudged};
use crate::arena::store::paths::{CASES, CaseFiles};
use crate::arena::variables::Variable;

const SLOT_POLL: Duration = Duration::from_millis(10);

pub(crate) struct LocalExecutor<'a> {
    problem: &'a dyn Problem,
    inputs: &'a Inputs,
    solvers: &'a [Solver],
    limits: Limits,
    jobs: usize,
    /// Each running case holds a read lock. A case that must run alone takes the write lock.
    machine: RwLock<()>,
    has_warned_of_load: AtomicBool,
    /// Executors with the same folder together run at most `jobs` tasks at a time. Each running job
    /// locks one file in the folder.
    pub slot_folder: Option<&'a Path>,
}

impl Executor for LocalExecutor<'_> {
    fn execute(&self, queue: &TaskQueue) -> Result<(), Error> {
        if let Some(folder) = self.slot_folder {
            return self.execute_in_shared_slots(folder, queue);
        }
        let work = |runner: &mut _| {
            while let Some(task) = queue.take(self.jobs) {
                queue.finish(&task, self.run_task(&task, runner, queue));
            }
        };
        run_workers(&mut self.runners(queue.stop)?, work).map(drop)
    }
}

impl<'a> LocalExecutor<'a> {
    pub fn new(
        problem: &'a dyn Problem,
        inputs: &'a Inputs,
        solvers: &'a [Solver],
        limits: Limits,
        jobs: usize,
    ) -> Self {
        let (machine, has_warned_of_load) = Default::default();
        Self {
            problem,
            inputs,
            solvers,
            limits,
            jobs,
            machine,
            has_warned_of_load,
            slot_folder: None,
        }
    }

    fn runners(&self, stop: &Arc<AtomicBool>) -> Result<Vec<CaseRunner<'a>>, Error> {
        let start = |_| CaseRunner::new(self.problem, &self.solvers[0], self.limits, stop);
        let runners: Result<Vec<_>, _> = (0..self.jobs).map(start).collect();
        runners.map_err(|cause| cannot_start(self.jobs, cause))
    }

    /// The scheduler must give all its tasks without waiting for results.
    fn execute_in_shared_slots(&self, folder: &Path, queue: &TaskQueue) -> Result<(), Error> {
        let is_drained = AtomicBool::new(false);
        let work = |number: &mut usize| {
            let slot = File::create(folder.join(format!("slot-{number}"))).at(folder)?;
            while matches!(slot.try_lock(), Err(TryLockError::WouldBlock)) {
                if is_drained.load(Ordering::Relaxed) || queue.stop.load(Ordering::Relaxed) {
                    return Ok(());
                }
                std::thread::sleep(SLOT_POLL);
            }
            let mut runner = None;
            while let Some(task) = queue.try_take(self.jobs) {
                let runner = match &mut runner {
                    Some(runner) => runner,
                    None => runner.insert(CaseRunner::new(
                        self.problem,
                        &self.solvers[0],
                        self.limits,
                        queue.stop,
                    )?),
                };
                queue.finish(&task, self.run_task(&task, runner, queue));
            }
            is_drained.store(true, Ordering::Relaxed);
            drop(slot);
            Ok(())
        };
        run_workers(&mut Vec::from_iter(0..self.jobs), work)?.into_iter().collect()
    }

    /// Makes every input, and returns the indices of those whose parameters meet the filter.
    pub fn cases_meeting(
        &self,
        filter: &Filter,
        stop: &Arc<AtomicBool>,
    ) -> Result<Vec<u64>, Error> {
        let (next, kept) = (AtomicU64::new(0), Mutex::new(Vec::new()));
        let work = |runner: &mut CaseRunner| {
            let folder = TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())?;
            let files = CaseFiles::new(folder.path(), "input");
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indices.take_while(|&index| index < self.inputs.list.count()) {
                if stop.load(Ordering::Relaxed) {
                    return Err(Error::Interrupted);
                }
                let (facts, _) = self.inputs.write(index, &files, false, runner)?;
                let variables = facts.variables.with_others(&facts.generator_variables);
                let mut cells: Vec<_> =
                    variables.iter().map(|(name, value)| (name, value.clone())).collect();
                cells.extend(
                    (facts.side > 0).then_some((SIZE, Variable::Number(facts.side as f64))),
                );
                cells.push(("case", Variable::parse(&self.inputs.list.name(index))));
                filter.check_names(&cells.iter().map(|cell| cell.0).collect::<Vec<_>>()).map_err(
                    |error| {
                        Error::Other(format!(
                            "{error}. Only an input's parameters are known before a run"
                        ))
                    },
                )?;
                lock(&kept).extend(filter.keeps(&cells).then_some(index));
            }
            Ok(())
        };
        run_workers(&mut self.runners(stop)?, work)?.into_iter().collect::<Result<(), _>>()?;
        let mut kept = std::mem::take(&mut *lock(&kept));
        kept.sort_unstable();
        Ok(kept)
    }

    fn run_task(
        &self,
        task: &Task,
        runner: &mut CaseRunner<'a>,
        queue: &TaskQueue,
    ) -> Result<TaskResult, Error> {
        if queue.stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        let case = self.inputs.list.name(task.case);
        let scratch;
        let files = match &task.folder {
            Some(folder) => CaseFiles::new(&folder.join(CASES), &case),
            None => {
                scratch = TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())?;
                CaseFiles::new(scratch.path(), &case)
            }
        };
        runner.settings.clone_from(&task.settings);
        runner.keep_pictures(task.folder.is_some());
        runner.solver = &self.solvers[task.solver];
        match self.run_case(task, &case, &files, runner, queue.warn) {
            Err(Error::Unjudged { reason, is_out_of_budget }) => {
                Ok(TaskResult::Unjudged { case: Unjudged { case, reason }, is_out_of_budget })
            }
            result => result.map(TaskResult::Judged),
        }
    }

    fn run_case(
        &self,
        task: &Task,
        case: &str,
        files: &CaseFiles,
        runner: &mut CaseRunner,
        warn: &dyn Fn(&str),
    ) -> Result<Record, Error> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let (input, input_sha1) =
            self.inputs.write(task.case, files, task.folder.is_some(), runner)?;
        let mut outcome = runner.run(case, files)?;
        drop(shared);
        if outcome.was_starved {
            if !self.has_warned_of_load.swap(true, Ordering::Relaxed) {
                warn(&format!(
                    "{case} ran out of time while it waited for a CPU, so the machine is busy. Such cases are run again alone. Try a smaller --jobs"
                ));
            }
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            outcome = runner.run(case, files)?;
        }
        let Outcome { assessment, usage, .. } = outcome;
        if let Some(warning) = &assessment.warning {
            warn(&format!("{case}: {warning}"));
        }
        // A solver's `[DATA]` line must not replace a parameter of the input.
        let variables = input
            .variables
            .with_others(&input.generator_variables)
            .with_others(&assessment.variables);
        Ok(Record {
            index: task.case,
            case: case.into(),
            size: input.side,
            input_sha1,
            verdict: assessment.verdict,
            detail: assessment.detail,
            score: assessment.score,
            cost: assessment.cost,
            wall_ms: usage.wall.as_micros() as f64 / 1e3,
            cpu_ms: usage.cpu.as_micros() as f64 / 1e3,
            peak_bytes: usage.peak_bytes,
            variables,
            generator_variables: Some(input.generator_variables)
                .filter(|it| !it.is_empty())
                .map(Box::new),
            picture: assessment.picture,
            host: None,
            no_score: assessment.has_no_score,
        })
    }
}
