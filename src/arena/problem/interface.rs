//! The interface between the arena and any problem.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::exact::Exact;
use super::workspace::Workspace;
use crate::InputError;
use crate::arena::error::Error;
use crate::arena::process::TesterEnd;
use crate::arena::store::format::{ProblemFacts, Verdict};
use crate::arena::store::paths::CaseFiles;
use crate::arena::variables::Variables;

/// A problem makes inputs and judges outputs. If its own tools fail, a method returns
/// `Error::Unjudged`.
pub(crate) trait Problem: Send + Sync {
    fn name(&self) -> &str;

    fn facts(&self) -> ProblemFacts;

    /// Returns the commands of the problem's tools. The paths in them are frozen with the project.
    fn commands(&self) -> Vec<ToolCommand> {
        Vec::new()
    }

    /// Returns the judge, if outputs are judged against answer files or a reference solver.
    fn exact(&self) -> Option<&Exact> {
        None
    }

    /// For a problem that works out its own answers, says what is wrong with an answer file.
    fn fault_of_answer(&self, _input: &Path, _answer: &Path) -> Option<String> {
        None
    }

    fn is_interactive(&self) -> bool {
        false
    }

    /// Whether the tester is given a seed in place of an input, as Topcoder's is.
    fn tester_makes_case(&self) -> bool {
        false
    }

    /// Returns how long one output may take to judge.
    fn judge_time(&self) -> Duration;

    /// Writes the input of a seed.
    fn generate(&self, seed: u64, input: &Path, space: &mut Workspace)
    -> Result<InputFacts, Error>;

    /// Reads an input that the user supplied. Fails if no answer to that input could be judged.
    fn inspect(&self, input: &Path) -> Result<InputFacts, Error>;

    /// Returns the regex that finds the score, if it replaces the default search for `Score =`.
    fn score_pattern(&self) -> Option<String> {
        None
    }

    /// For an interactive problem, returns the tester's command and its timeout. The timeout
    /// applies twice: until the tester starts the solver, and again after the solver has ended.
    fn tester(
        &self,
        _files: &CaseFiles,
        _space: &mut Workspace,
    ) -> Result<Option<(Vec<OsString>, Duration)>, Error> {
        Ok(None)
    }

    /// If the tester generates its own case, stores the input and output that the tester saved, and
    /// returns the case's parameters.
    fn collect(&self, _files: &CaseFiles, _space: &mut Workspace) -> Result<Variables, Error> {
        Ok(Variables::default())
    }

    /// Judges the output of a solver that stayed within its limits.
    fn assess(
        &self,
        files: &CaseFiles,
        tester: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error>;
}

pub(crate) struct ToolCommand {
    /// The command's key in the problem file.
    pub key: &'static str,
    /// The words, with every path made absolute.
    pub words: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct InputFacts {
    /// The longest side of any board in the input, or 0 if the problem has no boards.
    pub side: usize,
    /// The parameters that were read from the start of the input.
    pub variables: Variables,
    /// The `[DATA]` lines that the input's generator printed.
    pub generator_variables: Variables,
    pub warnings: Vec<InputError>,
}

/// The result of judging one output. A field that `Record` also has means the same here.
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
