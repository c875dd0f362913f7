//! Reports which files in some folders are read and written. Only Linux can do this.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Access {
    Read,
    Written,
    /// The file was closed after writing, replaced or deleted.
    WriteEnded,
}

#[cfg(target_os = "linux")]
pub(crate) struct FileEvents {
    inotify: std::os::fd::OwnedFd,
    folders: std::collections::HashMap<i32, PathBuf>,
}

#[cfg(target_os = "linux")]
impl FileEvents {
    pub fn watch<'a>(folders: impl Iterator<Item = &'a Path>) -> io::Result<Self> {
        use rustix::fs::inotify::{self, CreateFlags, WatchFlags as On};

        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let flags = On::ACCESS | On::CLOSE | On::MODIFY | On::MOVE | On::DELETE;
        let watch =
            |folder: &Path| Ok((inotify::add_watch(&inotify, folder, flags)?, folder.to_owned()));
        let folders = folders.map(watch).collect::<io::Result<_>>()?;
        Ok(Self { inotify, folders })
    }

    /// Returns the events since the last call, in order, or `None` if some have been lost.
    pub fn take(&mut self) -> Option<Vec<(PathBuf, Access)>> {
        use std::os::unix::ffi::OsStrExt;

        use rustix::fs::inotify::{ReadFlags as Event, Reader};

        let mut buffer = [std::mem::MaybeUninit::uninit(); 8192];
        let mut reader = Reader::new(&self.inotify, &mut buffer);
        let mut events = Vec::new();
        while let Ok(event) = reader.next() {
            let access = match event.events() {
                flags if flags.contains(Event::QUEUE_OVERFLOW) => return None,
                flags if flags.contains(Event::ISDIR) => continue,
                flags if flags.intersects(Event::ACCESS | Event::CLOSE_NOWRITE) => Access::Read,
                flags if flags.contains(Event::MODIFY) => Access::Written,
                _ => Access::WriteEnded,
            };
            if let Some((folder, name)) = self.folders.get(&event.wd()).zip(event.file_name()) {
                events.push((folder.join(std::ffi::OsStr::from_bytes(name.to_bytes())), access));
            }
        }
        Some(events)
    }
}

impl FileEvents {
    /// Linux takes 10 ms or more to stop watching files, so this happens on a thread of its own.
    pub fn close(self) {
        _ = std::thread::Builder::new().spawn(move || {
            let _closed_at_the_end = self;
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) struct FileEvents;

#[cfg(not(target_os = "linux"))]
impl FileEvents {
    pub fn watch<'a>(_folders: impl Iterator<Item = &'a Path>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn take(&mut self) -> Option<Vec<(PathBuf, Access)>> {
        None
    }
}
