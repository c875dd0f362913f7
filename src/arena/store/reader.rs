//! Reads runs back from their folders, also while they are being written.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::error::Category;
use walkdir::WalkDir;

use super::format::{CaseList, FORMAT, Manifest, Record, Unjudged};
use super::migration;
use super::paths::{CASES, MANIFEST, REMOVED, RESULTS, RUNS, UNJUDGED, is_log_name};
use super::recorded::Recorded;
use super::shards::join_shards;
use crate::arena::error::{AtPath, Error};

/// In bytes. This limit is far longer than any real record.
const MAX_LINE_LENGTH: u64 = 1 << 20;

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The folders directly in `parent` that hold a run, by name.
pub(crate) fn runs_in(parent: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(parent).at(parent)?.flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|at| is_run(at)).collect();
    folders.sort();
    Ok(folders)
}

/// Returns the runs in `parent`, and in each subfolder that is not a run itself, such as a sweep's.
/// A folder with results but no manifest is included, so that it can be reported as damaged.
pub(crate) fn runs_under(parent: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let walk = WalkDir::new(parent).min_depth(1).max_depth(2).sort_by_file_name();
    let mut entries = walk.follow_links(true).into_iter();
    let mut seen = HashSet::new();
    while let Some(entry) = entries.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let folder = entry.path();
        let has_results =
            || folder.join(CASES).is_dir() && folder.join(format!("{RESULTS}.jsonl")).is_file();
        if entry.file_name() == REMOVED {
            entries.skip_current_dir();
        } else if is_run(folder) || has_results() {
            // A link such as `runs/best` must not make a run count twice.
            if seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
                folders.push(folder.to_owned());
            }
            entries.skip_current_dir();
        }
    }
    folders
}

/// Returns the folder that holds `out` and the other runs of its history. An empty path means the
/// current folder.
pub(crate) fn history_folder(out: &Path) -> &Path {
    let mut parents = out.ancestors().skip(1).take(2);
    let runs = parents.find(|parent| parent.ends_with(RUNS));
    runs.or(out.parent()).unwrap_or(Path::new(""))
}

/// The runs in the same history as `out`, with `out` itself if it is a run.
pub(crate) fn runs_beside(out: &Path) -> Vec<PathBuf> {
    match history_folder(out) {
        parent if parent.ends_with(RUNS) => runs_under(parent),
        // Any other parent may be a home folder, so its subfolders are not searched.
        parent => {
            let runs = runs_in(&Path::new(".").join(parent)).unwrap_or_default();
            runs.iter().map(|run| parent.join(run.file_name().unwrap_or_default())).collect()
        }
    }
}

/// Reads runs of one problem. Folders that hold different shards of one run become one.
pub(crate) fn load(folders: &[PathBuf]) -> Result<Vec<Recorded>, Error> {
    let mut runs: Vec<Recorded> = Vec::new();
    for folder in folders {
        let run = load_one(folder)?;
        if let Some(first) = runs.first().map(|first| &first.manifest)
            && !first.is_same_problem(&run.manifest)
        {
            let name = &run.manifest.puzzle;
            let other =
                if first.puzzle == *name { "another problem so named" } else { &first.puzzle };
            let cause = format!("a run of {name} cannot be compared with one of {other}");
            return Err(Error::at(folder, cause));
        }
        runs.push(run);
    }
    Ok(join_shards(runs))
}

/// Reads the run in one folder, with all the shards that are there.
pub(crate) fn load_one(folder: &Path) -> Result<Recorded, Error> {
    let mut run = load_without_cases(folder)?;
    let Recorded { manifest, records, unjudged, .. } = &mut run;
    let mut is_running = false;
    for entry in fs::read_dir(folder).at(folder)? {
        let path = entry.at(folder)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_log_name(&name, RESULTS, manifest.shards) {
            // Opening a named pipe would wait for ever.
            if !path.is_file() {
                return Err(Error::at(&path, "this is not a plain file"));
            }
            is_running |= is_locked(&path);
            read_results(&File::open(&path).at(&path)?, &path, &manifest.cases, |record, _| {
                records.insert(record.index, record);
            })?;
        } else if is_log_name(&name, UNJUDGED, manifest.shards)
            && path.is_file()
            // A run that resumes removes this file.
            && let Ok(file) = File::open(&path)
        {
            read_lines(&file, &path, |line: Unjudged| {
                unjudged.extend(manifest.cases.index_of(&line.case).map(|index| (index, line)));
                Ok(())
            })?;
        }
    }
    unjudged.retain(|index, _| !records.contains_key(index));
    run.update_state(is_running);
    Ok(run)
}

