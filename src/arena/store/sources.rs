//! The source that a run keeps: a list of files, and each file's content under its hash.
//!
//! Content that a neighbouring run already has is a hard link to that run's file. The disk then
//! holds it once, and each run's folder is still complete by itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::frozen::{Frozen, Kept};
use super::paths::{SOURCE_CONTENT, SOURCE_LIST};
use super::recorded::Recorded;
use super::writer::replace_file;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{is_sha1, sha1_of_bytes};
use crate::arena::process::os;

/// `source.json`: the files by their path from the project's folder.
pub(crate) type SourceList = BTreeMap<String, SourceFile>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    pub sha1: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

/// Stores the source in a new run's folder. `objects` is a folder that has each file under its
/// hash, and `donors` are other runs.
pub(crate) fn save(
    folder: &Path,
    list: &SourceList,
    frozen: &Frozen,
    objects: &Path,
    donors: &[PathBuf],
) -> Result<(), Error> {
    let contents = folder.join(SOURCE_CONTENT);
    fs::create_dir_all(&contents).at(&contents)?;
    // A copy is readable only by those who can read each file with that content.
    let mut copies = BTreeMap::new();
    for (_, file) in frozen.files().filter(|(_, file)| file.kept == Kept::Source) {
        copies.entry(&file.sha1).or_insert((file.size, 0o444)).1 &= file.mode | 0o400;
    }
    for (sha1, (size, mode)) in copies {
        let path = contents.join(sha1);
        let link = |donor: &PathBuf| {
            let theirs = donor.join(SOURCE_CONTENT).join(sha1);
            theirs.symlink_metadata().is_ok_and(|it| it.len() == size && os::mode(&it) == mode)
                && fs::hard_link(theirs, &path).is_ok()
        };
        if !donors.iter().any(link) {
            os::copy_file(&objects.join(sha1), &path, mode).at(&path)?;
        }
    }
    let path = folder.join(SOURCE_LIST);
    replace_file(&path, &serde_json::to_vec(list).at(&path)?, false)
}

/// The source of one run.
pub(crate) struct Source {
    folder: PathBuf,
    pub files: SourceList,
    pub frozen: Option<Frozen>,
}

impl Source {
    pub fn of(run: &Recorded) -> Result<Self, Error> {
        let has_list = |folder: &&PathBuf| folder.join(SOURCE_LIST).is_file();
        let Some(folder) = run.folders.iter().find(has_list) else {
            let cause = match run.manifest.purpose.keeps_only_scores() {
                true => "it keeps only its scores",
                false if run.manifest.command.is_empty() => "it ran Gridwright's own solver",
                false => "it was recorded before runs kept their source",
            };
            return Err(Error::Other(format!("{} has no source, because {cause}", run.name)));
        };
        let path = folder.join(SOURCE_LIST);
        let files: SourceList = serde_json::from_slice(&fs::read(&path).at(&path)?)
            .map_err(|_| Error::at(&path, "this list of the run's source is damaged"))?;
        // Names and hashes become paths, and a record may have come from anyone.
        match files.iter().find(|(name, file)| !stays_inside(name) || !is_sha1(&file.sha1)) {
            Some((name, _)) => Err(Error::at(&path, format!("{name} is not a file of a project"))),
            None => Ok(Self { folder: folder.clone(), files, frozen: Frozen::read(folder)? }),
        }
    }

    pub fn path(&self, file: &SourceFile) -> PathBuf {
        self.folder.join(SOURCE_CONTENT).join(&file.sha1)
    }

    /// Returns `None` if the file is not part of the source.
    pub fn content(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(file) = self.files.get(name) else { return Ok(None) };
        let path = self.path(file);
        let bytes = path.is_file().then(|| fs::read(&path).ok()).flatten();
        bytes.filter(|bytes| sha1_of_bytes(bytes) == file.sha1).map(Some).ok_or_else(|| {
            Error::at(&path, format!("the stored copy of {name} is missing or damaged"))
        })
    }
}

pub(crate) fn stays_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|it| matches!(it, Component::Normal(_)))
}
