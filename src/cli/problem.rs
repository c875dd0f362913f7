//! What several commands do with a problem file and a folder of tests.

use std::path::Path;
use std::time::Duration;

use super::args::SolverArgs;
use super::console;
use super::failure::Failure;
use super::input_file::InputFile;
use crate::arena::problem::single_case::SingleCase;
use crate::arena::problem::{Assessment, DEFAULT_TIME, FromFlags};
use crate::arena::{Error, External, Problem, TestFolder};
use crate::text::{counted, printable};

/// Reads a problem file. If the user gives no inputs, the problem must be able to generate them.
pub(super) fn read_problem(
    path: &Path,
    solver: &SolverArgs,
    has_inputs: bool,
) -> Result<External, Failure> {
    solver.refuse_exact_rules()?;
    let mut problem = External::read(path)?;
    problem.tool_time = solver.judge_time.unwrap_or(problem.tool_time);
    problem.set_strict(solver.strict);
    match problem.exact().map(|exact| &exact.rules) {
        Some(rules) if solver.strict && (rules.tolerance.is_some() || rules.checker.is_some()) => {
            return Err(Failure::at_path(
                path,
                "--strict does not go with `tolerance` or `checker`",
            ));
        }
        None if solver.strict => {
            console::say("warning: --strict has no effect: the problem's own tools judge");
        }
        _ => {}
    }
    if !has_inputs && problem.inputs().is_none() && !problem.takes_seeds() {
        return Err(Failure::at_path(path, "there is no `generate` here, so give --inputs"));
    }
    if problem.ignores_output() {
        console::say("warning: `score` has no {output}, so it is not given the solver's answer");
    }
    if solver.command.is_empty() && problem.solver().is_none() {
        return Err(Failure::new("give your solver after --, or as `solver` in the file"));
    }
    Ok(problem)
}

/// Makes the problem that the flags describe. It is named after its folder of tests.
pub(super) fn exact_problem(tests: &Path, solver: &SolverArgs) -> Result<FromFlags, Failure> {
    if solver.command.is_empty() {
        return Err(Failure::new("give your solver after --, as in: -- ./mine"));
    }
    let folder = tests.canonicalize().map_err(|error| Failure::at_path(tests, error))?;
    let name = folder.file_name().map_or("tests".into(), |name| name.to_string_lossy().into());
    let time = solver.judge_time.unwrap_or(DEFAULT_TIME.max(2 * solver.time.unwrap_or_default()));
    let mut problem = FromFlags::new(name, solver.exact_rules()?, None, time)?;
    problem.exact.is_strict = solver.strict;
    Ok(problem)
}

/// Whether the problem can judge only the inputs that have an answer file.
pub(super) fn needs_answers(problem: &dyn Problem) -> bool {
    problem.exact().is_some_and(|exact| exact.rules.reference.is_none())
}

/// Refuses generated inputs that could not be judged.
pub(super) fn check_reference(problem: &dyn Problem) -> Result<(), Failure> {
    let cause = "generated inputs have no answer files, so give a trusted solver with --reference, or \
                 as `reference` in the problem file. If the checker needs no answer, give `true`";
    if needs_answers(problem) { Err(Failure::new(cause)) } else { Ok(()) }
}

/// Finds the inputs, and warns of skipped files that may have been meant as inputs.
pub(super) fn find_tests(path: &Path, problem: &dyn Problem) -> Result<TestFolder, Failure> {
    let folder = TestFolder::find(path)?;
    if folder.answers.is_empty() && needs_answers(problem) {
        let cause = "no input here has an answer file, such as 01.out or 01.ans for 01.in. Add them, \
                     or give a trusted solver with --reference";
        return Err(Failure::at_path(path, cause));
    }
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
    if problem.exact().is_some() && input.path().is_file() {
        case.take_answer(TestFolder::find(input.path())?.answers.into_values().next());
    }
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
