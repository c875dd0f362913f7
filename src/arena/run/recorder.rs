//! Stores the results of a run as they arrive, and counts them.

use std::path::{Path, PathBuf};

use super::contender::Contender;
use super::grid::GridScheduler;
use super::plan::Variant;
use super::runner::Heat;
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::store::format::{Manifest, Record, Unjudged, Verdict};
use crate::arena::store::paths::{CASES, CaseFiles};
use crate::arena::store::reader::{load_one, read_manifest, runs_beside};
use crate::arena::store::writer::Store;

/// The run stops if the problem's tools fail this many times before they first succeed.
const MAX_OPENING_FAULTS: u64 = 8;

/// The counts of results for one variant in this shard.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub planned: u64,
    pub done: u64,
    /// How many of the `done` cases were already recorded when the run was resumed.
    pub resumed: u64,
    pub accepted: u64,
    pub score: f64,
    /// The cases that the problem's tools failed on.
    pub faults: u64,
    /// The cases that the judge ran out of time or memory on.
    pub undecided: u64,
    /// The variant that an early stop found to be better.
    pub beaten_by: Option<usize>,
}

impl Tally {
    pub(super) fn add(&mut self, record: &Record) {
        self.done += 1;
        self.accepted += u64::from(record.verdict == Verdict::Accepted);
        self.score += record.score;
    }
}

