//! The task queue between a scheduler and an executor. The executor may use it from many threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::contender::Contender;
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::pool::lock;

/// Turns tasks into results, on this machine or on others.
pub(crate) trait Executor: Sync {
    /// Takes tasks until the queue has no more, and finishes each task that it took. There are
    /// at most `tasks`.
    fn execute(&self, contenders: &[Contender], tasks: u64, queue: &TaskQueue)
    -> Result<(), Error>;
}

/// Runs every task of the scheduler, and returns the first error.
pub(crate) fn run_tasks(
    executor: &dyn Executor,
    contenders: &[Contender],
    tasks: u64,
    scheduler: &mut dyn Scheduler,
    stop: &Arc<AtomicBool>,
    warn: &(dyn Fn(&str) + Sync),
) -> Result<(), Error> {
    let state = Mutex::new(State { scheduler, running: 0, waiting: 0, error: None });
    let queue = TaskQueue { state, has_changed: Condvar::new(), stop, warn };
    let executed = executor.execute(contenders, tasks, &queue);
    lock(&queue.state).error.take().map_or(executed, Err)
}

pub(crate) struct TaskQueue<'a> {
    state: Mutex<State<'a>>,
    has_changed: Condvar,
    /// Ctrl-C sets this flag, and so does the first error. Running solvers are then killed.
    pub stop: &'a Arc<AtomicBool>,
    pub warn: &'a (dyn Fn(&str) + Sync),
}

struct State<'a> {
    scheduler: &'a mut dyn Scheduler,
    /// Tasks that have been taken and not yet finished.
    running: usize,
    /// Threads that are waiting for a task.
    waiting: usize,
    error: Option<Error>,
}

impl State<'_> {
    fn next_task(&mut self, slots: usize) -> Option<Task> {
        let task = if self.error.is_none() { self.scheduler.next_task(slots) } else { None };
        self.running += usize::from(task.is_some());
        task
    }
}

impl TaskQueue<'_> {
    /// Waits for the next task. Returns `None` when the run is over.
    pub fn take(&self, slots: usize) -> Option<Task> {
        let mut state = lock(&self.state);
        loop {
            let task = state.next_task(slots);
            if task.is_some() || state.running == 0 || state.error.is_some() {
                return task;
            }
            state.waiting += 1;
            state = self.has_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
        }
    }

    /// Returns the next task, if there is one now.
    pub fn try_take(&self, slots: usize) -> Option<Task> {
        lock(&self.state).next_task(slots)
    }

    pub fn note_host(&self, host: &str, machine: &str) {
        lock(&self.state).scheduler.observe_host(host, machine);
    }

    /// After an error no new task begins, but the results of other tasks are still observed.
    pub fn finish(&self, task: &Task, result: Result<TaskResult, Error>) {
        let mut state = lock(&self.state);
        state.running -= 1;
        if let Err(error) = result.and_then(|result| state.scheduler.observe(task, result)) {
            state.error.get_or_insert(error);
            self.stop.store(true, Ordering::Relaxed);
        }
        // Waking costs a system call even when no thread waits.
        if state.waiting > 0 {
            self.has_changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::pool::run_workers;
    use crate::arena::store::format::Unjudged;

    /// This scheduler hands out three tasks at a time, and only when the last three have finished.
    #[derive(Default)]
    struct Generations {
        given: u64,
        observed: Vec<u64>,
    }

    impl Scheduler for Generations {
        fn next_task(&mut self, _slots: usize) -> Option<Task> {
            let case = self.given;
            let is_due = case < 30 && case / 3 <= self.observed.len() as u64 / 3;
            self.given += u64::from(is_due);
            is_due.then(|| Task {
                case,
                variant: 0,
                contender: 0,
                settings: Vec::new(),
                folder: None,
            })
        }

        fn observe(&mut self, task: &Task, _: TaskResult) -> Result<(), Error> {
            self.observed.push(task.case);
            Ok(())
        }
    }

    struct FiveThreads {
        failing_case: u64,
    }

    impl Executor for FiveThreads {
        fn execute(&self, _: &[Contender], _: u64, queue: &TaskQueue) -> Result<(), Error> {
            let work = |_: &mut ()| {
                while let Some(task) = queue.take(5) {
                    let case = Unjudged { case: String::new(), reason: String::new() };
                    let result = TaskResult::Unjudged { case, is_out_of_budget: false };
                    let fails = task.case == self.failing_case;
                    queue.finish(&task, if fails { Err(Error::Interrupted) } else { Ok(result) });
                }
            };
            run_workers(&mut [(); 5], work).map(drop)
        }
    }

    fn run(failing_case: u64) -> (bool, Vec<u64>) {
        let mut scheduler = Generations::default();
        let executor = FiveThreads { failing_case };
        let result = run_tasks(&executor, &[], 30, &mut scheduler, &Arc::default(), &|_| ());
        scheduler.observed.sort_unstable();
        (result.is_ok(), scheduler.observed)
    }

    #[test]
    fn idle_workers_wait_for_the_tasks_that_later_results_bring() {
        assert_eq!(run(u64::MAX), (true, (0..30).collect()));
    }

    #[test]
    fn an_error_ends_the_run_and_the_tasks_under_way_still_count() {
        assert_eq!(run(5), (false, vec![0, 1, 2, 3, 4]));
    }
}
