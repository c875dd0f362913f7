//! What several commands do with a problem file and a folder of tests.

use std::path::Path;
use std::time::Duration;

use super::args::SolverArgs;
use super::console;
use super::failure::Failure;
use super::input_file::InputFile;
use crate::arena::problem::Assessment;
use crate::arena::problem::single_case::SingleCase;
use crate::arena::{Error, External, TestFolder};
use crate::text::{counted, printable};

/// Reads a problem file. If the user gives no inputs, the problem must be able to generate them.
pub(super) fn read_problem(
    path: &Path,
    solver: &SolverArgs,
    has_inputs: bool,
) -> Result<External, Failure> {
    if solver.strict {
        console::say("warning: --strict has no effect: the problem's own tools judge");
    }
    let problem = External::read(path)?;
    if !has_inputs && !problem.takes_seeds() {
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

/// Finds the inputs, and warns of skipped files that may have been meant as inputs.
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

/// A picture's file extension and content.
type Picture = (String, Vec<u8>);

/// Judges an output with the tools of a problem file, and returns its picture if that is wanted.
pub(super) fn judge_output(
    path: &Path,
    input: &Path,
    output: &Path,
    time: Option<Duration>,
    wants_picture: bool,
) -> Result<(Assessment, Option<Picture>), Failure> {
    let (input, output) = InputFile::pair(Some(input), output)?;
    let mut problem = External::read(path)?;
    problem.tool_time = time.unwrap_or(problem.tool_time);
    let stop = console::catch_interrupts()?;
    let mut case = SingleCase::new(&problem, &stop)?;
    let open =
        || input.reader().map_err(|failure| Error::Other(failure.message.unwrap_or_default()));
    case.take_input(input.path(), open)?;
    let assessment = case.judge(output.reader()?, wants_picture)?;
    assessment
        .warning
        .iter()
        .for_each(|warning| console::say(printable(&format!("warning: {warning}"))));
    if assessment.has_no_score {
        console::say(
            "note: the tool printed no score. If it prints one in another form, set `score_regex`",
        );
    }
    let picture = case.picture(&assessment)?;
    Ok((assessment, picture))
}
