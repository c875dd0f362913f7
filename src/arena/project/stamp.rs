//! Tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::arena::process::os;

/// A file's size, modification time and change time. No program can set the last, so every edit
/// changes the stamp.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp(u64, u64, u64);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let nanoseconds = |time: Option<SystemTime>| {
            time.and_then(|it| it.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_nanos()
                as u64
        };
        Self(file.len(), nanoseconds(file.modified().ok()), nanoseconds(os::last_change(file)))
    }

    pub fn modified(self) -> u64 {
        self.1
    }
}

/// Whether any later edit will change the file's stamp. File systems round their times.
pub(super) fn is_settled(file: &Metadata, now: SystemTime) -> bool {
    let is_coarse = Stamp::of(file).modified().is_multiple_of(10_000_000);
    let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
    os::last_change(file).is_some_and(|changed| changed + tick < now)
}
