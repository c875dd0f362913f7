//! What `run` and `stress` both do with a problem file and a folder of tests.

use std::path::Path;

use super::args::SolverArgs;
use super::console;
use super::failure::Failure;
use crate::arena::{External, TestFolder};
use crate::text::{counted, printable};

/// Reads a problem file. Without inputs of the user's, it must be able to generate some.
pub(super) fn read_problem(
    path: &Path,
    solver: &SolverArgs,
    has_inputs: bool,
) -> Result<External, Failure> {
    if solver.strict {
        console::say("warning: --strict has no effect: the problem's own tools judge");
    }
    let problem = External::read(path)?;
    if !has_inputs && !problem.can_generate() {
        return Err(Failure::at_path(path, "there is no `generate` here, so give --inputs"));
    }
    if !has_inputs && problem.ignores_seed() {
        console::say("warning: `generate` has no {seed}, so the inputs may all be the same");
    }
    if problem.ignores_output() {
        console::say("warning: `score` has no {output}, so it is not given the solver's answer");
    }
    if solver.command.is_empty() && problem.solver().is_none() {
        return Err(Failure::new("give your solver after --, or as `solver` in the file"));
    }
    Ok(problem)
}

/// Finds the inputs, and tells of files that may have been meant as some.
pub(super) fn find_tests(path: &Path) -> Result<TestFolder, Failure> {
    let folder = TestFolder::find(path)?;
    if let Some(first) = folder.left_out.first() {
        console::say(printable(&format!(
            "note: left out {} named like an answer or a description, such as {}",
            counted(folder.left_out.len(), "file"),
            first.display()
        )));
    }
    Ok(folder)
}
