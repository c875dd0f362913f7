//! A working folder that holds a frozen project.
//!
//! It mirrors the project's absolute path, and the folders on the way link to all their other
//! entries. So every relative path leads where it does from a shell. A later run reuses the folder,
//! and replaces only what differs.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::cache::{Cache, read_notes, write_notes};
use super::patterns::is_glob;
use super::stamp::Stamp;
use super::words::paths_in;
use super::written::{self, Slot, State};
use crate::arena::error::{AtPath, Error};
use crate::arena::process::os;
use crate::arena::store::frozen::{Entry, Frozen, FrozenFile, name_of, path_of};

/// This many working folders of a project stay for later runs. A sweep's others are deleted.
const SLOTS_KEPT: usize = 2;

pub(crate) struct Checkout {
    slot: Slot,
    is_reusable: bool,
    root: PathBuf,
    frozen: Arc<Frozen>,
    state: State,
    /// The folder of the record that gets what the solver writes.
    destination: Option<PathBuf>,
    cache: Cache,
    _lock: File,
}

enum Wanted<'a> {
    File(&'a FrozenFile),
    Folder,
    Link(PathBuf),
}

impl Checkout {
    /// The cache must have all files of `frozen`. `root` is the project's own folder.
    pub fn new(frozen: &Arc<Frozen>, root: &Path, cache: &Cache) -> Result<Self, Error> {
        let (slot, lock, is_reusable) = take_slot(&cache.project_folder(root)?)?;
        let mut checkout = Self {
            state: read_notes(&slot.state_path()),
            slot,
            is_reusable,
            root: root.to_owned(),
            frozen: Arc::clone(frozen),
            destination: None,
            cache: cache.clone(),
            _lock: lock,
        };
        checkout.sync()?;
        Ok(checkout)
    }

    /// Returns the place of an absolute path in the working folder.
    pub fn path(&self, original: &Path) -> PathBuf {
        self.slot.mirrored(original)
    }

    /// Returns the copy of the project's folder, where the solver starts.
    pub fn folder(&self) -> PathBuf {
        self.path(&self.root)
    }

    /// Returns the words to run for the command that has this key in a problem file.
    pub fn command(&self, key: &str, words: &[String]) -> Vec<String> {
        let words = self.frozen.programs.get(key).map_or(words, Vec::as_slice);
        words.iter().map(|word| self.word(word)).collect()
    }

    /// Starts these words in place of the command that has this key.
    pub fn use_program(&mut self, key: &str, words: Vec<String>) {
        Arc::make_mut(&mut self.frozen).programs.insert(key.into(), words);
    }

    /// Makes each absolute path of something frozen lead to its copy.
    pub fn word(&self, word: &str) -> String {
        let entry = |path: &Path| self.frozen.entries.get(&name_of(&self.root, path));
        let is_frozen = |path: &Path| {
            let path = path_of(&self.root, path);
            matches!(entry(&path), Some(Entry::File(_) | Entry::Folder))
                || path.ancestors().any(|it| matches!(entry(it), Some(Entry::Link(_))))
        };
        let absolute = paths_in(word).into_iter().filter(|(_, path)| path.starts_with('/'));
        let mut starts: Vec<usize> =
            absolute.filter(|(_, path)| is_frozen(path.as_ref())).map(|it| it.0).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut word = word.to_owned();
        for start in starts.into_iter().rev() {
            word.insert_str(start, &self.slot.tree().to_string_lossy());
        }
        word
    }

    /// Returns the value of each search path: the run's own folders, and then this process's.
    pub fn search_paths(&self) -> impl Iterator<Item = (&String, String)> {
        self.frozen.search_paths.iter().map(|(variable, names)| {
            let present = std::env::var(variable).unwrap_or_default();
            let mut folders: Vec<String> = Vec::new();
            for name in names.iter().map(String::as_str).chain(present.split_terminator(':')) {
                let folder = self.word(&path_of(&self.root, name).to_string_lossy());
                folders.extend((!folders.contains(&folder)).then_some(folder));
            }
            (variable, folders.join(":"))
        })
    }

    /// Returns a file that `text` mentions and the project has, but the working folder lacks.
    pub fn missing_file(&self, text: &str) -> Option<String> {
        let paths = paths_in(text).into_iter().map(|(_, path)| path_of(&self.root, path));
        let mut missing = paths.filter(|path| path.is_file() && !self.path(path).exists());
        missing.next().map(|path| name_of(&self.root, &path))
    }

    /// Makes `destination` show the working folder, until `finish` fills it with what was written.
    /// The files that it has from an earlier part of the run return to the working folder.
    pub fn keep_writes_in(&mut self, destination: &Path) -> Result<(), Error> {
        written::recover(destination, &self.cache)?;
        self.slot.adopt(destination, &self.root, &self.frozen.shared)?;
        self.destination = Some(destination.to_owned());
        Ok(())
    }

    /// Returns each file that was written here, with its name in the project.
    pub fn written(&self) -> Vec<(PathBuf, String)> {
        self.slot.written(&self.state, &self.root)
    }

    /// Counts the files that are here now as part of the project, as after a build.
    pub fn forget_writes(&mut self) {
        for (path, _) in self.written() {
            let stamp = path.symlink_metadata().map(|file| Stamp::of(&file));
            self.state.extend(stamp.map(|stamp| (self.slot.key(&path), (String::new(), stamp))));
        }
    }

    /// Moves what was written into the record, and returns the names of those files.
    pub fn finish(&mut self) -> Result<Vec<String>, Error> {
        let destination = self.destination.take();
        destination.map_or(Ok(Vec::new()), |folder| self.slot.collect(&self.state, &folder))
    }

