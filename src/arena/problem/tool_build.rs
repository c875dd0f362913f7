//! Builds a problem's tools when they are missing, or older than their source.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command::Template;
use crate::arena::error::Error;
use crate::arena::process::{find_program, os};
use crate::arena::solver::build::Build;
use crate::arena::solver::command_files::files_under;
use crate::arena::solver::file_kind::FileKind;

const SOURCE_ENDINGS: [&str; 8] = ["rs", "c", "cc", "cpp", "h", "hpp", "go", "java"];

pub(super) fn build_in(folder: &Path, template: &Template) -> Build {
    let mut command = template.filled(&[("dir", folder.as_os_str())]);
    command[0] = template.resolved(folder).words.swap_remove(0).into();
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

/// Returns the files that the build reads, as far as its command shows.
pub(super) fn inputs_of_build(build: &Template, folder: &Path) -> Vec<PathBuf> {
    let named = build.words.iter().map(|word| folder.join(word));
    let locks = named
        .clone()
        .filter(|path| path.ends_with("Cargo.toml"))
        .map(|path| path.with_extension("lock"));
    let files = named
        .chain(locks)
        .chain([folder.join("Makefile")])
        .filter(|path| path.is_file() && path.starts_with(folder));
    files.chain(sources(build, folder)).collect()
}

fn touch(path: &Path) {
    _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

/// Returns the files in the tools' commands that a build could have made.
fn programs(tools: &[&Template], folder: &Path) -> Vec<PathBuf> {
    let is_built = |place: usize, path: &Path| {
        let is_own = path.is_absolute() && !crate::arena::solver::command_files::is_installed(path);
        let is_archive = path.extension().is_some_and(|ending| ending == "jar");
        is_own
            && path.is_file()
            && (place == 0 || is_archive || FileKind::of(path) == FileKind::Program)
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
        _ if path.is_dir() => files_under(path, &SOURCE_ENDINGS),
        Some(name) if name == "Cargo.toml" => files_under(&path.with_file_name("src"), &["rs"]),
        _ if path.is_file() && FileKind::by_name(path) == Some(FileKind::Source) => {
            vec![path.clone()]
        }
        _ => Vec::new(),
    };
    let sources: Vec<PathBuf> = named.iter().flat_map(in_place).collect();
    if sources.is_empty() { files_under(folder, &SOURCE_ENDINGS) } else { sources }
}
