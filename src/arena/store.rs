//! The folder of a run: claiming it, adding to it, and reading it back.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::layout::MANIFEST;
use super::load::{read_manifest, read_results};
use super::record::{Manifest, Record};
use super::{AtPath, Error, Shard};
use crate::puzzle::push_json_line;

const SCRATCH_PREFIX: &str = ".run.json.";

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
        mut on_earlier: impl FnMut(Record),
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
        let whole_lines =
            read_results(&results, &path, &manifest.cases, |record, _| on_earlier(record))?;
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
