//! A file or standard input, to read cases or answers from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::console;
use super::failure::Failure;
use crate::puzzle::Puzzle;
use crate::text::{Cases, InputError, Scanner, counted};

pub(super) struct InputFile {
    /// `None` for standard input.
    path: Option<PathBuf>,
}

impl InputFile {
    pub fn new(path: Option<&Path>) -> Self {
        Self { path: path.filter(|path| path.as_os_str() != "-").map(Path::to_owned) }
    }

    /// Returns an input and an answer. Fails if both are standard input.
    pub fn pair(first: Option<&Path>, second: &Path) -> Result<(Self, Self), Failure> {
        let pair = (Self::new(first), Self::new(Some(second)));
        if pair.0.is_stdin() && pair.1.is_stdin() {
            return Err(Failure::new(
                "the input and the answer cannot both come from standard input",
            ));
        }
        Ok(pair)
    }

    pub fn is_stdin(&self) -> bool {
        self.path.is_none()
    }

    /// Returns the path, or `-` for standard input.
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("-"))
    }

    pub fn name(&self) -> String {
        self.path
            .as_ref()
            .map_or("standard input".into(), |path| path.to_string_lossy().into_owned())
    }

    pub fn failure(&self, error: &InputError) -> Failure {
        Failure::in_text(&self.name(), error)
    }

    /// Returns the case with this number, counted from 1. Later cases are not read.
    pub fn case<P: Puzzle>(
        &self,
        cases: &mut Cases<P::Case>,
        number: usize,
    ) -> Result<P::Case, Failure> {
        let mut count = 0;
        let found = cases.find(|case| {
            count += 1;
            count == number || case.is_err()
        });
        self.print_warnings(cases.warnings());
        let missing = || {
            let cases = counted(count, P::PROFILE.noun);
            Failure::new(format!("there is no case {number}: the input has {cases}"))
        };
        found.ok_or_else(missing)?.map_err(|error| self.failure(&error))
    }

    pub fn print_warnings(&self, warnings: &[InputError]) {
        for warning in warnings {
            console::say(format!("warning: {}", warning.annotated(&self.name())));
        }
    }

    fn file(&self) -> Result<Option<File>, Failure> {
        let open = |path: &PathBuf| match File::open(path) {
            Ok(_) if path.is_dir() => Err(Failure::at_path(path, "this is a folder, not a file")),
            other => other.map_err(|error| Failure::at_path(path, error)),
        };
        self.path.as_ref().map(open).transpose()
    }

    pub fn reader(&self) -> Result<Box<dyn Read>, Failure> {
        Ok(self
            .file()?
            .map_or_else(|| Box::new(io::stdin()) as Box<dyn Read>, |file| Box::new(file)))
    }

    /// Returns a scanner. On a pipe, the scanner blocks only for text that the current case needs.
    pub fn scanner(&self) -> Result<Scanner<'static>, Failure> {
        Ok(match self.file()? {
            None => Scanner::live(io::stdin(), || is_ready(&io::stdin())),
            Some(file) if file.metadata()?.is_file() => Scanner::new(file),
            Some(pipe) => {
                let twin = pipe.try_clone()?;
                Scanner::live(pipe, move || is_ready(&twin))
            }
        })
    }
}

/// Waits up to 5 ms for data, and returns whether a read would return without blocking.
#[cfg(unix)]
fn is_ready(source: &impl std::os::fd::AsFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let grace = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
    poll(&mut [PollFd::new(source, PollFlags::IN)], Some(&grace)).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
fn is_ready<T>(_source: &T) -> bool {
    false
}
