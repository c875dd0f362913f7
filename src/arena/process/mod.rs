//! Child processes under limits.
//!
//! Each job has a *supervisor*: this same program, started with a private argument, which takes
//! orders on its standard input. It adopts every orphan of the solver, so none can slip away or be
//! charged to another job. When its input closes, even because the runner was killed outright,
//! it kills all that it has started.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod supervisor;

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
#[cfg(unix)]
pub(crate) use supervisor::supervise;

use super::{Error, Limits};
use crate::puzzle::push_json_line;

pub(crate) const SUPERVISOR_ARGUMENT: &str = "__supervise";

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub command: Vec<OsString>,
    pub input: OsString,
    pub output: OsString,
    pub errors: OsString,
    pub limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Ending {
    Exit(i32),
    Signal(i32),
    TooSlow,
    TooMuchMemory,
    TooMuchOutput,
}

/// Of a solver and all its children.
#[derive(Serialize, Deserialize)]
pub(super) struct Usage {
    pub ending: Ending,
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// The runner's end of a supervisor.
pub(super) struct Supervisor {
    process: Child,
    replies: Receiver<String>,
}

impl Supervisor {
    pub fn start() -> Result<Self, Error> {
        let start = || {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(SUPERVISOR_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
            // In a group of its own, it outlasts a Ctrl-C long enough to clean up.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            let mut process = command.spawn()?;
            let ((sender, replies), output) = (mpsc::channel(), process.stdout.take());
            let lines = output
                .into_iter()
                .flat_map(|output| BufReader::new(output).lines().map_while(Result::ok));
            std::thread::Builder::new()
                .spawn(move || { lines }.try_for_each(|line| sender.send(line)))?;
            std::io::Result::Ok(Self { process, replies })
        };
        start().map_err(|error| Error::Other(format!("cannot start a supervisor: {error}")))
    }

    pub fn execute(&mut self, order: &Order, stop: &AtomicBool) -> Result<Usage, Error> {
        let lost = || Error::Other("the solver's supervisor has died".into());
        let mut line = Vec::new();
        push_json_line(order, &mut line);
        self.process
            .stdin
            .as_mut()
            .and_then(|orders| orders.write_all(&line).ok())
            .ok_or_else(lost)?;
        while !stop.load(Ordering::Relaxed) {
            match self.replies.recv_timeout(Duration::from_millis(20)) {
                Ok(reply) => {
                    return serde_json::from_str::<Result<Usage, String>>(&reply)
                        .map_err(|_| lost())?
                        .map_err(Error::Other);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(lost()),
            }
        }
        Err(Error::Interrupted)
    }
}

impl Drop for Supervisor {
    /// Waiting closes its input first, so this returns once all its children are dead.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

/// The file that a command's first word names, so that a slip is caught before anything is recorded.
pub(super) fn find_program(word: &OsStr) -> Result<PathBuf, Error> {
    if !cfg!(unix) {
        return Err(Error::Other("running solvers needs Linux or another Unix".into()));
    }
    let is_path = word.to_string_lossy().contains('/');
    let folders = if is_path {
        vec![PathBuf::new()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
    };
    let hint = match word.to_string_lossy() {
        _ if Path::new(word).is_file() && is_path => "it may not be executed".into(),
        name if Path::new(word).is_file() => format!("it is not on the PATH; try ./{name}"),
        name if name.contains(' ') => {
            "there is no such program; no shell is used, so give each argument apart".into()
        }
        _ => "there is no such program".to_owned(),
    };
    let found =
        folders.into_iter().map(|folder| folder.join(word)).find(|path| is_executable(path));
    found.ok_or_else(|| Error::Other(format!("cannot run {}: {hint}", word.display())))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 == 0) {
        return false;
    }
    path.is_file()
}

#[cfg(not(unix))]
pub(crate) fn supervise() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
