//! The folder of a run: claiming it, and adding to it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::format::{Manifest, Record, Unjudged};
use super::paths::{CASES, MANIFEST, RESULTS, UNJUDGED, log_name};
use super::reader::{read_manifest, read_results};
use crate::arena::error::{AtPath, Error};
use crate::arena::seeds::Shard;
use crate::puzzle::push_json_line;

const DRAFT_PREFIX: &str = ".run.json.";

/// One shard's results. The file is locked until this is dropped.
pub(crate) struct Store {
    pub manifest: Manifest,
    /// False on a file system that has no locks.
    pub is_locked: bool,
    /// Whether this call of `claim` has started the run.
    pub is_new: bool,
    folder: PathBuf,
    results: File,
    results_path: PathBuf,
    unjudged_path: PathBuf,
    /// The old results file, after it has been replaced. It stays locked in case another runner has
    /// just opened it.
    replaced: Option<File>,
}

impl Store {
    /// Starts a run in `folder`, or resumes the one that is there. `resumed` turns that run's
    /// manifest into the new one, or refuses it. `on_earlier` is called with each stored result
    /// that `is_current`, and the others are deleted.
    pub fn claim(
        folder: &Path,
        wanted: &Manifest,
        shard: Shard,
        resumed: impl FnOnce(&Manifest) -> Result<Manifest, Error>,
        is_current: impl Fn(&Record) -> bool,
        mut on_earlier: impl FnMut(Record),
    ) -> Result<Self, Error> {
        if folder.is_file() {
            return Err(Error::at(folder, "this is a file. Give --out a folder"));
        }
        fs::create_dir_all(folder).at(folder)?;
        let is_new = write_manifest_if_new(folder, wanted)?;
        let stored = read_manifest(folder)?;
        let manifest = if is_new { stored.clone() } else { resumed(&stored)? };
        let path = folder.join(log_name(RESULTS, shard));
        let results = File::options().read(true).append(true).create(true).open(&path).at(&path)?;
        let is_locked = lock(&results, folder)?;
        let mut is_outdated = false;
        let whole_lines = read_results(&results, &path, &manifest.cases, |record, has_moved| {
            is_outdated |= has_moved || !is_current(&record);
            if is_current(&record) {
                on_earlier(record);
            }
        })?;
        results.set_len(whole_lines).at(&path)?;
        if !manifest.purpose.keeps_only_scores() {
            fs::create_dir_all(folder.join(CASES)).at(folder)?;
        }

        let mut store = Self {
            manifest,
            is_locked,
            is_new,
            folder: folder.to_owned(),
            results,
            results_path: path,
            unjudged_path: folder.join(log_name(UNJUDGED, shard)),
            replaced: None,
        };
        if store.manifest != stored {
            replace_file(&folder.join(MANIFEST), &manifest_text(&store.manifest), true)?;
        }
        if is_outdated {
            store.rewrite(is_current)?;
        }
        // The unjudged cases will be tried again, so their list is deleted.
        _ = fs::remove_file(&store.unjudged_path);
        Ok(store)
    }

    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        append(&self.results, record).at(&self.results_path)
    }

    pub fn add_unjudged(&mut self, case: &Unjudged) -> Result<(), Error> {
        let path = &self.unjudged_path;
        File::options()
            .append(true)
            .create(true)
            .open(path)
            .and_then(|file| append(&file, case))
            .at(path)
    }

    pub fn clear_results(&mut self) -> Result<(), Error> {
        self.results.set_len(0).at(&self.results_path)
    }

    pub fn update_manifest(&mut self, change: impl FnOnce(&mut Manifest)) -> Result<(), Error> {
        self.manifest = update_manifest(&self.folder, change)?;
        Ok(())
    }

    /// Rewrites the results that are kept, each with its index in the extended run.
    fn rewrite(&mut self, is_kept: impl Fn(&Record) -> bool) -> Result<(), Error> {
        let path = &self.results_path;
        let mut lines = Vec::new();
        self.results.rewind().at(path)?;
        read_results(&self.results, path, &self.manifest.cases, |record, _| {
            if is_kept(&record) {
                push_json_line(&record, &mut lines);
            }
        })?;
        let draft = draft(&self.folder, &lines).at(path)?;
        draft.as_file().sync_all().at(path)?;
        lock(draft.as_file(), &self.folder)?;
        self.replaced = Some(std::mem::replace(&mut self.results, draft.persist(path).at(path)?));
        Ok(())
    }
}

