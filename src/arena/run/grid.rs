//! The scheduler of a plain run or a sweep: every variant on every case of the shard.

use super::early_stop::EarlyStop;
use super::plan::{Plan, Variant};
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::store::format::{Manifest, Record, Verdict};

/// With early stopping or `--fail-fast`, no new case starts while this many tasks per slot are
/// unfinished. An executor that takes tasks in bulk would otherwise run everything before it stops.
const LOOK_AHEAD: usize = 8;

pub(super) struct GridScheduler<'a> {
    plan: &'a Plan<'a>,
    variants: &'a [Variant],
    builds: usize,
    /// Whether `--fail-fast` has seen a failure.
    is_halted: bool,
    /// For each variant, the cases that an earlier run of the same command recorded.
    is_recorded: Vec<Vec<bool>>,
    /// The next task, as `case * variants.len() + variant`, where `case` counts within the shard.
    /// All variants of a case run close together, so that a change in the machine's load affects
    /// them equally.
    position: u64,
    shard_size: u64,
    running: usize,
    early_stop: Option<EarlyStop>,
}

impl<'a> GridScheduler<'a> {
    pub fn new(
        plan: &'a Plan,
        variants: &'a [Variant],
        builds: usize,
        manifest: &Manifest,
    ) -> Self {
        let cases = manifest.cases.count();
        Self {
            plan,
            variants,
            builds,
            is_halted: false,
            is_recorded: vec![vec![false; cases as usize]; variants.len()],
            position: 0,
            shard_size: plan.shard.indices(cases).count() as u64,
            running: 0,
            early_stop: (plan.stops_early && variants.len() > 1)
                .then(|| EarlyStop::new(manifest, variants.len())),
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
        let (variants, shard) = (self.variants, self.plan.shard);
        let count = variants.len() as u64;
        let is_far_ahead =
            self.running >= LOOK_AHEAD * slots && self.position.is_multiple_of(count);
        if self.is_halted
            || ((self.early_stop.is_some() || self.plan.stops_at_failure) && is_far_ahead)
        {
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
                let folder = (!self.plan.purpose.keeps_only_scores())
                    .then(|| variants[variant].folder.clone());
                let solver = variant.min(self.builds - 1);
                return Some(Task { case, variant, solver, settings, folder });
            }
        }
        None
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        self.running -= 1;
        let has_failed =
            matches!(&result, TaskResult::Judged(record) if record.verdict != Verdict::Accepted);
        self.is_halted |= has_failed && self.plan.stops_at_failure;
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
