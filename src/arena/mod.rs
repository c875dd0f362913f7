//! Runs other people's solvers: child processes, run records, statistics and stress tests.
//! It names no puzzle.

mod bout;
mod inputs;
mod process;
mod record;
pub(crate) mod report;
mod runner;
mod seeds;
mod store;
mod stress;

use std::fmt::Display;
use std::path::Path;

pub(crate) use inputs::Inputs;
pub(crate) use process::{Limits, SUPERVISOR_ARGUMENT, supervise};
pub(crate) use runner::{Plan, Tally, run};
pub(crate) use seeds::{Seeds, Shard};
pub(crate) use store::{Recorded, load};
pub(crate) use stress::{Finding, Hunt};

use crate::InputError;

/// Why the arena cannot go on. A solver's failure is a verdict, never one of these.
pub(crate) enum Error {
    Interrupted,
    /// A file's name, and what is wrong with it.
    BadInput(String, InputError),
    Other(String),
}

impl Error {
    fn at(path: &Path, cause: impl Display) -> Self {
        Self::Other(format!("{}: {cause}", path.display()))
    }
}

/// Names the path that an operation failed on.
trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Display> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::at(path, cause))
    }
}
