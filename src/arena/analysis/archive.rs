//! The runs in a folder, read one at a time into a history for each problem.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;

use super::history::History;
use crate::arena::stats::measure::KnownCosts;
use crate::arena::store::format::Manifest;
use crate::arena::store::paths::{CASES, RESULTS};
use crate::arena::{Error, Recorded, is_run, load, load_one, read_manifest};

/// Looks up the costs that are known for a run's problem.
pub(crate) type KnownCostsOf = fn(&Manifest) -> KnownCosts;

/// A run that cannot be read.
#[derive(Clone, Serialize)]
pub(crate) struct Damaged {
    pub folder: String,
    /// It names the file.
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
    /// The problem with the latest run first.
    pub histories: Vec<History>,
    pub damaged: Vec<Damaged>,
}

impl Archive {
    pub fn read(folders: &[PathBuf], known: KnownCostsOf) -> Self {
        let mut damaged = Vec::new();
        let mut problems: Vec<ProblemFolders> = Vec::new();
        for folder in folders {
            match read_manifest(folder) {
                Ok(manifest) => add_folder(&mut problems, folder, manifest),
                Err(error) => damaged.push(Damaged::new(folder, &error)),
            }
        }
        let mut histories = Vec::new();
        for problem in problems {
            let groups = problem.whole.chunks(1).chain(problem.sharded.values().map(Vec::as_slice));
            let runs = groups.flat_map(|folders| load_readable(folders, &mut damaged));
            histories.extend(History::of(runs, known(&problem.manifest)));
        }
        Self::new(histories, damaged)
    }

    pub fn new(mut histories: Vec<History>, mut damaged: Vec<Damaged>) -> Self {
        histories.sort_by_key(|history| Reverse(history.runs[history.latest()].started));
        damaged.sort_by(|a, b| a.folder.cmp(&b.folder));
        Self { histories, damaged }
    }
}

struct ProblemFolders {
    manifest: Manifest,
    whole: Vec<PathBuf>,
    /// Those that may hold parts of one run are together.
    sharded: BTreeMap<(String, Vec<String>, u64), Vec<PathBuf>>,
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
        shards => {
            problem.sharded.entry((manifest.solver_sha1, manifest.command, shards)).or_default()
        }
    };
    folders.push(folder.to_owned());
}

/// The runs in folders of one problem, less those that are added to `damaged`.
fn load_readable(folders: &[PathBuf], damaged: &mut Vec<Damaged>) -> Vec<Recorded> {
    load_undamaged(folders, damaged).unwrap_or_else(|error| {
        damaged.push(Damaged::new(&folders[0], &error));
        Vec::new()
    })
}

/// Like `load`, but a folder that cannot be read is added to `damaged` and hides no other.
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

/// The runs in `parent`, and in its folders that are not runs themselves, such as a sweep's.
/// A folder with results but no manifest is among them, to be named as damaged.
pub(crate) fn runs_under(parent: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let walk = WalkDir::new(parent).min_depth(1).max_depth(2).sort_by_file_name();
    let mut entries = walk.follow_links(true).into_iter();
    let mut seen = std::collections::HashSet::new();
    while let Some(entry) = entries.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let folder = entry.path();
        let has_results =
            || folder.join(CASES).is_dir() && folder.join(format!("{RESULTS}.jsonl")).is_file();
        if is_run(folder) || has_results() {
            // A link such as `runs/best` must not make two runs of one.
            if seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
                folders.push(folder.to_owned());
            }
            entries.skip_current_dir();
        }
    }
    folders
}
