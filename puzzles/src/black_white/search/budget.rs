//! How far through its run a search is, by the clock or by a count of steps.

use std::time::{Duration, Instant};

use crate::options::Clock;

/// Rough annealing speed on a board of the contest's size. It is only used to plan schedules and to
/// limit smaller tasks.
const STEPS_PER_SECOND: f64 = 3e6;

/// A whole run, or a part of one.
#[derive(Clone, Copy)]
pub(in crate::black_white) struct Budget<'a> {
    pub clock: Clock<'a>,
    began: Instant,
    /// The step limit per thread. If it is set, steps measure progress, and the clock can only end
    /// the run early.
    steps: Option<u64>,
    /// The fractions of the whole run at which this part begins and ends.
    span: [f64; 2],
}

impl<'a> Budget<'a> {
    pub fn new(clock: Clock<'a>, steps: Option<u64>) -> Self {
        Self { clock, began: Instant::now(), steps, span: [0.0, 1.0] }
    }

    /// The fraction of this budget's time that has passed. It is 0 with a step limit, because
    /// `take` then moves the start of `span` instead.
    fn gone(&self) -> f64 {
        if self.steps.is_some() { 0.0 } else { self.used(0).min(1.0) }
    }

    /// Splits off a part that begins now, and has `share` of what is left.
    #[inline(never)]
    pub fn take(&mut self, share: f64) -> Self {
        let now = Instant::now();
        let begins = self.overall(self.gone());
        let ends = begins + share * (self.span[1] - begins);
        let mut part = Self { began: now, span: [begins, ends], ..*self };
        if let Some(steps) = &mut self.steps {
            let taken = (*steps as f64 * share) as u64;
            *steps -= taken.min(*steps);
            part.steps = Some(taken);
            self.span[0] = ends;
        } else {
            let part_of = |end: Instant| now + end.saturating_duration_since(now).mul_f64(share);
            part.clock.deadline = self.clock.deadline.map(part_of);
        }
        part
    }

    /// Moves the deadline earlier by `reserve`, but by at most half of the budget's time.
    pub fn less(mut self, reserve: Duration) -> Self {
        let reserve = reserve.min(Duration::from_secs_f64(self.seconds() / 2.0));
        self.clock.deadline = self.clock.deadline.map(|end| end - reserve);
        self
    }

    /// The fraction of this budget that holds about `steps` steps, capped at `most`.
    pub fn share_for(&self, steps: f64, most: f64) -> f64 {
        most.min(steps / self.expected_steps().max(1) as f64)
    }

    #[inline(never)]
    fn seconds(&self) -> f64 {
        self.clock
            .deadline
            .map_or(0.0, |end| end.saturating_duration_since(self.began).as_secs_f64())
    }

    pub fn expected_steps(&self) -> u64 {
        self.steps.unwrap_or((self.seconds() * STEPS_PER_SECOND) as u64)
    }

    /// The step limit, or `None` if only the clock limits this budget.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    pub fn is_spent(&self) -> bool {
        self.steps == Some(0) || self.clock.is_over()
    }

    /// The fraction of this budget that is used after `steps_done` steps; 1 or more when the run
    /// must end.
    #[inline(never)]
    pub fn used(&self, steps_done: u64) -> f64 {
        match self.steps {
            Some(steps) if !self.is_spent() => steps_done as f64 / steps as f64,
            None if !self.clock.was_stopped() && self.seconds() > 0.0 => {
                self.began.elapsed().as_secs_f64() / self.seconds()
            }
            _ => 1.0,
        }
    }

    /// Converts `used`, a fraction of this part, to a fraction of the whole run.
    pub fn overall(&self, used: f64) -> f64 {
        self.span[0] + used * (self.span[1] - self.span[0])
    }
}

#[test]
fn parts_share_out_the_steps_and_follow_one_another() {
    let options = crate::Options::new();
    let mut budget = Budget::new(options.start_clock(), Some(1000));
    let parts = [0.25, 0.5, 1.0].map(|share| budget.take(share));
    assert_eq!(parts.map(|part| part.expected_steps()), [250, 375, 375]);
    assert_eq!(parts.map(|part| part.overall(1.0)), [0.25, 0.625, 1.0]);
    assert!(budget.is_spent());
}
