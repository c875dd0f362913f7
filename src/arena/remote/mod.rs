//! Runs tasks on other machines, through GNU parallel over ssh, or through Slurm's job arrays.
//!
//! Both engines hand out batches of tasks, and each batch prints one line for each result. Tasks
//! whose results never come are handed out again in the next round, without the hosts that failed.

mod batch;
mod connection;
mod executor;
mod host;
mod job;
mod messages;
mod slurm;
mod ssh;

use std::process::ExitCode;

pub(crate) use executor::RemoteExecutor;
pub(crate) use ssh::Host;

/// The first argument with which this program runs on another machine.
pub(crate) const REMOTE_ARGUMENT: &str = "__remote";

/// Where a run's tasks go, if not to this machine.
#[derive(Clone)]
pub(crate) enum Destination {
    Hosts(Vec<Host>),
    /// With the user's flags for `sbatch`.
    Slurm(Vec<String>),
}

/// Runs on another machine. The program calls this if its first argument is `REMOTE_ARGUMENT`.
pub(crate) fn serve() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(2).collect();
    let result = match (words.first().and_then(|word| word.to_str()), words.get(1)) {
        (Some(connection::PREPARE), None) => host::prepare_over_ssh(),
        (Some(ssh::BATCH), None) => batch::run_over_ssh(),
        (Some(slurm::ELEMENT), Some(round)) => slurm::run_element(round.as_ref()),
        _ => return ExitCode::FAILURE,
    };
    result.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
