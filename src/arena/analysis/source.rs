//! What the folders given to `report` hold: some runs by name, or whole histories.

use std::path::PathBuf;

use super::archive::{Archive, Damaged, KnownCostsOf, load_undamaged, runs_under};
use super::comparison::{VariableNames, bests_of};
use super::history::History;
use crate::arena::report::contents::{Focus, Selection};
use crate::arena::stats::measure::{Bests, KnownCosts};
use crate::arena::{Error, Recorded, is_run, load};

/// Never empty.
pub(crate) enum Source {
    Named(Vec<Recorded>, KnownCosts),
    Histories(Vec<History>),
}

impl Source {
    /// It is an error only if no run can be read.
    pub fn read(folders: &[PathBuf], known: KnownCostsOf) -> Result<(Self, Vec<Damaged>), Error> {
        let mut has_parent = false;
        let mut expanded = Vec::new();
        for folder in folders {
            let inside = if is_run(folder) { Vec::new() } else { runs_under(folder) };
            has_parent |= !inside.is_empty();
            expanded.extend(if inside.is_empty() { vec![folder.clone()] } else { inside });
        }
        let mut damaged = Vec::new();
        let source = if has_parent {
            expanded.sort();
            expanded.dedup();
            let archive = Archive::read(&expanded, known);
            damaged = archive.damaged;
            (!archive.histories.is_empty()).then_some(Self::Histories(archive.histories))
        } else {
            let runs = load_undamaged(folders, &mut damaged)?;
            let known = runs.first().map(|run| known(&run.manifest));
            known.map(|known| Self::Named(runs, known))
        };
        let causes = || damaged.iter().map(|run| &*run.cause).collect::<Vec<_>>().join("; ");
        Ok((source.ok_or_else(|| Error::Other(causes()))?, damaged))
    }

    /// One for each problem.
    pub fn select(self, focus: Focus) -> Result<Vec<Selection>, Error> {
        let of_latest = |history: History| {
            let current = history.current();
            Selection::from_history(history, current, focus)
        };
        match self {
            Self::Named(runs, known) => Ok(vec![Selection::named(runs, known, focus)]),
            Self::Histories(histories) => histories.into_iter().map(of_latest).collect(),
        }
    }

    pub fn variables(&self) -> Vec<String> {
        match self {
            Self::Named(runs, _) => {
                let mut names = VariableNames::default();
                runs.iter().for_each(|run| names.add(run));
                names.in_order
            }
            Self::Histories(all) => all.iter().flat_map(|it| it.variables.clone()).collect(),
        }
    }

    /// The runs of a history are read again, one at a time.
    pub fn for_each_run<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Recorded, &Bests) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Named(runs, known) => {
                let bests = bests_of(&runs.iter().collect::<Vec<_>>(), known.clone());
                runs.iter().try_for_each(|run| visit(run, &bests))
            }
            Self::Histories(histories) => histories.iter().try_for_each(|history| {
                history.runs.iter().try_for_each(|row| {
                    load(&row.folders)?.iter().try_for_each(|run| visit(run, &history.bests))
                })
            }),
        }
    }
}
