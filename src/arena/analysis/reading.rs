//! How a report reads records: under which scoring, which cases, and with which parameter names.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::filter::Filter;
use crate::arena::pool::map_in_order;
use crate::arena::problem::{Stated, name_parameters};
use crate::arena::store::format::{Manifest, Scoring};
use crate::arena::{Error, Recorded, load, load_one};

#[derive(Clone, Default)]
pub(crate) struct Reading {
    /// Overrides the problem's own scoring.
    pub scoring: Option<Scoring>,
    /// For each problem, the hashes of the inputs that a filter keeps. `None` keeps all.
    inputs: Option<HashMap<String, HashSet<String>>>,
}

impl Reading {
    pub fn new(scoring: Option<Scoring>) -> Self {
        Self { scoring, inputs: None }
    }

    /// Keeps the inputs on which any of these runs meets the filter. Every run keeps the same
    /// inputs, because runs that were each filtered by their own results cannot be compared.
    pub(super) fn narrow(&mut self, filter: &Filter, folders: &[PathBuf]) {
        let mut inputs: HashMap<String, HashSet<String>> = HashMap::new();
        // A damaged run is reported when the runs are read for the report itself.
        let kept_in = |folder: &PathBuf| {
            let Recorded { manifest, records, .. } = self.prepare(load_one(folder).ok()?);
            let objective = manifest.objective();
            let kept = records.into_values().filter(|it| filter.keeps_record(it, objective));
            Some((manifest.puzzle, Vec::from_iter(kept.map(|it| it.input_sha1))))
        };
        map_in_order(folders, kept_in, |runs| {
            runs.flatten()
                .for_each(|(puzzle, kept)| inputs.entry(puzzle).or_default().extend(kept));
        });
        self.inputs = Some(inputs);
    }

    pub(super) fn is_filtered(&self) -> bool {
        self.inputs.is_some()
    }

    /// Reads runs with their records, for a view that shows cases.
    pub fn load(&self, folders: &[PathBuf]) -> Result<Vec<Recorded>, Error> {
        Ok(load(folders)?.into_iter().map(|run| self.prepare(run)).collect())
    }

    pub fn prepare(&self, mut run: Recorded) -> Recorded {
        if let Some(stated) = stated_in_file(&run.manifest, &run.folders) {
            stated.parameters.into_iter().for_each(|names| name_parameters(&mut run, &names));
            run.records.values_mut().for_each(|it| stated.derived.apply(&mut it.variables));
        }
        let Some(inputs) = &self.inputs else { return run };
        let kept = inputs.get(&run.manifest.puzzle);
        narrowed(run, |sha1| kept.is_some_and(|it| it.contains(sha1)))
    }
}

/// Returns the run with only the results whose input's hash is kept.
pub(crate) fn narrowed(mut run: Recorded, is_kept: impl Fn(&str) -> bool) -> Recorded {
    run.all_variables = Some(super::comparison::VariableNames::of(&run));
    run.records.retain(|_, record| is_kept(&record.input_sha1));
    run
}

/// Returns what the run's problem file says now, if the file still exists. A user can then add a
/// scoring, name the parameters or derive variables without running anything again.
pub(crate) fn stated_in_file(manifest: &Manifest, folders: &[PathBuf]) -> Option<Stated> {
    read_stated(manifest, folders).ok()?
}

pub(super) fn read_stated(
    manifest: &Manifest,
    folders: &[PathBuf],
) -> Result<Option<Stated>, Error> {
    let run =
        Recorded { manifest: manifest.clone(), folders: folders.into(), ..Recorded::default() };
    let stated = problem_file(&run).map(|file| Stated::read(&file)).transpose()?;
    Ok(stated.filter(|stated| stated.name == manifest.puzzle))
}

/// Returns the path of the run's problem file, if the file still exists.
fn problem_file(run: &Recorded) -> Option<PathBuf> {
    let recorded = run.manifest.problem.file.as_ref()?;
    Some(PathBuf::from(run.relocator()(recorded))).filter(|file| file.is_file())
}

/// Returns the files that decide what is read from a run's folder: its own, and the problem file.
/// `run` is `None` if the manifest is damaged.
pub(crate) fn files_behind(folder: &Path, run: Option<&Recorded>) -> io::Result<Vec<PathBuf>> {
    let paths = folder.read_dir()?.map(|entry| entry.map(|it| it.path()));
    let mut files = paths.collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| path.is_file());
    files.sort();
    files.extend(run.and_then(problem_file));
    Ok(files)
}
