//! Runs a solver over many inputs, and records each result as it arrives.
//!
//! A `Scheduler` chooses the tasks, an `Executor` runs them, and the `Recorder` stores the results.

mod early_stop;
mod grid;
pub(crate) mod inputs;
mod local;
mod origin;
mod plan;
mod queue;
mod recorder;
mod runner;
mod scheduler;
mod sweep;

pub(crate) use inputs::Inputs;
pub(crate) use origin::{new_folder, origin};
pub(crate) use plan::{Plan, Variant};
pub(crate) use recorder::{Event, Tally};
pub(crate) use runner::run;
pub(crate) use sweep::{Sweep, variants};
