//! What the folders given to `report` hold: some runs by name, or whole histories.

use std::path::{Path, PathBuf};

use super::archive::{Archive, Damaged, load_undamaged};
use super::comparison::VariableNames;
use super::filter::{Filter, RESULT_NAMES};
use super::history::History;
use super::reading::Reading;
use crate::arena::store::reader::{history_folder, runs_beside, runs_under};
use crate::arena::{Error, Recorded, is_run, read_manifest};

/// A source always holds at least one run.
pub(crate) enum Source {
    /// Runs that the user named. Several runs are compared with each other, and a single run with
    /// the others in its folder.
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
            let runs: Vec<Recorded> = runs.into_iter().map(|run| reading.prepare(run)).collect();
            let history = match &runs[..] {
                [only] => history_around(&only.folders[0], &only.folders, reading),
                _ => History::of_named(&runs, reading.scoring),
            };
            history.map(|history| Self::Named(runs, Box::new(history)))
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
            filter.check_names(&names)?;
            if source.histories().iter().flat_map(|it| &it.runs).all(|run| run.recorded == 0) {
                return Err(Error::Other("no case meets --where".into()));
            }
        }
        Ok((source, damaged))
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

    /// Calls a function with each run. The runs of a history are read from disk again, one at a
    /// time.
    pub fn for_each_run<E: From<Error>>(
        &self,
        reading: &Reading,
        mut visit: impl FnMut(&Recorded, &History) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Named(runs, history) => runs.iter().try_for_each(|run| visit(run, history)),
            Self::Histories(histories) => histories.iter().try_for_each(|history| {
                history.runs.iter().try_for_each(|row| {
                    reading.load(&row.folders)?.iter().try_for_each(|run| visit(run, history))
                })
            }),
        }
    }
}

/// Returns a history of the runs in `own`, plus the runs of the same problem that are next to the
/// folder `out`.
pub(crate) fn history_around(out: &Path, own: &[PathBuf], reading: &Reading) -> Option<History> {
    let manifest = read_manifest(own.first()?).ok()?;
    let real_own: Vec<PathBuf> = own.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let mut folders = runs_beside(out);
    folders.retain(|folder| {
        folder.canonicalize().is_ok_and(|real| !real_own.contains(&real))
            && read_manifest(folder).is_ok_and(|other| other.is_same_problem(&manifest))
    });
    folders.extend_from_slice(own);
    Archive::read(&folders, &[history_folder(out)], reading).histories.pop()
}
