//! Tells what a file or a folder is.

use std::fs;
use std::path::Path;

use crate::arena::store::frozen::Content;
use crate::arena::store::paths::{MANIFEST, RESULTS};
use crate::arena::store::reader::read_manifest;

const CODE: &str = "bash c cc cjs cmake cpp cs cxx d fs go h hh hpp hs inc java jl js kt lua mjs mk \
                    ml nim pas php pl pm py pyx r rb rs scala sh swift ts zig zsh \
                    CMakeLists.txt GNUmakefile Makefile justfile makefile";
pub(crate) const CMAKE_MARK: &str = "CMakeCache.txt";
const SYSTEM_FOLDERS: [&str; 11] =
    ["/bin", "/dev", "/etc", "/lib", "/nix", "/opt", "/proc", "/sbin", "/snap", "/sys", "/usr"];

pub(crate) fn has_code_name(path: &Path) -> bool {
    let is_listed = |word: &std::ffi::OsStr| CODE.split(' ').any(|known| word == known);
    path.extension().is_some_and(is_listed)
        || path.file_name().is_some_and(|name| name.len() > 5 && is_listed(name))
}

pub(super) fn content(path: &Path, start: &[u8]) -> Content {
    match () {
        () if start.contains(&0) => Content::Binary,
        () if start.starts_with(b"#!") || has_code_name(path) => Content::Code,
        () => Content::Text,
    }
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a folder holds installed packages, which work only where they were installed.
pub(super) fn is_environment(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| folder.join(mark).exists())
}

/// Whether CMake has made this file to build with. It has absolute paths, so in a copy it would
/// build the user's own files.
pub(super) fn is_cmake_recipe(path: &Path) -> bool {
    let names = [CMAKE_MARK, "CMakeFiles", "Makefile", "build.ninja"];
    path.file_name().is_some_and(|name| names.iter().any(|it| name == *it))
        && path.with_file_name(CMAKE_MARK).exists()
}

/// A project may have a `run.json` of its own, so the name alone is not enough.
pub(super) fn is_record(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
        && (folder.join(format!("{RESULTS}.jsonl")).exists() || read_manifest(folder).is_ok())
}

/// Whether a folder holds much besides one project, as a home folder does.
pub(super) fn is_too_broad(folder: &Path) -> bool {
    let real = |path| fs::canonicalize(path).ok();
    std::env::home_dir().and_then(real).is_some_and(|home| home.starts_with(folder))
        || [std::env::temp_dir(), "/tmp".into()].into_iter().filter_map(real).any(|it| it == folder)
}

/// Whether an absolute path belongs to the machine, as a compiler does, and not to the project at
/// `root`.
pub(crate) fn is_installed(path: &Path, root: &Path) -> bool {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let is_system = |folder: &Path| {
        is_hidden(folder)
            || SYSTEM_FOLDERS.iter().any(|system| folder == Path::new(system))
            || std::env::split_paths(&search_path).any(|entry| entry == folder)
    };
    let is_inside = path.starts_with(root);
    let mut folders = path.ancestors().take_while(|folder| !root.starts_with(folder));
    folders.any(|folder| is_environment(folder) || (!is_inside && is_system(folder)))
}