/// Reads only a run's manifest, so the run's `state` is not known.
pub(crate) fn load_without_cases(folder: &Path) -> Result<Recorded, Error> {
    let manifest = read_manifest(folder)?;
    let name = folder.to_string_lossy().trim_end_matches('/').to_owned();
    Ok(Recorded { name, folders: vec![folder.to_owned()], manifest, ..Recorded::default() })
}

/// Whether a run is in progress. A runner locks its results file until it exits, so the answer is
/// correct even after `kill -9`.
pub(crate) fn is_locked(results: &Path) -> bool {
    let try_lock = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    File::open(results).is_ok_and(try_lock)
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, Error> {
    if !is_run(folder) {
        let cause = match folder.try_exists() {
            Ok(false) if folder == Path::new(RUNS) => "there is no such folder".into(),
            Ok(false) => {
                "there is no such folder. Give a run's folder, its number, latest, previous or best"
                    .into()
            }
            _ if folder.is_file() => "this is a file; give a run's folder".into(),
            _ => match runs_under(folder).first() {
                Some(run) => format!("give one of the runs inside it, such as {}", run.display()),
                None => format!("there is no {MANIFEST}"),
            },
        };
        return Err(Error::at(folder, format!("no run is recorded here: {cause}")));
    }
    let path = folder.join(MANIFEST);
    let text = fs::read(&path).at(&path)?;
    let value: serde_json::Value = serde_json::from_slice(&text).map_err(|error| {
        let damage = match error.classify() {
            _ if text.iter().all(|byte| *byte == 0 || byte.is_ascii_whitespace()) => "empty".into(),
            Category::Eof => "cut short".into(),
            _ => format!("damaged at line {}", error.line()),
        };
        let advice = "Restore it from a backup, or copy it from a run with the same cases";
        Error::at(&path, format!("this file describes the run, and it is {damage}. {advice}"))
    })?;
    match value["format"].as_u64() {
        Some(1..=FORMAT) => {}
        Some(newer) if newer > FORMAT => {
            return Err(Error::at(&path, format!("format {newer} needs a newer gridwright")));
        }
        _ => return Err(Error::at(&path, "this is not a run's record")),
    }
    let manifest = migration::manifest(value).at(&path)?;
    // The names are checked because they become paths, and a record may have come from anyone.
    let stays_inside = |name: &&String| {
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    };
    if let CaseList::Files { names, .. } = &manifest.cases
        && let Some(name) = names.iter().find(|name| !stays_inside(name))
    {
        return Err(Error::at(&path, format!("{name} is not the name of a case")));
    }
    Ok(manifest)
}

/// Calls `on_record` with each result, and with whether its stored index is out of date. Indices
/// change when earlier seeds are added to a run. Returns the number of bytes in whole lines.
pub(crate) fn read_results(
    file: &File,
    path: &Path,
    cases: &CaseList,
    mut on_record: impl FnMut(Record, bool),
) -> Result<u64, Error> {
    read_lines(file, path, |mut record: Record| {
        let index = match cases.index_of(&record.case) {
            Some(index) => index,
            None if record.index < cases.count() => {
                // The case name becomes a path, so only a name from the manifest is trusted.
                record.case = cases.name(record.index);
                record.index
            }
            None => return Err("the run has no such case".into()),
        };
        let has_moved = std::mem::replace(&mut record.index, index) != index;
        on_record(record, has_moved);
        Ok(())
    })
}

/// Reads whole lines. A last line without a line break is an unfinished write, and is ignored.
pub(crate) fn read_lines<Line: DeserializeOwned>(
    file: &File,
    path: &Path,
    mut on_line: impl FnMut(Line) -> Result<(), String>,
) -> Result<u64, Error> {
    let mut reader = BufReader::with_capacity(1 << 16, file);
    let mut line = Vec::new();
    let mut length = 0;
    for number in 1u64.. {
        line.clear();
        reader.by_ref().take(MAX_LINE_LENGTH).read_until(b'\n', &mut line).at(path)?;
        if !line.ends_with(b"\n") && (line.len() as u64) < MAX_LINE_LENGTH {
            break;
        }
        length += line.len() as u64;
        if line.trim_ascii().is_empty() {
            continue;
        }
        // Checking the whole line for UTF-8 is quicker than letting the parser check each string.
        let text = str::from_utf8(&line).map_err(|error| error.to_string());
        // The parser sees only this line, so its own line number would mislead.
        let cause = |error: serde_json::Error| {
            error.to_string().replace(&format!("line {} column", error.line()), "column")
        };
        let parsed = text.and_then(|it| serde_json::from_str(it.trim_ascii_end()).map_err(cause));
        if let Err(cause) = parsed.and_then(&mut on_line) {
            let advice = "delete that line, and `extend` runs its case again";
            return Err(Error::at(path, format!("line {number} is damaged ({cause}); {advice}")));
        }
    }
    Ok(length)
}
