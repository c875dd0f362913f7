//! Lists the files of the project that a run may keep as its source.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::arena::store::reader::is_run;

/// A folder with more files than this is not one solver's project.
pub(super) const MAX_FILES: usize = 3000;
const MAX_ENTRIES: usize = 6000;
/// Cargo and other tools mark their output folders with one of these files.
const GENERATED_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
const SECRET_ENDINGS: [&str; 7] = ["pem", "key", "p12", "pfx", "env", "kdbx", "ppk"];
const SECRET_WORDS: [&str; 8] =
    ["secret", "credential", "password", "cookie", "id_rsa", "id_ed25519", "id_ecdsa", "api_key"];

/// Returns the files that are neither hidden nor ignored, or `None` if there are too many.
pub(super) fn files(root: &Path) -> Option<Vec<PathBuf>> {
    if std::env::home_dir().is_some_and(|home| home.starts_with(root)) {
        return None;
    }
    let mut files = Vec::new();
    for (count, entry) in walk(root, None).enumerate() {
        files.extend(entry.filter(|path| path.is_file()));
        if files.len() > MAX_FILES || count > MAX_ENTRIES {
            return None;
        }
    }
    Some(files)
}

/// Whether a single file is neither hidden nor ignored.
pub(super) fn is_listed(root: &Path, file: &Path) -> bool {
    let root = if file.starts_with(root) { root } else { file.parent().unwrap_or(root) };
    walk(root, Some(file.to_owned())).flatten().any(|path| path == file)
}

/// With `only`, the walk visits just that file and the folders that contain it.
fn walk(root: &Path, only: Option<PathBuf>) -> impl Iterator<Item = Option<PathBuf>> {
    let is_wanted = move |entry: &ignore::DirEntry| {
        let path = entry.path();
        let is_generated = || {
            is_run(path)
                || ["node_modules", "__pycache__"].iter().any(|name| entry.file_name() == *name)
                || GENERATED_MARKS.iter().any(|mark| path.join(mark).exists())
        };
        only.as_ref().is_none_or(|file| file.starts_with(path))
            && !(entry.file_type().is_some_and(|kind| kind.is_dir()) && is_generated())
    };
    let mut builder = WalkBuilder::new(root);
    builder.require_git(false).filter_entry(is_wanted);
    // Outside a repository, a parent folder's ignore files were not written for this project.
    builder.parents(root.ancestors().any(|folder| folder.join(".git").exists()));
    builder.build().map(|entry| entry.ok().map(ignore::DirEntry::into_path))
}

/// Whether a file of data looks as if it holds a key or a password.
pub(super) fn looks_secret(path: &Path, bytes: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]);
    SECRET_ENDINGS.contains(&ending)
        || SECRET_WORDS.iter().any(|word| name.contains(word))
        || stem.ends_with("token")
        || start.contains("PRIVATE KEY")
}
