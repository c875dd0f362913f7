//! Writes a run's files into a folder of the user's.

use std::fs;
use std::path::Path;

use super::cache::Cache;
use super::kinds::is_hidden;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::os;
use crate::arena::store::frozen::{BYTECODE, Entry, Kept, inner_name};
use crate::arena::store::recorded::Recorded;
use crate::arena::store::sources::{Source, stays_inside};

#[derive(Default)]
pub(crate) struct Restored {
    pub files: usize,
    /// The paths that the solver may have used, and that could not be written.
    pub missing: Vec<String>,
}

/// `target` must be new or empty.
pub(crate) fn restore(run: &Recorded, target: &Path) -> Result<Restored, Error> {
    let source = Source::of(run)?;
    if target.exists() && fs::read_dir(target).at(target)?.next().is_some() {
        return Err(Error::at(target, "this folder has files in it. Give a new or empty one"));
    }
    source.files.keys().try_for_each(|name| source.content(name).map(drop))?;
    fs::create_dir_all(target).at(target)?;
    let (cache, mut restored) = (Cache::open()?, Restored::default());
    let mut write = |name: &str, from: &Path, mode: u32| {
        let path = target.join(name);
        fs::create_dir_all(path.parent().unwrap_or(target)).at(&path)?;
        restored.files += 1;
        os::copy_file(from, &path, mode).at(&path).map(drop)
    };
    for (name, file) in &source.files {
        let stored = source.path(file);
        let readers = os::mode(&stored.metadata().at(&stored)?) & 0o444;
        write(name, &stored, readers | 0o200 | if file.executable { readers >> 2 } else { 0 })?;
    }
    let mut missing = Vec::new();
    let entries = source.frozen.iter().flat_map(|frozen| &frozen.entries);
    for (name, entry) in entries.filter(|(name, _)| !name.contains(BYTECODE)) {
        let inner = inner_name(name);
        match entry {
            _ if source.files.contains_key(&inner) => {}
            Entry::File(file) if file.kept == Kept::Source => {}
            Entry::File(file)
                if file.kept == Kept::Private
                    && stays_inside(&inner)
                    && cache.has(&file.sha1, Some(file.size)) =>
            {
                write(&inner, &cache.object(&file.sha1), file.mode)?;
            }
            Entry::InPlace if is_hidden(name.as_ref()) && name.contains(".git") => {}
            Entry::File(_) | Entry::InPlace => missing.push(name.clone()),
            Entry::Link(_) if !target.join(&inner).exists() => missing.push(name.clone()),
            _ => {}
        }
    }
    if source.frozen.is_none() {
        let used = run.manifest.solver_files.iter().flat_map(|files| files.keys());
        missing.extend(used.filter(|name| !source.files.contains_key(*name)).cloned());
    }
    Ok(Restored { missing, ..restored })
}
