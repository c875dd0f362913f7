//! One solver on one input, from starting it to the verdict.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::error::{AtPath, Error};
use super::problem::{Assessment, InputFacts, Problem};
use super::process::{Finished, OsArg, Role, SpawnRequest, Termination, Usage};
use super::seeds::Seeds;
use super::solver::{Solver, without_copy_prefix};
use super::variables::Variables;
use super::workspace::Workspace;
use crate::arena::store::format::{Limits, Setting, Verdict};
use crate::arena::store::paths::{CURVES, CaseFiles};

/// A slow solver may run for up to twice its time limit, so that the record can show how late it
/// is. This is the upper bound on that extra time.
const MAX_OVERTIME: Duration = Duration::from_secs(10);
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
    /// The solver for the next case.
    pub solver: &'a Solver,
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
        let overtime = Duration::from_millis(limits.time_ms).min(MAX_OVERTIME);
        let mut space = Workspace::new(stop)?;
        space.score_pattern = problem.score_pattern();
        space.variables = problem.variables().into_iter().collect();
        Ok(Self { problem, solver, settings: Vec::new(), limits, overtime, space })
    }

    pub fn keep_pictures(&mut self, are_kept: bool) {
        self.space.wants_picture = are_kept;
    }

    /// Judges an output that already exists. The problem must not be interactive.
    pub fn judge(&mut self, case: &str, files: &CaseFiles) -> Result<Assessment, Error> {
        self.space.enter(case);
        self.problem.assess(files, None, &mut self.space)
    }

    /// Writes the input of a seed.
    pub fn generate(&mut self, seed: u64, files: &CaseFiles) -> Result<InputFacts, Error> {
        self.space.leave();
        self.space.enter(&Seeds::name(seed));
        self.problem.generate(seed, &files.input, &mut self.space)
    }

    pub fn parameters(&self, input: &Path) -> Result<Variables, Error> {
        self.problem.parameters(input)
    }

    /// Runs and judges one case. If several verdicts apply, an exceeded limit comes first, then a
    /// crash, then the verdict on the answer.
    pub fn run(&mut self, case: &str, files: &CaseFiles) -> Result<Outcome, Error> {
        self.space.enter(case);
        let request = self.request(files)?;
        let finished = self.space.execute(request).map_err(|error| match error {
            Error::Other(cause) => Error::Other(without_copy_prefix(&cause)),
            other => other,
        })?;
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

    fn request(&mut self, files: &CaseFiles) -> Result<SpawnRequest, Error> {
        let [input, output, errors] = [&files.input, &files.output, &files.errors].map(OsArg::from);
        let solver = self.solver.command.iter().map(OsArg::from).collect();
        let (command, role) = match self.problem.tester(files, &mut self.space)? {
            Some((tester, tester_timeout)) => {
                let folder = OsArg::from(&self.space.folder()?);
                let tester = tester.into_iter().map(OsArg).collect();
                (tester, Role::Tester { solver, folder, input, output, errors, tester_timeout })
            }
            None => (solver, Role::Solver { input, output, errors }),
        };
        let settings = self.solver.variables.iter().chain(&self.settings).cloned();
        let environment = settings.map(|setting| (setting.name, setting.value)).collect();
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
                format!("still running at {took} ms, and stopped")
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
