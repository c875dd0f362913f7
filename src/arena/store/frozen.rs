//! `frozen.json`: the list of everything in a frozen project. The rules of `format.rs` apply here.
//!
//! Each path is named from the project's folder, with `..` if it lies outside, so that the list
//! still holds after the project has moved.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::paths::FROZEN_LIST;
use super::record::Record;
use super::writer::replace_file;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::is_sha1;

/// Python's compiled modules. They follow from the source, so they never count as a change.
pub(crate) const BYTECODE: &str = "__pycache__";

/// What starts in place of `cargo run`, by the command's key in the problem file.
pub(crate) type Programs = BTreeMap<String, Vec<String>>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Frozen {
    pub entries: BTreeMap<String, Entry>,
    /// The globs of `shared`.
    pub shared: Vec<String>,
    pub programs: Programs,
    /// The folders of PATH and the like. Those that belong to the machine have absolute paths.
    pub search_paths: BTreeMap<String, Vec<String>>,
    /// The hash of each input that the user supplied, by its case.
    pub inputs: BTreeMap<String, String>,
    /// The hash of each answer file, by its case.
    pub answers: BTreeMap<String, String>,
    /// With `--from-best`, the hash of each best output, by the hash of its input.
    pub best: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    File(FrozenFile),
    Folder,
    /// A symbolic link to this path.
    Link(String),
    /// The user's own file or folder is used. Entries below it are still copies.
    InPlace,
    /// The working folder has only the entries below it, if there are any.
    Absent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrozenFile {
    pub sha1: String,
    pub size: u64,
    pub mode: u32,
    /// In nanoseconds since 1970.
    pub modified: u64,
    pub content: Content,
    pub kept: Kept,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    Code,
    Text,
    Binary,
}

/// Where a file's content may go, besides the owner's cache.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kept {
    /// Into the record, and to other machines.
    Source,
    /// To other machines.
    Private,
    /// Nowhere.
    Credential,
}

impl FrozenFile {
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.modified)
    }

    /// Whether the file at `path` still has this size and time.
    pub fn is_untouched(&self, path: &Path) -> bool {
        path.metadata()
            .is_ok_and(|it| it.len() == self.size && it.modified().ok() == Some(self.time()))
    }
}

impl Frozen {
    /// Returns `None` for a run that has no list, as those of formats 1 and 2.
    pub fn read(run: &Path) -> Result<Option<Self>, Error> {
        let path = run.join(FROZEN_LIST);
        if !path.is_file() {
            return Ok(None);
        }
        // Hashes become paths, and a record may have come from anyone.
        let parsed = serde_json::from_slice::<Self>(&fs::read(&path).at(&path)?).ok();
        let checked = parsed.filter(|frozen| frozen.hashes().all(is_sha1));
        checked.map(Some).ok_or_else(|| Error::at(&path, "this list of the run's files is damaged"))
    }

    pub fn write(&self, run: &Path) -> Result<(), Error> {
        let path = run.join(FROZEN_LIST);
        replace_file(&path, &serde_json::to_vec(self).at(&path)?, false)
    }

    pub fn files(&self) -> impl Iterator<Item = (&String, &FrozenFile)> {
        self.entries.iter().filter_map(|(name, entry)| match entry {
            Entry::File(file) => Some((name, file)),
            _ => None,
        })
    }

    pub fn code(&self) -> impl Iterator<Item = (&String, &FrozenFile)> {
        self.files().filter(|(_, file)| file.content == Content::Code)
    }

    pub fn file(&self, name: &str) -> Option<&FrozenFile> {
        match self.entries.get(name)? {
            Entry::File(file) => Some(file),
            _ => None,
        }
    }

    /// Returns the hashes of all files and inputs.
    pub fn hashes(&self) -> impl Iterator<Item = &str> {
        self.files().map(|(_, file)| &file.sha1).chain(self.case_hashes()).map(String::as_str)
    }

