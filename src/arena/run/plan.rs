//! What a run is asked to do.

use std::ffi::OsString;
use std::path::PathBuf;

use super::inputs::Inputs;
use crate::arena::problem::Problem;
use crate::arena::seeds::Shard;
use crate::arena::store::format::{FORMAT, Limits, Manifest, Origin, Setting};

pub(crate) struct Plan<'a> {
    pub problem: &'a dyn Problem,
    pub inputs: Inputs,
    /// The board's side, where the input does not state it.
    pub side: Option<usize>,
    /// Empty for our own solver, which gets `threads`.
    pub command: Vec<OsString>,
    pub threads: usize,
    pub limits: Limits,
    pub strict: bool,
    pub shard: Shard,
    pub jobs: usize,
    pub origin: Origin,
    /// One, or one for each setting of a sweep.
    pub variants: Vec<Variant>,
    /// Whether a setting is given up once another is clearly better.
    pub stops_early: bool,
}

/// A folder, and the environment in which the solver is run for it.
pub(crate) struct Variant {
    pub folder: PathBuf,
    pub settings: Vec<Setting>,
}

impl Plan<'_> {
    /// Without the solver's hashes, and without a variant's settings.
    pub(super) fn manifest(&self) -> Manifest {
        Manifest {
            format: FORMAT,
            puzzle: self.problem.name().into(),
            problem: self.problem.facts(),
            command: self.command.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            threads: self.threads,
            cases: self.inputs.list.clone(),
            size: self.side,
            limits: self.limits,
            strict: self.strict,
            shards: self.shard.count,
            origin: self.origin.clone(),
            ..Manifest::default()
        }
    }
}
