//! A private copy of the solver's code, so that the user can edit and rebuild it during a run.
//!
//! The copy mirrors the real paths under a temporary folder. The other files near the code are
//! symbolic links to the originals, so a script still finds the files beside it.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::command_files::CLASS_PATH_FLAGS;
use super::named_files::absolute;
use super::snapshot::Snapshot;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::{find_program, os};

const PREFIX: &str = "gridwright-solver-";
/// A larger program runs in place.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_LINKS_IN_FOLDER: usize = 1000;
/// Python would load the project's compiled modules from here, in place of the copied ones.
const BYTECODE_FOLDER: &str = "__pycache__";

pub(super) struct PrivateCopy {
    folder: TempDir,
    pub command: Vec<OsString>,
    /// The original paths of all copied files.
    pub copied: HashSet<PathBuf>,
    /// The original paths of the copied files that the command starts directly.
    pub started: HashSet<PathBuf>,
}

/// Removes the temporary folder from the paths in a traceback, which then name the user's files.
pub(crate) fn without_copy_prefix(text: &str) -> String {
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("/[^ \"'(]*{PREFIX}[0-9A-Za-z]+/")).expect("the pattern is valid")
    });
    FOLDER.replace_all(text, "/").into_owned()
}

impl PrivateCopy {
    /// Returns `None` if the command names no code that can be copied.
    pub fn make(given: &[OsString], snapshot: &Snapshot) -> Result<Option<Self>, Error> {
        let can_copy = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= MAX_FILE_BYTES);
        let code = snapshot.named.iter().filter(|(path, file)| {
            file.kind.is_runnable()
                && !file.is_fixed
                && can_copy(path)
                && fs::File::open(path).is_ok()
        });
        let copied: HashSet<PathBuf> = code.map(|(path, _)| path.clone()).collect();
        if copied.is_empty() {
            return Ok(None);
        }
        let folder = TempDir::with_prefix(PREFIX).at(&std::env::temp_dir())?;
        let mut copy = Self { folder, command: Vec::new(), copied, started: HashSet::new() };
        for (place, word) in given.iter().enumerate() {
            let is_class_path =
                place > 0 && CLASS_PATH_FLAGS.iter().any(|flag| given[place - 1] == *flag);
            let is_path = place > 0 || word.to_string_lossy().contains('/');
            let word = if is_class_path {
                let entries: Vec<PathBuf> =
                    std::env::split_paths(word).map(|entry| copy.start(&entry, true)).collect();
                std::env::join_paths(entries).unwrap_or_else(|_| word.clone())
            } else if is_path {
                copy.start(word.as_ref(), false).into()
            } else {
                word.clone()
            };
            copy.command.push(word);
        }
        if copy.started.is_empty() {
            return Ok(None);
        }
        copy.fill(snapshot)?;
        // The temporary folder may be mounted `noexec`. The solver then runs in place, and a change
        // to its code stops the run.
        Ok(find_program(&copy.command[0]).is_ok().then_some(copy))
    }

    /// Returns the private path for a word of the command, if it names copied code.
    fn start(&mut self, word: &Path, may_be_folder: bool) -> PathBuf {
        let original =
            if word.is_dir() { word.canonicalize().unwrap_or_default() } else { absolute(word) };
        let is_meant =
            |path: &&PathBuf| **path == original || (may_be_folder && path.starts_with(&original));
        let meant: Vec<PathBuf> = self.copied.iter().filter(is_meant).cloned().collect();
        if meant.is_empty() {
            return word.to_owned();
        }
        self.started.extend(meant);
        self.private_path(&original)
    }

    pub fn private_path(&self, original: &Path) -> PathBuf {
        let parts = original.components().filter(|part| matches!(part, Component::Normal(_)));
        self.folder.path().join(parts.collect::<PathBuf>())
    }

    fn fill(&self, snapshot: &Snapshot) -> Result<(), Error> {
        let mut folders = BTreeSet::new();
        for original in &self.copied {
            let path = self.private_path(original);
            fs::create_dir_all(path.parent().unwrap_or(&path)).at(&path)?;
            match snapshot.source.get(&snapshot.name_of(original)) {
                Some(kept) => os::write_file(&path, &kept.bytes, kept.file.executable),
                None => fs::copy(original, &path).map(drop),
            }
            .at(&path)?;
            // A script may reach for files in the project, and up to two folders above itself.
            let is_near = |(height, folder): &(usize, &Path)| {
                *height < 3 || folder.starts_with(&snapshot.root)
            };
            folders.extend(original.ancestors().skip(1).enumerate().filter(is_near).map(|it| it.1));
        }
        let entries = folders.iter().flat_map(|folder| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.take(MAX_LINKS_IN_FOLDER).map(|entry| entry.path())
        });
        for original in snapshot.named.keys().cloned().chain(entries) {
            if !original.ends_with(BYTECODE_FOLDER)
                && original.parent().is_some_and(|it| folders.contains(it))
            {
                // This fails where the copy has a file or folder of its own.
                _ = os::link(&original, &self.private_path(&original));
            }
        }
        Ok(())
    }
}

impl Drop for PrivateCopy {
    /// Copies any file that the solver wrote beside its own code back to the user's folder.
    fn drop(&mut self) {
        let walk = WalkDir::new(self.folder.path()).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != BYTECODE_FOLDER).flatten() {
            let original = Path::new("/")
                .join(entry.path().strip_prefix(self.folder.path()).unwrap_or(entry.path()));
            if entry.file_type().is_file() && !self.copied.contains(&original) {
                _ = original.parent().map(fs::create_dir_all);
                _ = fs::copy(entry.path(), original);
            }
        }
    }
}
