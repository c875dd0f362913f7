//! The result of a stress test.

use std::fs::File;
use std::path::PathBuf;

use crate::arena::error::Error;
use crate::arena::store::format::Verdict;

/// A search of fewer different inputs than this shows little.
pub(crate) const FEW: usize = 100;

/// One of the user's own inputs.
pub(crate) struct TestFile {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub(crate) struct Report {
    /// The number of generated inputs, or of a puzzle's cases up to the input that failed.
    pub generated: usize,
    /// How many of those differed. Counting may stop at `FEW`.
    pub different: usize,
    pub finding: Option<Finding>,
}

pub(crate) struct Finding {
    pub source: Source,
    /// Whether the failing input failed in the same way when it was tried again, alone.
    pub repeats: bool,
    pub shrinking: Shrinking,
    /// The smallest failure.
    pub failure: Failure,
}

impl Finding {
    /// `again` is the result of a second try. An interrupted try is ignored.
    pub(super) fn new(
        source: Source,
        failure: Failure,
        again: Result<Option<Failure>, Error>,
    ) -> Self {
        let repeats =
            again.map_or(true, |again| again.is_some_and(|again| again.verdict == failure.verdict));
        Self { source, repeats, shrinking: Shrinking::NotTried, failure }
    }
}

/// Where the failing input came from.
pub(crate) enum Source {
    File(PathBuf),
    Adversary,
    Seed(u64),
}

/// How far shrinking got.
pub(crate) enum Shrinking {
    /// No simpler input failed in the same way. Neither did `drawn` newly generated, smaller cases.
    Done {
        drawn: usize,
    },
    /// More inputs were generated, and none that is smaller failed.
    Searched,
    OutOfTime,
    Interrupted,
    /// The user's file fails, but the same cases rewritten in the contest's format do not fail in
    /// the same way.
    FailsOnlyAsWritten,
    /// The user's file has more than this many bytes.
    TooLarge(u64),
    NotTried,
}

/// A failing input, with the solver's result on it.
pub(crate) struct Failure {
    /// A temporary copy of the input, because an input may be too large for memory.
    pub input: File,
    pub verdict: Verdict,
    pub detail: String,
    /// Whether the only sign of failure is that the scorer printed no score.
    pub has_no_score: bool,
    /// The start of the solver's output.
    pub given: Vec<u8>,
    pub errors: Vec<u8>,
    /// The start of the answer file, or of the answer of the reference or of our own solver.
    pub expected: Option<Vec<u8>>,
}

/// A failure together with its parsed cases.
pub(super) struct FailingCases<Case> {
    pub cases: Vec<Case>,
    pub failure: Failure,
}
