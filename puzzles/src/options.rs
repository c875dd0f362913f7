//! The limits of a search, and the ways to stop it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The budget of a search. Each solver says which parts it uses, and what it does by default.
///
/// ```
/// use std::time::Duration;
///
/// let options = gridwright::Options::new().time(Duration::from_secs(2)).threads(2);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    time: Option<Duration>,
    deadline: Option<Instant>,
    stop: Option<Arc<AtomicBool>>,
    progress: Option<Arc<dyn Fn(usize) + Send + Sync>>,
    tick: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    pub(crate) iterations: Option<u64>,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) memory: Option<u64>,
}

impl Options {
    /// One thread, seed 0, and each solver's default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the wall time of each call that is given these options.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Ends every call at this moment, or when its [`time`](Self::time) is up if that is sooner.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self
    }

    /// Runs the search for a number of steps instead of a time. The same count, seed and number of
    /// threads then give the same answer, unless a time limit ends the search first.
    pub fn iterations(mut self, iterations: u64) -> Self {
        self.iterations = Some(iterations);
        self
    }

    /// Sets how many threads work on one case.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Seeds the search's random numbers.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Limits the memory of an exact search, in bytes.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Ends the search early, with the best result so far, once `flag` is set.
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = Some(flag);
        self
    }

    /// Calls `report`, from any thread, with the cost of each better answer as it is found.
    pub fn on_progress(mut self, report: impl Fn(usize) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Calls `tick` about ten times a second during a Black and White search, with the fraction of
    /// the budget that is spent, from 0 to 1. Unlike [`on_progress`](Self::on_progress), the calls
    /// come at a steady rate.
    pub fn on_tick(mut self, tick: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.tick = Some(Arc::new(tick));
        self
    }

    pub(crate) fn report_tick(&self, spent: f64) {
        if let Some(tick) = &self.tick {
            tick(spent.clamp(0.0, 1.0));
        }
    }

    pub(crate) fn report_progress(&self, cost: usize) {
        if let Some(report) = &self.progress {
            report(cost);
        }
    }

    /// Starts the clock of one call.
    #[doc(hidden)]
    pub fn start_clock(&self) -> Clock<'_> {
        let own_deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Clock {
            deadline: own_deadline.into_iter().chain(self.deadline).min(),
            stop: self.stop.as_deref(),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("time", &self.time)
            .field("deadline", &self.deadline)
            .field("iterations", &self.iterations)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

/// The deadline and the stop flag of one call.
#[derive(Clone, Copy)]
pub struct Clock<'a> {
    pub deadline: Option<Instant>,
    stop: Option<&'a AtomicBool>,
}

impl Clock<'_> {
    pub fn was_stopped(&self) -> bool {
        self.stop.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Returns a clock that ignores the stop flag. It ends after `grace`, or at this clock's
    /// deadline if that is sooner.
    pub fn with_grace(&self, grace: Duration) -> Self {
        let end = Instant::now() + grace;
        Self { deadline: Some(self.deadline.map_or(end, |deadline| deadline.min(end))), stop: None }
    }

    #[inline(never)]
    pub fn is_over(&self) -> bool {
        self.was_stopped() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}