/// Reads the manifest afresh before changing it, because a user may edit the note during a run.
pub(crate) fn update_manifest(
    folder: &Path,
    change: impl FnOnce(&mut Manifest),
) -> Result<Manifest, Error> {
    // Shards and `history note` may update the manifest at once. If locking fails, update it
    // anyway.
    let lock = File::open(folder).ok();
    _ = lock.as_ref().map(File::lock);
    let stored = read_manifest(folder)?;
    let mut manifest = stored.clone();
    change(&mut manifest);
    if manifest != stored {
        replace_file(&folder.join(MANIFEST), &manifest_text(&manifest), true)?;
    }
    Ok(manifest)
}

/// Appends a line in one write, so that a kill or a full disk can damage only the last line.
pub(crate) fn append(mut file: &File, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = Vec::new();
    push_json_line(value, &mut line);
    file.write_all(&line)
}

/// Locks the file, and returns whether that is supported. Some cluster file systems have no locks.
fn lock(file: &File, folder: &Path) -> Result<bool, Error> {
    // A report holds the lock for a moment, to see whether the run is running.
    let mut attempt = file.try_lock();
    for _ in 0..20 {
        if matches!(attempt, Err(TryLockError::WouldBlock)) {
            std::thread::sleep(std::time::Duration::from_millis(10));
            attempt = file.try_lock();
        }
    }
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => {
            Err(Error::at(folder, "this folder is in use by another run"))
        }
        Err(TryLockError::Error(error)) if means_no_locks(&error) => Ok(false),
        Err(TryLockError::Error(error)) => Err(Error::at(folder, error)),
    }
}

fn means_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    if [libc::ENOSYS, libc::ENOTSUP, libc::ENOLCK].map(Some).contains(&error.raw_os_error()) {
        return true;
    }
    error.kind() == ErrorKind::Unsupported
}

/// Creates a file with a temporary name. `create_new` gives it the usual permissions, not private
/// ones.
fn draft(folder: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    draft.write_all(content)?;
    Ok(draft)
}

/// Replaces a file atomically. With `is_synced`, even a power cut leaves the old or the new
/// content.
pub(crate) fn replace_file(path: &Path, content: &[u8], is_synced: bool) -> Result<(), Error> {
    let draft = draft(path.parent().unwrap_or(Path::new(".")), content).at(path)?;
    if is_synced {
        draft.as_file().sync_all().at(path)?;
    }
    draft.persist(path).at(path).map(drop)
}

fn manifest_text(manifest: &Manifest) -> Vec<u8> {
    let text = serde_json::to_string_pretty(manifest).expect("plain data serialises into memory");
    (text + "\n").into_bytes()
}

/// Creates the manifest atomically, because several shards may start together. Returns false if
/// there is one already.
fn write_manifest_if_new(folder: &Path, manifest: &Manifest) -> Result<bool, Error> {
    let path = folder.join(MANIFEST);
    let mut entries = fs::read_dir(folder).at(folder)?.flatten();
    let has_files =
        entries.any(|entry| !entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX));
    if path.exists() {
        return Ok(false);
    }
    if has_files {
        return Err(Error::at(
            folder,
            "this folder has files in it, but no run. Choose another --out",
        ));
    }
    match draft(folder, &manifest_text(manifest)).at(&path)?.persist_noclobber(&path) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
            Err(Error::at(&path, failed.error))
        }
        outcome => Ok(outcome.is_ok()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_locks_is_passed_over() {
        let means_none = |code| means_no_locks(&io::Error::from_raw_os_error(code));
        assert!([libc::ENOSYS, libc::ENOTSUP, libc::ENOLCK].into_iter().all(means_none));
        assert!(!means_none(libc::EIO));
    }
}
