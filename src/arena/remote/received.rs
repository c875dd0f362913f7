//! Stores what a worker sends. Its file contents are trusted, but its file names are not.

use std::fs;
use std::path::{Path, PathBuf};

use super::messages::{Outcome, Packed};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::run::scheduler::{Task, TaskResult};
use crate::arena::run::{Contender, inputs};
use crate::arena::store::paths::{CASES, CaseFiles};
use crate::arena::store::sources::stays_inside;

pub(super) fn keep_result(
    contender: &Contender,
    task: &Task,
    outcome: Outcome,
) -> Result<TaskResult, Error> {
    let Outcome { mut result, files } = outcome;
    let case = contender.inputs.list.name(task.case);
    match &mut result {
        TaskResult::Judged(record) => (record.index, record.case) = (task.case, case.clone()),
        TaskResult::Unjudged { case: unjudged, .. } => unjudged.case.clone_from(&case),
    }
    let Some(folder) = &task.folder else { return Ok(result) };
    let paths = CaseFiles::new(&folder.join(CASES), &case);
    fs::create_dir_all(paths.input.parent().unwrap_or(folder)).at(folder)?;
    for (ending, packed) in files.iter().filter(|(ending, _)| !ending.contains(['/', '\\'])) {
        let path = paths.with_ending(ending);
        let content = packed.unpack().at(&path)?;
        let others = if ending == "in" { contender.equal_inputs(&case) } else { Vec::new() };
        inputs::store(&path, &sha1_of_bytes(&content), others.iter(), || {
            fs::write(&path, &content)
        })?;
    }
    Ok(result)
}

/// Returns a new folder in the record for what a solver wrote on one host.
pub(super) fn folder_for(run: &Path, host: &str) -> PathBuf {
    let host = host.replace(|it: char| !it.is_alphanumeric() && !".-@".contains(it), "_");
    let numbered = (2..).map(|number| format!("files-{host}-{number}"));
    let mut folders = [format!("files-{host}")].into_iter().chain(numbered).map(|it| run.join(it));
    folders.find(|folder| !folder.exists()).unwrap_or_default()
}

pub(super) fn keep_written(folder: &Path, name: &str, content: &Packed) -> Result<(), Error> {
    let path = folder.join(name);
    if !stays_inside(name) {
        return Err(Error::at(&path, "a host sent this name, which leaves the record"));
    }
    fs::create_dir_all(path.parent().unwrap_or(folder)).at(folder)?;
    content.unpack().and_then(|bytes| fs::write(&path, bytes)).at(&path)
}
