//! Why the arena cannot go on. A solver's failure is a verdict, never one of these.

use std::fmt::Display;
use std::path::Path;

use crate::InputError;

#[derive(Debug)]
pub(crate) enum Error {
    Interrupted,
    /// A file's name, and what is wrong with it.
    BadInput(String, InputError),
    Other(String),
}

impl Error {
    pub(super) fn at(path: &Path, cause: impl Display) -> Self {
        Self::Other(format!("{}: {cause}", path.display()))
    }
}

/// Names the path that an operation failed on.
pub(super) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Display> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::at(path, cause))
    }
}
