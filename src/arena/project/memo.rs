//! Keeps a value that was worked out from some files, until one of them changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::Cache;
use super::stamp::{Stamp, is_settled};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::store::writer::replace_file;

/// Another build of this program may work out the value differently, or store it differently.
static PROGRAM: LazyLock<Option<Stamp>> =
    LazyLock::new(|| Some(Stamp::of(&std::env::current_exe().ok()?.metadata().ok()?)));

pub(crate) struct Memo {
    path: PathBuf,
    stamps: Vec<Stamp>,
}

impl Memo {
    /// Call this before reading the `files`. Each `subject` has room for one value. Returns `None`
    /// if an edit could go unnoticed.
    pub fn new(cache: &Cache, subject: &Path, files: &[PathBuf]) -> Option<Self> {
        let now = SystemTime::now();
        let stamp = |path: &PathBuf| {
            path.metadata().ok().filter(|file| is_settled(file, now)).map(|file| Stamp::of(&file))
        };
        let stamps = files.iter().map(stamp).chain([*PROGRAM]).collect::<Option<_>>()?;
        let name = sha1_of_bytes(subject.canonicalize().ok()?.as_os_str().as_encoded_bytes());
        Some(Self { path: cache.memos().join(name), stamps })
    }

    pub fn read<Value: DeserializeOwned>(&self) -> Option<Value> {
        let file = fs::read(&self.path).ok()?;
        let (content, _) = file.split_last_chunk().filter(|(it, sum)| checksum(it) == **sum)?;
        let (stamps, value) = postcard::take_from_bytes::<Vec<Stamp>>(content).ok()?;
        (stamps == self.stamps).then(|| postcard::from_bytes(value).ok())?
    }

    /// A memo only saves work, so a failure to write it is ignored.
    pub fn write(&self, value: &impl Serialize) {
        if let Ok(mut content) = postcard::to_allocvec(&(&self.stamps, value)) {
            content.extend(checksum(&content));
            _ = replace_file(&self.path, &content, false);
        }
    }
}

/// The file is not synced to the disk, so a power cut may damage it.
fn checksum(content: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(content);
    crc.sum().to_le_bytes()
}
