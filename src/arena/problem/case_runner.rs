//! One solver on one input, from starting it to the verdict.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::interface::{Assessment, InputFacts, Problem};
use super::solver::Solver;
use super::workspace::Workspace;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::{Finished, OsArg, Role, SpawnRequest, Termination, Usage};
use crate::arena::seeds::Seeds;
use crate::arena::shell::fill_command;
use crate::arena::store::format::{Limits, Setting, Verdict};
use crate::arena::store::paths::{CURVES, CaseFiles};
use crate::arena::store::recorded::without_copy_prefix;

/// A slow solver may run for up to twice its time limit, so that the record can show how late it
/// is. This is the upper bound on that extra time.
const MAX_OVERTIME: Duration = Duration::from_secs(10);
const MAX_SUSPENSIONS: usize = 10;
const SIGPIPE: i32 = 13;

pub(crate) struct Outcome {
    pub assessment: Assessment,
    pub usage: Usage,
    /// Whether the solver would have been in time, had it not waited for a CPU.
    pub was_starved: bool,
}

/// Runs one case at a time. Each job has its own.
pub(crate) struct CaseRunner<'a> {
    problem: &'a dyn Problem,
    solver: &'a Solver,
    /// The environment variables that the solver gets for the next case.
    pub settings: Vec<Setting>,
    limits: Limits,
    /// How long a solver may run past its time limit before it is stopped.
    pub overtime: Duration,
    space: Workspace,
}

impl<'a> CaseRunner<'a> {
    pub fn new(
        problem: &'a dyn Problem,
        solver: &'a Solver,
        limits: Limits,
        stop: &Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let (space, overtime) = (Workspace::new(stop)?, Duration::ZERO);
        let mut runner = Self { problem, solver, settings: Vec::new(), limits, overtime, space };
        runner.switch_to(problem, solver, limits);
        Ok(runner)
    }

    /// Sets what the next cases run.
    pub fn switch_to(&mut self, problem: &'a dyn Problem, solver: &'a Solver, limits: Limits) {
        (self.problem, self.solver, self.limits) = (problem, solver, limits);
        self.overtime = Duration::from_millis(limits.time_ms).min(MAX_OVERTIME);
        self.space.score_pattern = problem.score_pattern();
        self.space.environment.clone_from(&solver.environment);
    }

    pub fn tester_makes_case(&self) -> bool {
        self.problem.tester_makes_case()
    }

    pub fn keep_pictures(&mut self, are_kept: bool) {
        self.space.wants_picture = are_kept;
    }

    fn begin(&mut self, case: &str, files: &CaseFiles) -> Result<(), Error> {
        self.space.enter(case);
        let Some(exact) = self.problem.exact() else { return Ok(()) };
        exact.provide_answer(files, &mut self.space, self.problem.judge_time())
    }

    /// Judges an output that already exists. The problem must not be interactive.
    pub fn judge(&mut self, case: &str, files: &CaseFiles) -> Result<Assessment, Error> {
        self.begin(case, files)?;
        self.problem.assess(files, None, &mut self.space)
    }

    /// Writes the input of a seed.
    pub fn generate(&mut self, seed: u64, files: &CaseFiles) -> Result<InputFacts, Error> {
        self.space.leave();
        self.space.enter(&Seeds::name(seed));
        self.problem.generate(seed, &files.input, &mut self.space)
    }

    /// Runs and judges one case. If several verdicts apply, an exceeded limit comes first, then a
    /// crash, then the verdict on the answer.
    pub fn run(&mut self, case: &str, files: &CaseFiles) -> Result<Outcome, Error> {
        self.begin(case, files)?;
        let finished = self.execute(files)?;
        let parameters = self.problem.collect(files, &mut self.space)?;
        let assessed = self.assess(&finished, files);
        self.space.leave();
        let mut assessment = assessed?;
        assessment.variables =
            parameters.with_others(&assessment.variables).with_others(&finished.log.variables);
        if self.space.wants_picture && !finished.log.curves.is_empty() {
            let path = files.with_ending(CURVES);
            std::fs::write(&path, serde_json::to_vec(&finished.log.curves).at(&path)?).at(&path)?;
        }
        let usage = finished.usage;
        let excess = usage.wall.saturating_sub(Duration::from_millis(self.limits.time_ms));
        // `waited` is sampled at intervals and misses the last one, so allow 20% more.
        let was_starved =
            assessment.verdict == Verdict::TooSlow && usage.waited.mul_f64(1.2) > excess;
        if was_starved {
            assessment.detail += &format!(
                "; the machine was busy, and it waited {} ms for a CPU",
                usage.waited.as_millis()
            );
        }
        Ok(Outcome { assessment, usage, was_starved })
    }

    /// Starts the solver again if it was suspended, since it did not get its time.
    fn execute(&mut self, files: &CaseFiles) -> Result<Finished, Error> {
        for _ in 0..MAX_SUSPENSIONS {
            let request = self.request(files)?;
            match self.space.execute(request) {
                Ok(finished) if finished.was_suspended => {}
                Err(Error::Other(cause)) => return Err(Error::Other(without_copy_prefix(&cause))),
                outcome => return outcome,
            }
        }
        let reason = format!("the solver was suspended in each of {MAX_SUSPENSIONS} attempts");
        Err(Error::Unjudged { reason, is_out_of_budget: false })
    }

