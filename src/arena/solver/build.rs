//! Builds a solver or a problem's tools. The build does not count towards any time limit.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use regex::bytes::Regex;

use super::command_files::files_under;
use super::file_kind::FileKind;
use super::named_files::named_files;
use crate::arena::error::Error;
use crate::arena::process::{find_program, keep_exit_codes};
use crate::arena::store::format::Setting;

const BUILD_FILES: [&str; 7] = [
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "justfile",
    "build.rs",
    "build.gradle",
];

#[derive(Clone)]
pub(crate) struct Build {
    pub command: Vec<OsString>,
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
        Ok(Self { command: words.into_iter().map(OsString::from).collect(), folder: None })
    }

    /// Whether the build's result may depend on this environment variable: the command, its scripts
    /// or the project's build files name it, or a Rust source reads it at compile time.
    pub fn reads(&self, variable: &str) -> bool {
        let folder =
            self.folder.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let contains = |pattern: &str| {
            let pattern = Regex::new(pattern).expect("the variable is escaped");
            move |bytes: &[u8]| pattern.is_match(bytes)
        };
        let variable_pattern = regex::escape(variable);
        let names_it = contains(&format!(r"(?-u:\b){variable_pattern}(?-u:\b)"));
        let embeds_it = contains(&format!(r#"env! *\( *"{variable_pattern}""#));
        let beside = |word: &OsString| Some(folder.join(word)).filter(|path| path.is_file());
        let command: Vec<OsString> = self
            .command
            .iter()
            .map(|word| beside(word).map_or(word.clone(), OsString::from))
            .collect();
        let named = named_files(&command, &folder).into_iter();
        let scripts = named
            .filter(|(_, file)| file.kind == FileKind::Script && !file.is_fixed)
            .map(|it| it.0);
        let build_files = BUILD_FILES
            .iter()
            .map(|name| folder.join(name))
            .chain(files_under(&folder, &["mk", "cmake"]));
        let holds =
            |path: PathBuf, test: &dyn Fn(&[u8]) -> bool| fs::read(path).is_ok_and(|it| test(&it));
        variable.ends_with("FLAGS")
            || ["CC", "CXX"].contains(&variable)
            || self.command.iter().any(|word| names_it(word.as_encoded_bytes()))
            || scripts.chain(build_files).any(|path| holds(path, &names_it))
            || files_under(&folder, &["rs"]).into_iter().any(|path| holds(path, &embeds_it))
    }

    /// Runs the build. Its output goes to standard error, because standard output is for results.
    pub fn run(&self, variables: &[Setting]) -> Result<(), Error> {
        let failed = |cause| Error::Other(format!("the build failed, so nothing was run: {cause}"));
        keep_exit_codes();
        find_program(&self.command[0]).map_err(failed)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(Stdio::null()).stdout(std::io::stderr());
        command.envs(variables.iter().map(|variable| (&variable.name, &variable.value)));
        // Make looks only at the times of files, so it would not notice that a variable has
        // changed.
        if variables.iter().any(|variable| self.reads(&variable.name)) {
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
