//! The scheduler that runs a study, and keeps it in a run's folder.

mod open;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::check::Arm;
use super::code::Language;
use super::journal::{Journal, Line, Score};
use super::pool::Input;
use super::search::Trial;
use super::space::Parameter;
use super::study::Study;
use super::summary::{self, Context, Summary};
use super::survey::Survey;
use super::warnings::Opening;
use crate::arena::error::Error;
use crate::arena::run::queue::{Executor, run_tasks};
use crate::arena::run::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::run::{Draft, Inputs};
use crate::arena::seeds::Shard;
use crate::arena::store::format::{Record, Setting};
use crate::arena::store::writer::Store;

pub(crate) struct Request {
    pub inputs: Inputs,
    pub parameters: Vec<Parameter>,
    pub budget: Budget,
    pub seed: u64,
    /// `None` if the tuning takes every input, whatever its size.
    pub survey: Option<Survey>,
    pub language: Option<Language>,
}

const WHOLE: Shard = Shard { number: 1, count: 1 };

pub(crate) enum Event<'a> {
    /// The study was resumed, with this many search cases already recorded.
    Resumed(u64),
    Progress {
        cases: u64,
        seconds: f64,
    },
    /// Sent about once a second, or less often if summaries are slow to compute.
    Summary(&'a Summary),
    Warning(&'a str),
}

/// Starts or resumes the study in `folder`, and returns its last summary.
pub(crate) fn tune(
    request: &Request,
    draft: Draft,
    executor: &dyn Executor,
    folder: &Path,
    stop: &Arc<AtomicBool>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Summary, Error> {
    let (mut tuner, mut contender) = Tuner::open(request, draft, folder, stop, on_event)?;
    let mut outcome = tuner.advance();
    if outcome.is_ok() && !tuner.study.is_finished() {
        let tasks = request.budget.cases.unwrap_or(u64::MAX).max(tuner.waiting.len() as u64);
        let (contenders, warn) =
            (std::slice::from_ref(&contender), |it: &str| on_event(Event::Warning(it)));
        outcome = run_tasks(executor, contenders, tasks, &mut tuner, stop, &warn);
    }
    if let Some(error) = outcome.as_ref().err().filter(|error| !error.is_a_pause()) {
        _ = tuner.store.update_manifest(|it| it.progress.error = Some(error.to_string()));
    }
    contender.finish(WHOLE)?.iter().for_each(|note| on_event(Event::Warning(note)));
    tuner.study.fit();
    let summary = tuner.save_summary();
    outcome.and(summary)
}

#[derive(Clone, Copy)]
enum Job {
    Trial(Trial),
    /// An arm's case in the comparison with this number.
    Check(Arm, usize),
}

struct Tuner<'a> {
    request: &'a Request,
    folder: &'a Path,
    on_event: &'a (dyn Fn(Event) + Sync),
    study: Study,
    store: Store,
    journal: Journal,
    opening: Opening,
    /// The blocks that have been planned since the last result.
    unwritten: Vec<Line>,
    /// The jobs of the check that have not begun.
    waiting: VecDeque<Job>,
    is_checking: bool,
    /// The running jobs, keyed by `Task::variant`.
    running: HashMap<usize, Job>,
    tasks_given: usize,
    began: Instant,
    seconds_before: f64,
    summary_due: Instant,
}

impl Tuner<'_> {
    fn record(&mut self, line: &Line) -> Result<(), Error> {
        self.unwritten.drain(..).try_for_each(|block| self.journal.add(&block))?;
        self.journal.add(line)?;
        self.study.apply(line).ok_or_else(|| Error::Other("a result fits no trial".into()))
    }

    /// Begins the check if the search has ended, and reports the progress.
    fn advance(&mut self) -> Result<(), Error> {
        let budget = self.request.budget;
        if self.study.check.is_none()
            && self.running.is_empty()
            && !self.study.can_search(budget, 0)
        {
            match self.study.choose(budget) {
                Some(choice) => self.record(&Line::Check(choice))?,
                None if self.study.best().is_some() => {}
                None => return Err(self.opening.no_valid_answer(&self.study)),
            }
        }
        if let Some(check) = self.study.check.as_ref().filter(|_| !self.is_checking) {
            self.is_checking = true;
            self.waiting.extend(check.missing().map(|(arm, number)| Job::Check(arm, number)));
        }
        if self.study.is_finished() {
            self.store_results()?;
        }
        (self.on_event)(Event::Progress { cases: self.study.spent(), seconds: self.study.seconds });
        if Instant::now() >= self.summary_due && !self.study.is_finished() {
            self.save_summary()?;
        }
        Ok(())
    }

    /// Makes the advised arm's results those of the run. Repeats of an input are left out.
    fn store_results(&mut self) -> Result<(), Error> {
        let Study { check: Some(check), measure, pool, .. } = &self.study else { return Ok(()) };
        let advised = check.advised(measure);
        let results: BTreeMap<u64, _> =
            check.results(advised).map(|(number, it)| (pool.check_input(number).0, it)).collect();
        let mut settings = self.study.settings(&check.choice.chosen);
        for (axis, setting) in settings.iter_mut().enumerate().filter(|_| advised == Arm::Split) {
            let values: Vec<&str> = check.choice.split.iter().map(|it| &*it.1[axis]).collect();
            let is_level = values.iter().all(|value| *value == values[0]);
            setting.value = if is_level { values[0].into() } else { values.join("|") };
        }
        let cases = self.request.inputs.list_of(&Vec::from_iter(results.keys().copied()));
        self.store.clear_results()?;
        self.store.update_manifest(|manifest| {
            (manifest.cases, manifest.settings) = (cases, settings);
            manifest.progress.extensions = check.earlier;
            manifest.progress.is_split = advised == Arm::Split;
        })?;
        (0..).zip(results.into_values()).try_for_each(|(index, result)| match result {
            Ok(record) => self.store.add(&Record { index, ..record.clone() }),
            Err(case) => self.store.add_unjudged(case),
        })
    }

    fn save_summary(&mut self) -> Result<Summary, Error> {
        let began = Instant::now();
        let Request { budget, survey, language, .. } = self.request;
        let by = survey.as_ref().and_then(|survey| survey.by.as_deref());
        let filter = survey.as_ref().and_then(|survey| Some(&*survey.filter.as_ref()?.text));
        let context = Context { budget: *budget, by, filter, language: *language };
        let summary = summary::save(&self.study, context, self.folder)?;
        (self.on_event)(Event::Summary(&summary));
        // Spend about 1% of the time on summaries, but keep the interval between 1 and 30 seconds.
        self.summary_due =
            began + (100 * began.elapsed()).clamp(Duration::from_secs(1), Duration::from_secs(30));
        Ok(summary)
    }

    fn case_and_settings(&self, job: Job) -> (u64, Vec<Setting>) {
        let study = &self.study;
        match job {
            Job::Trial(trial) => (study.input_of(trial), study.settings(study.values_of(trial))),
            Job::Check(arm, number) => {
                let Input(index, _) = study.pool.check_input(number);
                let choice = &study.check.as_ref().expect("the check has begun").choice;
                (index, study.settings(choice.values(arm, number, &study.pool)))
            }
        }
    }
}

