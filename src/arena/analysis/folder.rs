//! Which runs form one history, and the number of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::arena::store::format::{Manifest, Purpose};
use crate::arena::store::paths::{REMOVED, RUNS};
use crate::arena::store::reader::{history_folder, runs_beside, runs_under};
use crate::arena::{Recorded, read_manifest, runs_in};

/// Returns the folder whose history a run belongs to. An empty path means the current folder.
pub(super) fn folder_of(run: &Path) -> &Path {
    let is_setting = |it: Manifest| !it.settings.is_empty() && it.purpose != Purpose::Tuning;
    let is_in_sweep = run.file_name().is_some_and(|name| name.to_string_lossy().contains('='))
        && read_manifest(run).is_ok_and(is_setting);
    history_folder(run.parent().filter(|_| is_in_sweep).unwrap_or(run))
}

/// Returns the runs of a folder's history, with the settings of its sweeps.
pub(super) fn members(folder: &Path) -> Vec<PathBuf> {
    // The subfolders of a home folder are none of our business.
    if folder.ends_with(RUNS) || std::env::home_dir().is_some_and(|home| is_same(folder, &home)) {
        return runs_beside(&folder.join("run"));
    }
    let here = Path::new(".").join(folder);
    let in_folder = |run: PathBuf| Some(folder.join(run.strip_prefix(&here).ok()?));
    let runs = runs_under(&here).into_iter().filter_map(in_folder);
    runs.filter(|run| folder_of(run) == folder).collect()
}

pub(super) fn removed_from(folder: &Path) -> Vec<PathBuf> {
    runs_in(&folder.join(REMOVED)).unwrap_or_default()
}

pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    one == other || real(one).is_some_and(|one| Some(one) == real(other))
}

/// Gives each run of a folder its own number.
#[derive(Default)]
pub(super) struct Numbering(Vec<(Option<Timestamp>, PathBuf, Option<u64>)>);

impl Numbering {
    /// Starts with the runs that were removed from the folder, so that no other run's number changes.
    pub fn after_removed(removed: &[PathBuf]) -> Self {
        let mut numbering = Self::default();
        for folder in removed {
            read_manifest(folder).iter().for_each(|manifest| numbering.add(folder, manifest));
        }
        numbering
    }

    pub fn add(&mut self, folder: &Path, manifest: &Manifest) {
        let unread = || Recorded { folders: vec![folder.into()], ..Recorded::default() }.started();
        self.0.push((
            manifest.origin.started.or_else(unread),
            folder.into(),
            manifest.origin.number,
        ));
    }

    /// A run keeps the number in its record. Old records have none, and a copied run may repeat
    /// one, so those get the free numbers in the order of their start.
    pub fn finish(mut self) -> HashMap<PathBuf, u64> {
        self.0.sort_by(|a, b| (a.0, a.1.file_name(), &a.1).cmp(&(b.0, b.1.file_name(), &b.1)));
        let mut taken = HashSet::new();
        self.0.iter_mut().for_each(|run| run.2 = run.2.filter(|&number| taken.insert(number)));
        let mut free = (1..).filter(|number| !taken.contains(number));
        self.0.into_iter().filter_map(|run| Some((run.1, run.2.or_else(|| free.next())?))).collect()
    }
}
