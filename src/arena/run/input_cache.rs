//! Finds inputs that an earlier run or an earlier task has made, so that each is made and stored
//! once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::arena::hash::sha1_of_file;
use crate::arena::pool::lock;
use crate::arena::store::format::{CaseList, Manifest};
use crate::arena::store::reader::{load_one, read_manifest};
use crate::arena::variables::Variables;

/// At most this many recent runs are searched for inputs.
const MAX_DONORS: usize = 20;

/// A file that holds the input of a case.
#[derive(Clone)]
pub(super) struct KnownInput {
    pub path: PathBuf,
    pub sha1: String,
    pub side: usize,
    pub generator_variables: Variables,
}

/// The cache entry of one case. The job that holds the lock makes the input, and other jobs wait.
pub(super) type Slot = Arc<Mutex<Option<KnownInput>>>;

#[derive(Default)]
pub(super) struct InputCache(Mutex<HashMap<String, Slot>>);

impl InputCache {
    /// Indexes the inputs of each run in `folders` that has the same generator as `wanted`.
    pub fn learn(&self, folders: &[PathBuf], wanted: &Manifest) {
        let is_alike = |manifest: &Manifest| {
            let is_made_alike = match (&manifest.cases, &wanted.cases) {
                (CaseList::Generated { recipe, .. }, CaseList::Generated { recipe: same, .. }) => {
                    let generator = &manifest.problem.generator_sha1;
                    recipe == same
                        && generator.is_some()
                        && *generator == wanted.problem.generator_sha1
                }
                (CaseList::Files { .. }, CaseList::Files { .. }) => true,
                _ => false,
            };
            is_made_alike
                && manifest.is_same_problem(wanted)
                && !manifest.purpose.keeps_only_scores()
        };
        let manifests =
            folders.iter().filter_map(|folder| Some((read_manifest(folder).ok()?, folder)));
        let mut donors: Vec<_> = manifests.filter(|(manifest, _)| is_alike(manifest)).collect();
        donors.sort_by_key(|(manifest, _)| std::cmp::Reverse(manifest.origin.started));
        let mut slots = lock(&self.0);
        let mut searched: Vec<&CaseList> = Vec::new();
        for (manifest, folder) in &donors {
            if slots.len() as u64 >= wanted.cases.count() || searched.len() >= MAX_DONORS {
                break;
            }
            let Some(run) =
                (!searched.contains(&&manifest.cases)).then(|| load_one(folder).ok()).flatten()
            else {
                continue;
            };
            if run.records.len() as u64 == manifest.cases.count() {
                searched.push(&manifest.cases);
            }
            for record in
                run.records.values().filter(|it| wanted.cases.index_of(&it.case).is_some())
            {
                slots.entry(record.case.clone()).or_insert_with(|| {
                    Arc::new(Mutex::new(Some(KnownInput {
                        path: run.files(&record.case).input,
                        sha1: record.input_sha1.clone(),
                        side: record.size,
                        generator_variables: record
                            .generator_variables
                            .as_deref()
                            .cloned()
                            .unwrap_or_default(),
                    })))
                });
            }
        }
    }

    /// With `is_kept`, later calls for this case get the same slot.
    pub fn slot(&self, case: &str, is_kept: bool) -> Slot {
        let mut slots = lock(&self.0);
        if is_kept {
            Arc::clone(slots.entry(case.into()).or_default())
        } else {
            slots.remove(case).unwrap_or_default()
        }
    }
}

impl KnownInput {
    /// Puts the input at `path`, which must not exist. Returns false if the known file has changed,
    /// is missing, or cannot be linked or copied.
    pub fn share(&self, path: &Path) -> bool {
        let Some(file) = self.path.symlink_metadata().ok().filter(fs::Metadata::is_file) else {
            return false;
        };
        let is_there =
            fs::hard_link(&self.path, path).is_ok() || fs::copy(&self.path, path).is_ok();
        let is_right = is_there && sha1_of_file(path).is_ok_and(|sha1| sha1 == self.sha1);
        let mut permissions = file.permissions();
        if !is_right {
            _ = fs::remove_file(path);
        } else if !permissions.readonly() {
            // An edit through one link would change the input of every run that shares it.
            permissions.set_readonly(true);
            _ = fs::set_permissions(path, permissions);
        }
        is_right
    }
}
