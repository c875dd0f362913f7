//! One solver on one input, from starting it to the verdict.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::process::{Ending, Order, Supervisor, Usage};
use super::record::Verdict;
use super::{AtPath, Error, Limits};
use crate::puzzle::{Marks, Puzzle};
use crate::text::Scanner;
use crate::verdict::{self, Judge, Strictness};

/// Where a solver's input comes from, and where its two outputs are kept.
pub(super) struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub errors: PathBuf,
}

impl Files {
    pub fn new(folder: &Path, name: &str) -> Self {
        let [input, output, errors] =
            ["in", "out", "err"].map(|ending| folder.join(format!("{name}.{ending}")));
        Self { input, output, errors }
    }
}

pub(super) struct Bout {
    pub verdict: Verdict,
    pub detail: String,
    pub marks: Option<Marks>,
    pub usage: Usage,
}

pub(super) struct Referee<'a> {
    supervisor: Supervisor,
    command: &'a [OsString],
    limits: Limits,
    size: Option<usize>,
    stop: &'a AtomicBool,
}

impl<'a> Referee<'a> {
    pub fn new(
        command: &'a [OsString],
        limits: Limits,
        size: Option<usize>,
        stop: &'a AtomicBool,
    ) -> Result<Self, Error> {
        Ok(Self { supervisor: Supervisor::start()?, command, limits, size, stop })
    }

    /// A broken limit comes before a crash, and a crash before whatever was printed.
    pub fn hold<P: Puzzle>(&mut self, files: &Files) -> Result<Bout, Error> {
        let [input, output, errors] =
            [&files.input, &files.output, &files.errors].map(OsString::from);
        let order =
            Order { command: self.command.to_vec(), input, output, errors, limits: self.limits };
        let usage = self.supervisor.execute(&order, self.stop)?;
        let megabytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
        let (verdict, detail, marks) = match usage.ending {
            Ending::TooMuchMemory => (
                Verdict::TooMuchMemory,
                format!("more than {} MB", megabytes(self.limits.memory_bytes)),
                None,
            ),
            Ending::TooMuchOutput => (
                Verdict::TooMuchOutput,
                format!("more than {} MB", megabytes(self.limits.output_bytes)),
                None,
            ),
            Ending::TooSlow => {
                (Verdict::TooSlow, format!("more than {} ms", self.limits.time_ms), None)
            }
            Ending::Signal(signal) => {
                (Verdict::Crashed, format!("killed by signal {signal}"), None)
            }
            Ending::Exit(0) => self.judge::<P>(files)?,
            Ending::Exit(code) => (Verdict::Crashed, format!("exit code {code}"), None),
        };
        Ok(Bout { verdict, detail, marks, usage })
    }

    fn judge<P: Puzzle>(&self, files: &Files) -> Result<(Verdict, String, Option<Marks>), Error> {
        let mut cases =
            P::read(Scanner::new(File::open(&files.input).at(&files.input)?), self.size);
        let answer = File::open(&files.output).at(&files.output)?;
        let judgement = Judge { most_faults: 1, ..Judge::new(Strictness::Lines) }
            .answer::<P>(&mut cases, answer)
            .map_err(|error| Error::BadInput(files.input.display().to_string(), error))?;
        let verdict = match judgement.verdict {
            verdict::Verdict::Accepted => Verdict::Accepted,
            verdict::Verdict::Wrong => Verdict::Wrong,
            verdict::Verdict::Malformed | verdict::Verdict::Slip => Verdict::Malformed,
            verdict::Verdict::Undecided => return Err(Error::at(&files.input, judgement.detail())),
        };
        Ok((verdict, judgement.detail(), judgement.marks))
    }
}
