//! Runs other people's solvers: child processes, run records, statistics and stress tests.
//! It uses no puzzle's code but through `Puzzle`.

mod build;
mod case_runner;
mod command_files;
mod error;
mod fingerprint;
mod hash;
mod layout;
mod load;
mod problem;
mod process;
pub(crate) mod record;
mod recorded;
pub(crate) mod report;
pub(crate) mod run;
mod score_line;
mod seeds;
pub(crate) mod stress;
mod test_folder;
pub(crate) mod units;
mod variables;
mod workspace;

pub(crate) use build::Build;
pub(crate) use case_runner::Solver;
pub(crate) use error::Error;
pub(crate) use load::{is_run, load, load_one, read_manifest, runs_in};
pub(crate) use problem::{BuiltIn, External, Problem, problem_file_for};
pub(crate) use process::{SUPERVISOR_ARGUMENT, supervise};
pub(crate) use record::Limits;
pub(crate) use recorded::{Recorded, quoted};
pub(crate) use seeds::{Seeds, Shard};
pub(crate) use test_folder::TestFolder;
pub(crate) use variables::Variable;
