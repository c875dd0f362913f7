//! What a run is asked to do.

use std::path::PathBuf;

use super::inputs::Inputs;
use super::local::LocalExecutor;
use super::queue::Executor;
use crate::arena::error::Error;
use crate::arena::problem::Problem;
use crate::arena::remote::{Destination, RemoteExecutor};
use crate::arena::seeds::Shard;
use crate::arena::solver::{Solver, SolverSpec};
use crate::arena::store::format::{FORMAT, Limits, Manifest, Origin, Purpose, Setting};

pub(crate) struct Plan<'a> {
    pub problem: &'a dyn Problem,
    pub inputs: Inputs,
    /// The board's side length, for a puzzle whose input does not state it.
    pub side: Option<usize>,
    /// If this is `None`, Gridwright's own solver runs, on `threads` threads.
    pub solver: Option<SolverSpec<'a>>,
    pub threads: usize,
    pub limits: Limits,
    pub strict: bool,
    pub shard: Shard,
    pub jobs: usize,
    /// Where the tasks run. `None` means on this machine.
    pub destination: Option<Destination>,
    /// The user's `--jobs`, for use at `destination`.
    pub remote_jobs: Option<usize>,
    pub origin: Origin,
    pub purpose: Purpose,
    /// Whether a setting is dropped once another is clearly better.
    pub stops_early: bool,
    pub stops_at_failure: bool,
}

/// One combination of a sweep's values, and the folder for its results. A plain run has one
/// variant.
pub(crate) struct Variant {
    pub folder: PathBuf,
    pub settings: Vec<Setting>,
}

impl Plan<'_> {
    pub fn build_reads(&self, variable: &str) -> bool {
        let build = self.solver.as_ref().and_then(|spec| spec.build.as_ref());
        build.is_some_and(|build| build.reads(variable))
    }

    /// Builds the solver, and takes its snapshot.
    pub fn prepare(&self, settings: &[Setting]) -> Result<Solver, Error> {
        match &self.solver {
            Some(spec) => spec.prepare(settings),
            None => Solver::own(self.manifest(&Solver::default(), &[]).own_arguments()),
        }
    }

    pub fn manifest(&self, solver: &Solver, settings: &[Setting]) -> Manifest {
        Manifest {
            format: FORMAT,
            puzzle: self.problem.name().into(),
            problem: self.problem.facts(),
            command: solver.given.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            threads: self.threads,
            solver_sha1: solver.snapshot.main_sha1.clone(),
            solver_files: Some(solver.snapshot.used.clone()),
            settings: settings.into(),
            environment: Some(solver.snapshot.environment.clone()),
            cases: self.inputs.list.clone(),
            size: self.side,
            limits: self.limits,
            strict: self.strict,
            shards: self.shard.count,
            purpose: self.purpose,
            origin: self.origin.clone(),
            ..Manifest::default()
        }
    }

    /// Returns the executor that the user asked for. A task's `solver` is an index into `solvers`.
    pub fn executor<'a>(&'a self, solvers: &'a [Solver], tasks: u64) -> Box<dyn Executor + 'a> {
        if let Some(destination) = &self.destination {
            return Box::new(RemoteExecutor { plan: self, solvers, destination });
        }
        let jobs = tasks.min(self.jobs as u64) as usize;
        Box::new(LocalExecutor::new(self.problem, &self.inputs, solvers, self.limits, jobs))
    }
}
