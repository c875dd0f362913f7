//! The runs in the served folder. Each is read once, and again only when its files have changed. A
//! run name from a request is only compared with the names found here. It is never used as a path.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::limits::MAX_CASES_KEPT;
use super::refusal::Refusal;
use crate::arena::analysis::reading::{files_behind, narrowed};
use crate::arena::analysis::{Archive, Damaged, Digest, Reading};
use crate::arena::project::Stamp;
use crate::arena::store::paths::RESULTS;
use crate::arena::store::reader::{is_locked, load_without_cases, runs_under};
use crate::arena::store::shards::join_shards;
use crate::arena::{Error, Recorded, is_run, load_one};

pub(super) struct Catalog {
    pub root: PathBuf,
    /// The cached runs by folder, each with its hash from `stamp_of`. No lock is held while a file
    /// is read.
    runs: Mutex<HashMap<PathBuf, (u64, Arc<Recorded>)>>,
    /// The archive, with the version of the listing that it was read from.
    archive: Mutex<Option<(String, Arc<Archive>)>>,
}

/// The current folders of the runs. Listing them is quick.
pub(super) struct Listing {
    folders: Vec<(PathBuf, u64)>,
    /// A hash that changes whenever a run is added, removed or updated.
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

/// Hashes the stamps of a run's files and its problem file, and whether a running process has locked
/// the results.
fn stamp_of(folder: &Path) -> u64 {
    let files = files_behind(folder, load_without_cases(folder).ok().as_ref()).unwrap_or_default();
    let stamps = files.iter().filter_map(|path| {
        let (file, name) = (path.metadata().ok()?, path.file_name()?);
        let is_running = name.to_string_lossy().starts_with(RESULTS) && is_locked(path);
        Some(hash_of((name, Stamp::of(&file), is_running)))
    });
    stamps.fold(0, u64::wrapping_add)
}

impl Catalog {
    pub fn new(root: PathBuf) -> Self {
        Self { root, runs: Mutex::default(), archive: Mutex::default() }
    }

    fn folders(&self) -> Vec<PathBuf> {
        if is_run(&self.root) { vec![self.root.clone()] } else { runs_under(&self.root) }
    }

    /// Returns a run's name: its path relative to the root, or the root's own name if the root is
    /// that run.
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
        let load = |folder: &PathBuf| {
            let run = self.load(folder, stamp_of(folder));
            run.map_err(|error| Refusal::unusable(Damaged::new(folder, &error).cause))
        };
        if let Some(folder) = self.folders().iter().find(|at| self.name_of(at) == name) {
            return load(folder);
        }
        // Shards in several folders are joined under a name of their own.
        let archive = self.archive(&self.listing());
        let joined = archive.histories.iter().flat_map(|it| &it.runs).find(|run| run.name == name);
        let missing =
            || Refusal::not_found(format!("There is no run {name} in {}.", self.root.display()));
        let shards =
            joined.ok_or_else(missing)?.folders.iter().map(load).collect::<Result<_, _>>()?;
        joined_shards(shards).into_iter().next().ok_or_else(missing)
    }

    fn load(&self, folder: &Path, stamp: u64) -> Result<Arc<Recorded>, Error> {
        if let Some((_, run)) = locked(&self.runs).get(folder).filter(|kept| kept.0 == stamp) {
            return Ok(Arc::clone(run));
        }
        let run = Recorded { name: self.name_of(folder), ..load_one(folder)? };
        let run = Arc::new(Reading::default().prepare(run));
        let mut runs = locked(&self.runs);
        runs.remove(folder);
        let mut kept: usize = runs.values().map(|(_, run)| run.records.len()).sum();
        runs.retain(|_, (_, other)| {
            let has_room = kept + run.records.len() <= MAX_CASES_KEPT;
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
        let archive = Arc::new(self.read_archive(listing, |run| run));
        *locked(&self.archive) = Some((listing.version.clone(), Arc::clone(&archive)));
        archive
    }

    /// Reads the archive as `report --where` does, with only these inputs in every run.
    pub fn archive_of_inputs(&self, inputs: &HashSet<&str>) -> Archive {
        self.read_archive(&self.listing(), |run| {
            Arc::new(narrowed(Arc::unwrap_or_clone(run), |input| inputs.contains(input)))
        })
    }

    fn read_archive(
        &self,
        listing: &Listing,
        prepare: impl Fn(Arc<Recorded>) -> Arc<Recorded> + Sync,
    ) -> Archive {
        let stamps: HashMap<&PathBuf, u64> =
            listing.folders.iter().map(|(at, stamp)| (at, *stamp)).collect();
        let folders: Vec<PathBuf> =
            listing.folders.iter().map(|(folder, _)| folder.clone()).collect();
        Archive::read_with(&folders, &[&self.root], &Reading::default(), |folders, damaged| {
            let runs = folders.iter().filter_map(|folder| {
                let run = self.load(folder, stamps[folder]);
                run.map_err(|error| damaged.push(Damaged::new(folder, &error))).ok()
            });
            joined_shards(runs.map(&prepare).collect()).iter().map(|run| Digest::of(run)).collect()
        })
    }
}

/// Returns the index of a case. Fails unless the case has a verdict or is recorded as not judged.
pub(super) fn index_of(run: &Recorded, case: &str) -> Result<u64, Refusal> {
    let index = run.manifest.cases.index_of(case);
    let index =
        index.ok_or_else(|| Refusal::not_found(format!("{} has no case {case}.", run.name)))?;
    if !run.records.contains_key(&index) && !run.unjudged.contains_key(&index) {
        return Err(Refusal::not_found(format!("Case {case} of {} has not been run.", run.name)));
    }
    Ok(index)
}

fn joined_shards(runs: Vec<Arc<Recorded>>) -> Vec<Arc<Recorded>> {
    if runs.len() < 2 {
        return runs;
    }
    join_shards(runs.into_iter().map(Arc::unwrap_or_clone)).into_iter().map(Arc::new).collect()
}
