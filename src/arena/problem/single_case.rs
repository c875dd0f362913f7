//! Makes or judges one case, outside any run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tempfile::TempDir;

use super::case_runner::CaseRunner;
use super::interface::{Assessment, Problem};
use super::solver::Solver;
use super::tool_output::read_picture;
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::temporary_folder;
use crate::arena::process::EnvironmentChanges;
use crate::arena::seeds::Seeds;
use crate::arena::store::format::{Limits, Verdict};
use crate::arena::store::paths::CaseFiles;

/// A stand-in solver that prints the moves from a file. It discards the tester's replies, so that
/// the tester never blocks on a full pipe.
const REPLAY_SCRIPT: &str = "exec 3<&0; cat <&3 >/dev/null & exec cat \"$0\"";

/// Like `REPLAY_SCRIPT`, but runs until its input closes. Topcoder's tester fails if the solver
/// ends before the game does.
const LASTING_REPLAY_SCRIPT: &str = "[ -s \"$0\" ] || exit 0; cat \"$0\" & cat >/dev/null";

pub(crate) struct SingleCase<'a> {
    problem: &'a dyn Problem,
    stop: &'a Arc<AtomicBool>,
    folder: TempDir,
    files: CaseFiles,
    name: String,
    /// The changes to the environment of the tools.
    pub environment: EnvironmentChanges,
}

impl<'a> SingleCase<'a> {
    pub fn new(problem: &'a dyn Problem, stop: &'a Arc<AtomicBool>) -> Result<Self, Error> {
        let folder = temporary_folder()?;
        let files = CaseFiles::new(folder.path(), "case");
        Ok(Self {
            problem,
            stop,
            folder,
            files,
            name: String::new(),
            environment: Default::default(),
        })
    }

    fn runner<'r>(&'r self, solver: &'r Solver) -> Result<CaseRunner<'r>, Error> {
        let time_ms = self.problem.judge_time().as_millis() as u64;
        let limits = Limits { time_ms, memory_bytes: 1 << 30, output_bytes: u64::MAX };
        CaseRunner::new(self.problem, solver, limits, self.stop)
    }

    /// Makes the input of a seed, and returns its file.
    pub fn generate(&mut self, seed: u64) -> Result<&Path, Error> {
        self.name = Seeds::name(seed);
        let solver = Solver { environment: self.environment.clone(), ..Solver::default() };
        self.runner(&solver)?.generate(seed, &self.files)?;
        Ok(&self.files.input)
    }

    /// Uses an input file of the user's. If the tester makes its own case, `name` must be the seed,
    /// though it may have folders and an extension.
    pub fn take_input(
        &mut self,
        name: &Path,
        open: impl FnOnce() -> Result<Box<dyn Read>, Error>,
    ) -> Result<(), Error> {
        self.name = name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if self.problem.tester_makes_case() {
            let advice = "this tester makes its own cases, so give the seed as the input, or a file that is named by it";
            let seed = self.name.parse().map_err(|_| Error::at(name, advice))?;
            return self.generate(seed).map(drop);
        }
        let mut input = open()?;
        File::create(&self.files.input)
            .and_then(|mut copy| io::copy(&mut input, &mut copy))
            .at(name)?;
        self.problem
            .inspect(&self.files.input)
            .map(drop)
            .map_err(|_| Error::at(name, "this input is empty"))
    }

    /// Uses the stored input of a run's case.
    pub fn take_case(&mut self, case: &str, input: &Path) -> Result<(), Error> {
        if let Some(seed) = case.parse().ok().filter(|_| self.problem.tester_makes_case()) {
            return self.generate(seed).map(drop);
        }
        self.name = case.into();
        let mut stored = File::open(input).at(input)?;
        File::create(&self.files.input)
            .and_then(|mut copy| io::copy(&mut stored, &mut copy))
            .at(input)
            .map(drop)
    }

    /// Sets the answer file of an exact problem.
    pub fn take_answer(&mut self, answer: Option<PathBuf>) {
        self.files.given_answer = answer;
    }

    /// Judges an output against the input that was made or taken last.
    pub fn judge(&self, mut output: impl Read, wants_picture: bool) -> Result<Assessment, Error> {
        let moves = self.folder.path().join("moves");
        let path = if self.problem.is_interactive() { &moves } else { &self.files.output };
        File::create(path).and_then(|mut copy| io::copy(&mut output, &mut copy)).at(path)?;
        let script =
            if self.problem.tester_makes_case() { LASTING_REPLAY_SCRIPT } else { REPLAY_SCRIPT };
        let command = ["/bin/sh", "-c", script, &moves.to_string_lossy()].map(String::from).into();
        let solver = Solver { command, environment: self.environment.clone(), ..Solver::default() };
        let mut runner = self.runner(&solver)?;
        runner.keep_pictures(wants_picture);
        if self.problem.is_interactive() {
            runner.overtime = Default::default();
            let assessment = runner.run(&self.name, &self.files)?.assessment;
            let cut_short = || {
                Assessment::failed(
                    Verdict::Wrong,
                    "the output ends before the tester is done".into(),
                )
            };
            Ok(if assessment.verdict == Verdict::TooSlow { cut_short() } else { assessment })
        } else {
            runner.judge(&self.name, &self.files)
        }
    }

    /// Returns the file extension and the content of the picture that judging produced.
    pub fn picture(&self, assessment: &Assessment) -> Result<Option<(String, Vec<u8>)>, Error> {
        let Some(ending) = &assessment.picture else { return Ok(None) };
        let path: PathBuf = self.files.with_ending(ending);
        let mut bytes = Vec::new();
        fs::File::open(&path)
            .and_then(|file| read_picture(&path, file).read_to_end(&mut bytes))
            .at(&path)?;
        Ok(Some((ending.trim_end_matches(".gz").into(), bytes)))
    }
}
