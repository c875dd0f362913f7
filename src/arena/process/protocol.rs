//! What the runner and a supervisor say to each other, as one line of JSON each way.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::arena::record::Limits;
use crate::arena::variables::Variables;

pub(crate) const SUPERVISOR_ARGUMENT: &str = "__supervise";

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub command: Vec<OsString>,
    pub role: Role,
    pub environment: Vec<(String, String)>,
    pub limits: Limits,
    /// How long past the time limit it may go on, to show by how much it is too slow.
    pub overtime: Duration,
}

/// The paths are `OsString`s, since JSON cannot hold every `PathBuf`.
#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    /// Runs in the runner's own folder.
    Solver { input: OsString, output: OsString, errors: OsString },
    /// A generator or scorer. Without `output`, standard output joins the log.
    Tool { folder: OsString, output: Option<OsString> },
    /// The command is the tester's, and is handed words that start `solver`, to which the limits
    /// apply. The tester may go on for `patience` after the solver has ended.
    Tester {
        solver: Vec<OsString>,
        folder: OsString,
        input: OsString,
        output: OsString,
        errors: OsString,
        patience: Duration,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    TooSlow { was_stopped: bool },
    TooMuchMemory,
    TooMuchOutput,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exit code {code}"),
            Self::Signal(signal) => {
                write!(f, "killed by signal {signal}")?;
                let name = signal_hook::low_level::signal_name(signal);
                name.map_or(Ok(()), |name| write!(f, " ({name})"))
            }
            Self::TooSlow { .. } => f.write_str("out of time"),
            Self::TooMuchMemory => f.write_str("too much memory"),
            Self::TooMuchOutput => f.write_str("too much output"),
        }
    }
}

/// Of a process and all its children.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub ending: Ending,
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// What a process said. The score and the variables are taken from all of it, however long.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Log {
    /// The start and the end. Empty for a solver, whose log is in its file.
    pub text: String,
    pub score: Option<f64>,
    pub variables: Variables,
}

/// How the command ended; under a tester, how the solver did.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub usage: Usage,
    pub log: Log,
    pub tester: Option<TesterEnd>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TesterEnd {
    pub ending: Ending,
    pub log: Log,
    pub started_solver: bool,
    /// Whether it closed its pipes to the solver first, which may be why the solver failed.
    pub hung_up: bool,
}
