//! Runs a solver over many inputs, and records each result as it arrives.

mod early_stop;
pub(crate) mod inputs;
mod origin;
mod plan;
mod progress;
mod runner;
mod sweep;

pub(crate) use inputs::Inputs;
pub(crate) use origin::{new_folder, origin};
pub(crate) use plan::{Plan, Variant};
pub(crate) use progress::{Event, Tally};
pub(crate) use runner::run;
pub(crate) use sweep::{Sweep, variants};
