//! A solver that is ready to start.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::arena::error::Error;
use crate::arena::process::{EnvironmentChanges, find_program};
use crate::arena::store::format::Setting;

#[derive(Default)]
pub(crate) struct Solver {
    /// The words may hold `{input}`, and `{NAME}` for a variable or a setting.
    pub command: Vec<String>,
    /// Where it starts. `None` means the current folder.
    pub folder: Option<PathBuf>,
    /// The variables of `--set`.
    pub variables: Vec<Setting>,
    /// The changes to the environment that the problem's tools get too.
    pub environment: EnvironmentChanges,
}

impl Solver {
    /// Returns a solver that starts in the current folder. Fails, with advice, if it cannot start.
    pub fn new(command: &[OsString]) -> Result<Self, Error> {
        let program = command.first().ok_or_else(|| Error::Other("no solver is given".into()))?;
        find_program(program).map_err(Error::Other)?;
        Ok(Self { command: Self::words(command)?, ..Self::default() })
    }

    /// A record holds a command as text, so other bytes are refused.
    pub fn words(command: &[OsString]) -> Result<Vec<String>, Error> {
        let text = |word: &OsString| {
            word.to_str()
                .map(String::from)
                .ok_or_else(|| Error::at(word.as_ref(), "this is not UTF-8"))
        };
        command.iter().map(text).collect()
    }
}
