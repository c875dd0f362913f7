//! The hashes of a solver's files, by which a changed solver is kept out of an older one's run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command_files::{Kind, files_of};
use crate::arena::error::Error;
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};

pub(crate) struct HashedFile {
    pub path: PathBuf,
    pub sha1: String,
    kind: Kind,
    stamp: Option<(SystemTime, u64)>,
}

/// What changes whenever a file is written, and is quick to look at.
fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl HashedFile {
    /// A build that leaves the same bytes changes nothing.
    fn has_changed(&mut self) -> bool {
        let stamp = stamp_of(&self.path);
        if stamp != self.stamp && sha1_of_file(&self.path).is_ok_and(|sha1| sha1 == self.sha1) {
            self.stamp = stamp;
        }
        stamp != self.stamp
    }
}

/// By the name under which each is recorded.
#[derive(Default)]
pub(crate) struct Fingerprint(BTreeMap<String, HashedFile>);

impl Fingerprint {
    pub fn of_command(command: &[OsString]) -> Self {
        Self::of_files(files_of(command))
    }

    pub fn of_code(paths: Vec<PathBuf>) -> Self {
        Self::of_files(paths.into_iter().map(|path| (path, Kind::Code)))
    }

    /// Our own solver, which is the same wherever it is installed.
    pub fn of_this_program(program: &Path) -> Self {
        let files = Self::of_code(vec![program.to_owned()]).0.into_values();
        Self(files.map(|file| ("gridwright".into(), file)).collect())
    }

    /// A file that may be run but not read is one whose changes cannot be seen.
    fn of_files(found: impl IntoIterator<Item = (PathBuf, Kind)>) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let mut files = BTreeMap::new();
        for (path, kind) in found {
            let whole: PathBuf = here.join(&path).components().collect();
            let name = whole.strip_prefix(&here).unwrap_or(&whole).to_string_lossy().into_owned();
            let stamp = stamp_of(&path);
            if !files.contains_key(&name)
                && let Ok(sha1) = sha1_of_file(&path)
            {
                files.insert(name, HashedFile { path, sha1, kind, stamp });
            }
        }
        Self(files)
    }

    pub fn code(&self) -> impl Iterator<Item = &HashedFile> {
        self.0.values().filter(|file| file.kind == Kind::Code)
    }

    pub fn forget_data(&mut self) {
        self.0.retain(|_, file| file.kind == Kind::Code);
    }

    pub fn hashes(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|(name, file)| (name.clone(), file.sha1.clone())).collect()
    }

    /// The name of a file of code that is no longer what it was.
    pub fn changed_code(&mut self) -> Option<&str> {
        let mut code = self.0.iter_mut().filter(|(_, file)| file.kind == Kind::Code);
        code.find_map(|(name, file)| file.has_changed().then_some(name.as_str()))
    }

    /// Forgets the other files that have changed, as the solver's own outputs, and names them.
    pub fn take_changed_data(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        self.0.retain(|name, file| {
            let has_changed = file.kind == Kind::Data && file.has_changed();
            names.extend(has_changed.then(|| name.clone()));
            !has_changed
        });
        names
    }
}

/// A manifest's `solver_sha1`: of the program if it is named by a path, or else of the script that
/// it is given. It is all that a record without `solver_files` can be checked by.
pub(crate) fn main_file_sha1(command: &[OsString]) -> Result<String, Error> {
    let is_path = command[0].to_string_lossy().contains('/');
    let mut operands = command[1..].iter().filter(|word| !word.to_string_lossy().starts_with('-'));
    let file = if is_path { command.first() } else { operands.next() };
    let file = file.map(Path::new).filter(|file| file.is_file());
    file.map_or_else(|| Ok(sha1_of_bytes("")), sha1_of_file)
}
