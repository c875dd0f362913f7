//! Builds a solver or a problem's tools. The build does not count towards any time limit.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::arena::error::Error;
use crate::arena::process::{find_program, keep_exit_codes};
use crate::arena::store::format::Setting;

#[derive(Clone)]
pub(crate) struct Build {
    pub command: Vec<String>,
    /// The folder that the build runs in. `None` means the current folder.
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
        Ok(Self { command: words, folder: None })
    }

    /// Runs the build. Its output goes to standard error, because standard output is for results.
    pub fn run(&self, variables: &[Setting]) -> Result<(), Error> {
        let failed = |cause| Error::Other(format!("the build failed, so nothing was run: {cause}"));
        keep_exit_codes();
        let folder = self.folder.as_ref().filter(|_| self.command[0].contains('/'));
        let program =
            folder.map_or(PathBuf::from(&self.command[0]), |it| it.join(&self.command[0]));
        find_program(program.as_ref()).map_err(failed)?;
        let mut command = Command::new(program);
        command.args(&self.command[1..]).stdin(Stdio::null()).stdout(std::io::stderr());
        command.envs(variables.iter().map(|variable| (&variable.name, &variable.value)));
        // Make looks only at the times of files, so it would not notice that a variable has
        // changed.
        if !variables.is_empty() {
            command.env(
                "MAKEFLAGS",
                format!("{} --always-make", std::env::var("MAKEFLAGS").unwrap_or_default()),
            );
        }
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
