//! The scheduler of a plain run, a sweep or an extension: every variant on each of its cases.

use super::contender::Draft;
use super::early_stop::EarlyStop;
use super::runner::Heat;
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::store::format::{CaseList, Record, Verdict};

/// With early stopping or `--fail-fast`, no new case starts while this many tasks per slot are
/// unfinished. An executor that takes tasks in bulk would otherwise run everything before it stops.
const LOOK_AHEAD: usize = 8;

pub(super) struct GridScheduler<'a> {
    heat: &'a Heat<'a>,
    /// For each variant, its cases and whether it keeps their files.
    cases: Vec<(CaseList, bool)>,
    /// Whether `--fail-fast` has seen a failure.
    is_halted: bool,
    /// For each variant, the cases that an earlier part of the run recorded.
    is_recorded: Vec<Vec<bool>>,
    /// For each variant, the index of the first case that has not been looked at.
    next: Vec<u64>,
    /// The seed, or else the index, of the last task's case.
    last_turn: Option<u64>,
    running: usize,
    early_stop: Option<EarlyStop>,
}

impl<'a> GridScheduler<'a> {
    pub fn new(heat: &'a Heat, drafts: &[Draft]) -> Self {
        let manifests = || drafts.iter().map(|draft| &draft.manifest);
        Self {
            heat,
            cases: manifests()
                .map(|it| (it.cases.clone(), !it.purpose.keeps_only_scores()))
                .collect(),
            is_halted: false,
            is_recorded: manifests().map(|it| vec![false; it.cases.count() as usize]).collect(),
            next: vec![heat.shard.number - 1; drafts.len()],
            last_turn: None,
            running: 0,
            early_stop: (heat.stops_early && drafts.len() > 1)
                .then(|| EarlyStop::new(&drafts[0].manifest, drafts.len())),
        }
    }

    /// Returns the seed, or else the index, of the next case that a variant needs.
    fn turn(&mut self, variant: usize) -> Option<u64> {
        let next = &mut self.next[variant];
        while *self.is_recorded[variant].get(*next as usize)? {
            *next += self.heat.shard.count;
        }
        let is_needed = self.early_stop.as_ref().is_none_or(|stop| stop.has_use_for(variant));
        is_needed.then(|| match &self.cases[variant].0 {
            CaseList::Generated { seeds, .. } => seeds.get(*next),
            CaseList::Files { .. } => *next,
        })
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
        // All variants of a case run close together, so that a change in the machine's load affects
        // them equally. They take turns at going first.
        let count = self.next.len();
        let place = |turn: u64, variant: usize| (variant + count - turn as usize % count) % count;
        let turns = (0..count).filter_map(|variant| Some((self.turn(variant)?, variant)));
        let (turn, variant) = turns.min_by_key(|&(turn, variant)| (turn, place(turn, variant)))?;
        let may_stop = self.early_stop.is_some() || self.heat.stops_at_failure;
        let is_far_ahead = self.running >= LOOK_AHEAD * slots && self.last_turn != Some(turn);
        if self.is_halted || (may_stop && is_far_ahead) {
            return None;
        }
        let (case, about) = (self.next[variant], &self.heat.variants[variant]);
        self.next[variant] += self.heat.shard.count;
        self.last_turn = Some(turn);
        self.running += 1;
        let folder = self.cases[variant].1.then(|| about.folder.clone());
        Some(Task { case, variant, contender: variant, settings: about.settings.clone(), folder })
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        self.running -= 1;
        let has_failed =
            matches!(&result, TaskResult::Judged(record) if record.verdict != Verdict::Accepted);
        self.is_halted |= has_failed && self.heat.stops_at_failure;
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
