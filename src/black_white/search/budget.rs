//! How far through its run a search is, by the clock or by a count of steps.

use std::time::Instant;

use crate::options::Clock;

/// A rough figure, used only to size the shares of side jobs.
const STEPS_PER_SECOND: f64 = 2e6;

#[derive(Clone, Copy)]
pub(in crate::black_white) struct Budget<'a> {
    clock: Clock<'a>,
    began: Instant,
    /// For each thread. With it, the clock can end a run but does not pace it.
    steps: Option<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(clock: Clock<'a>, steps: Option<u64>) -> Self {
        Self { clock, began: Instant::now(), steps }
    }

    /// A budget that begins now, and ends as this one does.
    pub fn rest(self) -> Self {
        Self::new(self.clock, self.steps)
    }

    fn seconds(&self) -> f64 {
        self.clock
            .deadline
            .map_or(0.0, |end| end.saturating_duration_since(self.began).as_secs_f64())
    }

    pub fn expected_steps(&self) -> u64 {
        self.steps.unwrap_or((self.seconds() * STEPS_PER_SECOND) as u64)
    }

    pub fn is_spent(&self) -> bool {
        self.steps == Some(0) || self.clock.is_over()
    }

    /// The share that is used after `steps_done`; 1 or more when the run must end.
    pub fn used(&self, steps_done: u64) -> f64 {
        match self.steps {
            Some(steps) if !self.is_spent() => steps_done as f64 / steps as f64,
            None if !self.clock.was_stopped() => {
                self.began.elapsed().as_secs_f64() / self.seconds().max(1e-9)
            }
            _ => 1.0,
        }
    }
}
