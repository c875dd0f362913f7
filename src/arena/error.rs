//! The errors that stop a command. A solver's failure is a verdict, not an error.

use std::fmt::{self, Display};
use std::path::Path;

use crate::InputError;

#[derive(Debug)]
pub(crate) enum Error {
    Interrupted,
    NoHostLeft,
    /// A file's name, and what is wrong with it.
    BadInput(String, InputError),
    /// One case cannot be made or judged, and the solver is not at fault. Other cases may still
    /// work.
    Unjudged {
        reason: String,
        is_out_of_budget: bool,
    },
    /// The build failed, and printed `output`.
    NotBuilt {
        reason: String,
        output: String,
    },
    Other(String),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("interrupted"),
            Self::NoHostLeft => f.write_str("no host is left to run the remaining cases"),
            Self::BadInput(name, error) => write!(f, "{name}: {error}"),
            Self::Unjudged { reason, .. } | Self::NotBuilt { reason, .. } | Self::Other(reason) => {
                f.write_str(reason)
            }
        }
    }
}

impl Error {
    /// Whether the work was only cut short, so that it can go on as it is.
    pub fn is_a_pause(&self) -> bool {
        matches!(self, Self::Interrupted | Self::NoHostLeft)
    }

    pub(super) fn at(path: &Path, cause: impl Display) -> Self {
        Self::Other(format!("{}: {cause}", path.display()))
    }

    /// The scorer or tester has not printed a score for any answer. `printed` is its last message.
    pub(super) fn no_score(printed: &str) -> Self {
        let advice = match printed.ends_with("gave no score") {
            true => "It printed nothing. If answers are simply right or wrong, set `objective = \"exact\"` in the problem file, with a `reference` or a `checker`".into(),
            false => format!(
                "It printed: {printed}. If that holds the score, set `score_regex` in the problem file. \
                 If it rejects the answer, set `failure_has_reason = true`"
            ),
        };
        Self::Other(format!(
            "the problem's tool printed no `Score = NUMBER` on any of the first cases. {advice}"
        ))
    }

    pub(super) fn of_problem(cause: impl Display) -> Self {
        let reason = format!("the problem's {cause}");
        Self::Unjudged { reason, is_out_of_budget: false }
    }
}

/// Returns the first few names for a message, and the count of the others.
pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 4;
    match names.len().saturating_sub(SHOWN) {
        0 => names.join(", "),
        others => format!("{} and {others} more", names[..SHOWN].join(", ")),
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
