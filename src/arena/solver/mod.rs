//! The user's solver: its command, its environment and its files.

pub(crate) mod build;
mod command_files;
pub(crate) mod fingerprint;

use std::ffi::OsString;

use super::error::Error;
use super::process::find_program;

#[derive(Clone)]
pub(crate) struct Solver {
    pub command: Vec<OsString>,
}

impl Solver {
    /// Fails, with advice, if the command cannot be started.
    pub fn new(command: &[OsString]) -> Result<Self, Error> {
        let program = command.first().ok_or_else(|| Error::Other("no solver is given".into()))?;
        find_program(program).map_err(Error::Other)?;
        Ok(Self { command: command.to_vec() })
    }
}
