//! Runs a solver over many inputs, and records each result as it arrives.
//!
//! A `Plan` freezes the project into a `Draft`, which becomes a `Contender` when it gets its folder.
//! A `Scheduler` chooses the tasks, an `Executor` runs them, and the `Recorder` stores the results.

mod contender;
mod early_stop;
mod enrol;
mod grid;
pub(crate) mod inputs;
mod local;
pub(crate) mod no_effect;
mod origin;
mod plan;
pub(crate) mod queue;
mod rebuild;
mod recorder;
mod resume;
mod runner;
pub(crate) mod scheduler;
mod survey;
mod sweep;
mod tool_check;

pub(crate) use contender::{Contender, Draft};
pub(crate) use enrol::Enrolment;
pub(crate) use inputs::Inputs;
pub(crate) use local::{Job, LocalExecutor, Machine};
pub(crate) use origin::{new_folder, origin};
pub(crate) use plan::{Plan, SolverSpec, Variant};
pub(crate) use recorder::{Event, Tally};
pub(crate) use runner::Heat;
pub(crate) use survey::survey;
pub(crate) use sweep::{Sweep, parse_setting, variants};
pub(crate) use tool_check::single_case;
