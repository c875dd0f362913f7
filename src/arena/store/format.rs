//! Everything that a run stores. `docs/runs.md` describes it.
//!
//! Users keep these files. A field may be added if a record without it still means what it meant;
//! any other change needs a new `FORMAT` and a migration from the old one.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::arena::seeds::Seeds;
use crate::arena::variables::Variables;
use crate::puzzle::Recipe;

pub(crate) const FORMAT: u64 = 1;

/// `run.json`: what the run is, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u64,
    /// The name of the puzzle, or of the user's problem.
    pub puzzle: String,
    #[serde(default)]
    pub problem: ProblemFacts,
    /// Empty for our own solver.
    pub command: Vec<String>,
    /// The threads of our own solver.
    pub threads: usize,
    /// Of the program if it is named by a path, and else of the script that it is given.
    pub solver_sha1: String,
    /// The hash of each file that the solver is known to consist of. Not every record has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_files: Option<BTreeMap<String, String>>,
    /// What `--sweep` put into the solver's environment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    pub cases: CaseList,
    /// The board's side, where the input does not state it.
    pub size: Option<usize>,
    pub limits: Limits,
    #[serde(default)]
    pub strict: bool,
    pub shards: u64,
    #[serde(flatten)]
    pub origin: Origin,
}

impl Manifest {
    pub fn objective(&self) -> Objective {
        self.problem.objective
    }

    /// Whether the problem is one of the built-in puzzles, whose name `puzzle` then is.
    pub fn is_built_in(&self) -> bool {
        self.problem.file.is_none()
    }

    /// The arguments that make gridwright itself the solver.
    pub fn own_arguments(&self) -> Vec<String> {
        let mut words = vec!["solve".into(), self.puzzle.clone()];
        words.extend(["--threads".into(), self.threads.to_string()]);
        if self.objective() != Objective::Exact {
            words.extend(["--time".into(), format!("{}ms", self.limits.time_ms)]);
        }
        words.extend(self.size.into_iter().flat_map(|size| ["--size".into(), size.to_string()]));
        words
    }

    /// Whether the scores of two runs mean the same.
    pub fn is_same_problem(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle
            && self.objective() == other.objective()
            && self.is_built_in() == other.is_built_in()
    }
}

/// What a report must know of the problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProblemFacts {
    pub title: String,
    pub objective: Objective,
    /// What `cost` counts, in the singular.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_noun: Option<String>,
    /// The absolute path of the user's problem file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Of how the user's problem makes inputs and scores outputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha1: Option<String>,
    /// The words that go before the solver's, if the problem is interactive.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tester: Vec<String>,
}

impl ProblemFacts {
    /// For a manifest without `problem`, which can only be of these three puzzles.
    pub(crate) fn implied_by(puzzle: &str) -> Self {
        let (title, objective, cost_noun) = match puzzle {
            "black-white" => ("Black and White", Objective::Cost, Some("shift".into())),
            "roses" => ("Be Wary of Roses", Objective::Exact, None),
            "centipedes" => ("Centipede Collisions", Objective::Exact, None),
            other => (other, Objective::Exact, None),
        };
        Self { title: title.into(), objective, cost_noun, ..Self::default() }
    }
}

/// What makes one accepted answer better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    /// Nothing does.
    #[default]
    Exact,
    /// A lower `cost`, for which the contest gives a higher `score`.
    Cost,
    /// A lower `score`.
    Min,
    /// A higher `score`.
    Max,
}

/// When, where and why a run was made. None of it makes two runs different runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// The folder that the solver was started in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commit {
    pub hash: String,
    /// Whether tracked files differed from the commit.
    pub dirty: bool,
}

/// The short hash, with `+` if there were changes on top of it.
impl fmt::Display for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.7}{}", self.hash, if self.dirty { "+" } else { "" })
    }
}

/// One environment variable of the solver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub name: String,
    pub value: String,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub time_ms: u64,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CaseList {
    Generated {
        seeds: Seeds,
        recipe: Recipe,
    },
    /// The names are in rising order, and have a `/` for each folder that the file was nested in.
    Files {
        names: Vec<String>,
        sha1: String,
    },
}

impl Default for CaseList {
    fn default() -> Self {
        Self::Files { names: Vec::new(), sha1: String::new() }
    }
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

    pub fn index_of(&self, case: &str) -> Option<u64> {
        match self {
            Self::Generated { seeds, .. } => seeds.index_of(case.parse().ok()?),
            Self::Files { names, .. } => {
                names.binary_search_by(|name| name.as_str().cmp(case)).ok().map(|at| at as u64)
            }
        }
    }
}

/// One line of `results.jsonl`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The case's place in the run, from 0.
    pub index: u64,
    pub case: String,
    /// The longest side of any board in the input; 0 for a problem of the user's own.
    pub size: usize,
    pub input_sha1: String,
    pub verdict: Verdict,
    pub detail: String,
    /// The contest's score; for an exact puzzle, 100. Always 0 for a failure, even when minimising.
    pub score: f64,
    /// What an accepted answer counts, where the objective is a cost.
    pub cost: Option<u64>,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_bytes: u64,
    /// The input's parameters, and the solver's `[DATA]` lines.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// The ending of the picture that the scorer left, which is kept beside the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Box<str>>,
}

/// One line of `unjudged.jsonl`: a case left without a verdict through no fault of the solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unjudged {
    pub case: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    #[default]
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
        match self {
            Self::Accepted => "accepted",
            Self::Wrong => "wrong",
            Self::Malformed => "malformed",
            Self::TooSlow => "too slow",
            Self::TooMuchMemory => "too much memory",
            Self::TooMuchOutput => "too much output",
            Self::Crashed => "crashed",
        }
    }
}
