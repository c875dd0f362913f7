//! How a report reads records: under which scoring, which cases, and with which parameter names.

use std::path::{Path, PathBuf};

use super::filter::Filter;
use crate::arena::problem::{Stated, name_parameters};
use crate::arena::store::format::{Manifest, Scoring};
use crate::arena::{Error, Recorded, load};

#[derive(Clone, Default)]
pub(crate) struct Reading {
    /// It overrides the problem's own scoring.
    pub scoring: Option<Scoring>,
    pub filter: Option<Filter>,
}

impl Reading {
    /// Reads runs whole, for a view of their cases.
    pub fn load(&self, folders: &[PathBuf]) -> Result<Vec<Recorded>, Error> {
        Ok(load(folders)?.into_iter().map(|run| self.prepare(run)).collect())
    }

    pub fn prepare(&self, mut run: Recorded) -> Recorded {
        let names = stated_in_file(&run.manifest, &run.folders).and_then(|it| it.parameters);
        names.into_iter().for_each(|names| name_parameters(&mut run, &names));
        if let Some(filter) = &self.filter {
            run.all_variables = Some(super::comparison::VariableNames::of(&run));
            let objective = run.manifest.objective();
            run.records.retain(|_, record| filter.keeps_record(record, objective));
        }
        run
    }
}

/// Returns what the run's problem file says today, if it still exists. A user can then add a
/// scoring or name the parameters without running anything again.
pub(crate) fn stated_in_file(manifest: &Manifest, folders: &[PathBuf]) -> Option<Stated> {
    let file = manifest.problem.file.as_ref()?;
    let run =
        Recorded { manifest: manifest.clone(), folders: folders.into(), ..Recorded::default() };
    Stated::read(Path::new(&run.relocator()(file))).filter(|stated| stated.name == manifest.puzzle)
}