pub(crate) enum Event<'a> {
    /// This many earlier results are being kept.
    Resumed(&'a Path, u64),
    /// The counts of all variants. This is sent after every change.
    Counted(&'a [Tally]),
    Failed(&'a Variant, &'a Record),
    Unjudged(&'a Variant, &'a Unjudged),
    Note(&'a str),
    Warning(&'a str),
}

/// Wraps the scheduler, which sees each result only after it is stored.
pub(super) struct Recorder<'a> {
    on_event: &'a (dyn Fn(Event) + Sync),
    heat: &'a Heat<'a>,
    contenders: &'a [Contender],
    has_seen_failure: bool,
    stores: Vec<Store>,
    tallies: Vec<Tally>,
    scheduler: GridScheduler<'a>,
    can_write: bool,
    /// Cases for which the tool printed no score. They are not stored as rejections yet, because
    /// the tool may print its score in a form that we do not recognise. This becomes `None` once
    /// any case has a score.
    unscored: Option<Vec<(usize, Record)>>,
}

impl<'a> Recorder<'a> {
    /// There is one contender, store and tally for each variant.
    pub fn new(
        heat: &'a Heat,
        contenders: &'a [Contender],
        stores: Vec<Store>,
        tallies: Vec<Tally>,
        scheduler: GridScheduler<'a>,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        if stores.iter().any(|store| !store.is_locked) {
            on_event(Event::Warning(
                "this file system has no locks, so nothing keeps a second run out",
            ));
        }
        let unscored = tallies.iter().all(|tally| tally.done == 0).then(Vec::new);
        let mut recorder = Self {
            on_event,
            heat,
            contenders,
            has_seen_failure: false,
            stores,
            tallies,
            scheduler,
            can_write: true,
            unscored,
        };
        recorder.announce();
        recorder
    }

    /// Call this when the scheduler has no more tasks. Any case that is left was skipped on
    /// purpose.
    pub fn close(mut self) -> Result<Vec<Tally>, Error> {
        self.settle_unscored(false)?;
        for (store, tally) in self.stores.iter_mut().zip(&self.tallies) {
            if tally.done + tally.faults + tally.undecided < tally.planned {
                store.update_manifest(|manifest| manifest.progress.stopped_early = true)?;
            }
        }
        Ok(self.tallies)
    }

    pub fn cases_left(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.planned.saturating_sub(tally.done)).sum()
    }

    /// At the first failure, looks for a file that the frozen copy lacks.
    fn explain(&mut self, task: &Task, result: &TaskResult) {
        let (case, reason) = match result {
            TaskResult::Judged(record) if record.verdict == Verdict::Accepted => return,
            TaskResult::Judged(record) => (&record.case, &record.detail),
            TaskResult::Unjudged { case, .. } => (&case.case, &case.reason),
        };
        if !std::mem::replace(&mut self.has_seen_failure, true) {
            let errors =
                task.folder.as_ref().map(|it| CaseFiles::new(&it.join(CASES), case).errors);
            let errors = errors.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
            let messages = format!("{reason}\n{}", String::from_utf8_lossy(&errors));
            let advice = self.contenders[task.contender].missing_file_advice(&messages);
            advice.iter().for_each(|advice| (self.on_event)(Event::Warning(advice)));
        }
    }

    /// Stores the cases in `unscored`. They are rejections if this tool has given a readable score,
    /// in this run or a neighbouring one. Otherwise they are stored as unjudged, and this call
    /// fails.
    fn settle_unscored(&mut self, has_seen_score: bool) -> Result<(), Error> {
        let waiting = self.unscored.take().unwrap_or_default();
        let has_scores = |folder: &PathBuf| {
            let is_alike =
                |other: Manifest| other.problem.has_same_judge(&self.stores[0].manifest.problem);
            read_manifest(folder).is_ok_and(is_alike)
                && load_one(folder)
                    .is_ok_and(|run| run.records.values().any(|it| it.verdict == Verdict::Accepted))
        };
        let Some(printed) = waiting.first().map(|(_, record)| record.detail.clone()) else {
            return Ok(());
        };
        let are_rejections = has_seen_score || runs_beside(self.heat.out).iter().any(has_scores);
        for (variant, record) in waiting {
            let case = Unjudged {
                case: record.case.clone(),
                reason: format!("no score was found: {}", record.detail),
            };
            let unjudged = TaskResult::Unjudged { case, is_out_of_budget: false };
            self.store(
                variant,
                &if are_rejections { TaskResult::Judged(record) } else { unjudged },
            )?;
        }
        if are_rejections {
            return Ok(());
        }
        Err(Error::no_score(&printed))
    }

    fn store_or_hold(&mut self, variant: usize, result: &TaskResult) -> Result<(), Error> {
        match (&mut self.unscored, result) {
            (Some(waiting), TaskResult::Judged(record)) if record.no_score => {
                waiting.push((variant, record.clone()));
                let is_hopeless = waiting.len() as u64 >= MAX_OPENING_FAULTS;
                if is_hopeless { self.settle_unscored(false) } else { Ok(()) }
            }
            (Some(_), TaskResult::Judged(record)) if record.verdict == Verdict::Accepted => {
                self.settle_unscored(true)?;
                self.store(variant, result)
            }
            _ => self.store(variant, result),
        }
    }

    fn store(&mut self, variant: usize, result: &TaskResult) -> Result<(), Error> {
        let about = &self.heat.variants[variant];
        let tally = &mut self.tallies[variant];
        match result {
            TaskResult::Judged(record) => {
                self.stores[variant].add(record)?;
                tally.add(record);
                if record.verdict != Verdict::Accepted {
                    (self.on_event)(Event::Failed(about, record));
                }
            }
            TaskResult::Unjudged { case, is_out_of_budget } => {
                self.stores[variant].add_unjudged(case)?;
                *(if *is_out_of_budget { &mut tally.undecided } else { &mut tally.faults }) += 1;
                (self.on_event)(Event::Unjudged(about, case));
            }
        }
        Ok(())
    }

    fn announce(&mut self) {
        for (variant, tally) in self.tallies.iter_mut().enumerate() {
            tally.beaten_by = self.scheduler.beaten_by(variant);
        }
        (self.on_event)(Event::Counted(&self.tallies));
    }
}

impl Scheduler for Recorder<'_> {
    fn next_task(&mut self, slots: usize) -> Option<Task> {
        self.scheduler.next_task(slots)
    }

    fn observe_host(&mut self, host: &str, machine: &str) {
        for store in &mut self.stores {
            _ = store.update_manifest(|manifest| {
                _ = manifest.progress.hosts.insert(host.into(), machine.into())
            });
        }
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        self.explain(task, &result);
        // A failed write may leave half a line, which would damage any line after it.
        if !self.can_write {
            return Ok(());
        }
        self.store_or_hold(task.variant, &result).inspect_err(|_| self.can_write = false)?;
        self.scheduler.observe(task, result)?;
        self.announce();
        // Inputs without an answer may come first, and show nothing about the others.
        let has_answers = !self.contenders[task.contender].draft.frozen.answers.is_empty();
        let is_hopeless = |tally: &Tally| tally.done == 0 && tally.faults >= MAX_OPENING_FAULTS;
        if !has_answers && self.tallies.iter().all(is_hopeless) {
            return Err(Error::Other(format!(
                "the problem's tools failed on each of the first {MAX_OPENING_FAULTS} cases"
            )));
        }
        Ok(())
    }
}
