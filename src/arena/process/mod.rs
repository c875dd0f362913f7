//! Runs child processes with limits on time, memory and output.
//!
//! Each job has a *supervisor*: this same program, started with a private argument, which takes
//! requests on its standard input. The supervisor adopts every orphan of the solver, so that no
//! process escapes the limits or is counted for another job. When its input closes, even because
//! the runner (the main process) was killed, the supervisor kills all that it has started. If the
//! supervisor is killed, the runner kills those processes.

#[cfg(unix)]
mod capture;
mod client;
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) mod curves;
#[cfg(unix)]
mod launcher;
pub(crate) mod os;
mod program;
mod protocol;
#[cfg_attr(not(unix), allow(dead_code))]
mod score_line;
#[cfg(unix)]
mod supervisor;
#[cfg(unix)]
mod watch;

use std::process::ExitCode;

pub(super) use client::{Supervisor, keep_exit_codes};
pub(super) use program::find_program;
pub(crate) use protocol::{EnvironmentChanges, Limits, SUPERVISOR_ARGUMENT};
pub(super) use protocol::{
    Finished, Log, OsArg, Role, SOLVER_PLACEHOLDER, SpawnRequest, Termination, TesterEnd, Usage,
    is_backtrace,
};
pub(super) use score_line::Score;

/// Runs as a supervisor. The program calls this if its first argument is `SUPERVISOR_ARGUMENT`.
#[cfg(unix)]
pub(crate) fn supervise() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(2).collect();
    match &words[..] {
        [folder, directory, solver @ ..] if !solver.is_empty() => {
            launcher::launch(folder.as_ref(), directory.as_ref(), solver)
        }
        _ => supervisor::serve_requests().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    }
}

#[cfg(not(unix))]
pub(crate) fn supervise() -> ExitCode {
    ExitCode::FAILURE
}
