//! The interface between choosing tasks and running them.

use std::path::PathBuf;

use crate::arena::error::Error;
use crate::arena::store::format::{Record, Setting, Unjudged};

/// One run of the solver: a setting on a case.
#[derive(Clone)]
pub(crate) struct Task {
    /// The index of the case among the contender's inputs.
    pub case: u64,
    /// The scheduler's own number for the setting.
    pub variant: usize,
    /// The index of the contender that runs it.
    pub contender: usize,
    pub settings: Vec<Setting>,
    /// The run's folder, which keeps the case's files. Without one, the files are thrown away.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) enum TaskResult {
    Judged(Record),
    /// The problem's tools failed, or the judge ran out of time or memory.
    Unjudged {
        case: Unjudged,
        is_out_of_budget: bool,
    },
}

/// Chooses the tasks, and learns from their results.
pub(crate) trait Scheduler: Send {
    /// Returns the next task, or `None` if there is none until another result has arrived.
    /// The run ends when there is no next task and no task is running.
    ///
    /// `slots` is the number of tasks that the executor can run at a time.
    fn next_task(&mut self, slots: usize) -> Option<Task>;

    /// Results arrive in any order. An error stops the run.
    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error>;

    /// Receives the processor model of a host that may send results.
    fn observe_host(&mut self, _host: &str, _machine: &str) {}
}
