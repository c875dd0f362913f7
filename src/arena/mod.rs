//! Runs other people's solvers: child processes, run records, statistics and stress tests.
//! It names no puzzle.

mod bout;
mod error;
mod hash;
mod inputs;
mod layout;
mod load;
mod process;
pub(crate) mod record;
mod recorded;
pub(crate) mod report;
mod runner;
mod seeds;
mod store;
mod stress;
mod variables;

use error::AtPath;
pub(crate) use error::Error;
pub(crate) use inputs::Inputs;
pub(crate) use layout::CaseFiles;
pub(crate) use load::{is_run, load, load_one, read_manifest, runs_in};
pub(crate) use process::{SUPERVISOR_ARGUMENT, supervise};
pub(crate) use record::Limits;
pub(crate) use recorded::{Recorded, quoted};
pub(crate) use runner::{Plan, Tally, run};
pub(crate) use seeds::{Seeds, Shard};
pub(crate) use stress::{Finding, Hunt};
pub(crate) use variables::{Variable, Variables};
