//! Builds a problem's tools when they are missing, or older than their source.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::command::Template;
use crate::arena::error::Error;
use crate::arena::process::{find_program, os};
use crate::arena::project::{Build, is_installed};
use crate::arena::store::reader::is_run;

const SOURCE_ENDINGS: [&str; 8] = ["rs", "c", "cc", "cpp", "h", "hpp", "go", "java"];
/// The search for sources stops after this many entries, in case it is in a home folder.
const MAX_ENTRIES: usize = 20_000;

pub(super) fn build_in(folder: &Path, template: &Template) -> Build {
    let mut command = template.in_folder(folder);
    command[0] = template.resolved(folder).words.swap_remove(0);
    Build { command, folder: Some(folder.to_owned()) }
}

pub(super) fn build_if_needed(
    build: &Template,
    tools: &[&Template],
    folder: &Path,
) -> Result<(), Error> {
    // Shards that start together must not build at once. If locking fails, build anyway.
    let lock = File::open(folder).ok();
    _ = lock.as_ref().map(File::lock);
    let is_missing =
        tools.iter().any(|tool| find_program(tool.resolved(folder).words[0].as_ref()).is_err());
    let built = programs(tools, folder)
        .iter()
        .filter_map(|path| path.metadata().ok()?.modified().ok())
        .min();
    // Unpacked files keep their old modification times, so use the status change time (ctime).
    let is_new = |source: &PathBuf| {
        built.is_some() && source.metadata().is_ok_and(|file| os::last_change(&file) > built)
    };
    let new_sources: Vec<PathBuf> = sources(build, folder).into_iter().filter(is_new).collect();
    if !is_missing && new_sources.is_empty() {
        return Ok(());
    }
    // Cargo and Make compare modification times, and would otherwise skip the build.
    new_sources.iter().for_each(|source| touch(source));
    build_in(folder, build).run(&[])?;
    programs(tools, folder).iter().for_each(|program| touch(program));
    Ok(())
}

fn touch(path: &Path) {
    _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

/// Returns the files in the tools' commands that a build could have made.
fn programs(tools: &[&Template], folder: &Path) -> Vec<PathBuf> {
    let is_built = |place: usize, path: &Path| {
        let is_own = path.is_absolute() && !is_installed(path, folder);
        let is_archive = path.extension().is_some_and(|ending| ending == "jar");
        let is_program =
            path.extension().is_none() && path.metadata().is_ok_and(|it| os::is_executable(&it));
        is_own && path.is_file() && (place == 0 || is_archive || is_program)
    };
    let words = tools
        .iter()
        .flat_map(|tool| tool.resolved(folder).words.into_iter().map(PathBuf::from).enumerate());
    words.filter(|(place, path)| is_built(*place, path)).map(|(_, path)| path).collect()
}

/// Returns the source files that the build command names, or that are in the folders and Cargo
/// projects that it names. If there are none, as with plain `make`, searches the problem's folder.
fn sources(build: &Template, folder: &Path) -> Vec<PathBuf> {
    let named: Vec<PathBuf> = build.words.iter().skip(1).map(|word| folder.join(word)).collect();
    let in_place = |path: &PathBuf| match path.file_name() {
        Some(name) if name == "target" => Vec::new(),
        Some(name) if name == "Cargo.toml" => sources_under(&path.with_file_name("src")),
        _ => sources_under(path),
    };
    let sources: Vec<PathBuf> = named.iter().flat_map(in_place).collect();
    if sources.is_empty() { sources_under(folder) } else { sources }
}

/// Leaves out hidden files, build outputs and recorded runs.
fn sources_under(root: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(root).into_iter().filter_entry(|entry| {
        let is_apart = || entry.path().join("CACHEDIR.TAG").exists() || is_run(entry.path());
        entry.depth() == 0 || !(entry.is_hidden() || (entry.file_type().is_dir() && is_apart()))
    });
    let is_source =
        |path: &PathBuf| SOURCE_ENDINGS.iter().any(|it| path.extension() == Some(it.as_ref()));
    walk.take(MAX_ENTRIES).flatten().map(walkdir::DirEntry::into_path).filter(is_source).collect()
}
