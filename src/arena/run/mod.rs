//! Runs a solver over many inputs, and records each result as it arrives.
//!
//! A `Scheduler` chooses the tasks, an `Executor` runs them, and the `Recorder` stores the results.

mod early_stop;
mod grid;
mod input_cache;
pub(crate) mod inputs;
mod local;
mod origin;
mod plan;
pub(crate) mod queue;
mod recorder;
mod runner;
pub(crate) mod scheduler;
mod sweep;

pub(crate) use inputs::Inputs;
pub(crate) use local::LocalExecutor;
pub(crate) use origin::{new_folder, origin};
pub(crate) use plan::{Plan, Variant};
pub(crate) use recorder::{Event, Tally};
pub(crate) use runner::{prepare_solvers, run};
pub(crate) use sweep::{Sweep, parse_setting, variants};
