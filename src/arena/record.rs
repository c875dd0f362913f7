//! The stored form of a run. `docs/runs.md` describes it; users keep these files, so a change
//! here needs a new `FORMAT` and a migration from the old one.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

use super::{Limits, Seeds};
use crate::puzzle::Recipe;

pub(super) const FORMAT: u64 = 1;

/// `run.json`: everything that makes two runs the same run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u64,
    pub puzzle: String,
    /// Empty for our own solver.
    pub command: Vec<String>,
    /// The threads of our own solver.
    pub threads: usize,
    /// Of the solver's files, so that a rebuilt one does not continue an older one's run.
    pub solver_sha1: String,
    pub cases: CaseList,
    /// The board's side, where the input does not state it.
    pub size: Option<usize>,
    pub limits: Limits,
    pub shards: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CaseList {
    Generated { seeds: Seeds, recipe: Recipe },
    Files { names: Vec<String>, sha1: String },
}

impl CaseList {
    pub fn count(&self) -> u64 {
        match self {
            Self::Generated { seeds, .. } => seeds.count(),
            Self::Files { names, .. } => names.len() as u64,
        }
    }

    /// The name of the case at `index`, which must be below the count.
    pub fn name(&self, index: u64) -> String {
        match self {
            Self::Generated { seeds, .. } => Seeds::name(seeds.get(index)),
            Self::Files { names, .. } => names[index as usize].clone(),
        }
    }
}

/// One line of `results.jsonl`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The case's place in the run, from 0.
    pub index: u64,
    pub case: String,
    /// The longest side of any board in the input.
    pub size: usize,
    pub input_sha1: String,
    pub verdict: Verdict,
    pub detail: String,
    /// The contest's score; for an exact puzzle, 100 or 0.
    pub score: f64,
    /// What an accepted answer to an optimisation puzzle counts.
    pub cost: Option<u64>,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Accepted,
    Wrong,
    Malformed,
    TooSlow,
    TooMuchMemory,
    TooMuchOutput,
    Crashed,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        [
            "accepted",
            "wrong",
            "malformed",
            "too slow",
            "too much memory",
            "too much output",
            "crashed",
        ][self as usize]
    }
}

pub(super) fn sha1_of(mut reader: impl Read) -> io::Result<String> {
    let (mut hash, mut chunk) = (Sha1::new(), [0; 8192]);
    loop {
        match reader.read(&mut chunk)? {
            0 => return Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hash.update(&chunk[..count]),
        }
    }
}

pub(super) fn sha1_of_file(path: &Path) -> Result<String, super::Error> {
    super::AtPath::at(std::fs::File::open(path).and_then(sha1_of), path)
}
