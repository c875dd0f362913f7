//! The pool of worker threads that `run`, `tune` and `stress` share.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use tempfile::TempDir;

use super::error::{AtPath, Error};

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Makes a folder for a worker's own files, which is deleted when it is dropped.
pub(crate) fn temporary_folder() -> Result<TempDir, Error> {
    TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())
}

/// Runs `work` once for each worker, each on its own thread, and returns the results in order.
///
/// No work begins until every thread has started. Otherwise a machine that is short of processes
/// would fail to start a solver, and the solver would get the blame.
pub(crate) fn run_workers<Worker: Send, Output: Send>(
    workers: &mut [Worker],
    work: impl Fn(&mut Worker) -> Output + Sync,
) -> Result<Vec<Output>, Error> {
    let jobs = workers.len();
    let all_started = Mutex::new(false);
    let work_if_all_started = |worker| {
        let may_begin = *lock(&all_started);
        may_begin.then(|| work(worker))
    };
    thread::scope(|scope| {
        let mut gate = lock(&all_started);
        let spawn =
            |worker| thread::Builder::new().spawn_scoped(scope, || work_if_all_started(worker));
        let threads: Result<Vec<_>, _> = workers.iter_mut().map(spawn).collect();
        *gate = threads.is_ok();
        drop(gate);
        let join = |thread: thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        Ok(threads
            .map_err(|cause| cannot_start(jobs, cause))?
            .into_iter()
            .filter_map(join)
            .collect())
    })
}

pub(crate) fn cannot_start(jobs: usize, cause: impl Display) -> Error {
    Error::Other(format!("cannot start {jobs} jobs: {cause}. Try a smaller --jobs"))
}

/// Locks a mutex, even if a thread has panicked with it. That panic is reported by its own thread.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
