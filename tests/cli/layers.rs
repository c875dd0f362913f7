//! The arena's modules depend on each other in one direction.

use std::path::{Path, PathBuf};

/// A module may use only those on the lines below its own.
const LAYERS: [&str; 10] = [
    "tune stress remote",
    "report",
    "run analysis",
    "problem",
    "project test_folder",
    "stats",
    "store",
    "process",
    "hash pool seeds shell units variables",
    "error",
];

fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.into())),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// Returns the first word of each path that follows `prefix`, also within braces.
fn names_after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = text.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| words(path).next())
}

#[test]
fn no_module_uses_one_beside_it_or_above_it() {
    let arena = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/arena");
    let exports = std::fs::read_to_string(arena.join("mod.rs")).unwrap();
    let layer = |name: &str| LAYERS.iter().position(|line| line.split(' ').any(|it| it == name));
    let module_of = |name: &str| {
        let mut exports = exports.split("pub(crate) use ").skip(1);
        let export =
            exports.find(|it| words(it).any(|word| word == name)).filter(|_| layer(name).is_none());
        export.and_then(|it| words(it).next()).unwrap_or(name).to_owned()
    };
    let (mut faults, mut uses) = (Vec::new(), 0);
    for file in files_under(&arena).into_iter().filter(|file| *file != arena.join("mod.rs")) {
        let name = file.strip_prefix(&arena).unwrap().to_str().unwrap();
        let own = words(name).next().unwrap();
        let own_layer = layer(own).unwrap_or_else(|| panic!("{own} has no layer"));
        let text = std::fs::read_to_string(&file).unwrap();
        let depth = Path::new(name).components().count() - usize::from(name.ends_with("mod.rs"));
        let from_parent = format!("\nuse {}", "super::".repeat(depth));
        for used in names_after(&text, "crate::arena::").chain(names_after(&text, &from_parent)) {
            let used = module_of(used);
            uses += 1;
            if used != own && layer(&used).is_some_and(|it| it <= own_layer) {
                faults.push(format!("{name} uses {used}"));
            }
        }
    }
    assert!(uses > 100 && faults.is_empty(), "{faults:#?}");
}