    /// Returns the hashes of the files that belong to cases, and not to the project.
    pub fn case_hashes(&self) -> impl Iterator<Item = &String> {
        self.inputs.values().chain(self.answers.values()).chain(self.best.values())
    }

    /// Returns this project with the cases of `other`.
    pub fn with_cases_of(self, other: &Self) -> Self {
        let [inputs, answers, best] =
            [&other.inputs, &other.answers, &other.best].map(Clone::clone);
        Self { inputs, answers, best, ..self }
    }

    /// Whether a result was judged against the answer that its case has here.
    pub fn has_answer_of(&self, record: &Record) -> bool {
        self.answers.get(&record.case).map(String::as_str) == record.answer_sha1.as_deref()
    }

    /// Whether a result is of the input and the answer that its case has here.
    pub fn has_test_of(&self, record: &Record) -> bool {
        self.has_answer_of(record)
            && self.inputs.get(&record.case).is_none_or(|it| *it == record.input_sha1)
    }

    /// Returns the files and links of this version that are different or missing in `later`.
    pub fn changed_in<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a String> {
        let has_changed =
            |(name, entry): &(&String, &Entry)| match (entry, later.entries.get(*name)) {
                (_, Some(Entry::InPlace)) | (Entry::Folder | Entry::InPlace | Entry::Absent, _) => {
                    false
                }
                (Entry::File(old), Some(Entry::File(new))) => old.sha1 != new.sha1,
                (old, new) => Some(*old) != new,
            };
        let changed = self.entries.iter().filter(has_changed).map(|(name, _)| name);
        changed.filter(|name| !name.contains(BYTECODE))
    }

    /// Like `changed_in`, for two shards of a run. Their logs may lie in the project, and with a
    /// build each has a program of its own.
    pub fn changed_in_shard<'a>(
        &'a self,
        other: &'a Self,
        has_build: bool,
    ) -> impl Iterator<Item = &'a String> {
        self.changed_in(other).filter(move |name| {
            let is_log = name.contains("log") || name.contains(".out") || name.contains(".err");
            let may_differ = |file: &FrozenFile| match file.content {
                Content::Code => false,
                Content::Text => is_log || file.size == 0,
                Content::Binary => has_build,
            };
            !self.file(name).into_iter().chain(other.file(name)).any(may_differ)
        })
    }
}

/// Returns the name of an absolute path in the list of the project at `root`.
pub(crate) fn name_of(root: &Path, path: &Path) -> String {
    let mut bases = root.ancestors().enumerate();
    let found = bases.find_map(|(ups, base)| Some((ups, path.strip_prefix(base).ok()?)));
    let (ups, rest) = found.unwrap_or((0, path));
    let name = "../".repeat(ups) + &rest.to_string_lossy();
    if name.is_empty() { ".".into() } else { name.trim_end_matches('/').into() }
}

/// Returns the absolute path of a name, without `.` and `..`. It reads nothing from disk.
pub(crate) fn path_of(root: &Path, name: impl AsRef<Path>) -> PathBuf {
    let mut path = root.to_owned();
    for part in name.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}

/// Stands for `../` in a folder that must hold the whole project.
pub(crate) const OUTSIDE: &str = "outside/";

/// Returns where a file goes when the project is written into a folder of its own.
pub(crate) fn inner_name(name: &str) -> String {
    let inner = name.trim_start_matches("../");
    OUTSIDE.repeat((name.len() - inner.len()) / "../".len()) + inner
}

#[cfg(unix)]
#[test]
fn a_name_leads_back_to_its_path() {
    let root = Path::new("/a/b");
    for (path, name) in [("/a/b/c/d", "c/d"), ("/a/b", "."), ("/a", ".."), ("/x/y", "../../x/y")] {
        assert_eq!(name_of(root, path.as_ref()), name);
        assert_eq!(path_of(root, name), Path::new(path));
    }
    assert_eq!(path_of(root, "../../../../x"), Path::new("/x"));
}
