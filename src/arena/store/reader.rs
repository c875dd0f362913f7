//! Reads runs back from their folders, also while they are being written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use super::format::{CaseList, FORMAT, Manifest, Origin, ProblemFacts, Record, Unjudged};
use super::paths::{MANIFEST, RESULTS, UNJUDGED, is_log_name};
use super::recorded::Recorded;
use crate::arena::error::{AtPath, Error};

/// Far longer than any record.
const LONGEST_LINE: u64 = 1 << 20;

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

/// Reads runs of one problem. Folders that hold different shards of one run become one.
pub(crate) fn load(folders: &[PathBuf]) -> Result<Vec<Recorded>, Error> {
    let mut runs: Vec<Recorded> = Vec::new();
    for folder in folders {
        let mut run = load_one(folder)?;
        if let Some(first) = runs.first().map(|first| &first.manifest)
            && !first.is_same_problem(&run.manifest)
        {
            let name = &run.manifest.puzzle;
            let other =
                if first.puzzle == *name { "another problem so named" } else { &first.puzzle };
            let cause = format!("a run of {name} cannot be compared with one of {other}");
            return Err(Error::at(folder, cause));
        }
        match runs.iter_mut().find(|other| are_shards_of_one_run(other, &run)) {
            Some(whole) => {
                whole.name = format!("{} + …", whole.name.trim_end_matches(" + …"));
                whole.folders.append(&mut run.folders);
                whole.records.append(&mut run.records);
                whole.unjudged.append(&mut run.unjudged);
            }
            None => runs.push(run),
        }
    }
    Ok(runs)
}

fn are_shards_of_one_run(one: &Recorded, other: &Recorded) -> bool {
    // Shards may have run on several machines, in folders of different names.
    let essence = |manifest: &Manifest| {
        let problem = ProblemFacts { file: None, tester: Vec::new(), ..manifest.problem.clone() };
        Manifest { problem, origin: Origin::default(), solver_files: None, ..manifest.clone() }
    };
    let hash_in_other = |name: &String| other.manifest.solver_files.as_ref()?.get(name);
    // An absolute name is most often that of an interpreter, of which each machine has its own.
    let is_same_file = |(name, sha1): (&String, &String)| {
        Path::new(name).is_absolute() || hash_in_other(name).is_none_or(|other| other == sha1)
    };
    one.manifest.shards > 1
        && essence(&one.manifest) == essence(&other.manifest)
        && one.manifest.solver_files.iter().flatten().all(is_same_file)
        && !other.records.keys().any(|index| one.records.contains_key(index))
}

/// Reads the run in one folder, with all the shards that are there.
pub(crate) fn load_one(folder: &Path) -> Result<Recorded, Error> {
    let manifest = read_manifest(folder)?;
    let mut records = Vec::new();
    let mut unjudged = BTreeMap::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let path = entry.at(folder)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_log_name(&name, RESULTS, manifest.shards) {
            // Opening a named pipe would wait for ever.
            if !path.is_file() {
                return Err(Error::at(&path, "this is not a plain file"));
            }
            read_results(&File::open(&path).at(&path)?, &path, &manifest.cases, |record, _| {
                records.push((record.index, record));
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
    let records: BTreeMap<u64, Record> = records.into_iter().collect();
    unjudged.retain(|index, _| !records.contains_key(index));
    let name = folder.to_string_lossy().trim_end_matches('/').to_owned();
    Ok(Recorded { name, folders: vec![folder.to_owned()], manifest, records, unjudged })
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, Error> {
    if !is_run(folder) {
        let cause = match folder.try_exists() {
            Ok(false) => "there is no such folder".into(),
            _ if folder.is_file() => "this is a file; give a run's folder".into(),
            _ => format!("there is no {MANIFEST}"),
        };
        return Err(Error::at(folder, format!("no run is recorded here: {cause}")));
    }
    let path = folder.join(MANIFEST);
    let value: serde_json::Value =
        serde_json::from_reader(BufReader::new(File::open(&path).at(&path)?)).at(&path)?;
    match value["format"].as_u64() {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => {
            return Err(Error::at(&path, format!("format {newer} needs a newer gridwright")));
        }
        _ => return Err(Error::at(&path, "this is not a run's record")),
    }
    let describes_problem = value.get("problem").is_some();
    let mut manifest: Manifest = serde_json::from_value(value).at(&path)?;
    if !describes_problem {
        manifest.problem = ProblemFacts::implied_by(&manifest.puzzle);
    }
    // The names become paths, and a record may have come from anyone.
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

/// Shows `on_record` each result, and whether its stored index was out of date: cases move when a
/// run is extended at its front. Returns the bytes in whole lines.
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
                // The name becomes a path, so only the manifest's is trusted.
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

/// A last line without its end is a write that was cut short, or is still going on.
fn read_lines<Line: DeserializeOwned>(
    file: &File,
    path: &Path,
    mut on_line: impl FnMut(Line) -> Result<(), String>,
) -> Result<u64, Error> {
    let mut reader = BufReader::with_capacity(1 << 16, file);
    let mut line = Vec::new();
    let mut length = 0;
    for number in 1u64.. {
        line.clear();
        reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).at(path)?;
        if !line.ends_with(b"\n") && (line.len() as u64) < LONGEST_LINE {
            break;
        }
        length += line.len() as u64;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let parsed = serde_json::from_slice(&line).map_err(|error| error.to_string());
        if let Err(cause) = parsed.and_then(&mut on_line) {
            let advice = "delete it to run its case again";
            return Err(Error::at(path, format!("line {number} is damaged ({cause}); {advice}")));
        }
    }
    Ok(length)
}
