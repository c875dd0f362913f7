//! The interface between the arena and any problem.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::InputError;
use crate::arena::error::Error;
use crate::arena::process::TesterEnd;
use crate::arena::store::format::{ProblemFacts, Verdict};
use crate::arena::store::paths::CaseFiles;
use crate::arena::variables::Variables;
use crate::arena::workspace::Workspace;

/// A problem makes inputs and judges outputs. If its own tools fail, a method returns
/// `Error::Unjudged`.
pub(crate) trait Problem: Sync {
    fn name(&self) -> &str;

    fn facts(&self) -> ProblemFacts;

    /// The files that its tools consist of, which must not change during a run.
    fn tool_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns the files that another machine needs in order to run or build the tools.
    fn files_to_send(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns the environment variables that the tools read.
    fn variables(&self) -> BTreeMap<String, String> {
        BTreeMap::new()
    }

    /// Returns how long one output may take to judge.
    fn judge_time(&self) -> Duration;

    /// Writes the input of a seed.
    fn generate(&self, seed: u64, input: &Path, space: &mut Workspace)
    -> Result<InputFacts, Error>;

    /// Reads the parameters of an input that is known to be good.
    fn parameters(&self, _input: &Path) -> Result<Variables, Error> {
        Ok(Variables::default())
    }

    /// Reads an input of the user's, and refuses one on which no answer could be judged.
    fn inspect(&self, input: &Path) -> Result<InputFacts, Error>;

    /// Returns the pattern that finds the score, if it is not the usual one.
    fn score_pattern(&self) -> Option<String> {
        None
    }

    /// If the problem is interactive, returns the command that starts the solver and talks to it,
    /// and how long that may take before and after the solver runs.
    fn tester(
        &self,
        _files: &CaseFiles,
        _space: &mut Workspace,
    ) -> Result<Option<(Vec<OsString>, Duration)>, Error> {
        Ok(None)
    }

    /// Keeps the files of a tester that makes its own case, and returns the case's parameters.
    fn collect(&self, _files: &CaseFiles, _space: &mut Workspace) -> Result<Variables, Error> {
        Ok(Variables::default())
    }

    /// Judges the output of a solver that kept its limits.
    fn assess(
        &self,
        files: &CaseFiles,
        tester: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error>;
}

#[derive(Default)]
pub(crate) struct InputFacts {
    /// The longest side of a board, where there are boards.
    pub side: usize,
    /// The words of its first line.
    pub variables: Variables,
    /// The `[DATA]` lines of its generator.
    pub generator_variables: Variables,
    pub warnings: Vec<InputError>,
}

/// The fields mean what those of a `Record` do.
#[derive(Default)]
pub(crate) struct Assessment {
    pub verdict: Verdict,
    pub detail: String,
    pub score: f64,
    pub cost: Option<u64>,
    pub variables: Variables,
    pub picture: Option<Box<str>>,
    pub has_no_score: bool,
    /// A warning that does not affect the verdict.
    pub warning: Option<String>,
}

impl Assessment {
    pub fn failed(verdict: Verdict, detail: String) -> Self {
        Self { verdict, detail, ..Self::default() }
    }
}
