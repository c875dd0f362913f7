//! Judges a problem whose answers are right or wrong, against an answer file or a reference solver.

mod from_flags;
mod words;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(crate) use from_flags::FromFlags;

use super::command::Template;
use super::interface::{Assessment, ToolCommand};
use super::tool_output::{failure, last_lines};
use super::workspace::{ToolFiles, Workspace};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};
use crate::arena::process::{Termination, find_program};
use crate::arena::project::Checkout;
use crate::arena::store::format::{ExactRules, Objective, ProblemFacts, Verdict};
use crate::arena::store::paths::CaseFiles;
use crate::puzzle::judge::{Comparison, Spacing};
use crate::text::decoding_reader;

/// What the checker and the reference are called in messages and in a frozen project's list.
const TOOL_KEYS: [&str; 2] = ["checker", "reference"];
const CHUNK_BYTES: usize = 1 << 15;

pub(crate) struct Exact {
    pub rules: ExactRules,
    /// Whether the output must have the very bytes of the answer.
    pub is_strict: bool,
    /// Where the commands start.
    folder: PathBuf,
    /// Whether the checker has shown that it looks at its arguments.
    has_working_checker: AtomicBool,
}

impl Exact {
    /// With `checkout`, the commands are those of the frozen project, and `folder` lies in it.
    pub(super) fn new(
        mut rules: ExactRules,
        folder: PathBuf,
        checkout: Option<&Checkout>,
    ) -> Result<Self, Error> {
        for (key, words) in TOOL_KEYS.into_iter().zip([&mut rules.checker, &mut rules.reference]) {
            let Some(words) = words else { continue };
            *words = Template { words: words.clone(), line: 0 }.in_folder(&folder);
            checkout.iter().for_each(|checkout| *words = checkout.command(key, words));
            check_program(words, &folder)?;
        }
        Ok(Self { rules, is_strict: false, folder, has_working_checker: AtomicBool::new(false) })
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = ToolCommand> {
        let tools = TOOL_KEYS.into_iter().zip([&self.rules.checker, &self.rules.reference]);
        tools.filter_map(|(key, words)| {
            let template = Template { words: words.clone()?, line: 0 };
            Some(ToolCommand { key, words: template.resolved(&self.folder).words })
        })
    }

    /// The hashes do not depend on where the tools lie.
    pub(super) fn facts(&self, title: &str) -> ProblemFacts {
        let content = |word: String| {
            let is_file = Path::new(&word).is_absolute() && Path::new(&word).is_file();
            is_file.then(|| sha1_of_file(word.as_ref()).ok()).flatten().unwrap_or(word)
        };
        let tools =
            self.commands().map(|it| (it.key, Vec::from_iter(it.words.into_iter().map(content))));
        let stated = serde_json::json!([self.rules.tolerance, Vec::from_iter(tools)]);
        let sha1 = Some(sha1_of_bytes(stated.to_string()));
        ProblemFacts {
            title: title.into(),
            objective: Objective::Exact,
            sha1: sha1.clone(),
            judge_sha1: sha1.clone(),
            scorer_sha1: sha1,
            ..ProblemFacts::default()
        }
    }

    /// Runs the reference if the case has no answer. This comes before the solver, which is not to
    /// blame for failing on an input that the reference fails on too.
    pub(super) fn provide_answer(
        &self,
        files: &CaseFiles,
        space: &mut Workspace,
        time: Duration,
    ) -> Result<(), Error> {
        if files.given_answer.is_some() {
            return Ok(());
        }
        let Some(reference) = &self.rules.reference else {
            let reason = "this input has no answer file".into();
            return Err(Error::Unjudged { reason, is_out_of_budget: false });
        };
        let input = std::path::absolute(&files.input).at(&files.input)?;
        let command = Template { words: reference.clone(), line: 0 };
        let command = command.filled(&[("input", input.as_ref())]);
        let (input, output) = (Some(&*input), Some(&*files.answer()));
        let tool_files = ToolFiles { folder: Some(&self.folder), input, output };
        match space.run_tool(command, tool_files, time)? {
            (Termination::Exit(0), _) => Ok(()),
            (termination, log) => Err(failure("reference", termination, &log, time)),
        }
    }

    pub(super) fn assess(
        &self,
        files: &CaseFiles,
        space: &mut Workspace,
        time: Duration,
    ) -> Result<Assessment, Error> {
        let answer = files.given_answer.clone().unwrap_or_else(|| files.answer());
        let rejection = match &self.rules.checker {
            Some(checker) => self.check(checker, &answer, files, space, time)?,
            None => self.compare(&answer, &files.output).at(&answer)?,
        };
        Ok(match rejection {
            Some((verdict, detail)) => Assessment::failed(verdict, detail),
            None => Assessment { score: 100.0, ..Assessment::default() },
        })
    }

    fn compare(&self, answer: &Path, output: &Path) -> io::Result<Option<(Verdict, String)>> {
        let text = |path| File::open(path).map(decoding_reader);
        let buffered = |path| text(path).map(|it| BufReader::with_capacity(CHUNK_BYTES, it));
        let tolerance = self.rules.tolerance;
        if let Some(detail) =
            words::first_difference(buffered(answer)?, buffered(output)?, tolerance)?
        {
            return Ok(Some((Verdict::Wrong, detail)));
        }
        if !self.is_strict {
            return Ok(None);
        }
        let difference = first_other_byte(text(answer)?, File::open(output)?)?;
        Ok(difference.map(|it| (Verdict::Malformed, format!("the words are right, but {it}"))))
    }

    /// The arguments and the exit codes are testlib's.
    fn check(
        &self,
        checker: &[String],
        answer: &Path,
        files: &CaseFiles,
        space: &mut Workspace,
        time: Duration,
    ) -> Result<Option<(Verdict, String)>, Error> {
        // The checker gets a copy, so that it cannot change an answer that other runs share.
        let copy = space.folder()?.join("answer");
        let mut text = decoding_reader(File::open(answer).at(answer)?);
        File::create(&copy).and_then(|mut copy| io::copy(&mut text, &mut copy)).at(&copy)?;
        let mut run = |paths: &[&PathBuf]| {
            let mut command: Vec<OsString> = checker.iter().map(OsString::from).collect();
            for path in paths {
                command.push(std::path::absolute(path).at(path)?.into());
            }
            let tool_files = ToolFiles { folder: Some(&self.folder), ..ToolFiles::default() };
            space.run_tool(command, tool_files, time)
        };
        let (termination, log) = run(&[&files.input, &files.output, &copy])?;
        let verdict = match termination {
            Termination::Exit(0) => return Ok(None),
            Termination::Exit(1) => Verdict::Wrong,
            Termination::Exit(2 | 4 | 8) => Verdict::Malformed,
            _ => return Err(failure("checker", termination, &log, time)),
        };
        // An interpreter also exits with 1 or 2, if the script is missing or has a syntax error. It
        // then says the same of the answer itself, and even when it is given no files.
        if !log.text.is_empty() && !self.has_working_checker.load(Ordering::Relaxed) {
            let mut is_same =
                |paths| run(paths).map(|it| it.0 == termination && it.1.text == log.text);
            let of_answer = [&files.input, &copy, &copy];
            if is_same(&of_answer)? && is_same(&[])? {
                return Err(failure("checker", termination, &log, time));
            }
            self.has_working_checker.store(true, Ordering::Relaxed);
        }
        let reason = Some(last_lines(&log, None)).filter(|reason| !reason.is_empty());
        Ok(Some((verdict, reason.unwrap_or_else(|| format!("the checker gave {termination}")))))
    }
}

fn check_program(command: &[String], folder: &Path) -> Result<(), Error> {
    let is_elsewhere =
        command[0].contains('/') && !std::env::current_dir().is_ok_and(|it| it == folder);
    let program = if is_elsewhere { folder.join(&command[0]) } else { command[0].clone().into() };
    find_program(program.as_ref()).map(drop).map_err(Error::Other)
}

fn first_other_byte(mut expected: impl Read, mut given: impl Read) -> io::Result<Option<String>> {
    let mut comparison = Comparison::new(Spacing::Exact, true);
    loop {
        let (mut wanted, mut found) = (Vec::new(), Vec::new());
        expected.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut wanted)?;
        given.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut found)?;
        comparison.give(&found);
        comparison.expect(&wanted);
        if wanted != found || wanted.is_empty() {
            return Ok(comparison.finish());
        }
    }
}
