//! What the runner and a supervisor say to each other, as one line of JSON each way.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::curves::Curves;
use super::score_line::Score;
use crate::arena::variables::Variables;

pub(crate) const SUPERVISOR_ARGUMENT: &str = "__supervise";
/// In a tester's command, the place for the solver's command as one word.
pub(crate) const SOLVER_PLACEHOLDER: &str = "{solver}";

/// A path, or a word of a command. It is sent as a string if it is UTF-8, and otherwise as a list
/// of bytes, which is slower.
pub(crate) struct OsArg(pub OsString);

impl<T: AsRef<OsStr>> From<&T> for OsArg {
    fn from(word: &T) -> Self {
        Self(word.into())
    }
}

impl Deref for OsArg {
    type Target = OsStr;

    fn deref(&self) -> &OsStr {
        &self.0
    }
}

#[derive(Serialize, Deserialize)]
enum Spelling<Text, Bytes> {
    Text(Text),
    Bytes(Bytes),
}

impl Serialize for OsArg {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_str().map_or(Spelling::Bytes(&self.0), Spelling::Text).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OsArg {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Spelling::<String, OsString>::deserialize(deserializer)? {
            Spelling::Text(text) => text.into(),
            Spelling::Bytes(bytes) => bytes,
        }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub time_ms: u64,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

/// How a child's environment differs from this process's. `None` removes a variable.
pub(crate) type EnvironmentChanges = BTreeMap<String, Option<String>>;

#[derive(Serialize, Deserialize)]
pub(crate) struct SpawnRequest {
    pub command: Vec<OsArg>,
    pub role: Role,
    /// The solver's working folder, if it is not the runner's.
    pub directory: Option<OsArg>,
    pub environment: EnvironmentChanges,
    pub limits: Limits,
    /// How long the process may run past its time limit, so that the record shows how late it is.
    pub overtime: Duration,
    /// The problem's `score_regex`.
    pub score_pattern: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    Solver {
        input: OsArg,
        output: OsArg,
        errors: OsArg,
    },
    /// One of the problem's tools. Without `output`, its standard output goes to the log.
    Tool {
        folder: OsArg,
        input: Option<OsArg>,
        output: Option<OsArg>,
    },
    /// The command is a tester, which is given a command that starts `solver`. The limits apply to
    /// the solver. The tester may run for `tester_timeout` after the solver has ended.
    Tester {
        solver: Vec<OsArg>,
        folder: OsArg,
        input: OsArg,
        output: OsArg,
        errors: OsArg,
        tester_timeout: Duration,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Termination {
    Exit(i32),
    Signal(i32),
    TooSlow { was_stopped: bool },
    TooMuchMemory,
    TooMuchOutput,
}

impl fmt::Display for Termination {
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

/// The resources that a process and all its children have used.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub termination: Termination,
    pub wall: Duration,
    pub cpu: Duration,
    /// How long the process was ready to run but had no CPU. This is sampled only after half of the
    /// time limit has passed.
    pub waited: Duration,
    pub peak_bytes: u64,
}

/// What a process printed. The score and the variables are read from all of it, however long it is.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Log {
    /// The start and the end of the log. Empty for a solver, whose log is written to a file.
    pub text: String,
    pub score: Score,
    pub variables: Variables,
    pub curves: Curves,
}

/// Whether a line is part of a Rust or Java backtrace. Such lines would hide the error message.
pub(crate) fn is_backtrace(line: &str) -> bool {
    let text = line.trim_start();
    let is_numbered =
        text.split_once(": ").is_some_and(|(number, _)| number.parse::<u16>().is_ok());
    (text.len() < line.len() && (is_numbered || text.starts_with("at ")))
        || text == "stack backtrace:"
        || (text.starts_with("note: ") && text.contains("RUST_BACKTRACE"))
}

/// How the command ended. Under a tester, this describes the solver.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub usage: Usage,
    pub log: Log,
    pub tester: Option<TesterEnd>,
    /// Whether the job was stopped and continued meanwhile, as Slurm may do.
    pub was_suspended: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TesterEnd {
    pub termination: Termination,
    pub log: Log,
    pub started_solver: bool,
    /// Whether the tester closed its pipes before the solver ended. That may be why the solver
    /// failed.
    pub hung_up: bool,
    /// Whether the tester ended before the solver did.
    pub ended_first: bool,
    /// A tester that takes `{solver}` ends the solver itself, as Topcoder's does. How the solver
    /// then exits does not matter.
    pub dismisses_solver: bool,
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_word_arrives_as_it_was_sent() {
        for bytes in [&b""[..], b"a \"b\"\n", "é".as_bytes(), b"caf\xe9"] {
            let sent = serde_json::to_string(&OsArg(OsStr::from_bytes(bytes).into())).unwrap();
            assert_eq!(serde_json::from_str::<OsArg>(&sent).unwrap().as_bytes(), bytes);
        }
    }
}
