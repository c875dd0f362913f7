//! Frees disk space, at the user's request. Being killed part-way never damages another run.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::paths::{CASES, CURVES, CaseFiles, MANIFEST, REMOVED, RESULTS, is_log_name, log_name};
use super::reader::{history_folder, is_locked, load_one, read_manifest};
use super::recorded::Recorded;
use super::writer::update_manifest;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::os::bytes_freed_by_deleting;
use crate::arena::seeds::Shard;

pub(crate) fn is_in_use(folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().starts_with(RESULTS))
        .any(|it| is_locked(&it.path()))
}

/// The outputs that must not be deleted, each as a run's real path and a case of that run.
pub(crate) type Spared = HashSet<(PathBuf, String)>;

/// Empties a folder that holds only the record of a failed build, for the next attempt.
pub(crate) fn forget_failed_build(folder: &Path) -> Result<(), Error> {
    if read_manifest(folder).is_ok_and(|it| it.progress.build_error.is_some()) {
        _ = fs::remove_file(folder.join(log_name(RESULTS, Shard { number: 1, count: 1 })));
        _ = fs::remove_dir(folder.join(CASES));
        fs::remove_file(folder.join(MANIFEST)).at(folder)?;
    }
    Ok(())
}

/// Deletes the outputs and pictures of a run, unless `is_dry`. Returns the bytes that this frees.
pub(crate) fn prune(folder: &Path, spared: &Spared, is_dry: bool) -> Result<u64, Error> {
    let run = load_one(folder)?;
    let real_folder = folder.canonicalize().at(folder)?;
    // A link in a record must not lead the deletion to files elsewhere.
    let is_inside = |path: &PathBuf| {
        path.parent()
            .and_then(|it| it.canonicalize().ok())
            .is_some_and(|it| it.starts_with(&real_folder))
    };
    let kept = spared_outputs(spared, &real_folder, folder);
    let is_doomed = |path: &PathBuf| path.symlink_metadata().is_ok() && !kept.contains(path);
    let files: Vec<PathBuf> = outputs(&run).filter(is_doomed).filter(is_inside).collect();
    let mut freed = 0;
    for path in files {
        freed += path.symlink_metadata().map_or(0, |file| bytes_freed_by_deleting(&file));
        if !is_dry {
            fs::remove_file(&path).at(&path)?;
        }
    }
    // This comes last, because a full disk has no room for a new manifest before.
    if !is_dry {
        update_manifest(folder, |manifest| manifest.progress.pruned = true)?;
    }
    Ok(freed)
}

/// Returns the paths, under `place`, of the spared outputs of the run whose real path is `run`.
fn spared_outputs(spared: &Spared, run: &Path, place: &Path) -> HashSet<PathBuf> {
    let cases = spared.iter().filter(|(folder, _)| folder == run);
    cases.map(|(_, case)| CaseFiles::new(&place.join(CASES), case).output).collect()
}

fn outputs(run: &Recorded) -> impl Iterator<Item = PathBuf> {
    let judged = run.records.values().map(|record| &record.case);
    let cases =
        judged.cloned().chain(run.unjudged.keys().map(|&index| run.manifest.cases.name(index)));
    let logs = cases
        .map(|case| run.files(&case))
        .flat_map(|files| [files.with_ending(CURVES), files.best(), files.output, files.errors]);
    logs.chain(run.records.values().filter_map(|record| run.picture(record)))
}

/// Fails if the run cannot be removed without harm to a run that the user did not name.
pub(crate) fn check_removable(folder: &Path) -> Result<(), Error> {
    read_manifest(folder)?;
    if is_in_use(folder) {
        return Err(Error::at(folder, "this run is still running"));
    }
    let folders = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| {
        entry.file_type().is_dir() && !(entry.depth() == 1 && entry.file_name() == CASES)
    });
    match folders.flatten().find(|entry| read_manifest(entry.path()).is_ok()) {
        Some(inner) => Err(Error::at(
            folder,
            format!(
                "this folder holds another run, {}. Move or remove that first",
                inner.path().display()
            ),
        )),
        None => Ok(()),
    }
}

/// Takes a run out of its history. `finish_removals` then deletes its files. Returns the bytes freed.
pub(crate) fn remove(given: &Path, spared: &Spared) -> Result<u64, Error> {
    let is_in_sweep = !read_manifest(given)?.settings.is_empty();
    let folder = given.canonicalize().at(given)?;
    let removed = history_folder(&folder).join(REMOVED);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let make_place = || {
        fs::create_dir_all(&removed)?;
        tempfile::Builder::new()
            .prefix(&format!("{name}-"))
            .tempdir_in(&removed)
            .map(|it| it.keep())
    };
    let (mut freed, mut place) = (0, make_place());
    if place.is_err() {
        // The disk may be too full even for a folder.
        freed = prune(&folder, spared, false)?;
        place = make_place();
    }
    // One rename takes the run out of the history and keeps its scores.
    fs::rename(&folder, place.at(&removed)?).at(given)?;
    // This succeeds only if the folder is empty, as a sweep's is after its last run.
    _ = folder.parent().filter(|_| is_in_sweep).map(fs::remove_dir);
    Ok(freed)
}

/// Deletes all but the scores and the spared outputs of a history's removed runs, unless `is_dry`.
/// That covers a removal that was killed. Returns the bytes that this frees.
pub(crate) fn finish_removals(history: &Path, spared: &Spared, is_dry: bool) -> Result<u64, Error> {
    let removed = history.join(REMOVED);
    let entries = fs::read_dir(&removed).into_iter().flatten().flatten();
    let places =
        entries.filter(|it| !removed.is_symlink() && it.file_type().is_ok_and(|it| it.is_dir()));
    let mut freed = 0;
    for place in places {
        let manifest = read_manifest(&place.path()).ok();
        let shards = manifest.filter(|it| !it.purpose.keeps_only_scores()).map(|it| it.shards);
        let kept =
            spared_outputs(spared, &place.path().canonicalize().at(&removed)?, &place.path());
        let kept: HashSet<&Path> = kept.iter().flat_map(|output| output.ancestors()).collect();
        for entry in WalkDir::new(place.path()).contents_first(true).into_iter().flatten() {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            let is_kept = shards.is_some_and(|shards| match entry.depth() {
                1 => name == MANIFEST || is_log_name(&name, RESULTS, shards),
                depth => depth == 0,
            });
            if !is_kept && !kept.contains(path) {
                freed += path.symlink_metadata().map_or(0, |file| bytes_freed_by_deleting(&file));
                let delete =
                    if entry.file_type().is_dir() { fs::remove_dir } else { fs::remove_file };
                (!is_dry).then(|| delete(path)).transpose().at(path)?;
            }
        }
    }
    _ = (!is_dry).then(|| fs::remove_dir(&removed));
    Ok(freed)
}
