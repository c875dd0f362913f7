//! Runs tasks on other machines.
//!
//! `ssh` or `srun` starts a *worker*, which is this same program, and carries its standard input
//! and output. So the engine logs in, queues, cancels and cleans up, and one protocol serves both.
//! A worker checks out the frozen project as a local run does, and must pass a `proof` before the
//! `executor` gives it tasks.

mod connection;
mod engine;
mod executor;
mod messages;
mod proof;
mod received;
mod worker;

pub(crate) use engine::{Engine, Host};
pub(crate) use executor::RemoteExecutor;
pub(crate) use worker::serve;

/// The first argument with which this program runs as a worker.
pub(crate) const REMOTE_ARGUMENT: &str = "__remote";
