//! Exit codes, and why a command ends early.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::InputError;
use crate::puzzle::Unsolved;
use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exit(pub u8);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const REJECTED: Self = Self(1);
    pub const BAD_INPUT: Self = Self(2);
    pub const OUT_OF_BUDGET: Self = Self(3);
    pub const INTERRUPTED: Self = Self(130);
}

/// Why a command ends early. Control characters in the message are already escaped.
pub(super) struct Failure {
    pub message: Option<String>,
    pub exit: Exit,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), exit: Exit::BAD_INPUT }
    }

    pub fn with_exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    pub fn in_text(name: &str, error: &InputError) -> Self {
        Self::new(error.annotated(name))
    }

    pub fn at_path(path: &Path, error: impl Display) -> Self {
        Self::new(printable(&format!("{}: {error}", path.display())))
    }

    /// Returns the error for a case that has no answer. `subject` names the case.
    pub fn unsolved(subject: &str, cause: Unsolved) -> Self {
        match cause {
            Unsolved::BadStart(error) => error.into(),
            Unsolved::OutOfBudget(message) => {
                Self::new(format!("{subject}: {message}")).with_exit(Exit::OUT_OF_BUDGET)
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader has closed the pipe. That is not an error.
            io::ErrorKind::BrokenPipe => Self { message: None, exit: Exit::DONE },
            _ => Self::new(printable(&error.to_string())),
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<crate::arena::Error> for Failure {
    fn from(error: crate::arena::Error) -> Self {
        use crate::arena::Error;
        match error {
            Error::Interrupted => Self::new("interrupted").with_exit(Exit::INTERRUPTED),
            Error::NoHostLeft => Self::new(error.to_string()),
            Error::BadInput(name, error) => Self::in_text(&name, &error),
            Error::Unjudged { reason, is_out_of_budget: true } => {
                Self::new(printable(&reason)).with_exit(Exit::OUT_OF_BUDGET)
            }
            Error::Unjudged { reason, .. }
            | Error::NotBuilt { reason, .. }
            | Error::Other(reason) => Self::new(printable(&reason)),
        }
    }
}
