//! Puts a run together from its scheduler, its executor and its recorder.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::contender::{Contender, Draft};
use super::enrol::Enrolment;
use super::grid::GridScheduler;
use super::no_effect;
use super::plan::Variant;
use super::queue::{Executor, run_tasks};
use super::recorder::{Event, Recorder, Tally};
use crate::arena::error::{Error, listed};
use crate::arena::seeds::Shard;
use crate::arena::store::frozen::BYTECODE;
use crate::arena::store::paths::files_name;
use crate::text::counted;

/// Some runs that take turns on one executor.
pub(crate) struct Heat<'a> {
    /// The folder that the user named: a run's, or a sweep's.
    pub out: &'a Path,
    pub variants: &'a [Variant],
    pub shard: Shard,
    /// Whether a variant is dropped once another is clearly better.
    pub stops_early: bool,
    pub stops_at_failure: bool,
    pub executor: &'a dyn Executor,
    pub stop: &'a Arc<AtomicBool>,
}

impl Heat<'_> {
    /// Runs a draft for each variant, and returns their tallies.
    pub fn run(
        &self,
        drafts: Vec<Draft>,
        on_event: &(dyn Fn(Event) + Sync),
    ) -> Result<Vec<Tally>, Error> {
        let mut scheduler = GridScheduler::new(self, &drafts);
        let (mut contenders, mut stores, mut tallies) = (Vec::new(), Vec::new(), Vec::new());
        let mut enrolment = Enrolment::begin(self.out, self.shard, self.stop);
        for (number, (draft, Variant { folder, .. })) in
            drafts.into_iter().zip(self.variants).enumerate()
        {
            let planned = self.shard.indices(draft.manifest.cases.count()).count() as u64;
            let mut tally = Tally { planned, ..Tally::default() };
            let (contender, store) = enrolment.enrol(draft, folder, |record| {
                if scheduler.resume(number, &record) {
                    tally.add(&record);
                }
            })?;
            tally.resumed = tally.done;
            let remarks = contender.draft.remarks.iter().filter(|_| number == 0);
            remarks.for_each(|remark| on_event(Event::Note(remark)));
            if tally.resumed > 0 {
                on_event(Event::Resumed(folder, tally.resumed));
            }
            contenders.push(contender);
            stores.push(store);
            tallies.push(tally);
        }
        drop(enrolment);

        let mut recorder = Recorder::new(self, &contenders, stores, tallies, scheduler, on_event);
        let (tasks, warn) = (recorder.cases_left(), |it: &str| on_event(Event::Warning(it)));
        let outcome = run_tasks(self.executor, &contenders, tasks, &mut recorder, self.stop, &warn);
        let outcome = outcome.and_then(|()| recorder.close());
        for contender in &mut contenders {
            match contender.finish(self.shard) {
                Ok(note) => note.iter().for_each(|note| on_event(Event::Note(note))),
                Err(error) => on_event(Event::Warning(&error.to_string())),
            }
        }
        outcome.inspect(|_| no_effect::of_sweep(&contenders).iter().for_each(|it| warn(it)))
    }
}

impl Contender {
    /// Moves what the solver wrote into the record, and returns a note about it.
    pub fn finish(&mut self, shard: Shard) -> Result<Option<String>, Error> {
        let mut names = self.checkout.as_mut().map_or(Ok(Vec::new()), |it| it.finish())?;
        names.retain(|name| !name.contains(BYTECODE));
        let destination = self.folder.join(files_name(shard));
        let (files, folder) = (counted(names.len(), "file"), destination.display());
        Ok((!names.is_empty())
            .then(|| format!("the run wrote {files}, kept in {folder}: {}", listed(&names))))
    }
}
