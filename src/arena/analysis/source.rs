//! What the folders given to `report` hold: some runs by name, or whole histories.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::archive::{Archive, Damaged, load_undamaged};
use super::comparison::VariableNames;
use super::digest::Digest;
use super::filter::{Filter, RESULT_NAMES};
use super::folder::{folder_of, is_same, members};
use super::history::History;
use super::reading::Reading;
use crate::arena::pool::map_in_order;
use crate::arena::store::reader::runs_under;
use crate::arena::{Error, Recorded, is_run, read_manifest};

/// A source always holds at least one run.
pub(crate) enum Source {
    /// Runs that the user named, and the history of their folder, which lists only them.
    Named(Vec<Recorded>, Box<History>),
    Histories(Vec<History>),
}

impl Source {
    /// Reads the folders, and stores in `reading` which inputs the filter keeps. Fails only if no
    /// run can be read, or if the filter uses an unknown name or matches no case.
    pub fn read(
        folders: &[PathBuf],
        filter: Option<&Filter>,
        reading: &mut Reading,
    ) -> Result<(Self, Vec<Damaged>), Error> {
        let mut parents: Vec<&Path> = Vec::new();
        let mut expanded = Vec::new();
        for folder in folders {
            let inside = if is_run(folder) { Vec::new() } else { runs_under(folder) };
            parents.extend((!inside.is_empty()).then_some(folder.as_path()));
            expanded.extend(if inside.is_empty() { vec![folder.clone()] } else { inside });
        }
        if let Some(filter) = filter {
            reading.narrow(filter, &expanded);
        }
        let mut damaged = Vec::new();
        let source = if parents.is_empty() {
            let runs = load_undamaged(folders, &mut damaged)?;
            Self::named(runs.into_iter().map(|run| reading.prepare(run)).collect(), reading)?
        } else if let ([parent], [_]) = (&parents[..], folders)
            && expanded
                .iter()
                .all(|run| folder_of(run) != *parent && parent.starts_with(folder_of(run)))
            && let Some(mut history) = history_around(&expanded, &[], reading)
            && let places =
                Vec::from_iter(expanded.iter().filter_map(|it| history.place_of_folder(it)))
            && places.len() == expanded.len()
        {
            // This is a sweep, whose runs are also part of the history around it.
            let all = 0..history.runs.len();
            history.list_only(all.filter(|run| places.contains(run)));
            Some(Self::Histories(vec![history]))
        } else {
            expanded.sort();
            expanded.dedup();
            let archive = Archive::read(&expanded, &parents, reading);
            damaged = archive.damaged;
            (!archive.histories.is_empty()).then_some(Self::Histories(archive.histories))
        };
        let causes = || damaged.iter().map(|run| &*run.cause).collect::<Vec<_>>().join("; ");
        let source = source.ok_or_else(|| Error::Other(causes()))?;
        if let Some(filter) = filter {
            let variables = source.variables();
            let names: Vec<&str> =
                variables.iter().map(String::as_str).chain(RESULT_NAMES).collect();
            filter
                .check_names(&names)
                .map_err(|error| source.histories()[0].with_file_error(error))?;
            let is_empty = |it: &History| it.listed.iter().all(|&run| it.runs[run].recorded == 0);
            if source.histories().iter().all(is_empty) {
                return Err(Error::Other("no case meets --where".into()));
            }
        }
        Ok((source, damaged))
    }

    fn named(runs: Vec<Recorded>, reading: &Reading) -> Result<Option<Self>, Error> {
        let folders: Vec<PathBuf> = runs.iter().flat_map(|run| run.folders.clone()).collect();
        let Some(mut history) = history_around(&folders, &runs, reading) else { return Ok(None) };
        let (mut places, mut whole) = (Vec::new(), Vec::new());
        for run in runs {
            let Some(place) = history.place_of_folder(&run.folders[0]) else { continue };
            // The history may have joined a shard with others that were not named.
            match &history.runs[place].folders {
                same if *same == run.folders => whole.push(run),
                joined => whole.extend(reading.load(joined)?),
            }
            places.extend(Some(place).filter(|place| !places.contains(place)));
        }
        history.list_only(places.into_iter());
        Ok((!whole.is_empty()).then(|| Self::Named(whole, Box::new(history))))
    }

    fn histories(&self) -> &[History] {
        match self {
            Self::Named(_, history) => std::slice::from_ref(history),
            Self::Histories(histories) => histories,
        }
    }

    /// Returns the variable names of all runs, without duplicates.
    pub fn variables(&self) -> Vec<String> {
        let mut names = VariableNames::default();
        match self {
            Self::Named(runs, _) => runs.iter().for_each(|run| names.add(run)),
            Self::Histories(all) => {
                all.iter().flat_map(|it| &it.variables).for_each(|it| names.add_name(it))
            }
        }
        names.in_order
    }

    /// Calls `work` with each run, and `visit` with its outputs in order. The runs of a history are
    /// read from disk again, a few at a time.
    pub fn for_each_run<Output: Send, E: From<Error>>(
        &self,
        reading: &Reading,
        work: impl Fn(&Recorded, &History) -> Output + Sync,
        mut visit: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Named(runs, history) => runs.iter().try_for_each(|run| visit(work(run, history))),
            Self::Histories(histories) => histories.iter().try_for_each(|history| {
                let work_on = |&place: &usize| {
                    let runs = reading.load(&history.runs[place].folders)?;
                    Ok::<Vec<_>, Error>(runs.iter().map(|run| work(run, history)).collect())
                };
                map_in_order(&history.listed, work_on, |results| {
                    for outputs in results {
                        outputs?.into_iter().try_for_each(&mut visit)?;
                    }
                    Ok(())
                })
            }),
        }
    }
}

/// Returns the history that the runs in `own` belong to. Runs from different folders make a history
/// of their own. The `loaded` runs are not read again.
pub(crate) fn history_around(
    own: &[PathBuf],
    loaded: &[Recorded],
    reading: &Reading,
) -> Option<History> {
    let manifest = read_manifest(own.first()?).ok()?;
    let parent = Some(folder_of(&own[0]));
    let parent = parent.filter(|parent| own.iter().all(|it| is_same(folder_of(it), parent)));
    let mut seen = HashSet::new();
    let mut folders = [own.into(), parent.map(members).unwrap_or_default()].concat();
    folders.retain(|folder| folder.canonicalize().is_ok_and(|real| seen.insert(real)));
    let digest = |folders: &[PathBuf], damaged: &mut Vec<Damaged>| {
        if let Some(run) = loaded.iter().find(|run| run.folders == folders) {
            vec![Digest::of(run)]
        } else if read_manifest(&folders[0]).is_ok_and(|it| it.is_same_problem(&manifest)) {
            reading.digests(folders, damaged)
        } else {
            Vec::new()
        }
    };
    Archive::read_with(&folders, parent.as_slice(), reading, digest).histories.pop()
}
