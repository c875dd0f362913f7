//! What the jobs of a run share: which cases are left, the stores, and the count so far.

use std::path::Path;

use super::early_stop::EarlyStop;
use super::plan::{Plan, Variant};
use crate::arena::error::Error;
use crate::arena::solver::fingerprint::Fingerprint;
use crate::arena::store::format::{Manifest, Record, Unjudged, Verdict};
use crate::arena::store::writer::Store;

/// A problem whose tools fail so often before they first work is broken, and not worth waiting for.
const MOST_OPENING_FAULTS: u64 = 8;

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

pub(super) struct Progress<'a> {
    plan: &'a Plan<'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    solver_files: Fingerprint,
    tool_files: Fingerprint,
    stores: Vec<Store>,
    pub tallies: Vec<Tally>,
    /// For each variant, the cases that it has from earlier.
    is_recorded: Vec<Vec<bool>>,
    /// Counts through the shard's cases, and within each through the variants, so that a change
    /// in the machine's load falls on all alike.
    turn: u64,
    early_stop: Option<EarlyStop>,
    pub error: Option<Error>,
    can_write: bool,
}

impl<'a> Progress<'a> {
    /// Claims the folder of each variant.
    pub fn open(
        plan: &'a Plan,
        manifest: &Manifest,
        solver_files: Fingerprint,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        let mut progress = Self {
            plan,
            on_event,
            solver_files,
            tool_files: Fingerprint::of_code(plan.problem.tool_files()),
            stores: Vec::new(),
            tallies: Vec::new(),
            is_recorded: Vec::new(),
            turn: 0,
            early_stop: plan.stops_early.then(|| EarlyStop::new(manifest, plan.variants.len())),
            error: None,
            can_write: true,
        };
        for variant in &plan.variants {
            progress.claim(
                variant,
                &Manifest { settings: variant.settings.clone(), ..manifest.clone() },
            )?;
        }
        if progress.stores.iter().any(|store| !store.is_locked) {
            on_event(Event::Warning(
                "this file system has no locks, so nothing keeps a second run out",
            ));
        }
        progress.announce();
        Ok(progress)
    }

    fn claim(&mut self, variant: &Variant, manifest: &Manifest) -> Result<(), Error> {
        let Plan { inputs, shard, .. } = self.plan;
        let count = manifest.cases.count();
        let mut is_recorded = vec![false; count as usize];
        let mut tally = Tally { planned: shard.indices(count).count() as u64, ..Tally::default() };
        let store = Store::claim(&variant.folder, manifest, inputs, *shard, |record| {
            if !std::mem::replace(&mut is_recorded[record.index as usize], true) {
                tally.add(&record);
                if let Some(early_stop) = &mut self.early_stop {
                    early_stop.add(record.index, self.stores.len(), Some(record));
                }
            }
        })?;
        tally.resumed = tally.done;
        if tally.resumed > 0 {
            (self.on_event)(Event::Resumed(&variant.folder, tally.resumed, &store.manifest));
        }
        self.stores.push(store);
        self.tallies.push(tally);
        self.is_recorded.push(is_recorded);
        Ok(())
    }

    pub fn cases_left(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.planned.saturating_sub(tally.done)).sum()
    }

    /// The index of a case, and the variant to run it for.
    pub fn next_task(&mut self) -> Option<(u64, usize)> {
        let variants = self.stores.len() as u64;
        let shard = self.plan.shard;
        while self.error.is_none() && self.turn / variants < self.tallies[0].planned {
            let index = shard.number - 1 + self.turn / variants * shard.count;
            let variant = (self.turn % variants) as usize;
            self.turn += 1;
            let is_of_use = self.early_stop.as_ref().is_none_or(|stop| stop.has_use_for(variant));
            if is_of_use && !self.is_recorded[variant][index as usize] {
                return Some((index, variant));
            }
        }
        None
    }

    pub fn warn(&self, warning: &str) {
        (self.on_event)(Event::Warning(warning));
    }

    /// After an error no case is begun, but those that other jobs have finished are still kept.
    pub fn take(&mut self, index: u64, variant: usize, result: Result<Record, Error>) {
        if let Err(error) = self.check_files().and_then(|()| self.store(index, variant, result)) {
            self.error.get_or_insert(error);
        }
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
                self.warn(&format!(
                    "{name} changed during the run, and is taken for an output of the solver"
                ));
            }
        }
        Ok(())
    }

    fn store(
        &mut self,
        index: u64,
        variant: usize,
        result: Result<Record, Error>,
    ) -> Result<(), Error> {
        if !self.can_write {
            return Ok(());
        }
        let about = &self.plan.variants[variant];
        let tally = &mut self.tallies[variant];
        let record = match result {
            Ok(record) => {
                // A line after a torn one would be damaged too.
                self.stores[variant].add(&record).inspect_err(|_| self.can_write = false)?;
                tally.add(&record);
                if record.verdict != Verdict::Accepted {
                    (self.on_event)(Event::Failed(about, &record));
                }
                Some(record)
            }
            Err(Error::Unjudged { reason, is_out_of_budget }) => {
                let case = Unjudged { case: self.plan.inputs.list.name(index), reason };
                self.stores[variant].add_unjudged(&case).inspect_err(|_| self.can_write = false)?;
                *(if is_out_of_budget { &mut tally.undecided } else { &mut tally.faults }) += 1;
                (self.on_event)(Event::Unjudged(about, &case));
                None
            }
            Err(error) => return Err(error),
        };
        if let Some(early_stop) = &mut self.early_stop {
            early_stop.add(index, variant, record);
        }
        self.announce();
        if self.tallies.iter().all(|tally| tally.done == 0 && tally.faults >= MOST_OPENING_FAULTS) {
            return Err(Error::Other(format!(
                "the problem's tools failed on each of the first {MOST_OPENING_FAULTS} cases. The solver is not to blame"
            )));
        }
        Ok(())
    }

    fn announce(&mut self) {
        if let Some(early_stop) = &self.early_stop {
            for (variant, tally) in self.tallies.iter_mut().enumerate() {
                tally.beaten_by = early_stop.test.beaten_by(variant);
            }
        }
        (self.on_event)(Event::Counted(&self.tallies));
    }
}
