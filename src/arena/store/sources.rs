//! The source that a run keeps: a list of files, and each file's content under its hash.
//!
//! Content that a neighbouring run already has is a hard link to that run's file. The disk then
//! holds it once, and each run's folder is still complete by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::paths::{SOURCE_CONTENT, SOURCE_LIST};
use super::recorded::Recorded;
use super::writer::replace_file;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::process::os;

/// `source.json`: the files by their path from the project's folder.
pub(crate) type SourceList = BTreeMap<String, SourceFile>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    pub sha1: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

/// Stores the files in the run's folder, unless the run already has a source. `donors` are other
/// runs, whose identical files are hard-linked.
pub(crate) fn save<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a String, &'a SourceFile, &'a [u8])>,
    donors: &[PathBuf],
) -> Result<(), Error> {
    if folder.join(SOURCE_LIST).exists() {
        return Ok(());
    }
    let contents = folder.join(SOURCE_CONTENT);
    fs::create_dir_all(&contents).at(&contents)?;
    let mut list = SourceList::new();
    for (name, file, bytes) in files {
        let path = contents.join(&file.sha1);
        let link = |donor: &PathBuf| {
            let shared = donor.join(SOURCE_CONTENT).join(&file.sha1);
            fs::read(&shared).is_ok_and(|theirs| theirs == bytes)
                && fs::hard_link(shared, &path).is_ok()
        };
        if !donors.iter().any(link) && !fs::read(&path).is_ok_and(|own| own == bytes) {
            replace_file(&path, bytes, false)?;
        }
        list.insert(name.clone(), file.clone());
    }
    let path = folder.join(SOURCE_LIST);
    replace_file(&path, &serde_json::to_vec(&list).at(&path)?, false)
}

/// The source of one run.
pub(crate) struct Source {
    folder: PathBuf,
    pub files: SourceList,
}

impl Source {
    pub fn of(run: &Recorded) -> Result<Self, Error> {
        let has_list = |folder: &&PathBuf| folder.join(SOURCE_LIST).is_file();
        let Some(folder) = run.folders.iter().find(has_list) else {
            let cause = match run.manifest.purpose.keeps_only_scores() {
                true => "it keeps only its scores",
                false if run.manifest.command.is_empty() => "it ran Gridwright's own solver",
                false => "it was recorded before runs kept their source",
            };
            return Err(Error::Other(format!("{} has no source, because {cause}", run.name)));
        };
        let path = folder.join(SOURCE_LIST);
        let files: SourceList = serde_json::from_slice(&fs::read(&path).at(&path)?)
            .map_err(|_| Error::at(&path, "this list of the run's source is damaged"))?;
        // Names and hashes become paths, and a record may have come from anyone.
        let stays_inside = |name: &str| {
            !name.is_empty()
                && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        match files
            .iter()
            .find(|(name, file)| !stays_inside(name) || hex::decode(&file.sha1).is_err())
        {
            Some((name, _)) => Err(Error::at(&path, format!("{name} is not a file of a project"))),
            None => Ok(Self { folder: folder.clone(), files }),
        }
    }

    fn content(&self, name: &str) -> Result<Vec<u8>, Error> {
        let Some(file) = self.files.get(name) else { return Ok(Vec::new()) };
        let path = self.folder.join(SOURCE_CONTENT).join(&file.sha1);
        let bytes = path.is_file().then(|| fs::read(&path).ok()).flatten();
        bytes.filter(|bytes| sha1_of_bytes(bytes) == file.sha1).ok_or_else(|| {
            Error::at(&path, format!("the stored copy of {name} is missing or damaged"))
        })
    }

    /// Writes the files into a folder that is new or empty.
    pub fn restore(&self, target: &Path) -> Result<(), Error> {
        if target.exists() && fs::read_dir(target).at(target)?.next().is_some() {
            return Err(Error::at(target, "this folder has files in it. Give a new or empty one"));
        }
        let contents: Vec<Vec<u8>> =
            self.files.keys().map(|name| self.content(name)).collect::<Result<_, _>>()?;
        fs::create_dir_all(target).at(target)?;
        for ((name, file), bytes) in self.files.iter().zip(contents) {
            let path = target.join(name);
            fs::create_dir_all(path.parent().unwrap_or(target)).at(&path)?;
            os::write_file(&path, &bytes, file.executable).at(&path)?;
        }
        Ok(())
    }
}

/// Returns a unified diff of the variables, the commands and the sources of two runs.
pub(crate) fn diff(from: &Recorded, to: &Recorded) -> Result<String, Error> {
    let (old, new) = (Source::of(from)?, Source::of(to)?);
    let variables = |run: &Recorded| -> String {
        run.manifest.variables().iter().map(|variable| format!("{variable}\n")).collect()
    };
    let command = |run: &Recorded| run.manifest.command.join(" ") + "\n";
    let mut text = unified("(variables)", "(variables)", &variables(from), &variables(to));
    text += &unified("(command)", "(command)", &command(from), &command(to));
    let names: BTreeSet<&String> = old.files.keys().chain(new.files.keys()).collect();
    for name in names {
        let hash = |source: &Source| source.files.get(name).map(|file| file.sha1.clone());
        if hash(&old) == hash(&new) {
            continue;
        }
        let label =
            |side, source| hash(source).map_or("/dev/null".into(), |_| format!("{side}/{name}"));
        let (before, after) = (old.content(name)?, new.content(name)?);
        text += &if before.contains(&0) || after.contains(&0) {
            format!("Binary files {} and {} differ\n", label("a", &old), label("b", &new))
        } else {
            let [before, after] = [&before, &after].map(|bytes| String::from_utf8_lossy(bytes));
            unified(&label("a", &old), &label("b", &new), &before, &after)
        };
    }
    Ok(text)
}

fn unified(old_name: &str, new_name: &str, old: &str, new: &str) -> String {
    // After this time the diff is still correct, but may not be the shortest.
    let limit = std::time::Duration::from_secs(1);
    let diff = TextDiff::configure().timeout(limit).diff_lines(old, new);
    diff.unified_diff().header(old_name, new_name).to_string()
}
