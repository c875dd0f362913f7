//! The scheduler of a plain run or a sweep: every variant on every case of the shard.

use super::early_stop::EarlyStop;
use super::plan::Plan;
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::store::format::{Manifest, Record};

/// With early stopping, at most this many tasks for each slot are given out without a result.
/// An executor that takes tasks in bulk would otherwise run the whole sweep before any stop.
const LOOK_AHEAD: usize = 8;

pub(super) struct GridScheduler<'a> {
    plan: &'a Plan<'a>,
    /// For each variant, the cases that an earlier run of the same command recorded.
    is_recorded: Vec<Vec<bool>>,
    /// The next case of the shard, and within it the next variant. All variants of a case run
    /// close together, so that a change in the machine's load affects them equally.
    position: u64,
    shard_size: u64,
    running: usize,
    early_stop: Option<EarlyStop>,
}

impl<'a> GridScheduler<'a> {
    pub fn new(plan: &'a Plan, manifest: &Manifest) -> Self {
        let (cases, variants) = (manifest.cases.count(), plan.variants.len());
        Self {
            plan,
            is_recorded: vec![vec![false; cases as usize]; variants],
            position: 0,
            shard_size: plan.shard.indices(cases).count() as u64,
            running: 0,
            early_stop: plan.stops_early.then(|| EarlyStop::new(manifest, variants)),
        }
    }

    /// Takes a result from an earlier run. Returns false if that case already has one.
    pub fn resume(&mut self, variant: usize, record: &Record) -> bool {
        let is_new =
            !std::mem::replace(&mut self.is_recorded[variant][record.index as usize], true);
        if let Some(early_stop) = self.early_stop.as_mut().filter(|_| is_new) {
            early_stop.add(record.index, variant, Some(record));
        }
        is_new
    }

    /// Returns the variant that early stopping found to be better than this one.
    pub fn beaten_by(&self, variant: usize) -> Option<usize> {
        self.early_stop.as_ref()?.test.beaten_by(variant)
    }
}

impl Scheduler for GridScheduler<'_> {
    fn next_task(&mut self, slots: usize) -> Option<Task> {
        let Plan { variants, shard, .. } = self.plan;
        let count = variants.len() as u64;
        let is_far_ahead =
            self.running >= LOOK_AHEAD * slots && self.position.is_multiple_of(count);
        if self.early_stop.is_some() && is_far_ahead {
            return None;
        }
        while self.position / count < self.shard_size {
            let case = shard.number - 1 + self.position / count * shard.count;
            let variant = (self.position % count) as usize;
            self.position += 1;
            let is_needed = self.early_stop.as_ref().is_none_or(|stop| stop.has_use_for(variant));
            if is_needed && !self.is_recorded[variant][case as usize] {
                self.running += 1;
                let settings = variants[variant].settings.clone();
                let folder = Some(variants[variant].folder.clone());
                return Some(Task { case, variant, settings, folder });
            }
        }
        None
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        self.running -= 1;
        if let Some(early_stop) = &mut self.early_stop {
            let record = match &result {
                TaskResult::Judged(record) => Some(record),
                TaskResult::Unjudged { .. } => None,
            };
            early_stop.add(task.case, task.variant, record);
        }
        Ok(())
    }
}