    fn sync(&mut self) -> Result<(), Error> {
        let (frozen, tree) = (Arc::clone(&self.frozen), self.slot.tree());
        let mut wanted = self.wanted(&frozen);
        let mut state = State::new();
        let mut entries = WalkDir::new(&tree).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            let (path, kind, key) = (entry.path(), entry.file_type(), self.slot.key(entry.path()));
            let is_right = match (wanted.get(path), self.state.remove(&key)) {
                (Some(Wanted::Folder), _) => kind.is_dir(),
                (Some(wanted), Some((content, stamp))) => {
                    let is_intact = path.symlink_metadata().is_ok_and(|it| Stamp::of(&it) == stamp);
                    let is_right = is_intact && content == wanted.content();
                    state.extend(is_right.then_some((key, (content, stamp))));
                    is_right
                }
                _ => false,
            };
            if is_right {
                wanted.remove(path);
            } else if kind.is_dir() {
                entries.skip_current_dir();
                fs::remove_dir_all(path).at(path)?;
            } else {
                fs::remove_file(path).at(path)?;
            }
        }
        let has_changed = !wanted.is_empty();
        // The order puts each folder before what it holds.
        for (path, wanted) in wanted.into_iter().collect::<BTreeMap<_, _>>() {
            self.create(&path, &wanted).at(&path)?;
            if !matches!(wanted, Wanted::Folder) {
                let stamp = Stamp::of(&path.symlink_metadata().at(&path)?);
                state.insert(self.slot.key(&path), (wanted.content(), stamp));
            }
        }
        self.state = state;
        if has_changed { write_notes(&self.slot.state_path(), &self.state) } else { Ok(()) }
    }

    fn create(&self, path: &Path, wanted: &Wanted) -> std::io::Result<()> {
        match wanted {
            Wanted::Folder => fs::create_dir_all(path),
            Wanted::Link(target) => os::link(target, path),
            // With their own times, Make rebuilds nothing and compilers find their caches.
            Wanted::File(file) => os::copy_file(&self.cache.object(&file.sha1), path, file.mode)?
                .set_modified(file.time()),
        }
    }

    /// Returns all that the working folder must hold, by its path there.
    fn wanted<'a>(&self, frozen: &'a Frozen) -> HashMap<PathBuf, Wanted<'a>> {
        let root = &self.root;
        let mut wanted = HashMap::new();
        let mut folders = std::collections::HashSet::from([root.clone()]);
        let mut add = |path: PathBuf, what: Wanted<'a>| {
            for folder in path.ancestors().skip(usize::from(!matches!(what, Wanted::Folder))) {
                if !folders.insert(folder.to_owned()) && folder != root {
                    break;
                }
            }
            wanted.insert(self.path(&path), what);
        };
        add(root.clone(), Wanted::Folder);
        // A shared file that does not exist yet is made through its link.
        for name in frozen.shared.iter().filter(|name| !is_glob(name)) {
            let path = path_of(root, name);
            let is_folder =
                name.ends_with('/') && root.is_dir() && fs::create_dir_all(&path).is_ok();
            if is_folder || path.extension().is_some() && path.parent().is_some_and(Path::is_dir) {
                add(path.clone(), Wanted::Link(path));
            }
        }
        for (name, entry) in &frozen.entries {
            let path = path_of(root, name);
            match entry {
                Entry::File(file) => add(path, Wanted::File(file)),
                Entry::Folder => add(path, Wanted::Folder),
                Entry::Link(target) => add(path, Wanted::Link(self.path(&path_of(root, target)))),
                Entry::InPlace if path.is_symlink() || path.exists() => {
                    add(path.clone(), Wanted::Link(path));
                }
                Entry::InPlace | Entry::Absent => {}
            }
        }
        let entry = |path: &Path| frozen.entries.get(&name_of(root, path));
        for folder in &folders {
            wanted.insert(self.path(folder), Wanted::Folder);
            if matches!(folder.ancestors().find_map(entry), None | Some(Entry::InPlace)) {
                let others = fs::read_dir(folder).into_iter().flatten().flatten();
                for path in others.map(|it| it.path()).filter(|path| entry(path).is_none()) {
                    wanted.entry(self.path(&path)).or_insert(Wanted::Link(path));
                }
            }
        }
        wanted.remove(&self.slot.tree());
        wanted
    }
}

impl Wanted<'_> {
    /// Returns a text that differs whenever the entry must be made anew.
    fn content(&self) -> String {
        match self {
            Self::File(file) => format!("{} {} {}", file.sha1, file.mode, file.modified),
            Self::Folder => String::new(),
            Self::Link(target) => target.to_string_lossy().into_owned(),
        }
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        if self.finish().is_ok() && !self.is_reusable && !self.slot.is_adopted() {
            _ = fs::remove_dir_all(&self.slot.0);
        }
    }
}

/// Locks a working folder that no run is using, and says whether a later run may reuse it.
fn take_slot(folder: &Path) -> Result<(Slot, File, bool), Error> {
    for number in 0.. {
        let lock = File::create(folder.join(format!("{number}.lock"))).at(folder)?;
        let (path, is_reusable) = match lock.try_lock() {
            Ok(()) => (folder.join(number.to_string()), number < SLOTS_KEPT),
            Err(TryLockError::WouldBlock) => continue,
            // Some cluster file systems have no locks.
            Err(_) => (tempfile::tempdir_in(folder).at(folder)?.keep(), false),
        };
        let slot = Slot(path);
        fs::create_dir_all(slot.tree()).at(folder)?;
        if slot.release() {
            return Ok((slot, lock, is_reusable));
        }
    }
    unreachable!("there is always another number")
}
