//! An exact problem that has no file: flags describe it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Exact, check_program};
use crate::arena::error::Error;
use crate::arena::problem::command::Template;
use crate::arena::problem::interface::{Assessment, InputFacts, Problem, ToolCommand};
use crate::arena::problem::parameters::parameters;
use crate::arena::problem::tool_output::failure;
use crate::arena::problem::workspace::{ToolFiles, Workspace};
use crate::arena::process::{Termination, TesterEnd};
use crate::arena::project::Checkout;
use crate::arena::store::format::{ExactRules, ProblemFacts};
use crate::arena::store::paths::CaseFiles;

pub(crate) struct FromFlags {
    name: String,
    pub exact: Exact,
    generator: Option<Template>,
    /// How long a tool may take on one case.
    pub tool_time: Duration,
}

impl FromFlags {
    /// The commands start in the frozen project, or else in the current folder.
    pub fn new(
        name: String,
        rules: ExactRules,
        checkout: Option<&Checkout>,
        tool_time: Duration,
    ) -> Result<Self, Error> {
        let here = || std::env::current_dir().unwrap_or(PathBuf::from("."));
        let exact = Exact::new(rules, checkout.map_or_else(here, Checkout::folder), checkout)?;
        Ok(Self { name, exact, generator: None, tool_time })
    }

    /// Returns whether the command is given the seed.
    pub fn generate_with(&mut self, words: Vec<String>) -> Result<bool, Error> {
        check_program(&words, &self.exact.folder)?;
        Ok(self.generator.insert(Template { words, line: 0 }).uses("seed"))
    }
}

impl Problem for FromFlags {
    fn name(&self) -> &str {
        &self.name
    }

    fn facts(&self) -> ProblemFacts {
        ProblemFacts { flags: Some(self.exact.rules.clone()), ..self.exact.facts(&self.name) }
    }

    fn commands(&self) -> Vec<ToolCommand> {
        self.exact.commands().collect()
    }

    fn exact(&self) -> Option<&Exact> {
        Some(&self.exact)
    }

    fn judge_time(&self) -> Duration {
        self.tool_time
    }

    fn generate(
        &self,
        seed: u64,
        input: &Path,
        space: &mut Workspace,
    ) -> Result<InputFacts, Error> {
        let missing = || Error::Other("a folder of tests has no seeds".into());
        let generator = self.generator.as_ref().ok_or_else(missing)?;
        let command = generator.filled(&[("seed", seed.to_string().as_ref())]);
        let files =
            ToolFiles { folder: Some(&self.exact.folder), input: None, output: Some(input) };
        match space.run_tool(command, files, self.tool_time)? {
            (Termination::Exit(0), _) => Ok(InputFacts::default()),
            (termination, log) => Err(failure("generator", termination, &log, self.tool_time)),
        }
    }

    fn inspect(&self, input: &Path) -> Result<InputFacts, Error> {
        let variables = parameters(input, None)?.unwrap_or_default();
        Ok(InputFacts { variables, ..InputFacts::default() })
    }

    fn assess(
        &self,
        files: &CaseFiles,
        _: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error> {
        self.exact.assess(files, space, self.tool_time)
    }
}
