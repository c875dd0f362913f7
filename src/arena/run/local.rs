//! The executor for this machine: one thread and one supervisor for each job.

use std::sync::atomic::Ordering;

use tempfile::TempDir;

use super::inputs::Inputs;
use super::queue::{Executor, TaskQueue};
use super::scheduler::{Task, TaskResult};
use crate::arena::case_runner::{CaseRunner, Outcome};
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::{cannot_start, run_workers};
use crate::arena::problem::Problem;
use crate::arena::solver::Solver;
use crate::arena::store::format::{Limits, Record, Unjudged};
use crate::arena::store::paths::{CASES, CaseFiles};

pub(crate) struct LocalExecutor<'a> {
    pub problem: &'a dyn Problem,
    pub inputs: &'a Inputs,
    pub solver: &'a Solver,
    pub limits: Limits,
    pub jobs: usize,
}

impl Executor for LocalExecutor<'_> {
    fn execute(&self, queue: &TaskQueue) -> Result<(), Error> {
        let start = |_| CaseRunner::new(self.problem, self.solver, self.limits, queue.stop);
        let runners: Result<Vec<_>, _> = (0..self.jobs).map(start).collect();
        let mut runners = runners.map_err(|cause| cannot_start(self.jobs, cause))?;
        let work = |runner: &mut CaseRunner| {
            while let Some(task) = queue.take(self.jobs) {
                queue.finish(&task, self.run_task(&task, runner, queue));
            }
        };
        run_workers(&mut runners, work).map(drop)
    }
}

impl LocalExecutor<'_> {
    fn run_task(
        &self,
        task: &Task,
        runner: &mut CaseRunner,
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
        match self.run_case(task.case, &case, &files, runner, queue.warn) {
            Err(Error::Unjudged { reason, is_out_of_budget }) => {
                Ok(TaskResult::Unjudged { case: Unjudged { case, reason }, is_out_of_budget })
            }
            result => result.map(TaskResult::Judged),
        }
    }

    fn run_case(
        &self,
        index: u64,
        case: &str,
        files: &CaseFiles,
        runner: &mut CaseRunner,
        warn: &dyn Fn(&str),
    ) -> Result<Record, Error> {
        let (mut input, input_sha1) = self.inputs.write(index, files, runner)?;
        let Outcome { assessment, usage } = runner.run(case, files)?;
        if let Some(warning) = &assessment.warning {
            warn(&format!("{case}: {warning}"));
        }
        input.variables.extend(&assessment.variables);
        Ok(Record {
            index,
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
            variables: input.variables,
            picture: assessment.picture,
            host: None,
        })
    }
}
