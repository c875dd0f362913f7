//! Claims a run's folder for a new study, or reads back the study that it holds.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{Event, Request, Tuner, WHOLE};
use crate::arena::error::Error;
use crate::arena::hash::sha1_of_bytes;
use crate::arena::run::{Contender, Draft, Enrolment};
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::store::reader::{is_run, read_manifest};
use crate::arena::tune::check::Arm;
use crate::arena::tune::journal::{Journal, Line, Start};
use crate::arena::tune::pool::Pool;
use crate::arena::tune::space::Parameter;
use crate::arena::tune::study::Study;
use crate::arena::tune::warnings::Opening;

impl<'a> Tuner<'a> {
    pub(super) fn open(
        request: &'a Request,
        mut draft: Draft,
        folder: &'a Path,
        stop: &Arc<AtomicBool>,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Result<(Self, Contender), Error> {
        let Request { inputs, parameters, budget, seed, survey, .. } = request;
        draft.inputs.insert(inputs.clone()).are_reused = true;
        let manifest = &mut draft.manifest;
        let objective = manifest.objective();
        let start = Start {
            parameters: parameters.iter().map(Parameter::to_string).collect(),
            seed: *seed,
            inputs_sha1: sha1_of_bytes(serde_json::json!(inputs.list).to_string()),
            cases: Some(inputs.list.clone()),
            by: survey.as_ref().and_then(|it| it.by.clone()),
            filter: survey.as_ref().and_then(|it| Some(it.filter.as_ref()?.text.clone())),
        };
        let is_fixed = manifest.problem.fixed_inputs;
        let pool = match survey {
            Some(_) => Pool::new(is_fixed),
            None => Pool::of_all(inputs.list.count(), *seed, is_fixed),
        };
        let measure = Measure::new(objective, manifest.problem.scoring);
        let mut study = Study::new(parameters.clone(), *seed, measure, pool);

        // The run's cases and settings are those of the check, which the study decides.
        manifest.cases = inputs.list_of(&[0]);
        if is_run(folder) {
            let stored = read_manifest(folder)?;
            (manifest.cases, manifest.settings) = (stored.cases, stored.settings);
        }
        let mut chosen = Vec::new();
        let (contender, mut store) =
            Enrolment::begin(folder, WHOLE, stop).enrol(draft, folder, |it| chosen.push(it))?;
        // `None` until the `Start` line is read. Then it holds how the stored study differs from
        // the requested one, if they differ.
        let mut stored: Option<Option<String>> = None;
        let mut journal = Journal::open(folder, |line| match (&stored, line) {
            (None, Line::Start(first)) => {
                stored = Some(first.difference(&start));
                Ok(())
            }
            (Some(Some(_)), _) => Ok(()),
            (_, line) => {
                study.apply(&line).ok_or_else(|| "it does not fit the lines before it".into())
            }
        })?;
        match stored {
            None => journal.add(&Line::Start(start))?,
            Some(None) => on_event(Event::Resumed(study.searched)),
            Some(Some(difference)) => {
                let advice = "Choose another --out, or leave it out for a new folder";
                let cause = format!("this folder holds a different tuning: {difference}. {advice}");
                return Err(Error::at(folder, cause));
            }
        }
        if let Some(line) = survey.as_ref().and_then(|survey| survey.news(&study)) {
            journal.add(&line)?;
            study.apply(&line);
        }
        if let Some(check) = &mut study.check {
            // An older journal lacks the chosen setting's results, which the run has.
            for record in chosen.into_iter().filter(|_| survey.is_none()) {
                let entry = Entry::new(record.index as u32, objective, Some(&record));
                check.add(Arm::Single, entry, Some(Ok(record)));
            }
            if check.choice.budget != *budget {
                if study.can_search(*budget, 0) {
                    study.reopen();
                } else {
                    let least = study.room_needed(0);
                    on_event(Event::Warning(&format!(
                        "this budget has no room for more trials and a new check. They need at least {least} more cases"
                    )));
                }
            }
        }
        if study.check.is_none() {
            store.clear_results()?;
            store.update_manifest(|manifest| manifest.settings.clear())?;
        }
        store.update_manifest(|manifest| manifest.progress.error = None)?;
        let tuner = Self {
            request,
            folder,
            on_event,
            seconds_before: study.seconds,
            study,
            store,
            journal,
            opening: Opening::default(),
            unwritten: Vec::new(),
            waiting: VecDeque::new(),
            is_checking: false,
            running: HashMap::new(),
            tasks_given: 0,
            began: Instant::now(),
            summary_due: Instant::now(),
        };
        Ok((tuner, contender))
    }
}
