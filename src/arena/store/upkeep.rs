//! Frees disk space, at the user's request. Being killed part-way never damages another run.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::paths::{CURVES, MANIFEST, REMOVED, RESULTS, is_log_name};
use super::reader::{history_folder, is_locked, load_one, read_manifest};
use super::recorded::Recorded;
use super::writer::update_manifest;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::os::bytes_freed_by_deleting;

pub(crate) fn is_in_use(folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().starts_with(RESULTS))
        .any(|it| is_locked(&it.path()))
}

/// Deletes the outputs and pictures of a run, unless `is_dry`. Returns the bytes that this frees.
pub(crate) fn prune(folder: &Path, is_dry: bool) -> Result<u64, Error> {
    let run = load_one(folder)?;
    let real_folder = folder.canonicalize().at(folder)?;
    // A link in a record must not lead the deletion to files elsewhere.
    let is_inside = |path: &PathBuf| {
        path.parent()
            .and_then(|it| it.canonicalize().ok())
            .is_some_and(|it| it.starts_with(&real_folder))
    };
    let files: Vec<PathBuf> =
        outputs(&run).filter(|path| path.symlink_metadata().is_ok()).filter(is_inside).collect();
    if !is_dry && !files.is_empty() {
        update_manifest(folder, |manifest| manifest.progress.pruned = true)?;
    }
    let mut freed = 0;
    for path in files {
        freed += path.symlink_metadata().map_or(0, |file| bytes_freed_by_deleting(&file));
        if !is_dry {
            fs::remove_file(&path).at(&path)?;
        }
    }
    Ok(freed)
}

fn outputs(run: &Recorded) -> impl Iterator<Item = PathBuf> {
    let judged = run.records.values().map(|record| &record.case);
    let cases =
        judged.cloned().chain(run.unjudged.keys().map(|&index| run.manifest.cases.name(index)));
    let logs = cases
        .map(|case| run.files(&case))
        .flat_map(|files| [files.with_ending(CURVES), files.output, files.errors]);
    logs.chain(run.records.values().filter_map(|record| run.picture(record)))
}

/// Deletes a run, and keeps only its scores beside the other runs. Returns the bytes freed.
pub(crate) fn remove(given: &Path) -> Result<u64, Error> {
    let manifest = read_manifest(given)?;
    if is_in_use(given) {
        return Err(Error::at(given, "this run is still running"));
    }
    let folder = given.canonicalize().at(given)?;
    let removed = history_folder(&folder).join(REMOVED);
    fs::create_dir_all(&removed).at(&removed)?;
    // One rename takes the run out of the history and keeps its scores.
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let place = tempfile::Builder::new()
        .prefix(&format!("{name}-"))
        .tempdir_in(&removed)
        .at(&removed)?
        .keep();
    fs::rename(&folder, &place).at(given)?;
    let is_score = |name: &str| name == MANIFEST || is_log_name(name, RESULTS, manifest.shards);
    let mut freed = 0;
    for entry in WalkDir::new(&place).contents_first(true).into_iter().flatten() {
        let is_kept = entry.depth() == 0
            || (entry.depth() == 1 && is_score(&entry.file_name().to_string_lossy()));
        if is_kept && !manifest.purpose.keeps_only_scores() {
            continue;
        }
        let path = entry.path();
        freed += path.symlink_metadata().map_or(0, |file| bytes_freed_by_deleting(&file));
        if entry.file_type().is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
            .at(path)?;
    }
    // These succeed only if the folders are empty, as a sweep's is after its last run.
    _ = fs::remove_dir(&removed);
    _ = folder.parent().filter(|_| !manifest.settings.is_empty()).map(fs::remove_dir);
    Ok(freed)
}
