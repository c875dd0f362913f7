//! The runs in a folder, read a few at a time into a history for each problem.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::digest::Digest;
use super::folder::{Numbering, is_same, removed_from};
use super::history::History;
use super::reading::Reading;
use crate::arena::pool::map_in_order;
use crate::arena::store::format::Manifest;
use crate::arena::store::paths::RUNS;
use crate::arena::{Error, Recorded, load, load_one, read_manifest};

/// A run that cannot be read.
#[derive(Clone, Serialize)]
pub(crate) struct Damaged {
    pub folder: String,
    /// The error message, which names the file.
    pub cause: String,
}

impl Damaged {
    pub fn new(folder: &Path, error: &Error) -> Self {
        let cause = match error {
            Error::Other(cause) => cause.clone(),
            _ => format!("{}: it cannot be read", folder.display()),
        };
        Self { folder: folder.to_string_lossy().into_owned(), cause }
    }
}

pub(crate) struct Archive {
    /// The problem with the latest run comes first.
    pub histories: Vec<History>,
    pub damaged: Vec<Damaged>,
}

impl Archive {
    /// `parents` are the folders that contain the runs. They also keep the scores of removed runs.
    pub fn read(folders: &[PathBuf], parents: &[&Path], reading: &Reading) -> Self {
        Self::read_with(folders, parents, reading, |folders, damaged| {
            reading.digests(folders, damaged)
        })
    }

    /// `digest` gets one folder, or several that may hold shards of one run.
    pub fn read_with(
        folders: &[PathBuf],
        parents: &[&Path],
        reading: &Reading,
        digest: impl Fn(&[PathBuf], &mut Vec<Damaged>) -> Vec<Digest> + Sync,
    ) -> Self {
        let mut damaged = Vec::new();
        let mut problems: Vec<ProblemFolders> = Vec::new();
        let removed: Vec<PathBuf> = parents.iter().flat_map(|it| removed_from(it)).collect();
        let mut numbering = Numbering::after_removed(&removed);
        for folder in folders {
            match read_manifest(folder) {
                Ok(manifest) => {
                    numbering.add(folder, &manifest);
                    add_folder(&mut problems, folder, manifest);
                }
                Err(error) => damaged.push(Damaged::new(folder, &error)),
            }
        }
        let numbers = numbering.finish();
        let (mut histories, whole) = (Vec::new(), Reading::default());
        for problem in problems {
            let groups = problem.whole.chunks(1).chain(problem.sharded.values().map(Vec::as_slice));
            let digest = |folders: &&[PathBuf]| {
                let mut damaged = Vec::new();
                (digest(folders, &mut damaged), damaged)
            };
            let removed = removed.chunks(1).flat_map(|it| whole.digests(it, &mut Vec::new()));
            let removed = removed.filter(|run| run.manifest.is_same_problem(&problem.manifest));
            histories.extend(map_in_order(&Vec::from_iter(groups), digest, |results| {
                let runs = results.flat_map(|(runs, unread)| {
                    damaged.extend(unread);
                    runs
                });
                History::new(runs, removed, reading.scoring)
            }));
        }
        let is_default = matches!(parents, [parent] if is_same(parent, Path::new(RUNS)));
        for run in histories.iter_mut().flat_map(|history: &mut History| &mut history.runs) {
            let own = run.folders.iter().filter_map(|folder| numbers.get(folder).copied());
            // Runs of different folders have no common numbers.
            run.number = own.min().filter(|_| parents.len() == 1);
            run.is_in_default_folder = is_default;
        }
        histories.sort_by_key(|history| Reverse(history.runs[history.latest()].started));
        damaged.sort_by(|a, b| a.folder.cmp(&b.folder));
        Self { histories, damaged }
    }
}

struct ProblemFolders {
    manifest: Manifest,
    whole: Vec<PathBuf>,
    /// Groups the folders that may hold shards of one run.
    sharded: BTreeMap<(Vec<String>, u64), Vec<PathBuf>>,
}

fn add_folder(problems: &mut Vec<ProblemFolders>, folder: &Path, manifest: Manifest) {
    let known = problems.iter().position(|problem| problem.manifest.is_same_problem(&manifest));
    let place = known.unwrap_or_else(|| {
        let manifest = manifest.clone();
        problems.push(ProblemFolders { manifest, whole: Vec::new(), sharded: BTreeMap::new() });
        problems.len() - 1
    });
    let problem = &mut problems[place];
    let folders = match manifest.shards {
        0 | 1 => &mut problem.whole,
        shards => problem.sharded.entry((manifest.command, shards)).or_default(),
    };
    folders.push(folder.to_owned());
}

/// Like `load`, but adds each unreadable folder to `damaged` and still loads the other folders.
pub(crate) fn load_undamaged(
    folders: &[PathBuf],
    damaged: &mut Vec<Damaged>,
) -> Result<Vec<Recorded>, Error> {
    load(folders).or_else(|_| {
        let mut readable = folders.to_vec();
        readable.retain(|folder| {
            load_one(folder).map_err(|error| damaged.push(Damaged::new(folder, &error))).is_ok()
        });
        load(&readable)
    })
}

impl Reading {
    /// Digests the readable folders, and adds the others to `damaged`.
    pub(super) fn digests(&self, folders: &[PathBuf], damaged: &mut Vec<Damaged>) -> Vec<Digest> {
        let mut work_out = || {
            let runs = load_undamaged(folders, damaged).unwrap_or_else(|error| {
                damaged.push(Damaged::new(&folders[0], &error));
                Vec::new()
            });
            runs.into_iter().map(|run| Digest::of(&self.prepare(run))).collect()
        };
        match folders {
            [folder] if !self.is_filtered() => Digest::remembered(folder, work_out),
            _ => work_out(),
        }
    }
}