impl Scheduler for Tuner<'_> {
    fn next_task(&mut self, slots: usize) -> Option<Task> {
        let job = if self.is_checking {
            self.waiting.pop_front()?
        } else if self.study.can_search(self.request.budget, self.running.len() as u64) {
            let (trial, new_blocks) = self.study.ask(slots, self.running.len())?;
            self.unwritten.extend(new_blocks);
            Job::Trial(trial)
        } else {
            return None;
        };
        self.tasks_given += 1;
        self.running.insert(self.tasks_given, job);
        let (case, settings) = self.case_and_settings(job);
        Some(Task { case, variant: self.tasks_given, contender: 0, settings, folder: None })
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        let Some(job) = self.running.remove(&task.variant) else { return Ok(()) };
        let score = Score::new(&result, self.seconds_before + self.began.elapsed().as_secs_f64());
        match job {
            Job::Trial(trial) => {
                self.record(&Line::Trial { trial, result: score })?;
                self.opening.observe(&result, &task.settings);
                for warning in self.opening.new_warnings(&self.study, trial.block) {
                    (self.on_event)(Event::Warning(&warning));
                }
                self.opening.check(&self.study)?;
            }
            Job::Check(Arm::Baseline, index) => {
                self.record(&Line::Baseline { index, result: score })?
            }
            Job::Check(arm, index) => {
                let (result, seconds) = (Box::new(result), score.seconds);
                self.record(&Line::Chosen { arm, index, result, seconds })?
            }
        }
        self.advance()
    }

    fn observe_host(&mut self, host: &str, machine: &str) {
        _ = self.store.update_manifest(|manifest| {
            _ = manifest.progress.hosts.insert(host.into(), machine.into())
        });
    }
}
