//! What a stress test comes to.

use std::fs::File;
use std::path::PathBuf;

use crate::arena::error::Error;
use crate::arena::store::format::Verdict;

pub(crate) struct Report {
    /// The generated cases, or seeds, up to and including any that failed.
    pub generated: usize,
    pub finding: Option<Finding>,
}

pub(crate) struct Finding {
    pub source: Source,
    /// Whether the input that was found failed alike when it was tried again, alone.
    pub repeats: bool,
    pub shrinking: Shrinking,
    /// The smallest failure.
    pub failure: Failure,
    /// Our answer to it, where we have one.
    pub expected: Option<Vec<u8>>,
}

impl Finding {
    /// `again` is a second try of the same input. One that is cut short tells nothing.
    pub(super) fn new(
        source: Source,
        failure: Failure,
        again: Result<Option<Failure>, Error>,
    ) -> Self {
        let repeats =
            again.map_or(true, |again| again.is_some_and(|again| again.verdict == failure.verdict));
        Self { source, repeats, shrinking: Shrinking::Unavailable, failure, expected: None }
    }
}

/// Where the first failing input came from.
pub(crate) enum Source {
    File(PathBuf),
    Adversary,
    Seed(u64),
}

/// How far shrinking got.
pub(crate) enum Shrinking {
    /// No simpler input failed alike, and nor did so many smaller cases that were drawn afresh.
    Done {
        drawn: usize,
    },
    OutOfTime,
    Interrupted,
    /// The cases of the user's file do not fail alike once they are written in the contest's format.
    FailsOnlyAsWritten,
    /// The user's file has more than so many bytes.
    TooLarge(u64),
    /// Only a built-in puzzle knows what a simpler input is.
    Unavailable,
}

/// A failing input, with what the solver made of it.
pub(crate) struct Failure {
    /// A nameless copy, ready to be read: an input may be too large for memory.
    pub input: File,
    pub verdict: Verdict,
    pub detail: String,
    /// The start of the solver's output.
    pub given: Vec<u8>,
    pub errors: Vec<u8>,
}

/// A failure whose cases are at hand.
pub(super) struct FailingCases<Case> {
    pub cases: Vec<Case>,
    pub failure: Failure,
}
