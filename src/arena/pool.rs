//! The worker threads that `run`, `tune`, `stress` and the reports share.

use std::fmt::Display;
use std::sync::mpsc::{Receiver, sync_channel};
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

/// Gives `consume` the results of `work` in the order of `items`. Threads work a few items ahead, so
/// only a few results are in memory at once.
pub(crate) fn map_in_order<Item: Sync, Output: Send, Consumed>(
    items: &[Item],
    work: impl Fn(&Item) -> Output + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = Output>) -> Consumed,
) -> Consumed {
    /// More threads than this would only wait for `consume`.
    const MAX_THREADS: usize = 8;
    const ITEMS_AHEAD: usize = 2;
    let threads = if items.len() < 2 { 1 } else { cores().min(MAX_THREADS).min(items.len()) };
    thread::scope(|scope| {
        let start = |first: usize| -> Option<Receiver<Output>> {
            let (sender, receiver) = sync_channel(ITEMS_AHEAD);
            let mut results = items[first..].iter().step_by(threads).map(&work);
            let send_all = move || results.try_for_each(|result| sender.send(result).ok());
            thread::Builder::new().spawn_scoped(scope, send_all).ok().map(|_| receiver)
        };
        // This thread does the first share, and that of any thread that cannot be started.
        let shares: Vec<_> = std::iter::once(None).chain((1..threads).map(start)).collect();
        consume(&mut items.iter().zip(shares.iter().cycle()).map(|(item, share)| {
            share.as_ref().and_then(|share| share.recv().ok()).unwrap_or_else(|| work(item))
        }))
    })
}

pub(crate) fn cannot_start(jobs: usize, cause: impl Display) -> Error {
    Error::Other(format!("cannot start {jobs} jobs: {cause}. Try a smaller --jobs"))
}

/// Locks a mutex, even if a thread has panicked with it. That panic is reported by its own thread.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn results_come_in_order_and_may_be_left_unread() {
    let items: Vec<usize> = (0..100).collect();
    let double = |item: &usize| 2 * item;
    assert!(map_in_order(&items, double, |results| results.eq((0..200).step_by(2))));
    assert_eq!(map_in_order(&items, double, |results| results.nth(1)), Some(2));
    assert_eq!(map_in_order(&[], double, |results| results.count()), 0);
}
