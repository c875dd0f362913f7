//! The best answer and the best bound so far.

use std::sync::Mutex;
use std::sync::PoisonError;

use crate::Options;
use crate::black_white::{Board, Shift, judge};

pub(in crate::black_white) struct Progress<'a> {
    pub board: &'a Board,
    pub options: &'a Options,
    pub lower_bound: usize,
    best: Vec<Shift>,
    /// The shortest length reported, which threads share so that reports only ever fall.
    reported: Mutex<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(
        board: &'a Board,
        first: Vec<Shift>,
        lower_bound: usize,
        options: &'a Options,
    ) -> Self {
        assert!(judge(board, &first).is_ok(), "the constructed answer must win");
        let progress =
            Self { board, options, lower_bound, best: first, reported: Mutex::new(usize::MAX) };
        progress.report(progress.best.len());
        progress
    }

    pub fn best(&self) -> &[Shift] {
        &self.best
    }

    pub fn best_length(&self) -> usize {
        self.best.len()
    }

    pub fn is_optimal(&self) -> bool {
        self.best.len() <= self.lower_bound
    }

    /// Keeps `shifts` if they are shorter than the best, and the judge accepts them.
    pub fn offer(&mut self, shifts: Vec<Shift>) {
        if shifts.len() < self.best.len() {
            let verdict = judge(self.board, &shifts);
            debug_assert!(verdict.is_ok(), "the search offered a losing answer: {verdict:?}");
            if verdict.is_ok() {
                self.report(shifts.len());
                self.best = shifts;
            }
        }
    }

    pub fn report(&self, length: usize) {
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        if length < *reported {
            *reported = length;
            self.options.report_progress(length);
        }
    }

    pub fn into_best(self) -> Vec<Shift> {
        self.best
    }
}
