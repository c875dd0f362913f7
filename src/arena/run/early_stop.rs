//! Passes a sweep's results to the sequential test, in the order of the cases.
//!
//! The order in which cases finish depends on their results, and would bias the test.

use std::collections::{BTreeMap, HashSet};

use crate::arena::stats::elimination::Elimination;
use crate::arena::stats::measure::Entry;
use crate::arena::store::format::{Manifest, Objective, Record};

pub(super) struct EarlyStop {
    pub test: Elimination,
    settings: usize,
    /// The index of the first case that the test has not seen.
    next: u64,
    objective: Objective,
    /// Results that arrived early, by case and setting.
    waiting: BTreeMap<(u64, usize), Entry>,
    /// The input's hash of each case that is waiting.
    hashes: BTreeMap<u64, String>,
    /// The hashes of the inputs that the test has seen. A copy of one is no new evidence.
    seen: HashSet<String>,
}

impl EarlyStop {
    pub fn new(manifest: &Manifest, settings: usize) -> Self {
        Self {
            test: Elimination::new(manifest, settings),
            settings,
            next: 0,
            objective: manifest.objective(),
            waiting: BTreeMap::new(),
            hashes: BTreeMap::new(),
            seen: HashSet::new(),
        }
    }

    /// `record` is `None` for a case that could not be judged.
    pub fn add(&mut self, index: u64, setting: usize, record: Option<&Record>) {
        self.waiting.insert((index, setting), Entry::new(index as u32, self.objective, record));
        self.hashes.extend(record.map(|record| (index, record.input_sha1.clone())));
        let is_ready = |this: &Self, setting: usize| {
            this.test.beaten_by(setting).is_some()
                || this.waiting.contains_key(&(this.next, setting))
        };
        while !self.test.is_settled() && (0..self.settings).all(|setting| is_ready(self, setting)) {
            let missing = Entry::new(self.next as u32, self.objective, None);
            let results: Vec<Entry> = (0..self.settings)
                .map(|setting| self.waiting.remove(&(self.next, setting)).unwrap_or(missing))
                .collect();
            if self.hashes.remove(&self.next).is_none_or(|hash| self.seen.insert(hash)) {
                self.test.observe(&results);
            }
            self.next += 1;
        }
    }

    pub fn has_use_for(&self, setting: usize) -> bool {
        !self.test.is_settled() && self.test.beaten_by(setting).is_none()
    }
}
