//! Gives tasks to an `Engine` (ssh or Slurm) in rounds, and turns the hosts' reports into results.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Destination;
use super::job::{Job, text};
use super::messages::{Packed, RemoteTask, Report};
use super::slurm::Slurm;
use super::ssh::SshHosts;
use crate::arena::error::{AtPath, Error};
use crate::arena::run::Plan;
use crate::arena::run::queue::{Executor, TaskQueue};
use crate::arena::run::scheduler::{Task, TaskResult};
use crate::arena::solver::Solver;
use crate::arena::solver::named_files::absolute;
use crate::arena::store::paths::{CASES, CaseFiles};

/// A longer run takes several rounds, so that its tasks need not all be in memory.
const MAX_TASKS_IN_ROUND: usize = 200_000;
/// A failed host loses its batches, so a few rounds without a result are allowed.
const MAX_IDLE_ROUNDS: usize = 3;

/// The tasks of one case. They go to one host, so that a sweep compares settings on the same
/// machine.
pub(super) type Group = Vec<RemoteTask>;

pub(super) trait Engine {
    /// Returns how many tasks can run at a time. This is 0 if every host has failed.
    fn slots(&self) -> usize;

    /// Runs the groups, and returns when nothing runs any more. `on_report` returns whether any
    /// result is still to come.
    fn run_round(
        &mut self,
        groups: Vec<Group>,
        stop: &AtomicBool,
        on_report: &mut dyn FnMut(Report) -> bool,
    ) -> Result<(), Error>;
}

pub(crate) struct RemoteExecutor<'a> {
    pub plan: &'a Plan<'a>,
    pub solvers: &'a [Solver],
    pub destination: &'a Destination,
}

impl Executor for RemoteExecutor<'_> {
    fn execute(&self, queue: &TaskQueue) -> Result<(), Error> {
        let Some(first) = queue.try_take(1) else { return Ok(()) };
        let (mut job, contents) = Job::of(self.plan, self.solvers)?;
        job.slots = self.plan.remote_jobs;
        let mut pending = BTreeMap::from([(0, first)]);
        let mut on_report = |report| self.hear(report, &mut BTreeMap::new(), queue);
        let mut engine: Box<dyn Engine> = match self.destination {
            Destination::Hosts(hosts) => {
                Box::new(SshHosts::connect(hosts, &job, &contents, queue.stop, &mut on_report)?)
            }
            Destination::Slurm(flags) => Box::new(Slurm::stage(flags, job, &contents)?),
        };
        let (mut next_id, mut idle_rounds) = (1.., 0);
        loop {
            if queue.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let tasks = std::iter::from_fn(|| queue.try_take(engine.slots().max(1)))
                .take(MAX_TASKS_IN_ROUND);
            pending.extend(tasks.zip(&mut next_id).map(|(task, id)| (id, task)));
            if pending.is_empty() {
                return Ok(());
            }
            if engine.slots() == 0 || idle_rounds == MAX_IDLE_ROUNDS {
                return Err(Error::NoHostLeft);
            }
            let before = pending.len();
            engine.run_round(self.groups(&pending), queue.stop, &mut |report| {
                self.hear(report, &mut pending, queue);
                !pending.is_empty()
            })?;
            idle_rounds = if pending.len() == before { idle_rounds + 1 } else { 0 };
        }
    }
}

impl RemoteExecutor<'_> {
    fn groups(&self, pending: &BTreeMap<u64, Task>) -> Vec<Group> {
        let inputs: Vec<_> = self.plan.inputs.paths().collect();
        let mut places = HashMap::new();
        let mut groups: Vec<Group> = Vec::new();
        for (&id, task) in pending {
            let place = *places.entry(task.case).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(RemoteTask {
                id,
                case: self.plan.inputs.list.name(task.case),
                input: inputs.get(task.case as usize).map(|path| text(&absolute(path))),
                solver: task.solver,
                settings: task.settings.clone(),
                keeps_files: task.folder.is_some(),
            });
        }
        groups
    }

    fn hear(&self, report: Report, pending: &mut BTreeMap<u64, Task>, queue: &TaskQueue) {
        match report {
            Report::Result { id, result, files } => {
                if let Some(task) = pending.remove(&id) {
                    queue.finish(&task, self.keep(&task, *result, &files));
                }
            }
            Report::Ready { host, machine, .. } => queue.note_host(&host, &machine),
            Report::Warning(warning) => (queue.warn)(&warning),
            Report::Failed { .. } if queue.stop.load(Ordering::Relaxed) => {}
            Report::Failed { host, cause } => (queue.warn)(&format!(
                "{host} is left out, and its cases go to the others: {cause}"
            )),
            Report::Needs(_) => {}
        }
    }

    /// Stores the files of a result. The host's file contents are trusted, but its file names are
    /// not.
    fn keep(
        &self,
        task: &Task,
        mut result: TaskResult,
        files: &[(String, Packed)],
    ) -> Result<TaskResult, Error> {
        let case = self.plan.inputs.list.name(task.case);
        match &mut result {
            TaskResult::Judged(record) => (record.index, record.case) = (task.case, case.clone()),
            TaskResult::Unjudged { case: unjudged, .. } => unjudged.case.clone_from(&case),
        }
        let Some(folder) = &task.folder else { return Ok(result) };
        let paths = CaseFiles::new(&folder.join(CASES), &case);
        fs::create_dir_all(paths.input.parent().unwrap_or(folder)).at(folder)?;
        for (ending, packed) in files.iter().filter(|(ending, _)| !ending.contains(['/', '\\'])) {
            let path = paths.with_ending(ending);
            let content = packed.unpack().at(&path)?;
            if ending == "in" {
                self.plan.inputs.store_received(&case, &path, &content)?;
            } else {
                fs::write(&path, content).at(&path)?;
            }
        }
        Ok(result)
    }
}
