//! The search paths, such as PYTHONPATH, that a run keeps and turns towards its copy.
//!
//! CMake writes the folder of a shared library into the program, and `pip install -e` writes the
//! package's folder into the environment. A search path has priority over both, so those folders
//! are added.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::words::paths_in;
use crate::arena::store::frozen::{Content, Entry, Frozen, name_of, path_of};

const VARIABLES: [&str; 8] = [
    "PATH",
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "CLASSPATH",
    "NODE_PATH",
    "PERL5LIB",
    "RUBYLIB",
];

/// Returns the folders of each variable, by their names if they are in the project. `named` are the
/// files in the solver's command.
pub(super) fn find(
    frozen: &Frozen,
    named: &[String],
    root: &Path,
    cache: &Cache,
) -> BTreeMap<String, Vec<String>> {
    let mut lists = BTreeMap::new();
    for variable in VARIABLES {
        let listed = std::env::var_os(variable).filter(|list| !list.is_empty());
        let mut folders: Vec<PathBuf> =
            listed.iter().flat_map(std::env::split_paths).map(|it| path_of(root, it)).collect();
        match variable {
            "LD_LIBRARY_PATH" => folders.extend(libraries(frozen, named, root, cache)),
            "PYTHONPATH" => folders.extend(packages(frozen, root)),
            _ => {}
        }
        let name = |folder: &PathBuf| match name_of(root, folder) {
            name if folder.starts_with(root) || frozen.entries.contains_key(&name) => name,
            _ => folder.to_string_lossy().into_owned(),
        };
        lists.extend(
            (!folders.is_empty()).then(|| (variable.into(), folders.iter().map(name).collect())),
        );
    }
    lists
}

fn libraries(frozen: &Frozen, named: &[String], root: &Path, cache: &Cache) -> BTreeSet<PathBuf> {
    let libraries = frozen
        .files()
        .filter(|(name, file)| file.content == Content::Binary && name.contains(".so"));
    let mut folders: BTreeSet<PathBuf> =
        libraries.map(|(name, _)| path_of(root, format!("{name}/.."))).collect();
    let programs =
        named.iter().filter_map(|name| frozen.file(name)).filter(|_| !folders.is_empty());
    let programs: Vec<Vec<u8>> =
        programs.filter_map(|file| fs::read(cache.object(&file.sha1)).ok()).collect();
    folders.retain(|folder| {
        let entry = regex::bytes::Regex::new(&format!(
            r"[\x00:]{}[\x00:]",
            regex::escape(&folder.to_string_lossy())
        ));
        entry.is_ok_and(|entry| programs.iter().any(|program| entry.is_match(program)))
    });
    folders
}

fn packages(frozen: &Frozen, root: &Path) -> BTreeSet<PathBuf> {
    let inside =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let in_place = frozen.entries.iter().filter(|(_, entry)| **entry == Entry::InPlace);
    let active =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let environments = in_place.map(|(name, _)| path_of(root, name)).chain(active);
    let installed = environments
        .flat_map(|it| inside(it.join("lib")))
        .flat_map(|it| inside(it.join("site-packages")));
    let mut folders = BTreeSet::new();
    for path in installed {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A `.pth` file names the folder that holds the packages, and setuptools' finder each package.
        let step = if name.ends_with(".pth") { "." } else { ".." };
        if name.ends_with(".pth")
            || (name.starts_with("__editable__") && name.ends_with("_finder.py"))
        {
            let text = fs::read_to_string(&path).unwrap_or_default();
            let lines = text.lines().filter(|line| line.starts_with(['/', 'M']));
            let named = lines.flat_map(paths_in).map(|(_, path)| Path::new(path));
            folders.extend(named.filter(|it| it.starts_with(root)).map(|it| path_of(it, step)));
        }
    }
    folders.retain(|folder| frozen.entries.get(&name_of(root, folder)) == Some(&Entry::Folder));
    folders
}
