//! One job of a stress test: it tries the solver on one input after another.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use super::finding::Failure;
use crate::arena::case_runner::CaseRunner;
use crate::arena::error::{AtPath, Error};
use crate::arena::seeds::Seeds;
use crate::arena::store::format::Verdict;
use crate::arena::store::paths::CaseFiles;
use crate::puzzle::{Puzzle, write_input};

/// How many bytes of output are kept. This is enough for an answer that prints the largest board of
/// the centipede puzzle.
pub(super) const KEPT_OUTPUT: usize = 4 << 20;

pub(super) struct Worker<'a> {
    // This field is dropped first, so that no process is still writing when the folder is deleted.
    pub runner: CaseRunner<'a>,
    files: CaseFiles,
    _folder: TempDir,
    /// The wall time of the solver's last run.
    pub took: Duration,
}

impl<'a> Worker<'a> {
    pub fn new(runner: CaseRunner<'a>) -> Result<Self, Error> {
        let folder = TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())?;
        let files = CaseFiles::new(folder.path(), "case");
        Ok(Self { runner, files, _folder: folder, took: Duration::ZERO })
    }

    pub fn try_file(&mut self, name: &str, path: &Path) -> Result<Option<Failure>, Error> {
        let mut copy = File::create(&self.files.input).at(&self.files.input)?;
        File::open(path).and_then(|mut file| io::copy(&mut file, &mut copy)).at(path)?;
        self.try_input(name).map_err(|error| blamed_on(&path.display().to_string(), error))
    }

    pub fn try_seed(&mut self, seed: u64) -> Result<Option<Failure>, Error> {
        let generated = self.runner.generate(seed, &self.files);
        let tried = generated.and_then(|_| self.try_input(&Seeds::name(seed)));
        tried.map_err(|error| blamed_on(&format!("seed {seed}"), error))
    }

    pub fn try_cases<'c, P: Puzzle>(
        &mut self,
        name: &str,
        cases: impl IntoIterator<Item = &'c P::Case>,
    ) -> Result<Option<Failure>, Error> {
        let path = &self.files.input;
        let mut out = BufWriter::new(File::create(path).at(path)?);
        write_input::<P>(cases, &mut out).and_then(|()| out.flush()).at(path)?;
        self.try_input(name)
    }

    fn try_input(&mut self, name: &str) -> Result<Option<Failure>, Error> {
        let outcome = self.runner.run(name, &self.files)?;
        self.took = outcome.usage.wall;
        if outcome.assessment.verdict == Verdict::Accepted {
            return Ok(None);
        }
        Ok(Some(Failure {
            input: nameless_copy(&self.files.input).at(&self.files.input)?,
            verdict: outcome.assessment.verdict,
            detail: outcome.assessment.detail,
            given: read_start(&self.files.output)?,
            errors: read_start(&self.files.errors)?,
        }))
    }
}

/// Says which input could not be made or judged.
fn blamed_on(input: &str, error: Error) -> Error {
    match error {
        Error::Unjudged { reason, is_out_of_budget } => {
            Error::Unjudged { reason: format!("{input}: {reason}"), is_out_of_budget }
        }
        other => other,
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
