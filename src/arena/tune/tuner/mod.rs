//! The scheduler that runs a study, and keeps it in a run's folder.

mod open;

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::budget::{Budget, Split};
use super::journal::{Journal, Line, Score};
use super::search::Trial;
use super::space::Parameter;
use super::study::Study;
use super::summary::{self, Summary};
use super::warnings::Opening;
use crate::arena::error::Error;
use crate::arena::run::Plan;
use crate::arena::run::queue::run_tasks;
use crate::arena::run::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::solver::Solver;
use crate::arena::solver::guard::{Finding, Guard};
use crate::arena::store::format::Setting;
use crate::arena::store::writer::Store;

pub(crate) struct Request<'a> {
    pub plan: &'a Plan<'a>,
    pub parameters: Vec<Parameter>,
    pub budget: Budget,
    pub seed: u64,
}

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

impl Request<'_> {
    /// Fails if there are too few inputs.
    pub fn check_inputs(&self) -> Result<(), Error> {
        Split::new(self.plan.inputs.list.count(), self.seed).map(drop)
    }
}

/// Starts or resumes the study in `folder`, and returns its last summary.
pub(crate) fn tune(
    request: &Request,
    solver: &Solver,
    folder: &Path,
    stop: &Arc<AtomicBool>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Summary, Error> {
    let mut tuner = Tuner::open(request, solver, folder, on_event)?;
    tuner.advance()?;
    let mut outcome = Ok(());
    if tuner.study.difference().is_none() {
        let tasks = request.budget.cases.unwrap_or(u64::MAX).max(tuner.waiting.len() as u64);
        let executor = request.plan.executor(std::slice::from_ref(solver), tasks);
        outcome = run_tasks(&*executor, &mut tuner, stop, &|it| on_event(Event::Warning(it)));
    }
    tuner.study.fit();
    let summary = tuner.save_summary();
    outcome.and(summary)
}

#[derive(Clone, Copy)]
enum Job {
    Trial(Trial),
    /// Runs the chosen setting on the check's input at this index.
    Chosen(usize),
    /// Runs the solver's defaults on the check's input at this index.
    Baseline(usize),
}

struct Tuner<'a> {
    request: &'a Request<'a>,
    folder: &'a Path,
    on_event: &'a (dyn Fn(Event) + Sync),
    study: Study,
    store: Store,
    journal: Journal,
    guard: Guard<'a>,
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
            self.study.fit();
            let chosen =
                self.study.best().ok_or_else(|| self.opening.no_valid_answer(&self.study))?;
            let inputs = self.study.split.check_inputs(self.study.searched) as usize;
            self.record(&Line::Check { chosen: chosen.clone(), inputs, budget })?;
        }
        if let Some(check) = self.study.check.as_ref().filter(|_| !self.is_checking) {
            self.is_checking = true;
            // The chosen setting and the baseline alternate, so machine load affects both equally.
            for (index, (chosen, baseline)) in check.chosen.iter().zip(&check.baseline).enumerate()
            {
                let mut pair = [(chosen, Job::Chosen(index)), (baseline, Job::Baseline(index))];
                pair.rotate_left(index % 2);
                self.waiting.extend(pair.iter().filter(|it| it.0.is_none()).map(|it| it.1));
            }
            let cases = self.request.plan.inputs.first(check.chosen.len() as u64);
            let (settings, extensions) =
                (self.study.settings(&check.values), self.study.old_checks);
            self.store.update_manifest(|manifest| {
                (manifest.cases, manifest.settings) = (cases, settings);
                manifest.progress.extensions = extensions;
            })?;
        }
        (self.on_event)(Event::Progress { cases: self.study.spent(), seconds: self.study.seconds });
        if Instant::now() >= self.summary_due {
            self.save_summary()?;
        }
        Ok(())
    }

    fn save_summary(&mut self) -> Result<Summary, Error> {
        let began = Instant::now();
        let summary = summary::save(&self.study, self.request.budget, self.folder)?;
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
            Job::Chosen(index) => (index as u64, self.store.manifest.settings.clone()),
            Job::Baseline(index) => (index as u64, Vec::new()),
        }
    }
}

impl Scheduler for Tuner<'_> {
    fn next_task(&mut self, slots: usize) -> Option<Task> {
        let job = if self.is_checking {
            self.waiting.pop_front()?
        } else if self.study.can_search(self.request.budget, self.running.len() as u64) {
            let (trial, new_block) = self.study.ask(slots, self.running.len())?;
            self.unwritten.extend(new_block);
            Job::Trial(trial)
        } else {
            return None;
        };
        self.tasks_given += 1;
        self.running.insert(self.tasks_given, job);
        let (case, settings) = self.case_and_settings(job);
        Some(Task { case, variant: self.tasks_given, solver: 0, settings, folder: None })
    }

    fn observe(&mut self, task: &Task, result: TaskResult) -> Result<(), Error> {
        let Some(job) = self.running.remove(&task.variant) else { return Ok(()) };
        let findings = self.guard.check()?;
        if !findings.is_empty() {
            self.store.update_manifest(|manifest| Finding::apply(&findings, manifest))?;
        }
        let score = Score::new(&result, self.seconds_before + self.began.elapsed().as_secs_f64());
        match job {
            Job::Trial(trial) => {
                self.record(&Line::Trial { trial, result: score })?;
                self.opening.observe(&result, &task.settings);
                for warning in self.opening.new_warnings(&self.study) {
                    (self.on_event)(Event::Warning(&warning));
                }
                self.opening.check(&self.study)?;
            }
            Job::Baseline(index) => self.record(&Line::Baseline { index, result: score })?,
            Job::Chosen(index) => {
                match &result {
                    TaskResult::Judged(record) => self.store.add(record)?,
                    TaskResult::Unjudged { case, .. } => self.store.add_unjudged(case)?,
                }
                if let Some(check) = &mut self.study.check {
                    check.chosen[index] = Some(score.entry(index, self.study.measure.objective));
                }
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
