//! All that the arena knows of a problem: it makes inputs and judges outputs, as files.

mod built_in;
pub(crate) mod case_runner;
mod command;
mod derived;
mod exact;
mod external;
mod file;
mod file_values;
pub(crate) mod init;
mod interface;
mod open;
mod parameters;
mod score_rules;
pub(crate) mod single_case;
mod solver;
mod tool;
mod tool_build;
mod tool_output;
mod workspace;

pub(crate) use built_in::BuiltIn;
pub(crate) use exact::FromFlags;
pub(crate) use external::External;
pub(crate) use file::Stated;
pub(crate) use file::{DEFAULT_MEMORY, DEFAULT_TIME};
pub(crate) use interface::{Assessment, InputFacts, Problem};
pub(crate) use open::open;
pub(crate) use parameters::name_parameters;
pub(crate) use solver::Solver;
pub(crate) use tool_output::read_picture;
