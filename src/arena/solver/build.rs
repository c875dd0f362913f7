//! The step that builds a solver or a problem's tools, before any clock starts.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::arena::error::Error;
use crate::arena::process::{find_program, keep_exit_codes};

pub(crate) struct Build {
    pub command: Vec<OsString>,
    /// Where it runs, if not here.
    pub folder: Option<PathBuf>,
}

impl Build {
    /// Splits a command into words as a shell would, but runs no shell.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let words = shlex::split(text).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| {
            Error::Other("--build needs a command, with its quotes closed".into())
        })?;
        let is_operator =
            |word: &&String| ["&&", "||", "|", ";", "<", ">"].contains(&word.as_str());
        if let Some(operator) = words.iter().find(is_operator) {
            let advice = "--build \"sh -c '...'\"";
            return Err(Error::Other(format!("no shell is used, so {operator} needs {advice}")));
        }
        Ok(Self { command: words.into_iter().map(OsString::from).collect(), folder: None })
    }

    /// All that it prints goes to standard error, since it is no result.
    pub fn run(&self) -> Result<(), Error> {
        let failed = |cause| Error::Other(format!("the build failed, so nothing was run: {cause}"));
        keep_exit_codes();
        find_program(&self.command[0]).map_err(failed)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(Stdio::null()).stdout(std::io::stderr());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(failed(status.to_string())),
            Err(error) => Err(failed(error.to_string())),
        }
    }
}
