//! Everything that a run stores. `docs/runs.md` describes it.
//!
//! Users keep these files. A field may be added if older records, which lack the field, keep their
//! meaning. Any other change needs a new `FORMAT` and a migration from the old one.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) use super::record::{Record, Unjudged, Verdict};
pub(crate) use crate::arena::process::Limits;
use crate::arena::seeds::Seeds;
use crate::puzzle::Recipe;

pub(crate) const FORMAT: u64 = 3;

/// `run.json`: what the run is, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u64,
    /// The name of the puzzle, or of the user's problem.
    pub puzzle: String,
    #[serde(default)]
    pub problem: ProblemFacts,
    /// The solver's command. It is empty for our own solver.
    pub command: Vec<String>,
    /// The threads of our own solver.
    pub threads: usize,
    /// The hash of the first file that the command names, or of Gridwright itself.
    pub solver_sha1: String,
    /// The hash of each file that the command names. Some records of format 1 lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_files: Option<BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildCommand>,
    /// What `--sweep` put into the solver's environment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    /// The other variables that the solver reads, from `--set` or from the shell.
    /// Records of format 1 lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    pub cases: CaseList,
    /// The board's side length, for a puzzle whose input does not state it.
    pub size: Option<usize>,
    pub limits: Limits,
    #[serde(default)]
    pub strict: bool,
    pub shards: u64,
    #[serde(default, skip_serializing_if = "Purpose::is_ordinary")]
    pub purpose: Purpose,
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub progress: Progress,
}

impl Manifest {
    pub fn objective(&self) -> Objective {
        self.problem.objective
    }

    /// Returns the number of cases that the run is to have. A tuning has none until its check ends.
    pub fn planned(&self) -> u64 {
        let is_open = self.purpose == Purpose::Tuning && self.settings.is_empty();
        if is_open { 0 } else { self.cases.count() }
    }

    /// Whether the problem is a built-in puzzle. If so, `puzzle` is that puzzle's name.
    pub fn is_built_in(&self) -> bool {
        self.problem.file.is_none() && self.problem.flags.is_none()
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

    /// Returns every recorded variable of the solver, except those that look like credentials.
    pub fn variables(&self) -> Vec<Setting> {
        let others = self.other_variables().map(|(name, value)| Setting { name, value });
        self.settings.iter().cloned().chain(others).collect()
    }

    /// Returns the recorded variables that are not in `settings`. In a tuning, `environment` may
    /// also hold a tuned parameter, with the value that the tuned value is compared with.
    pub fn other_variables(&self) -> impl Iterator<Item = (String, String)> {
        let all = self.environment.iter().flat_map(|environment| environment.values.clone());
        all.filter(|(name, _)| self.settings.iter().all(|setting| setting.name != *name))
    }

    /// Returns the variables that `{NAME}` may stand for in the command.
    pub fn given_variables(&self) -> Vec<Setting> {
        let is_set = |name: &String| self.environment.iter().any(|it| it.set.contains(name));
        let mut variables = self.variables();
        variables.retain(|it| is_set(&it.name) || self.settings.contains(it));
        variables
    }

    /// Rewrites the recorded paths, for a project that has been moved or copied to `directory`.
    pub fn move_to(&mut self, directory: &str) {
        let Some(old) = self.origin.directory.replace(directory.into()).filter(|it| it != "/")
        else {
            return;
        };
        let build = self.build.iter_mut().flat_map(|build| &mut build.words);
        let problem = self.problem.tester.iter_mut().chain(&mut self.problem.file);
        let values = self.environment.iter_mut().flat_map(|it| it.values.values_mut());
        for word in self.command.iter_mut().chain(build).chain(problem).chain(values) {
            *word = word.replace(&format!("{old}/"), &format!("{directory}/"));
        }
    }

    /// Whether two runs belong to the same history.
    pub fn is_same_problem(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle
            && self.objective() == other.objective()
            && self.is_built_in() == other.is_built_in()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BuildCommand {
    pub words: Vec<String>,
    /// Where it runs, from the project's folder.
    pub folder: String,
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
    /// Stands for `judge_sha1` in a comparison with a record of format 1, which has only this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha1: Option<String>,
    /// Runs have the same value if their scorer or tester gives the same scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_sha1: Option<String>,
    /// The hash of the scorer's command, of the files that it names, and of the rules for its score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scorer_sha1: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
    /// The tester's command, if the problem is interactive.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tester: Vec<String>,
    /// Whether the inputs are the whole contest, and not a sample.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed_inputs: bool,
    /// The flags of an exact problem that has no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flags: Option<ExactRules>,
}

/// How the outputs of an exact problem are judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ExactRules {
    pub tolerance: Option<f64>,
    pub checker: Option<Vec<String>>,
    pub reference: Option<Vec<String>>,
}

impl ProblemFacts {
    /// Whether the same answer would get the same score in both runs.
    pub fn has_same_judge(&self, other: &Self) -> bool {
        match (&self.judge_sha1, &other.judge_sha1) {
            (Some(own), Some(theirs)) => own == theirs,
            _ => self.sha1 == other.sha1,
        }
    }
}

/// How a contest adds up its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scoring {
    /// The sum of the scores
    Absolute,
    /// Each score as a share of the best score on its input
    Relative,
    /// The place of each score among all scores on its input
    Rank,
}

/// Why a run was made. Only an ordinary run can be chosen as the previous run or the best run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    #[default]
    Ordinary,
    /// A run of only the cases on which another run failed.
    Retry,
    /// A trial that keeps only its scores.
    Scratch,
    /// A search for the solver's constants. The results are those of the chosen setting.
    Tuning,
}

