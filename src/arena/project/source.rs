//! Chooses the frozen files that are source, which a record keeps for good.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use ignore::WalkBuilder;

use super::kinds::{CMAKE_MARK, is_hidden};
use super::walk::{Claim, Found};
use crate::arena::pool::lock;
use crate::arena::process::{keep_exit_codes, os};
use crate::arena::store::frozen::{Content, Entry, Frozen, Kept, inner_name, name_of};
use crate::arena::store::sources::{SourceFile, SourceList};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_TOTAL_BYTES: u64 = 16 << 20;
/// A folder with more files of data than this holds tests or outputs.
const MAX_DATA_FILES_IN_FOLDER: usize = 100;

/// Marks the source in `frozen`, and returns it under the names by which the user knows it.
pub(super) fn choose(
    frozen: &mut Frozen,
    root: &Path,
    found: &HashMap<PathBuf, Found>,
) -> SourceList {
    let with_name = |name: String| {
        let is_direct = frozen.file(&name).is_some();
        let real = if is_direct {
            name.clone()
        } else {
            name_of(root, &root.join(&name).canonicalize().ok()?)
        };
        Some((frozen.file(&real)?, real, name))
    };
    let unignored = unignored(root, found).filter_map(with_name);
    let mut candidates: Vec<_> = unignored.filter(|it| it.0.content != Content::Binary).collect();
    if candidates.len() < frozen.files().count() {
        candidates.extend(tracked(root).into_iter().filter_map(with_name));
        let named = found.iter().filter(|(path, found)| {
            matches!(found, Found::File(_, claim) if *claim > Claim::Reached) && !is_hidden(path)
        });
        let named = named.filter_map(|(path, _)| with_name(name_of(root, path)));
        let known: HashSet<String> = candidates.iter().map(|it| it.1.clone()).collect();
        let named = named.filter(|it| it.0.content == Content::Code && !known.contains(&it.1));
        candidates.extend(named.map(|(file, real, name)| (file, real, inner_name(&name))));
    }
    // Code comes first, so that data cannot use up its room.
    candidates.sort_by(|a, b| {
        (a.0.content != Content::Code, &a.2).cmp(&(b.0.content != Content::Code, &b.2))
    });
    candidates.dedup_by(|a, b| a.2 == b.2);
    let folder_of = |name: &str| name.rsplit_once('/').unwrap_or_default().0.to_owned();
    let mut data_files: HashMap<String, usize> = HashMap::new();
    for (_, _, name) in candidates.iter().filter(|it| it.0.content != Content::Code) {
        *data_files.entry(folder_of(name)).or_default() += 1;
    }
    let (mut list, mut chosen, mut total) = (SourceList::new(), Vec::new(), 0);
    for (file, real, name) in candidates {
        let is_test = file.content != Content::Code
            && data_files[&folder_of(&name)] > MAX_DATA_FILES_IN_FOLDER;
        let fits = file.size <= MAX_FILE_BYTES && total + file.size <= MAX_TOTAL_BYTES;
        if fits && !is_test && file.kept != Kept::Credential {
            total += file.size;
            let executable = file.mode & os::EXECUTABLE != 0;
            list.insert(name, SourceFile { sha1: file.sha1.clone(), executable });
            chosen.push(real);
        }
    }
    for name in chosen {
        if let Some(Entry::File(file)) = frozen.entries.get_mut(&name) {
            file.kept = Kept::Source;
        }
    }
    list
}

/// Returns the files in the copied folders that no ignore file matches.
fn unignored(root: &Path, found: &HashMap<PathBuf, Found>) -> impl Iterator<Item = String> {
    let is_folder = |(_, found): &(&PathBuf, &Found)| matches!(found, Found::Folder);
    let folders: HashSet<PathBuf> = found.iter().filter(is_folder).map(|it| it.0.clone()).collect();
    // Links can lead to one folder in very many ways, and only the first is followed.
    let linked = Mutex::new(HashSet::new());
    let is_copied = move |path: &Path| {
        let is_first = |real: PathBuf| folders.contains(&real) && lock(&linked).insert(real);
        (folders.contains(path) || path.canonicalize().is_ok_and(is_first))
            && !path.join(CMAKE_MARK).exists()
    };
    let mut builder = WalkBuilder::new(root);
    builder.sort_by_file_name(Ord::cmp).follow_links(true).require_git(false).filter_entry(
        move |entry| {
            !entry.file_type().is_some_and(|kind| kind.is_dir()) || is_copied(entry.path())
        },
    );
    // Outside a repository, a parent folder's ignore files were not written for this project.
    builder.parents(is_in_repository(root));
    let files =
        builder.build().flatten().filter(|it| it.file_type().is_some_and(|it| it.is_file()));
    files.map(move |entry| name_of(root, entry.path()))
}

fn is_in_repository(root: &Path) -> bool {
    root.ancestors().any(|folder| folder.join(".git").exists())
}

fn tracked(root: &Path) -> Vec<String> {
    keep_exit_codes();
    let mut git = Command::new("git");
    git.args(["ls-files", "-z"]).current_dir(root).stdin(Stdio::null());
    let listed = is_in_repository(root).then(|| git.output().ok()).flatten();
    let names = listed.map(|it| String::from_utf8_lossy(&it.stdout).into_owned());
    names.unwrap_or_default().split_terminator('\0').map(String::from).collect()
}
