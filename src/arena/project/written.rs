//! Keeps what a solver writes in its working folder.
//!
//! While the run lasts, the record's `files` is a link to the working folder, and at the end the
//! written files take its place. If the run is killed, the link stays, and the next run that wants
//! the folder finishes the job.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::cache::{CACHE_MARK, Cache, read_notes, write_notes};
use super::patterns::Matcher;
use super::stamp::Stamp;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_file;
use crate::arena::process::os;
use crate::arena::store::frozen::{OUTSIDE, inner_name, name_of, path_of};
use crate::arena::store::paths::COPY_ROOT;

/// The content and the stamp that each file and link had when it was checked out.
pub(super) type State = HashMap<String, (String, Stamp)>;

/// The run that a working folder's writes belong to.
#[derive(Default, Serialize, Deserialize)]
struct Owner {
    destination: PathBuf,
    /// The record links to this link, which leads to the project's copy. It has a new name for each
    /// run, so that a copy of the record never shows another run's files.
    window: PathBuf,
    root: PathBuf,
    shared: Vec<String>,
}

/// The folder that holds a working folder and the notes about it.
pub(super) struct Slot(pub PathBuf);

impl Slot {
    pub fn tree(&self) -> PathBuf {
        self.0.join(COPY_ROOT)
    }

    pub fn state_path(&self) -> PathBuf {
        self.0.join("state.json")
    }

    fn owner_path(&self) -> PathBuf {
        self.0.join("owner.json")
    }

    pub fn mirrored(&self, original: &Path) -> PathBuf {
        let mut path = self.tree();
        path.extend(original.components().filter(|part| *part != Component::RootDir));
        path
    }

    /// Returns the absolute path that a path in the working folder stands for.
    pub fn key(&self, path: &Path) -> String {
        let start = self.0.as_os_str().len() + 1 + COPY_ROOT.len();
        String::from_utf8_lossy(&path.as_os_str().as_encoded_bytes()[start..]).into_owned()
    }

    pub fn is_adopted(&self) -> bool {
        self.owner_path().exists()
    }

    pub fn adopt(&self, destination: &Path, root: &Path, shared: &[String]) -> Result<(), Error> {
        let earlier = WalkDir::new(destination).into_iter().flatten();
        for entry in earlier.filter(|entry| entry.file_type().is_file()) {
            let mut name = entry.path().strip_prefix(destination).at(root)?;
            let mut folder = root;
            while let Some(inner) =
                name.strip_prefix(OUTSIDE).ok().filter(|_| !root.join(OUTSIDE).exists())
            {
                (name, folder) = (inner, folder.parent().unwrap_or(folder));
            }
            let path = self.mirrored(folder).join(name);
            // The copy must not go through a link to one of the user's folders.
            let folders = path.ancestors().skip(1).take_while(|it| *it != self.0);
            if let Some(link) = folders.filter(|it| it.is_symlink()).last() {
                fs::remove_file(link).at(link)?;
            }
            make_room(&path).and_then(|()| fs::copy(entry.path(), &path)).at(&path)?;
        }
        let window = self.0.join(format!("run-{}", jiff::Timestamp::now().as_nanosecond()));
        os::link(&self.mirrored(root), &window).at(&window)?;
        let destination = std::path::absolute(destination).at(destination)?;
        let owner = Owner { destination, window, root: root.into(), shared: shared.into() };
        write_notes(&self.owner_path(), &owner)?;
        _ = fs::remove_dir_all(&owner.destination);
        // A file system without links gets the files at the end all the same.
        _ = os::link(&owner.window, &owner.destination);
        Ok(())
    }

    /// Gives a killed run its files. Returns false if they must stay, since the run has moved.
    pub fn release(&self) -> bool {
        let Owner { destination, window, .. } = read_notes(&self.owner_path());
        let is_waiting = fs::read_link(&destination).is_ok_and(|it| it == window)
            || staging(&destination).is_dir();
        !self.is_adopted()
            || is_waiting && self.collect(&read_notes(&self.state_path()), &destination).is_ok()
    }

    pub fn written(&self, state: &State, root: &Path) -> Vec<(PathBuf, String)> {
        let is_written = |entry: &walkdir::DirEntry| {
            let Some((content, stamp)) = state.get(&self.key(entry.path())) else { return true };
            let has_content =
                || sha1_of_file(entry.path()).is_ok_and(|it| content.starts_with(&it));
            entry.path().symlink_metadata().is_ok_and(|file| Stamp::of(&file) != *stamp)
                && !(entry.file_type().is_file() && has_content())
        };
        let entries = WalkDir::new(self.tree()).into_iter().filter_entry(|entry| {
            !(entry.file_type().is_dir() && entry.path().join(CACHE_MARK).exists())
        });
        let files = entries.flatten().filter(|it| it.file_type().is_file() || it.path_is_symlink());
        let with_name = |path: PathBuf| {
            let name = name_of(root, self.key(&path).as_ref());
            (path, name)
        };
        files.filter(is_written).map(|entry| with_name(entry.into_path())).collect()
    }

    /// Moves the written files to `destination`, and returns their names. If this is cut short, it
    /// can be repeated.
    pub fn collect(&self, state: &State, destination: &Path) -> Result<Vec<String>, Error> {
        let owner: Owner = read_notes(&self.owner_path());
        let (shared, staging) = (Matcher::new(&owner.shared, &owner.root)?, staging(destination));
        let mut names = Vec::new();
        for (path, name) in self.written(state, &owner.root) {
            let own = path_of(&owner.root, &name);
            let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
            if shared.covers(&own) && modified(&own) <= modified(&path) {
                move_file(&path, &own).at(&own)?;
            } else {
                names.push(inner_name(&name));
                move_file(&path, &staging.join(inner_name(&name))).at(destination)?;
            }
        }
        _ = fs::remove_file(destination);
        if staging.exists() {
            fs::rename(&staging, destination).at(destination)?;
        }
        _ = fs::remove_file(&owner.window);
        fs::remove_file(self.owner_path()).at(&self.0)?;
        names.sort();
        Ok(names)
    }
}

/// Replaces the link that a killed run has left with the files that it wrote.
pub(super) fn recover(destination: &Path, cache: &Cache) -> Result<(), Error> {
    let Ok(window) = fs::read_link(destination) else { return Ok(()) };
    let Some(slot) = window.parent().filter(|it| cache.is_working_folder(it) && window.exists())
    else {
        return fs::remove_file(destination).at(destination);
    };
    let lock = File::create(slot.with_extension("lock")).at(slot)?;
    if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        // This is a copy of a run that is still going on.
        return fs::remove_file(destination).at(destination);
    }
    let slot = Slot(slot.to_owned());
    slot.collect(&read_notes(&slot.state_path()), destination).map(drop)
}

fn staging(destination: &Path) -> PathBuf {
    destination.with_extension("part")
}

fn make_room(path: &Path) -> io::Result<()> {
    _ = fs::remove_file(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    make_room(to)?;
    fs::rename(from, to).or_else(|_| {
        match fs::read_link(from) {
            Ok(target) => os::link(&target, to)?,
            Err(_) => _ = fs::copy(from, to)?,
        }
        fs::remove_file(from)
    })
}
