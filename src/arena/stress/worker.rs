//! One job of a stress test: it tries the solver on one input after another.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use super::finding::{Failure, TestFile};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_file;
use crate::arena::pool::temporary_folder;
use crate::arena::problem::case_runner::CaseRunner;
use crate::arena::store::format::Verdict;
use crate::arena::store::paths::CaseFiles;
use crate::puzzle::{Puzzle, write_input};
use crate::text::decoding_reader;

/// How many bytes of output are kept. This is enough for an answer that prints the largest board of
/// the centipede puzzle.
pub(super) const KEPT_OUTPUT: usize = 4 << 20;

pub(super) struct Worker<'a> {
    // This field is dropped first, so that no process is still writing when the folder is deleted.
    pub runner: CaseRunner<'a>,
    files: CaseFiles,
    _folder: TempDir,
    is_exact: bool,
    /// The wall time of the solver's last run.
    pub took: Duration,
}

impl<'a> Worker<'a> {
    pub fn new(runner: CaseRunner<'a>, is_exact: bool) -> Result<Self, Error> {
        let folder = temporary_folder()?;
        let files = CaseFiles::new(folder.path(), "case");
        Ok(Self { runner, files, _folder: folder, is_exact, took: Duration::ZERO })
    }

    pub fn try_file(&mut self, test: &TestFile) -> Result<Option<Failure>, Error> {
        let file = File::open(&test.input).at(&test.input)?;
        let copied = if self.is_exact {
            self.copy_input(decoding_reader(file))
        } else {
            self.copy_input(file)
        };
        copied.at(&test.input)?;
        self.files.given_answer.clone_from(&test.answer);
        let tried = self.try_input(&test.name);
        self.files.given_answer = None;
        tried
    }

    /// The input is not generated again, because many generators take no seed.
    pub fn try_again(&mut self, name: &str, failure: &Failure) -> Result<Option<Failure>, Error> {
        let mut input = &failure.input;
        let copied = self.copy_input(input);
        input.rewind().and(copied).at(&self.files.input)?;
        self.try_input(name)
    }

    /// A new file is many times quicker than an overwritten one, which ext4 sends to the disk at once.
    fn clear(&self) {
        let CaseFiles { input, output, errors, .. } = &self.files;
        for path in [input, output, errors, &self.files.answer()] {
            _ = std::fs::remove_file(path);
        }
    }

    fn copy_input(&self, mut input: impl Read) -> io::Result<()> {
        self.clear();
        io::copy(&mut input, &mut File::create(&self.files.input)?).map(drop)
    }

    /// Makes the input for `try_input`, and returns its size in bytes.
    pub fn generate(&mut self, seed: u64) -> Result<u64, Error> {
        self.clear();
        self.runner.generate(seed, &self.files)?;
        Ok(self.files.input.metadata().at(&self.files.input)?.len())
    }

    pub fn input_sha1(&self) -> Result<String, Error> {
        sha1_of_file(&self.files.input)
    }

    /// Saves an input that could not be judged, since its generator may never make it again.
    pub fn explain(&self, mut error: Error) -> Error {
        let Error::Unjudged { reason, .. } = &mut error else { return error };
        if self.files.input.metadata().is_ok_and(|input| input.len() == 0) {
            *reason += ". The generator printed nothing, so the input was empty";
        } else if let Ok(copy) =
            tempfile::Builder::new().prefix("unjudged-").suffix(".in").tempfile()
            && std::fs::copy(&self.files.input, &copy).is_ok()
            && let Ok((_, path)) = copy.keep()
        {
            *reason += &format!(". The input is saved as {}", path.display());
        }
        error
    }

    pub fn try_cases<'c, P: Puzzle>(
        &mut self,
        name: &str,
        cases: impl IntoIterator<Item = &'c P::Case>,
    ) -> Result<Option<Failure>, Error> {
        self.clear();
        let path = &self.files.input;
        let mut out = BufWriter::new(File::create(path).at(path)?);
        write_input::<P>(cases, &mut out).and_then(|()| out.flush()).at(path)?;
        self.try_input(name)
    }

    pub fn try_input(&mut self, name: &str) -> Result<Option<Failure>, Error> {
        let outcome = self.runner.run(name, &self.files)?;
        self.took = outcome.usage.wall;
        if outcome.assessment.verdict == Verdict::Accepted {
            return Ok(None);
        }
        let answer = self.files.given_answer.clone().unwrap_or_else(|| self.files.answer());
        let expected = self.is_exact.then(|| read_start(&answer)).transpose()?;
        Ok(Some(Failure {
            expected,
            input: nameless_copy(&self.files.input).at(&self.files.input)?,
            verdict: outcome.assessment.verdict,
            detail: outcome.assessment.detail,
            has_no_score: outcome.assessment.has_no_score,
            given: read_start(&self.files.output)?,
            errors: read_start(&self.files.errors)?,
        }))
    }
}

fn nameless_copy(path: &Path) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut File::open(path)?, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

fn read_start(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(KEPT_OUTPUT as u64).read_to_end(&mut bytes))
        .at(path)?;
    Ok(bytes)
}
