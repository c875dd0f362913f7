//! The folder of a run: claiming it, adding to it, and reading it back.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::record::{FORMAT, Manifest, Record};
use super::{AtPath, Error, Shard};
use crate::puzzle::push_json_line;

const MANIFEST: &str = "run.json";
const SCRATCH_PREFIX: &str = ".run.json.";
/// Far longer than any record.
const LONGEST_LINE: u64 = 1 << 20;

/// One shard's results, locked for as long as this lives.
pub(super) struct Store {
    results: File,
    path: PathBuf,
}

impl Store {
    /// Starts a run in `folder`, or resumes the same run there, showing `on_earlier` what it holds.
    pub fn claim(
        folder: &Path,
        manifest: &Manifest,
        shard: Shard,
        on_earlier: impl FnMut(Record),
    ) -> Result<Self, Error> {
        fs::create_dir_all(folder).at(folder)?;
        write_manifest_if_new(folder, manifest)?;
        if let Some(difference) = difference(&read_manifest(folder)?, manifest) {
            return Err(Error::at(
                folder,
                format!("this folder holds a different run: {difference}. Choose another --out"),
            ));
        }
        let path = folder.join(if shard.count == 1 {
            "results.jsonl".into()
        } else {
            format!("results-{shard}.jsonl")
        });
        let results = File::options().read(true).append(true).create(true).open(&path).at(&path)?;
        match results.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::at(folder, "this folder is in use by another run"));
            }
            other => other.at(&path)?,
        }
        let whole_lines = read_records(&results, &path, manifest, on_earlier)?;
        results.set_len(whole_lines).at(&path)?;
        fs::create_dir_all(folder.join("cases")).at(folder)?;
        Ok(Self { results, path })
    }

    /// One write a line, so that a kill or a full disk can tear only the last.
    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        let mut line = Vec::new();
        push_json_line(record, &mut line);
        self.results.write_all(&line).at(&self.path)
    }
}

/// The manifest appears whole or not at all, even when shards start together.
fn write_manifest_if_new(folder: &Path, manifest: &Manifest) -> Result<(), Error> {
    let path = folder.join(MANIFEST);
    let mut entries = fs::read_dir(folder).at(folder)?.flatten();
    let has_files =
        entries.any(|entry| !entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX));
    if path.exists() {
        return Ok(());
    }
    if has_files {
        return Err(Error::at(
            folder,
            "this folder has files in it, but no run. Choose another --out",
        ));
    }
    let mut scratch = tempfile::Builder::new()
        .prefix(SCRATCH_PREFIX)
        .make_in(folder, |path| File::create_new(path))
        .at(folder)?;
    writeln!(scratch, "{}", serde_json::to_string_pretty(manifest).at(&path)?).at(&path)?;
    match scratch.persist_noclobber(&path) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
            Err(Error::at(&path, failed.error))
        }
        _ => Ok(()),
    }
}

fn read_manifest(folder: &Path) -> Result<Manifest, Error> {
    let path = folder.join(MANIFEST);
    if !path.is_file() {
        return Err(Error::at(folder, format!("no run is recorded here: there is no {MANIFEST}")));
    }
    let value: serde_json::Value =
        serde_json::from_reader(BufReader::new(File::open(&path).at(&path)?)).at(&path)?;
    match value["format"].as_u64() {
        Some(FORMAT) => serde_json::from_value(value).at(&path),
        Some(newer) if newer > FORMAT => {
            Err(Error::at(&path, format!("format {newer} needs a newer gridwright")))
        }
        _ => Err(Error::at(&path, "this is not a run's record")),
    }
}

fn difference(stored: &Manifest, wanted: &Manifest) -> Option<&'static str> {
    let differences = [
        (stored.puzzle != wanted.puzzle, "it is of another puzzle"),
        (
            (&stored.command, stored.threads) != (&wanted.command, wanted.threads),
            "its command differs",
        ),
        ((&stored.cases, stored.size) != (&wanted.cases, wanted.size), "its inputs differ"),
        (stored.limits != wanted.limits, "its limits differ"),
        (stored.shards != wanted.shards, "it is split into another number of shards"),
        (stored.solver_sha1 != wanted.solver_sha1, "the solver has changed since"),
    ];
    differences.into_iter().find_map(|(differs, words)| differs.then_some(words))
}

/// Returns the bytes in whole lines. A last line without its end is a write that was cut short.
fn read_records(
    file: &File,
    path: &Path,
    manifest: &Manifest,
    mut on_record: impl FnMut(Record),
) -> Result<u64, Error> {
    let (mut reader, mut line, mut length) = (BufReader::new(file), Vec::new(), 0);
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
        let damaged = |cause: String| {
            Error::at(
                path,
                format!("line {number} is damaged ({cause}); delete it to run its case again"),
            )
        };
        let record: Record =
            serde_json::from_slice(&line).map_err(|error| damaged(error.to_string()))?;
        if record.index >= manifest.cases.count() {
            return Err(damaged("the run has no such case".into()));
        }
        on_record(record);
    }
    Ok(length)
}

/// A run as read back, with all the shards that were found.
pub(crate) struct Recorded {
    pub name: String,
    pub manifest: Manifest,
    /// By index.
    pub records: BTreeMap<u64, Record>,
}

/// Reads runs of one puzzle. Folders that hold different shards of one run become one.
pub(crate) fn load(folders: &[PathBuf]) -> Result<Vec<Recorded>, Error> {
    let mut runs: Vec<Recorded> = Vec::new();
    for folder in folders {
        let manifest = read_manifest(folder)?;
        if let Some(other) = runs.iter().find(|run| run.manifest.puzzle != manifest.puzzle) {
            return Err(Error::at(
                folder,
                format!(
                    "a run of {} cannot be compared with one of {}",
                    manifest.puzzle, other.manifest.puzzle
                ),
            ));
        }
        let mut records = BTreeMap::new();
        for entry in fs::read_dir(folder).at(folder)? {
            let path = entry.at(folder)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with("results") && name.ends_with(".jsonl") {
                read_records(&File::open(&path).at(&path)?, &path, &manifest, |record| {
                    _ = records.insert(record.index, record)
                })?;
            }
        }
        let name = folder.to_string_lossy().trim_end_matches('/').to_owned();
        let is_sibling = |run: &&mut Recorded| {
            manifest.shards > 1
                && run.manifest == manifest
                && !records.keys().any(|index| run.records.contains_key(index))
        };
        match runs.iter_mut().find(is_sibling) {
            Some(run) => {
                run.name = format!("{} + …", run.name.trim_end_matches(" + …"));
                run.records.append(&mut records);
            }
            None => runs.push(Recorded { name, manifest, records }),
        }
    }
    Ok(runs)
}