impl Purpose {
    pub fn is_ordinary(&self) -> bool {
        *self == Self::Ordinary
    }

    pub fn keeps_only_scores(self) -> bool {
        matches!(self, Self::Scratch | Self::Tuning)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Environment {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    /// Variables that look like credentials. Each value is replaced by a checksum that is too short
    /// to reveal the value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, String>,
    /// The names that `--set` gave. The others came from the shell, so the tools have them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
}

/// What has happened to a run since it began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// How many times cases were added, or a tuning's final check was repeated. Each time is
    /// another chance of a false positive, so the significance test gets stricter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extensions: u32,
    /// When cases were last added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extended: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stopped_early: bool,
    /// When the run was made the baseline. If several are pinned, the latest pin counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pinned: Option<Timestamp>,
    /// Whether a record of format 1 was resumed by another build of Gridwright's own search.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mixed_builds: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pruned: bool,
    /// What the build printed, if it failed. Such a run has no results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<String>,
    /// The error that ended a tuning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Whether a tuning advises a setting for each range of sizes. Each of `settings` then lists
    /// the values of all ranges, and cannot be given to the solver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_split: bool,
    /// The kind of processor of each `host` in the results.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hosts: BTreeMap<String, String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What makes one accepted answer better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    /// All accepted answers are equally good.
    #[default]
    Exact,
    /// A lower `cost`, for which the contest gives a higher `score`.
    Cost,
    /// A lower `score`.
    Min,
    /// A higher `score`.
    Max,
}

/// When, where and why a run was made. A run can be resumed even if these differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The run's number in its history, from 1. Records of formats 1 and 2 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// The project's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The kind of processor on which the run was started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// The conditions of `--where`, if the run has only the inputs that meet them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    /// The absolute path of the run whose failures this run tries again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_of: Option<String>,
    /// How long one output could take to judge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_time_ms: Option<u64>,
    /// The arguments of the last `gridwright` command that ran this run, without `--out` and
    /// `--note`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commit {
    pub hash: String,
    /// Whether tracked files differed from the commit.
    pub dirty: bool,
}

/// Shows the short hash, with `+` if there were uncommitted changes.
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
