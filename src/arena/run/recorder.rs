//! Stores the results of a run as they arrive, and counts them.

use std::path::Path;

use super::grid::GridScheduler;
use super::plan::{Plan, Variant};
use super::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::error::Error;
use crate::arena::solver::fingerprint::Fingerprint;
use crate::arena::store::format::{Manifest, Record, Unjudged, Verdict};
use crate::arena::store::writer::Store;

/// A problem whose tools fail so often before they first work is broken, and not worth waiting for.
const MAX_OPENING_FAULTS: u64 = 8;

/// How one variant's shard stands.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub planned: u64,
    pub done: u64,
    /// How many of those were found already recorded.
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
    fn add(&mut self, record: &Record) {
        self.done += 1;
        self.accepted += u64::from(record.verdict == Verdict::Accepted);
        self.score += record.score;
    }
}

pub(crate) enum Event<'a> {
    /// Earlier results are being kept. The manifest says which of the solver's files were compared.
    Resumed(&'a Path, u64, &'a Manifest),
    /// After every change, for all the variants.
    Counted(&'a [Tally]),
    Failed(&'a Variant, &'a Record),
    Unjudged(&'a Variant, &'a Unjudged),
    Warning(&'a str),
}

/// Wraps the scheduler, which sees each result only after it is stored.
pub(super) struct Recorder<'a> {
    plan: &'a Plan<'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    solver_files: Fingerprint,
    tool_files: Fingerprint,
    stores: Vec<Store>,
    pub tallies: Vec<Tally>,
    scheduler: GridScheduler<'a>,
    can_write: bool,
}

impl<'a> Recorder<'a> {
    /// Claims the folder of each variant.
    pub fn open(
        plan: &'a Plan,
        manifest: &Manifest,
        solver_files: Fingerprint,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        let mut recorder = Self {
            plan,
            on_event,
            solver_files,
            tool_files: Fingerprint::of_code(plan.problem.tool_files()),
            stores: Vec::new(),
            tallies: Vec::new(),
            scheduler: GridScheduler::new(plan, manifest),
            can_write: true,
        };
        for variant in &plan.variants {
            recorder.claim(
                variant,
                &Manifest { settings: variant.settings.clone(), ..manifest.clone() },
            )?;
        }
        if recorder.stores.iter().any(|store| !store.is_locked) {
            on_event(Event::Warning(
                "this file system has no locks, so nothing keeps a second run out",
            ));
        }
        recorder.announce();
        Ok(recorder)
    }

    fn claim(&mut self, variant: &Variant, manifest: &Manifest) -> Result<(), Error> {
        let Plan { inputs, shard, .. } = self.plan;
        let count = manifest.cases.count();
        let mut tally = Tally { planned: shard.indices(count).count() as u64, ..Tally::default() };
        let store = Store::claim(&variant.folder, manifest, inputs, *shard, |record| {
            if self.scheduler.resume(self.stores.len(), &record) {
                tally.add(&record);
            }
        })?;
        tally.resumed = tally.done;
        if tally.resumed > 0 {
            (self.on_event)(Event::Resumed(&variant.folder, tally.resumed, &store.manifest));
        }
        self.stores.push(store);
        self.tallies.push(tally);
        Ok(())
    }

    pub fn cases_left(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.planned.saturating_sub(tally.done)).sum()
    }

    /// A result is kept only if the solver and the tools are, after it, what they were before.
    fn check_files(&mut self) -> Result<(), Error> {
        let of_solver = self.solver_files.changed_code().map(|name| ("the solver has", name));
        let changed = of_solver
            .or(self.tool_files.changed_code().map(|name| ("the problem's tools have", name)));
        if let Some((what, name)) = changed {
            return Err(Error::Other(format!(
                "{what} changed during the run, in {name}. Only the results from before that are recorded"
            )));
        }
        for name in self.solver_files.take_changed_data() {
            let mut was_recorded = false;
            for store in &mut self.stores {
                if store
                    .manifest
                    .solver_files
                    .as_mut()
                    .is_some_and(|files| files.remove(&name).is_some())
                {
                    store.save_manifest()?;
                    was_recorded = true;
                }
            }
            if was_recorded {
                (self.on_event)(Event::Warning(&format!(
                    "{name} changed during the run, and is taken for an output of the solver"
                )));
            }
        }
        Ok(())
    }

    fn store(&mut self, variant: usize, result: &TaskResult) -> Result<(), Error> {
        let about = &self.plan.variants[variant];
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

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        self.check_files()?;
        // A failed write may leave half a line, which would damage any line after it.
        if !self.can_write {
            return Ok(());
        }
        self.store(task.variant, &result).inspect_err(|_| self.can_write = false)?;
        self.scheduler.observe(task, result)?;
        self.announce();
        if self.tallies.iter().all(|tally| tally.done == 0 && tally.faults >= MAX_OPENING_FAULTS) {
            return Err(Error::Other(format!(
                "the problem's tools failed on each of the first {MAX_OPENING_FAULTS} cases. The solver is not to blame"
            )));
        }
        Ok(())
    }
}
