//! Stops a run when a file of the solver changes, so that results of two versions are never mixed.
//!
//! The guard sees which files of the project are read and written, but not by which process. A file
//! that is read, changed and read again stops the run. A file that is only written is taken to be
//! the solver's output. A file that stays open for writing is taken to be a log, which the user may
//! be reading.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Solver;
use super::file_kind::FileKind;
use super::fingerprint::Fingerprint;
use crate::arena::error::Error;
use crate::arena::hash::sha1_of_file;
use crate::arena::process::os::file_events::{Access, FileEvents};
use crate::arena::store::format::Manifest;

/// A larger file is watched only if the solver names it.
const MAX_ADOPTED_BYTES: u64 = 64 << 20;

/// What the guard has learnt about the files that the solver uses.
pub(crate) enum Finding {
    Used { name: String, sha1: String },
    Output { name: String },
}

impl Finding {
    /// Brings a manifest's list of the solver's files up to date.
    pub fn apply(findings: &[Self], manifest: &mut Manifest) {
        let Some(files) = &mut manifest.solver_files else { return };
        for finding in findings {
            match finding {
                Self::Used { name, sha1 } => files.insert(name.clone(), sha1.clone()),
                Self::Output { name } => files.remove(name),
            };
        }
    }
}

pub(crate) struct Guard<'a> {
    solver: &'a Solver,
    began: SystemTime,
    /// This is `None` on a system that cannot report reads. A change to a file that the solver uses
    /// then stops the run, even if the file is not read again.
    events: Option<FileEvents>,
    /// The original folder of each watched folder of the private copy.
    copy_folders: HashMap<PathBuf, PathBuf>,
    files: HashMap<PathBuf, Watched>,
    /// The files that have had an event, and are not known to be harmless.
    active: BTreeSet<PathBuf>,
    /// The solver's files that must not change during the run.
    fixed: Fingerprint,
    /// The files of the problem's tools, which must not change during the run.
    tools: Fingerprint,
    jobs: u32,
    checks: u32,
}

#[derive(Default)]
struct Watched {
    sha1: String,
    is_code: bool,
    /// Whether the solver's command or scripts name the file.
    is_named: bool,
    /// Whether the manifest's `solver_files` lists the file.
    is_used: bool,
    /// Whether changes to the file do not matter, because it is an output or because the solver
    /// reads a private copy.
    is_harmless: bool,
    /// The first and the last check that saw a read. Checks are the calls of `check`, counted from
    /// 1.
    reads: Option<(u32, u32)>,
    writes: u32,
    /// The number of the check that saw a write, if the file had not been read before that.
    written_first: Option<u32>,
    /// The number of the check that saw a write, if the writer has not closed the file since.
    open_since: Option<u32>,
    is_dirty: bool,
    is_read_since_write: bool,
}

impl<'a> Guard<'a> {
    pub fn new(solver: &'a Solver, tool_files: Vec<PathBuf>, jobs: usize) -> Self {
        let snapshot = &solver.snapshot;
        let kept = snapshot
            .source
            .iter()
            .filter(|(_, it)| matches!(it.kind, FileKind::Data | FileKind::Script));
        let mut files: HashMap<PathBuf, Watched> = kept
            .map(|(name, kept)| {
                (
                    snapshot.root.join(name),
                    Watched { sha1: kept.file.sha1.clone(), ..Watched::default() },
                )
            })
            .filter(|(path, _)| !snapshot.foreign_files.contains(path))
            .collect();
        for (path, named) in snapshot.named.iter().filter(|(_, named)| !named.is_fixed) {
            let recorded = snapshot.used.get(&snapshot.name_of(path)).cloned();
            let sha1 = recorded.or_else(|| sha1_of_file(path).ok()).unwrap_or_default();
            let is_harmless = solver.copy.as_ref().is_some_and(|copy| copy.started.contains(path));
            let is_code = named.kind != FileKind::Data;
            let file = Watched { sha1, is_code, is_harmless, ..Watched::default() };
            files.insert(path.clone(), Watched { is_named: true, is_used: true, ..file });
        }
        let copied = solver.copy.iter().flat_map(|copy| {
            let folders = copy.copied.iter().filter_map(|path| path.parent());
            folders.map(|folder| (copy.private_path(folder), folder.to_owned()))
        });
        let copy_folders: HashMap<PathBuf, PathBuf> = copied.collect();
        let fixed =
            snapshot.named.iter().filter(|(_, named)| named.is_fixed).map(|(path, _)| path.clone());
        let mut guard = Self {
            solver,
            began: SystemTime::now(),
            events: None,
            copy_folders,
            files,
            active: BTreeSet::new(),
            fixed: Fingerprint::of(fixed),
            tools: Fingerprint::of(tool_files),
            jobs: jobs as u32,
            checks: 0,
        };
        if !solver.given.is_empty() {
            let folders =
                guard.files.keys().filter_map(|path| path.parent()).chain([&*snapshot.root]);
            let folders: BTreeSet<&Path> =
                folders.chain(guard.copy_folders.keys().map(PathBuf::as_path)).collect();
            guard.events =
                FileEvents::watch(folders.into_iter().filter(|folder| folder.is_dir())).ok();
            if guard.events.is_none() {
                guard.do_without_events();
            }
        }
        guard
    }

