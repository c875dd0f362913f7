//! The names of a run: its folder, its number, `latest`, `previous` or `best`.

use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::folder::{Numbering, removed_from};
use super::history::History;
use super::reading::Reading;
use crate::arena::store::paths::RUNS;
use crate::arena::store::reader::runs_under;
use crate::arena::{Error, is_run, read_manifest};

#[derive(Clone, Copy)]
enum Name {
    Number(u64),
    Latest,
    Previous,
    Best,
}

/// Returns the folders of the named runs. Joined shards have several. `12` and `best` refer to
/// `runs`, and `other/12` and `other/best` to the folder `other`. Any other path is returned as it
/// is, and so is a path that holds runs.
pub(crate) fn resolve_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut read: Option<(&Path, Archive)> = None;
    let mut folders = Vec::new();
    for path in paths {
        let Some((parent, name)) = parse(path) else {
            folders.push(path.clone());
            continue;
        };
        if let Name::Number(number) = name
            && let Some(folder) = whole_run_numbered(parent, number)?
        {
            folders.push(folder);
            continue;
        }
        let archive = match read.take() {
            Some((known, archive)) if known == parent => archive,
            _ => Archive::read(&runs_under(parent), &[parent], &Reading::default()),
        };
        let found = find(&archive.histories, name)
            .map_err(|cause| Error::Other(format!("the folder {} {cause}", parent.display())));
        folders.extend_from_slice(found?);
        read = Some((parent, archive));
    }
    Ok(folders)
}

/// Like `resolve_all`, for a command that works on one folder.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf, Error> {
    let folders = <[PathBuf; 1]>::try_from(resolve_all(&[path.into()])?);
    let several = "this run is in several folders, one for each shard. Name one of them";
    folders.map(|[only]| only).map_err(|_| Error::Other(format!("{}: {several}", path.display())))
}

/// Finds a run that is not a shard by its number, without reading any results.
fn whole_run_numbered(parent: &Path, number: u64) -> Result<Option<PathBuf>, Error> {
    let removed = removed_from(parent);
    let (mut numbering, mut whole) = (Numbering::after_removed(&removed), Vec::new());
    for folder in runs_under(parent) {
        let Ok(manifest) = read_manifest(&folder) else { continue };
        numbering.add(&folder, &manifest);
        whole.extend((manifest.shards <= 1).then_some(folder));
    }
    let numbers = numbering.finish();
    let has_it = |folder: &PathBuf| numbers.get(folder) == Some(&number);
    if removed.iter().any(has_it) {
        return Err(Error::Other(format!("run {number} was removed from {}", parent.display())));
    }
    Ok(whole.into_iter().find(has_it))
}

fn parse(path: &Path) -> Option<(&Path, Name)> {
    let name = match &*path.file_name()?.to_str()?.to_ascii_lowercase() {
        "latest" => Name::Latest,
        "previous" => Name::Previous,
        "best" => Name::Best,
        number => Name::Number(number.parse().ok()?),
    };
    let parent = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(RUNS));
    (!holds_runs(path)).then_some((parent, name))
}

pub(super) fn holds_runs(path: &Path) -> bool {
    is_run(path) || !runs_under(path).is_empty()
}

/// The words refer to the problem of the latest run. The error follows the folder's name.
fn find(histories: &[History], name: Name) -> Result<&[PathBuf], String> {
    let history = histories.first().ok_or("holds no runs")?;
    let current = history.current();
    let place = match name {
        Name::Number(number) => {
            let runs = || histories.iter().flat_map(|history| &history.runs);
            let last = runs().filter_map(|run| run.number).max().unwrap_or(0);
            let run = runs().find(|run| run.number == Some(number));
            let missing = || format!("has no run {number}. The highest is {last}");
            return run.map(|run| &run.folders[..]).ok_or_else(missing);
        }
        Name::Latest => current,
        Name::Previous => (history.standing(current).previous)
            .or(history.sweep_around(current).start.checked_sub(1))
            .ok_or("has no run before the latest")?,
        Name::Best => history.best.ok_or("has no run that could be submitted")?,
    };
    Ok(&history.runs[place].folders)
}
