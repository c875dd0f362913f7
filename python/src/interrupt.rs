//! Runs a search so that other Python threads keep running and Ctrl-C ends it.
//!
//! Python handles signals only on its main thread, and only between calls. So the search runs on
//! a thread of its own, while the calling thread waits and checks for signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{panic, thread};

use gridwright::Options;
use pyo3::prelude::*;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub fn interruptible<T: Send>(
    py: Python<'_>,
    options: Options,
    search: impl FnOnce(Options) -> T + Send,
) -> PyResult<T> {
    interruptible_with_events(py, options, |options, _| search(options), |()| Ok(()))
}

/// Also passes each event that the search sends to `on_event`, on the calling thread.
/// An error from `on_event` ends the search, as Ctrl-C does.
pub fn interruptible_with_events<T: Send, Event: Send>(
    py: Python<'_>,
    options: Options,
    search: impl FnOnce(Options, &Sender<Event>) -> T + Send,
    mut on_event: impl FnMut(Event) -> PyResult<()>,
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let options = options.stop_when(Arc::clone(&stop));
    let (sender, mut receiver) = mpsc::channel();
    thread::scope(|scope| {
        let worker =
            thread::Builder::new().spawn_scoped(scope, move || search(options, &sender))?;
        let mut wait = || loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(SIGNAL_CHECK_INTERVAL)) {
                Ok(event) => on_event(event)?,
                Err(RecvTimeoutError::Timeout) => {}
                // The worker drops the sender when the search has ended.
                Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
            }
            py.check_signals()?;
        };
        let waited = wait();
        stop.store(true, Ordering::Relaxed);
        let result =
            py.detach(|| worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause));
        waited.map(|()| result)
    })
}
