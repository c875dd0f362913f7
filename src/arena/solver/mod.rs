//! The user's solver: its command, its build, and a snapshot of everything that it uses.

pub(crate) mod build;
pub(crate) mod command_files;
pub(crate) mod environment;
pub(crate) mod file_kind;
pub(crate) mod fingerprint;
pub(crate) mod guard;
pub(crate) mod named_files;
mod private_copy;
mod project;
pub(crate) mod snapshot;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

pub(crate) use private_copy::without_copy_prefix;

use self::build::Build;
use self::private_copy::PrivateCopy;
use self::snapshot::Snapshot;
use super::error::{AtPath, Error};
use super::process::find_program;
use super::store::format::Setting;

/// A solver that is ready to run.
#[derive(Default)]
pub(crate) struct Solver {
    /// The command as the user gave it. It is empty for our own solver.
    pub given: Vec<OsString>,
    /// The command that is run, which may name a private copy of the program.
    pub command: Vec<OsString>,
    /// The variables of `--set`.
    pub variables: Vec<Setting>,
    /// The sweep settings that the solver was built with.
    pub build_settings: Vec<Setting>,
    /// The solver's working folder. `None` means the current folder.
    pub folder: Option<PathBuf>,
    pub snapshot: Snapshot,
    copy: Option<PrivateCopy>,
}

impl Solver {
    /// Takes no snapshot. Fails, with advice, if the command cannot be started.
    pub fn new(command: &[OsString]) -> Result<Self, Error> {
        let program = command.first().ok_or_else(|| Error::Other("no solver is given".into()))?;
        find_program(program).map_err(Error::Other)?;
        Ok(Self { given: command.into(), command: command.into(), ..Self::default() })
    }

    /// Runs this program itself, with these arguments.
    pub fn own(arguments: Vec<String>) -> Result<Self, Error> {
        let program = std::env::current_exe().at(Path::new("gridwright"))?;
        let snapshot = Snapshot::of_this_program(&program)?;
        let command = [program.into()].into_iter().chain(arguments.into_iter().map(OsString::from));
        Ok(Self { command: command.collect(), snapshot, ..Self::default() })
    }

    /// Returns a solver for use on a remote host. It has no snapshot and no private copy.
    pub fn elsewhere(
        command: Vec<OsString>,
        folder: Option<PathBuf>,
        variables: Vec<Setting>,
    ) -> Self {
        Self { command, folder, variables, ..Self::default() }
    }

    /// Warns of each name that occurs neither in the solver's files nor in its command. A misspelt
    /// name would make all settings the same.
    pub fn unnamed_warnings<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<String> {
        let snapshot = &self.snapshot;
        let named = snapshot.named.iter().filter(|(_, file)| !file.is_fixed);
        let named: Vec<Vec<u8>> = named.filter_map(|(path, _)| std::fs::read(path).ok()).collect();
        let is_own = |name: &str| !snapshot.foreign_files.contains(&snapshot.root.join(name));
        let source =
            snapshot.source.iter().filter(|(name, _)| is_own(name)).map(|it| &it.1.bytes[..]);
        let words = self.given.iter().map(|word| word.as_encoded_bytes());
        let texts: Vec<&[u8]> =
            source.chain(words).chain(named.iter().map(Vec::as_slice)).collect();
        let is_named = |name: &str| {
            let pattern = regex::bytes::Regex::new(&regex::escape(name));
            pattern.is_ok_and(|pattern| texts.iter().any(|text| pattern.is_match(text)))
        };
        let warning =
            |name| format!("{name} is not in the solver's files, so it may never be read");
        names.filter(|name| !is_named(name)).map(warning).collect()
    }

    /// Whether both solvers can run at the same time, although they were built in the same folder.
    /// They can if every file that differs is run from the private copy.
    pub fn can_run_beside(&self, other: &Self) -> bool {
        let is_private = |name: &str| {
            self.copy
                .as_ref()
                .is_some_and(|copy| copy.started.contains(&self.snapshot.root.join(name)))
        };
        self.snapshot.differences(&other.snapshot).all(is_private)
    }
}

/// How to build the user's solver and take its snapshot.
pub(crate) struct SolverSpec<'a> {
    /// Returns the solver's command. Call it after the build, which may create the files that the
    /// command names.
    pub command: Box<dyn Fn() -> Vec<OsString> + Sync + 'a>,
    pub build: Option<Build>,
    /// The variables of `--set`.
    pub variables: Vec<Setting>,
    /// Files that are read during a run, but not by the solver: inputs and the problem's tools.
    pub foreign_files: HashSet<PathBuf>,
    /// Whether the run is one of several shards. Each shard may build its own program, so shards
    /// are compared by the program's source.
    pub is_shard: bool,
}

impl SolverSpec<'_> {
    /// Builds the solver, and takes its snapshot. `settings` are those of a sweep.
    pub fn prepare(&self, settings: &[Setting]) -> Result<Solver, Error> {
        let root = std::env::current_dir().at(Path::new("."))?;
        // Two runs in one project must not build at once. If locking fails, build anyway.
        let lock = self.build.as_ref().and_then(|_| File::open(&root).ok());
        _ = lock.as_ref().map(File::lock);
        if let Some(build) = &self.build {
            build.run(&[&self.variables[..], settings].concat())?;
        }
        let solver = Solver::new(&(self.command)())?;
        let snapshot = Snapshot::take(root, &solver.given, self, settings)?;
        let copy = PrivateCopy::make(&solver.given, &snapshot)?;
        let command = copy.as_ref().map_or(solver.command, |copy| copy.command.clone());
        Ok(Solver {
            command,
            variables: self.variables.clone(),
            build_settings: settings.into(),
            snapshot,
            copy,
            ..solver
        })
    }
}
