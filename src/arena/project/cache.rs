//! The user's private folder: the files of frozen projects by hash, working folders, and memos.
//!
//! A *hold* lists the files of one frozen project, and then the runs that need them.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{copy_with_sha1, sha1_of_bytes};
use crate::arena::process::os;
use crate::arena::store::frozen::{Frozen, path_of};
use crate::arena::store::paths::{CASES, CaseFiles, SOURCE_CONTENT};
use crate::arena::store::reader::read_manifest;
use crate::arena::store::writer::replace_file;

/// Cargo and other tools mark their output folders with this file.
pub(super) const CACHE_MARK: &str = "CACHEDIR.TAG";
const MARK_TEXT: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55\n";
const OBJECTS: &str = "objects";
const HOLDS: &str = "holds";
const MEMOS: &str = "memos";
const WORK: &str = "work";
const TIDIED: &str = "tidied";
const DAY: Duration = Duration::from_secs(24 * 3600);
/// A run that is gone may only have moved, so its files stay for this long after their last use.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Self, Error> {
        let stated = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let base = stated
            .filter(|it| it.is_absolute())
            .or(std::env::home_dir().map(|it| it.join(".cache")));
        let open = |folder: PathBuf| {
            os::make_private_folder(&folder)?;
            [OBJECTS, HOLDS, MEMOS, WORK]
                .iter()
                .try_for_each(|it| fs::create_dir_all(folder.join(it)))?;
            // Backups skip a folder with this mark, and so does a project that holds the cache.
            _ = File::create_new(folder.join(CACHE_MARK))
                .and_then(|mut it| it.write_all(MARK_TEXT));
            folder.canonicalize().map(|folder| Self { folder })
        };
        // A container or a cluster's node may have no home folder that can be written.
        let spare = std::env::temp_dir().join(format!("gridwright-cache-{}", os::user_id()));
        let usual = base.and_then(|base| open(base.join("gridwright")).ok());
        usual.map_or_else(|| open(spare.clone()).at(&spare), Ok)
    }

    pub fn objects(&self) -> PathBuf {
        self.folder.join(OBJECTS)
    }

    pub(super) fn memos(&self) -> PathBuf {
        self.folder.join(MEMOS)
    }

    pub fn object(&self, sha1: &str) -> PathBuf {
        self.objects().join(sha1)
    }

    /// A power cut can leave a file short, so its size is checked if it is known.
    pub fn has(&self, sha1: &str, size: Option<u64>) -> bool {
        let is_whole = |file: Metadata| size.map_or(file.len() > 0, |size| file.len() == size);
        self.object(sha1).metadata().is_ok_and(is_whole)
    }

    /// Stores some content, and returns its hash and its size.
    pub fn add(&self, content: impl Read) -> Result<(String, u64), Error> {
        let objects = self.objects();
        let mut draft = NamedTempFile::new_in(&objects).at(&objects)?;
        let sha1 = copy_with_sha1(content, &mut draft).at(&objects)?;
        let file = draft.persist(self.object(&sha1)).at(&objects)?;
        Ok((sha1, file.metadata().at(&objects)?.len()))
    }

    /// Makes sure that the cache has this content, by taking it from the first path that has it.
    pub fn gather(&self, sha1: &str, size: Option<u64>, paths: &[PathBuf]) -> bool {
        let take = |path: &PathBuf| {
            let file = path.is_file().then(|| File::open(path).ok()).flatten();
            file.is_some_and(|file| self.add(file).is_ok_and(|(found, _)| found == sha1))
        };
        self.has(sha1, size) || paths.iter().any(take)
    }

    /// Gathers all files of a recorded run, from its record or from the project at `root`. Returns
    /// the names of those that are lost.
    pub fn gather_all(&self, frozen: &Frozen, run: &Path, root: &Path) -> Vec<String> {
        let files = frozen.files().filter(|(name, file)| {
            let paths = [run.join(SOURCE_CONTENT).join(&file.sha1), path_of(root, name)];
            !self.gather(&file.sha1, Some(file.size), &paths)
        });
        let inputs = frozen.inputs.iter().filter(|(case, sha1)| {
            !self.gather(sha1, None, &[CaseFiles::new(&run.join(CASES), case).input])
        });
        let inputs = inputs.map(|(case, _)| format!("the input {case}"));
        files.map(|(name, _)| name.clone()).chain(inputs).collect()
    }

    /// Returns the folder for a project's working folders. Machines may share a home folder.
    pub(super) fn project_folder(&self, root: &Path) -> Result<PathBuf, Error> {
        let key = sha1_of_bytes(format!("{} {}", os::host_name(), root.display()));
        let folder = self.folder.join(WORK).join(&key[..12]);
        fs::create_dir_all(&folder).at(&folder)?;
        touch(&folder);
        Ok(folder)
    }

    pub(super) fn is_working_folder(&self, path: &Path) -> bool {
        path.ancestors().nth(2) == Some(&self.folder.join(WORK))
    }

    /// Keeps a frozen project's files until `run` is pruned or removed, or else for a while.
    pub fn hold(&self, frozen: &Frozen, run: Option<&Path>) -> Result<(), Error> {
        let hashes = frozen.hashes().collect::<Vec<_>>().join(" ") + "\n";
        let path = self.folder.join(HOLDS).join(sha1_of_bytes(&hashes));
        if !touch(&path) {
            replace_file(&path, hashes.as_bytes(), false)?;
        }
        if let Some(run) = run {
            let line = format!("{}\n", run.canonicalize().at(run)?.display());
            let hold = File::options().append(true).open(&path);
            hold.and_then(|mut hold| hold.write_all(line.as_bytes())).at(&path)?;
        }
        let mark = self.folder.join(TIDIED);
        if !is_younger(&mark, DAY) && File::create(&mark).is_ok() {
            self.tidy(&[], false);
        }
        Ok(())
    }

    /// Deletes what no run needs, unless `is_dry`, and returns its size. `released` has the real
    /// paths of runs that the user has just pruned or removed.
    pub fn tidy(&self, released: &[PathBuf], is_dry: bool) -> u64 {
        let entries = |name: &str| {
            fs::read_dir(self.folder.join(name)).into_iter().flatten().flatten().map(|it| it.path())
        };
        let is_released = |run: &str| released.iter().any(|it| it == Path::new(run));
        let needs_files = |run: &str| {
            !is_released(run) && read_manifest(run.as_ref()).is_ok_and(|it| !it.progress.pruned)
        };
        let (mut needed, mut dropped) = (HashSet::new(), HashSet::new());
        for path in entries(HOLDS) {
            let text = fs::read_to_string(&path).unwrap_or_default();
            let (hashes, runs) = text.split_once('\n').unwrap_or_default();
            let is_recent = is_younger(&path, KEPT_FOR) && !runs.lines().any(is_released);
            let is_held = is_recent || runs.lines().any(needs_files);
            let hashes = hashes.split(' ').map(std::ffi::OsString::from);
            if is_held { &mut needed } else { &mut dropped }.extend(hashes);
            _ = (!is_held && !is_dry).then(|| fs::remove_file(&path));
        }
        let mut freed = 0;
        for path in entries(OBJECTS) {
            let sha1 = path.file_name().unwrap_or_default();
            // A run that is just starting has no hold yet.
            if !needed.contains(sha1) && (dropped.contains(sha1) || !is_younger(&path, DAY)) {
                freed += path.metadata().map_or(0, |file| os::bytes_freed_by_deleting(&file));
                _ = (!is_dry).then(|| fs::remove_file(&path));
            }
        }
        for folder in entries(WORK).filter(|folder| !is_dry && !is_younger(folder, KEPT_FOR)) {
            _ = fs::remove_dir_all(folder);
        }
        for memo in entries(MEMOS).filter(|memo| !is_dry && !is_younger(memo, KEPT_FOR)) {
            _ = fs::remove_file(memo);
        }
        freed
    }
}

fn touch(path: &Path) -> bool {
    File::open(path).and_then(|file| file.set_modified(SystemTime::now())).is_ok()
}

fn is_younger(path: &Path, age: Duration) -> bool {
    let modified = path.metadata().and_then(|file| file.modified());
    modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < age)
}

/// Reads a file that only saves work, and so counts as empty if it is missing or damaged.
pub(super) fn read_notes<Notes: DeserializeOwned + Default>(path: &Path) -> Notes {
    fs::read_to_string(path).ok().and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default()
}

pub(super) fn write_notes(path: &Path, notes: &impl Serialize) -> Result<(), Error> {
    replace_file(path, &serde_json::to_vec(notes).at(path)?, false)
}