    /// Falls back to forbidding any change to a file that the solver uses. Scripts and modules that
    /// run from the private copy may still change.
    fn do_without_events(&mut self) {
        let is_module = |path: &Path| {
            let mut started = self.solver.copy.iter().flat_map(|copy| &copy.started);
            path.extension().is_some()
                && started.any(|script| script.extension() == path.extension())
        };
        let used = self
            .files
            .iter()
            .filter(|(path, file)| file.is_used && !file.is_harmless && !is_module(path));
        used.for_each(|(path, file)| self.fixed.add(path.clone(), file.sha1.clone()));
        self.events = None;
    }

    /// Call this after each case and before its result is stored.
    pub fn check(&mut self) -> Result<Vec<Finding>, Error> {
        self.checks += 1;
        match self.events.as_mut().map(FileEvents::take) {
            Some(Some(events)) => {
                events.into_iter().for_each(|(path, access)| self.note(path, access))
            }
            Some(None) => self.do_without_events(),
            None => {}
        }
        let snapshot = &self.solver.snapshot;
        let changed = |what: &str, path: &Path| {
            let name = snapshot.name_of(path);
            Error::Other(format!(
                "{what} changed during the run, in {name}. Only the results from before that are recorded"
            ))
        };
        if let Some(path) = self.tools.changed() {
            return Err(changed("the problem's tools have", path));
        }
        if let Some(path) = self.fixed.changed() {
            return Err(changed("the solver has", path));
        }
        let mut findings = Vec::new();
        for path in std::mem::take(&mut self.active) {
            let Some(file) = self.files.get_mut(&path).filter(|file| !file.is_harmless) else {
                continue;
            };
            let name = snapshot.name_of(&path);
            if let Some(since) = file.open_since.filter(|_| !file.is_named) {
                // An editor closes a file at once, so a file that is still open at the next check
                // is a log.
                file.is_harmless = self.checks > since;
                findings
                    .extend((file.is_harmless && file.is_used).then_some(Finding::Output { name }));
                self.active.insert(path);
                continue;
            }
            // The solver rewrites its output in every case. A single write may be the user's edit.
            if let Some(since) = file.written_first {
                if file.writes > 1 {
                    file.is_harmless = true;
                } else if file.reads.is_some()
                    && self.checks > since + self.jobs
                    && file.has_changed(&path)
                {
                    return Err(changed("the solver has", &path));
                }
                findings
                    .extend(std::mem::take(&mut file.is_used).then_some(Finding::Output { name }));
                continue;
            }
            let is_gone = file.is_dirty && file.reads.is_some() && !path.exists();
            if (is_gone || std::mem::take(&mut file.is_read_since_write)) && file.has_changed(&path)
            {
                return Err(changed("the solver has", &path));
            }
            // A single read in the middle of a run is more likely an editor's than the solver's.
            if !file.is_used
                && !file.is_dirty
                && file.reads.is_some_and(|(first, last)| first == 1 || last > first)
            {
                file.is_used = true;
                findings.push(Finding::Used { name, sha1: file.sha1.clone() });
            }
        }
        Ok(findings)
    }

    fn note(&mut self, path: PathBuf, access: Access) {
        if let Some(folder) = path.parent().and_then(|folder| self.copy_folders.get(folder)) {
            let original = path.file_name().and_then(|name| self.files.get_mut(&folder.join(name)));
            original.into_iter().for_each(|file| file.is_harmless |= access == Access::Read);
            return;
        }
        if !self.files.contains_key(&path) {
            let sha1 = (access == Access::Read).then(|| self.adopt(&path)).flatten();
            let file = Watched {
                is_harmless: sha1.is_none(),
                sha1: sha1.unwrap_or_default(),
                ..Watched::default()
            };
            self.files.insert(path.clone(), file);
        }
        let Some(file) = self.files.get_mut(&path).filter(|file| !file.is_harmless) else { return };
        if access == Access::Read {
            file.reads = Some((file.reads.map_or(self.checks, |reads| reads.0), self.checks));
            file.is_read_since_write |= file.is_dirty;
        } else {
            file.is_dirty = true;
            file.open_since =
                file.open_since.or(Some(self.checks)).filter(|_| access == Access::Written);
            file.writes += u32::from(access == Access::WriteEnded);
            if file.reads.is_none() && !file.is_code {
                file.written_first.get_or_insert(self.checks);
            }
        }
        self.active.insert(path);
    }

    /// Returns the hash of a file that was read but is not watched yet, such as a hidden or ignored
    /// one. Returns `None` if the solver is unlikely to depend on the file.
    fn adopt(&self, path: &Path) -> Option<String> {
        let facts = path
            .metadata()
            .ok()
            .filter(|file| file.is_file() && file.len() <= MAX_ADOPTED_BYTES)?;
        let is_wanted = facts.modified().is_ok_and(|time| time < self.began)
            && !matches!(FileKind::by_name(path), Some(FileKind::Source | FileKind::Byproduct))
            && !self.solver.snapshot.foreign_files.contains(path)
            && !self.solver.snapshot.named.contains_key(path);
        is_wanted.then(|| sha1_of_file(path).ok()).flatten()
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.events.take().into_iter().for_each(FileEvents::close);
    }
}

impl Watched {
    /// Whether the content has changed. Rewriting the file with the same bytes does not count.
    fn has_changed(&mut self, path: &Path) -> bool {
        self.is_dirty = self.is_dirty && !sha1_of_file(path).is_ok_and(|sha1| sha1 == self.sha1);
        self.is_dirty
    }
}
