//! The arena runs users' solvers, records the results and compares them. It uses a built-in puzzle
//! only through the `Puzzle` trait.

pub(crate) mod analysis;
mod error;
pub(crate) mod hash;
mod pool;
pub(crate) mod problem;
pub(crate) mod process;
pub(crate) mod project;
pub(crate) mod remote;
pub(crate) mod report;
pub(crate) mod run;
mod seeds;
pub(crate) mod shell;
pub(crate) mod stats;
pub(crate) mod store;
pub(crate) mod stress;
mod test_folder;
pub(crate) mod tune;
pub(crate) mod units;
pub(crate) mod variables;

pub(crate) use error::{Error, listed};
pub(crate) use pool::cores;
pub(crate) use problem::{BuiltIn, External, Problem, Solver};
pub(crate) use process::{SUPERVISOR_ARGUMENT, supervise};
pub(crate) use project::Build;
pub(crate) use seeds::{Seeds, Shard};
pub(crate) use shell::quoted;
pub(crate) use store::format::Limits;
pub(crate) use store::reader::{is_run, load, load_one, read_manifest, runs_in};
pub(crate) use store::recorded::Recorded;
pub(crate) use test_folder::TestFolder;
pub(crate) use variables::Variable;
