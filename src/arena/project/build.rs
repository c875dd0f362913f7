//! Builds a solver or a problem's tools. The build does not count towards any time limit.

use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::arena::error::{AtPath, Error};
use crate::arena::process::{find_program, keep_exit_codes};
use crate::arena::shell::split_command;
use crate::arena::store::format::Setting;

/// How much of a failed build's output is kept. The first error is the one that matters.
const KEPT_BYTES: u64 = 16 << 10;

#[derive(Clone)]
pub(crate) struct Build {
    pub command: Vec<String>,
    /// The folder that the build runs in. `None` means the current folder.
    pub folder: Option<PathBuf>,
}

impl Build {
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self { command: split_command("--build", text)?, folder: None })
    }

    /// Runs the build. Its output goes to standard error, because standard output is for results.
    pub fn run(&self, variables: &[Setting]) -> Result<(), Error> {
        self.start(variables, io::stderr().into(), Stdio::inherit())
    }

    /// Like `run`, but the output is shown when the build has ended, and a failure holds its start.
    pub fn run_recorded(&self, variables: &[Setting]) -> Result<(), Error> {
        let folder = std::env::temp_dir();
        let mut log = tempfile::tempfile().at(&folder)?;
        let [output, errors] = [(); 2].map(|()| log.try_clone().at(&folder));
        let outcome = self.start(variables, output?.into(), errors?.into());
        _ = log.rewind().and_then(|()| io::copy(&mut log, &mut io::stderr()));
        outcome.map_err(|error| {
            let mut start = Vec::new();
            _ = log.rewind().and_then(|()| log.take(KEPT_BYTES).read_to_end(&mut start));
            let reason = error.to_string();
            let output = String::from_utf8_lossy(start.trim_ascii()).into_owned();
            Error::NotBuilt {
                output: if output.is_empty() { reason.clone() } else { output },
                reason,
            }
        })
    }

    fn start(&self, variables: &[Setting], output: Stdio, errors: Stdio) -> Result<(), Error> {
        let failed = |cause| Error::Other(format!("the build failed, so nothing was run: {cause}"));
        keep_exit_codes();
        let folder = self.folder.as_ref().filter(|_| self.command[0].contains('/'));
        let program =
            folder.map_or(PathBuf::from(&self.command[0]), |it| it.join(&self.command[0]));
        find_program(program.as_ref()).map_err(failed)?;
        let mut command = Command::new(program);
        command.args(&self.command[1..]).stdin(Stdio::null()).stdout(output).stderr(errors);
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
            Ok(status)
                if self.command.iter().any(|word| word.contains("*.") && !word.contains(' ')) =>
            {
                Err(failed(format!(
                    "{status}. No shell expands its *, unless you write sh -c '...'"
                )))
            }
            Ok(status) => Err(failed(status.to_string())),
            Err(error) => Err(failed(error.to_string())),
        }
    }
}
