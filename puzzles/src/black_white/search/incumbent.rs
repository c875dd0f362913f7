//! The best answer and the best lower bound so far, and the callbacks that report them.

use std::time::{Duration, Instant};

use crate::Options;
use crate::black_white::{Board, Shift, judge};
use crate::random::Rng;

const TICK: Duration = Duration::from_millis(80);

pub(in crate::black_white) struct Incumbent<'a> {
    pub board: &'a Board,
    pub lower_bound: usize,
    /// Seeds every chain and construction.
    pub rng: Rng,
    shifts: Vec<Shift>,
    options: &'a Options,
    /// Called with each better answer and the current lower bound.
    on_better: &'a mut dyn FnMut(&[Shift], usize),
    last_tick: (Instant, f64),
}

impl<'a> Incumbent<'a> {
    pub fn new(
        board: &'a Board,
        first: Vec<Shift>,
        lower_bound: usize,
        options: &'a Options,
        on_better: &'a mut dyn FnMut(&[Shift], usize),
    ) -> Self {
        assert!(judge(board, &first).is_ok(), "the first answer must win");
        let rng = Rng::new(options.seed);
        let last_tick = (Instant::now(), 0.0);
        let mut incumbent =
            Self { board, lower_bound, rng, shifts: first, options, on_better, last_tick };
        incumbent.announce();
        incumbent
    }

    pub fn shifts(&self) -> &[Shift] {
        &self.shifts
    }

    pub fn len(&self) -> usize {
        self.shifts.len()
    }

    pub fn is_optimal(&self) -> bool {
        self.len() <= self.lower_bound
    }

    pub fn threads(&self) -> usize {
        self.options.threads.max(1)
    }

    /// Keeps `shifts` if they are shorter than the best, and the judge accepts them.
    pub fn offer(&mut self, shifts: Vec<Shift>) {
        if shifts.len() < self.len() {
            let verdict = judge(self.board, &shifts);
            debug_assert!(verdict.is_ok(), "the search offered a losing answer: {verdict:?}");
            if verdict.is_ok() {
                self.shifts = shifts;
                self.announce();
            }
        }
    }

    fn announce(&mut self) {
        self.options.report_progress(self.len());
        (self.on_better)(&self.shifts, self.lower_bound);
    }

    /// Reports `spent`, the fraction of the run that has passed, at most once per `TICK`.
    pub fn tick(&mut self, spent: f64) {
        if self.last_tick.0.elapsed() >= TICK {
            self.last_tick = (Instant::now(), spent.max(self.last_tick.1));
            self.options.report_tick(self.last_tick.1);
        }
    }
}
