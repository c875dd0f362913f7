//! The executor for this machine: one thread and one supervisor for each job.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use tempfile::TempDir;

use super::contender::Contender;
use super::inputs;
use super::queue::{Executor, TaskQueue};
use super::scheduler::{Task, TaskResult};
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::{cannot_start, run_workers, temporary_folder};
use crate::arena::problem::case_runner::{CaseRunner, Outcome};
use crate::arena::project::Cache;
use crate::arena::store::format::{Record, Setting, Unjudged};
use crate::arena::store::paths::{BEST_VARIABLE, CASES, CaseFiles};

pub(crate) struct LocalExecutor {
    pub jobs: usize,
}

impl Executor for LocalExecutor {
    fn execute(
        &self,
        contenders: &[Contender],
        tasks: u64,
        queue: &TaskQueue,
    ) -> Result<(), Error> {
        let (count, machine) = (tasks.min(self.jobs as u64) as usize, Machine::default());
        let jobs: Result<Vec<_>, _> =
            (0..count).map(|_| Job::new(contenders, &machine, queue.stop)).collect();
        let work = |job: &mut Job| {
            while let Some(task) = queue.take(count) {
                queue.finish(&task, job.run(&task, queue.warn));
            }
        };
        run_workers(&mut jobs.map_err(|cause| cannot_start(count, cause))?, work).map(drop)
    }
}

/// What the jobs of one machine share.
#[derive(Default)]
pub(crate) struct Machine {
    /// Each running case holds a read lock. A case that must run alone takes the write lock.
    load: RwLock<()>,
    has_warned_of_load: AtomicBool,
}

/// Runs one task at a time.
pub(crate) struct Job<'a> {
    contenders: &'a [Contender],
    machine: &'a Machine,
    stop: &'a AtomicBool,
    runner: CaseRunner<'a>,
    /// Holds the copy of the input that the solver and the tools get.
    folder: TempDir,
    cache: Cache,
}

impl<'a> Job<'a> {
    pub fn new(
        contenders: &'a [Contender],
        machine: &'a Machine,
        stop: &'a Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let Contender { problem, solver, draft, .. } = &contenders[0];
        let runner = CaseRunner::new(&**problem, solver, draft.manifest.limits, stop)?;
        Ok(Self {
            contenders,
            machine,
            stop,
            runner,
            folder: temporary_folder()?,
            cache: Cache::open()?,
        })
    }

    pub fn run(&mut self, task: &Task, warn: &dyn Fn(&str)) -> Result<TaskResult, Error> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        let Contender { problem, solver, draft, inputs, .. } = &self.contenders[task.contender];
        self.runner.switch_to(&**problem, solver, draft.manifest.limits);
        self.runner.settings.clone_from(&task.settings);
        self.runner.keep_pictures(task.folder.is_some());
        let case = inputs.list.name(task.case);
        let private = CaseFiles::new(self.folder.path(), &case);
        let cases = task.folder.as_ref().map_or(self.folder.path().into(), |it| it.join(CASES));
        let given_answer = draft.frozen.answers.get(&case).map(|sha1| self.cache.object(sha1));
        let files =
            CaseFiles { input: private.input, given_answer, ..CaseFiles::new(&cases, &case) };
        for folder in [&files.input, &files.output].into_iter().filter_map(|it| it.parent()) {
            case.contains('/').then(|| fs::create_dir_all(folder)).transpose().at(folder)?;
        }
        let result = self.run_case(task, &case, &files, warn);
        let unkept = [files.answer(), files.best(), files.output, files.errors]
            .into_iter()
            .filter(|_| task.folder.is_none());
        unkept.chain([files.input]).for_each(|path| _ = fs::remove_file(path));
        match result {
            Err(Error::Unjudged { reason, is_out_of_budget }) => {
                Ok(TaskResult::Unjudged { case: Unjudged { case, reason }, is_out_of_budget })
            }
            result => result.map(TaskResult::Judged),
        }
    }

    fn run_case(
        &mut self,
        task: &Task,
        case: &str,
        files: &CaseFiles,
        warn: &dyn Fn(&str),
    ) -> Result<Record, Error> {
        let (contender, machine) = (&self.contenders[task.contender], self.machine);
        let shared = machine.load.read().unwrap_or_else(PoisonError::into_inner);
        let kept =
            task.folder.as_ref().map(|_| (files.with_ending("in"), contender.equal_inputs(case)));
        let kept = kept.as_ref().map(|(path, others)| (&**path, &others[..]));
        let (input, input_sha1) =
            contender.inputs.write(task.case, files, kept, &mut self.runner)?;
        let frozen = &contender.draft.frozen;
        let answer_sha1 = frozen.answers.get(case);
        if let Some(((answer, sha1), (_, others))) =
            files.given_answer.as_ref().zip(answer_sha1).zip(kept)
        {
            let others: Vec<_> = others.iter().map(|input| input.with_extension("ans")).collect();
            inputs::store(&files.answer(), sha1, others.iter(), || {
                inputs::copy(answer, &files.answer())
            })?;
        } else if contender.problem.exact().is_some() {
            // The reference must not write into a file that an earlier attempt shares with other runs.
            _ = fs::remove_file(files.answer());
        }
        if let Some(best) = frozen.best.get(&input_sha1).map(|sha1| self.cache.object(sha1)) {
            let copy = std::path::absolute(files.best()).at(&best)?;
            inputs::copy(&best, &copy).at(&best)?;
            let value = copy.to_string_lossy().into_owned();
            self.runner.settings.push(Setting { name: BEST_VARIABLE.into(), value });
        }
        let mut outcome = self.runner.run(case, files)?;
        drop(shared);
        if outcome.was_starved {
            if !machine.has_warned_of_load.swap(true, Ordering::Relaxed) {
                warn(&format!(
                    "{case} ran out of time while it waited for a CPU, so the machine is busy. Such cases are run again alone. Try a smaller --jobs"
                ));
            }
            let _alone = machine.load.write().unwrap_or_else(PoisonError::into_inner);
            outcome = self.runner.run(case, files)?;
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
            answer_sha1: answer_sha1.map(|it| it.as_str().into()),
            verdict: assessment.verdict,
            detail: assessment.detail,
            score: assessment.score,
            cost: assessment.cost,
            wall_ms: usage.wall.as_micros() as f64 / 1e3,
            cpu_ms: usage.cpu.as_micros() as f64 / 1e3,
            peak_bytes: usage.peak_bytes,
            variables,
            picture: assessment.picture,
            no_score: assessment.has_no_score,
            ..Record::default()
        })
    }
}

impl Contender {
    /// Returns the paths at which other runs may keep the same input.
    pub fn equal_inputs(&self, case: &str) -> Vec<PathBuf> {
        self.donors.iter().map(|run| CaseFiles::new(&run.join(CASES), case).input).collect()
    }
}
