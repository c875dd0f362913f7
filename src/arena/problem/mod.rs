//! All that the arena knows of a problem: it makes inputs and judges outputs, as files.

mod atcoder;
mod built_in;
mod command;
mod external;
mod file;
mod interface;
mod parameters;
mod tool_output;

pub(crate) use atcoder::problem_file_for;
pub(crate) use built_in::BuiltIn;
pub(crate) use external::External;
pub(crate) use file::Stated;
pub(crate) use interface::{Assessment, InputFacts, Problem};
pub(crate) use parameters::name_parameters;
