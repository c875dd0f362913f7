//! The runs in the served folder. Each is read once, and again only when its files have changed.
//! A request's words are only ever compared with the names found here, never made into a path.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::limits::MOST_CASES_KEPT;
use super::refusal::Refusal;
use crate::arena::analysis::{Archive, Damaged, History, KnownCostsOf, runs_under};
use crate::arena::store::format::Manifest;
use crate::arena::{Error, Recorded, is_run, load_one, read_manifest};

pub(super) struct Catalog {
    pub root: PathBuf,
    known_costs: KnownCostsOf,
    /// By folder, with its stamp. No lock here is held while a file is read.
    runs: Mutex<HashMap<PathBuf, (u64, Arc<Recorded>)>>,
    /// With the version of the listing that it was read from.
    archive: Mutex<Option<(String, Arc<Archive>)>>,
}

/// The folders of the runs as they stand, which is quick to find out.
pub(super) struct Listing {
    folders: Vec<(PathBuf, u64)>,
    /// It changes whenever a record does.
    pub version: String,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash of the sizes and times of a run's manifest and logs.
fn stamp_of(folder: &Path) -> u64 {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let stamps = entries.filter_map(|entry| {
        let file = entry.path().metadata().ok().filter(|file| file.is_file())?;
        Some(hash_of((entry.file_name(), file.len(), file.modified().ok())))
    });
    stamps.fold(0, u64::wrapping_add)
}

impl Catalog {
    pub fn new(root: PathBuf, known_costs: KnownCostsOf) -> Self {
        Self { root, known_costs, runs: Mutex::default(), archive: Mutex::default() }
    }

    fn folders(&self) -> Vec<PathBuf> {
        if is_run(&self.root) { vec![self.root.clone()] } else { runs_under(&self.root) }
    }

    /// The path from the root, or the root's own name if it is the run.
    fn name_of(&self, folder: &Path) -> String {
        let within = folder.strip_prefix(&self.root).ok().filter(|path| *path != Path::new(""));
        let own = || Some(folder.canonicalize().ok()?.file_name()?.into());
        let name: PathBuf = within.map(Into::into).or_else(own).unwrap_or_else(|| "run".into());
        name.to_string_lossy().into_owned()
    }

    pub fn listing(&self) -> Listing {
        let stamped = |folder: PathBuf| {
            let stamp = stamp_of(&folder);
            (folder, stamp)
        };
        let folders: Vec<_> = self.folders().into_iter().map(stamped).collect();
        Listing { version: format!("{:x}", hash_of(&folders)), folders }
    }

    pub fn run(&self, name: &str) -> Result<Arc<Recorded>, Refusal> {
        let Some(folder) = self.folders().into_iter().find(|at| self.name_of(at) == name) else {
            return Err(Refusal::not_found(format!(
                "There is no run {name} in {}.",
                self.root.display()
            )));
        };
        self.load(&folder, stamp_of(&folder))
            .map_err(|error| Refusal::unusable(Damaged::new(&folder, &error).cause))
    }

    fn load(&self, folder: &Path, stamp: u64) -> Result<Arc<Recorded>, Error> {
        if let Some((_, run)) = locked(&self.runs).get(folder).filter(|kept| kept.0 == stamp) {
            return Ok(Arc::clone(run));
        }
        let run = Arc::new(Recorded { name: self.name_of(folder), ..load_one(folder)? });
        let mut runs = locked(&self.runs);
        runs.remove(folder);
        let mut kept: usize = runs.values().map(|(_, run)| run.records.len()).sum();
        runs.retain(|_, (_, other)| {
            let has_room = kept + run.records.len() <= MOST_CASES_KEPT;
            kept -= if has_room { 0 } else { other.records.len() };
            has_room
        });
        runs.insert(folder.to_owned(), (stamp, Arc::clone(&run)));
        Ok(run)
    }

    pub fn archive(&self, listing: &Listing) -> Arc<Archive> {
        if let Some((_, archive)) =
            locked(&self.archive).as_ref().filter(|kept| kept.0 == listing.version)
        {
            return Arc::clone(archive);
        }
        let archive = Arc::new(self.read_archive(listing));
        *locked(&self.archive) = Some((listing.version.clone(), Arc::clone(&archive)));
        archive
    }

    fn read_archive(&self, listing: &Listing) -> Archive {
        let mut damaged = Vec::new();
        let mut problems: Vec<(Manifest, Vec<&(PathBuf, u64)>)> = Vec::new();
        for entry @ (folder, _) in &listing.folders {
            match read_manifest(folder) {
                Err(error) => damaged.push(Damaged::new(folder, &error)),
                Ok(manifest) => {
                    match problems.iter_mut().find(|it| it.0.is_same_problem(&manifest)) {
                        Some((_, folders)) => folders.push(entry),
                        None => problems.push((manifest, vec![entry])),
                    }
                }
            }
        }
        let mut histories = Vec::new();
        for (manifest, folders) in problems {
            let runs = folders.into_iter().filter_map(|(folder, stamp)| {
                let run = self.load(folder, *stamp);
                run.map_err(|error| damaged.push(Damaged::new(folder, &error))).ok()
            });
            histories.extend(History::of(runs, (self.known_costs)(&manifest)));
        }
        Archive::new(histories, damaged)
    }
}
