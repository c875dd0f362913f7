//! Notices any change to some files, at the cost of one `stat` for each.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::arena::hash::sha1_of_file;

/// A file's modification time and size, or `None` if they cannot be read.
type Stamp = Option<(SystemTime, u64)>;

fn stamp_of(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// The path, the hash and the stamp of each file.
pub(super) struct Fingerprint(Vec<(PathBuf, String, Stamp)>);

impl Fingerprint {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let hashed = |path: PathBuf| {
            let (stamp, sha1) = (stamp_of(&path), sha1_of_file(&path).ok()?);
            Some((path, sha1, stamp))
        };
        Self(paths.into_iter().filter_map(hashed).collect())
    }

    /// Adds a file that should have this hash.
    pub fn add(&mut self, path: PathBuf, sha1: String) {
        self.0.push((path, sha1, Some((SystemTime::UNIX_EPOCH, 0))));
    }

    /// Returns a file whose content has changed. A file that was rewritten with the same bytes does
    /// not count.
    pub fn changed(&mut self) -> Option<&Path> {
        self.0.iter_mut().find_map(|(path, sha1, known)| {
            let stamp = stamp_of(path);
            if stamp != *known && sha1_of_file(path).is_ok_and(|now| now == *sha1) {
                *known = stamp;
            }
            (stamp != *known).then_some(path.as_path())
        })
    }
}