    fn request(&mut self, files: &CaseFiles) -> Result<SpawnRequest, Error> {
        let [input, output, errors] = [&files.input, &files.output, &files.errors].map(OsArg::from);
        let whole_input = std::path::absolute(&files.input).at(&files.input)?;
        let whole_input = whole_input.to_string_lossy();
        // A setting comes first, and so replaces a variable of the same name.
        let variables = || self.settings.iter().chain(&self.solver.variables);
        let values =
            variables().map(|it| (&*it.name, &*it.value)).chain([("input", &*whole_input)]);
        let words = fill_command(&self.solver.command, &values.collect::<Vec<_>>());
        let solver = words.iter().map(OsArg::from).collect();
        let folder =
            self.solver.folder.iter().map(|it| ("PWD".into(), it.to_str().map(String::from)));
        let environment = variables().rev().map(|it| (it.name.clone(), Some(it.value.clone())));
        let environment = folder.chain(environment).collect();
        let (command, role) = match self.problem.tester(files, &mut self.space)? {
            Some((tester, tester_timeout)) => {
                let folder = OsArg::from(&self.space.folder()?);
                let tester = tester.into_iter().map(OsArg).collect();
                (tester, Role::Tester { solver, folder, input, output, errors, tester_timeout })
            }
            None => (solver, Role::Solver { input, output, errors }),
        };
        Ok(SpawnRequest {
            command,
            directory: self.solver.folder.as_ref().map(OsArg::from),
            role,
            environment,
            limits: self.limits,
            overtime: self.overtime,
            score_pattern: self.space.score_pattern.clone(),
        })
    }

    fn assess(&mut self, finished: &Finished, files: &CaseFiles) -> Result<Assessment, Error> {
        let tester = finished.tester.as_ref();
        let termination = finished.usage.termination;
        let has_started = tester.is_none_or(|tester| tester.started_solver);
        let Some(mut failure) = failure_of(&finished.usage, self.limits).filter(|_| has_started)
        else {
            return self.problem.assess(files, tester, &mut self.space);
        };
        if tester.is_some() && was_stopped_idle(&finished.usage) {
            failure.detail += "; it was mostly idle: does it flush each line?";
        }
        let has_lost_its_tester = tester.is_some_and(|tester| tester.hung_up);
        if !has_lost_its_tester {
            return Ok(failure);
        }
        // If the tester rejected the answer or failed first, the solver is not blamed for crashing.
        match self.problem.assess(files, tester, &mut self.space) {
            Ok(assessment) if assessment.verdict != Verdict::Accepted => Ok(assessment),
            Ok(assessment) if termination == Termination::Signal(SIGPIPE) => Ok(assessment),
            Ok(assessment)
                if failure.verdict == Verdict::Crashed
                    && tester.is_some_and(|it| it.dismisses_solver) =>
            {
                Ok(assessment)
            }
            Ok(_) => Ok(failure),
            Err(Error::Unjudged { .. }) if tester.is_some_and(|tester| !tester.ended_first) => {
                failure.detail +=
                    ", after the tester had stopped listening, as it does at an illegal move";
                Ok(failure)
            }
            Err(error) => Err(error),
        }
    }
}

/// Whether the solver was idle when it was stopped, as when it and its tester wait for each other.
fn was_stopped_idle(usage: &Usage) -> bool {
    usage.termination == Termination::TooSlow { was_stopped: true }
        && 10 * (usage.cpu + usage.waited) < usage.wall
}

fn failure_of(usage: &Usage, limits: Limits) -> Option<Assessment> {
    let more_than = |bytes: u64| format!("more than {} MB", bytes as f64 / f64::from(1 << 20));
    let (verdict, detail) = match usage.termination {
        Termination::Exit(0) => return None,
        Termination::TooMuchMemory => (Verdict::TooMuchMemory, more_than(limits.memory_bytes)),
        Termination::TooMuchOutput => (Verdict::TooMuchOutput, more_than(limits.output_bytes)),
        Termination::TooSlow { was_stopped } => {
            let took = usage.wall.as_micros().div_ceil(1000);
            let excess = took.saturating_sub(limits.time_ms.into());
            let extent = if was_stopped {
                // The time is rounded, so that the cases of an endless loop have the same reason.
                format!(
                    "still running at {} ms, and stopped",
                    if took > 1000 { took / 100 * 100 } else { took }
                )
            } else {
                format!("took {took} ms, {excess} ms too long")
            };
            (Verdict::TooSlow, format!("more than {} ms: {extent}", limits.time_ms))
        }
        termination @ (Termination::Exit(_) | Termination::Signal(_)) => {
            (Verdict::Crashed, termination.to_string())
        }
    };
    Some(Assessment::failed(verdict, detail))
}
