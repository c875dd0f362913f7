//! Walks the project once, and decides for each path whether it is copied, used in place or absent.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::cache::CACHE_MARK;
use super::credentials::has_credential_name;
use super::kinds::{
    has_code_name, is_cmake_recipe, is_environment, is_hidden, is_installed, is_record,
    is_too_broad,
};
use super::patterns::{Matcher, Patterns, base_of, is_glob};
use super::words::paths_in;
use crate::arena::error::Error;
use crate::arena::process::os;
use crate::arena::store::frozen::{name_of, path_of};

const MAX_FILES: u64 = 50_000;
const MAX_BYTES: u64 = 2 << 30;
const LIMITS: &str = "2 GB or 50,000 files";

/// What to freeze. All paths are absolute.
#[derive(Default)]
pub(crate) struct Scope {
    /// The project's folder, with its links resolved.
    pub root: PathBuf,
    /// The problem file's folder is part of the project, unless it holds the project.
    pub problem_folder: Option<PathBuf>,
    /// The words of the solver's command.
    pub solver: Vec<String>,
    /// The words of the build and of the problem's tools.
    pub other_words: Vec<String>,
    pub patterns: Patterns,
    /// The run's inputs, which are kept apart from the project.
    pub inputs: HashSet<PathBuf>,
}

/// Why a path is visited. A stronger claim overrules more of the reasons to leave a path out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Claim {
    /// It lies in a folder that is copied.
    Met,
    /// A symbolic link leads to it, or a glob of `include` matches it.
    Reached,
    NamedByTool,
    NamedBySolver,
    /// `include` has its very path.
    Listed,
}

pub(super) enum Found {
    File(Metadata, Claim),
    Folder,
    Link(PathBuf),
    InPlace,
    Absent,
}

pub(super) struct Walk<'a> {
    scope: &'a Scope,
    excluded: Matcher<'a>,
    shared: Matcher<'a>,
    own_streams: Vec<(u64, u64)>,
    walked: HashSet<PathBuf>,
    files: u64,
    bytes: u64,
    pub found: HashMap<PathBuf, Found>,
    /// The files that the solver's command names, in its order.
    pub named: Vec<PathBuf>,
    pub remarks: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn of(scope: &'a Scope) -> Result<Self, Error> {
        let root = &scope.root;
        let mut reason = "this is a home or temporary folder".to_owned();
        if !is_too_broad(root) {
            let whole = Self::with(scope, true)?;
            if !whole.is_too_large() {
                return Ok(whole);
            }
            reason = format!("the project has over {LIMITS}, most in {}", whole.largest_part());
        }
        let mut walk = Self::with(scope, false)?;
        if walk.is_too_large() {
            return Err(Error::Other(format!(
                "past the limit of {LIMITS} to freeze, most in {}. Add it to `shared` to use it in place",
                walk.largest_part()
            )));
        }
        walk.found.insert(root.clone(), Found::InPlace);
        walk.remarks.push(format!(
            "{reason}, so only the paths in the commands and in `include` are frozen. An edit to any other file reaches the run"
        ));
        Ok(walk)
    }

    fn with(scope: &'a Scope, is_whole: bool) -> Result<Self, Error> {
        let Scope { root, patterns, .. } = scope;
        let mut walk = Self {
            scope,
            excluded: Matcher::new(&patterns.exclude, root)?,
            shared: Matcher::new(&patterns.shared, root)?,
            own_streams: os::own_streams(),
            walked: HashSet::new(),
            files: 0,
            bytes: 0,
            found: HashMap::new(),
            named: Vec::new(),
            remarks: Vec::new(),
        };
        if is_whole {
            walk.enter(root);
            scope.problem_folder.iter().for_each(|folder| _ = walk.reach(folder, Claim::Reached));
        }
        let commands =
            [(&scope.solver, Claim::NamedBySolver), (&scope.other_words, Claim::NamedByTool)];
        for (words, claim) in commands {
            for (_, path) in words.iter().flat_map(|word| paths_in(word)) {
                let reached = walk.reach(&root.join(path), claim);
                walk.named.extend(reached.filter(|_| claim == Claim::NamedBySolver));
            }
        }
        patterns.include.iter().try_for_each(|pattern| walk.include(pattern))?;
        Ok(walk)
    }

    fn include(&mut self, pattern: &String) -> Result<(), Error> {
        let root = &self.scope.root;
        let (paths, claim) = if is_glob(pattern) {
            let matcher = Matcher::new(std::slice::from_ref(pattern), root)?;
            let entries = WalkDir::new(base_of(pattern, root)).into_iter();
            let entries = entries.filter_entry(|it| !is_record(it.path())).flatten();
            let paths = entries.map(|it| it.into_path()).filter(|path| matcher.matches(path));
            (paths.collect(), Claim::Reached)
        } else {
            (Vec::from_iter(Some(path_of(root, pattern)).filter(|it| it.exists())), Claim::Listed)
        };
        paths.iter().for_each(|path| _ = self.reach(path, claim));
        match paths.is_empty() {
            true => {
                Err(Error::Other(format!("`include` has {pattern}, but there is no such file")))
            }
            false => Ok(()),
        }
    }

    /// Visits a path wherever it lies, with each link on the way. Returns where it leads.
    fn reach(&mut self, path: &Path, claim: Claim) -> Option<PathBuf> {
        let root = &self.scope.root;
        let real = path.canonicalize().ok().filter(|real| real.to_str().is_some())?;
        let is_machine = |path: &Path| claim < Claim::Listed && is_installed(path, root);
        if root.starts_with(&real) || is_machine(&real) || is_too_broad(&real) {
            return None;
        }
        let mut step = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                step.pop();
                continue;
            }
            step.push(part);
            if self.shared.matches(&step) || is_machine(&step) && step.is_symlink() {
                return None;
            }
            if step.is_symlink() {
                let target = step.canonicalize().ok()?;
                self.found
                    .insert(std::mem::replace(&mut step, target.clone()), Found::Link(target));
            }
        }
        (!self.shared.covers(&real)).then(|| self.visit(&real, claim))?;
        Some(real)
    }

    fn visit(&mut self, path: &Path, claim: Claim) {
        if let Some(Found::File(_, known)) = self.found.get_mut(path) {
            *known = if claim > *known { claim } else { *known };
            return;
        }
        let is_new = !self.walked.contains(path) && !self.is_too_large();
        let Some(file) = path.symlink_metadata().ok().filter(|_| is_new) else { return };
        let is_named_code = claim >= Claim::NamedByTool && has_code_name(path);
        let is_withheld =
            claim < Claim::Listed && !is_named_code && !file.is_dir() && has_credential_name(path);
        let found = if self.shared.matches(path) {
            Found::InPlace
        } else if claim == Claim::Met && (self.excluded.matches(path) || is_cmake_recipe(path)) {
            Found::Absent
        } else if is_withheld || (claim == Claim::Met && is_hidden(path)) {
            if is_withheld && has_code_name(path) {
                self.remarks.push(format!(
                    "{} is used in place and not kept, as its name suggests a credential. `include` freezes it",
                    name_of(&self.scope.root, path)
                ));
            }
            Found::InPlace
        } else if file.is_symlink() {
            let found = match path.canonicalize() {
                Ok(target) if self.scope.root.starts_with(&target) => Found::Link(target),
                // `reach` replaces this with a link, unless the target belongs to the machine.
                Ok(_) => Found::InPlace,
                // A link that leads nowhere must not lead to a file that appears later.
                Err(_) => Found::Link(path_of(
                    path.parent().unwrap_or(path),
                    fs::read_link(path).unwrap_or_default(),
                )),
            };
            self.found.insert(path.to_owned(), found);
            self.reach(path, Claim::Reached);
            return;
        } else if file.is_dir() {
            return self.visit_folder(path, claim);
        } else if file.is_file()
            && !self.own_streams.contains(&os::identity(&file))
            && (claim > Claim::Reached || !self.scope.inputs.contains(path))
        {
            self.files += 1;
            self.bytes += file.len();
            Found::File(file, claim)
        } else {
            Found::InPlace
        };
        self.found.insert(path.to_owned(), found);
    }

    fn visit_folder(&mut self, folder: &Path, claim: Claim) {
        if is_record(folder) && claim == Claim::Met {
            return;
        }
        if is_environment(folder) && claim < Claim::Listed {
            self.found.insert(folder.to_owned(), Found::InPlace);
        } else if claim < Claim::Listed && folder.join(CACHE_MARK).exists() {
            self.found.insert(folder.to_owned(), Found::Absent);
            // Scripts often start the programs that Cargo has built.
            let built = fs::read_dir(folder.join("release")).into_iter().flatten().flatten();
            let is_program = |file: Metadata| file.is_file() && os::is_executable(&file);
            for program in built.filter(|entry| entry.metadata().is_ok_and(is_program)) {
                self.visit(&program.path(), Claim::Met);
            }
        } else {
            self.enter(folder);
        }
    }

    fn enter(&mut self, folder: &Path) {
        self.walked.insert(folder.to_owned());
        let entries = fs::read_dir(folder).map(|entries| entries.flatten().map(|it| it.path()));
        let is_readable = entries.is_ok();
        // The list cannot hold a name that is not UTF-8, so such a file is used in place.
        let (paths, unnamed): (Vec<_>, Vec<_>) =
            entries.into_iter().flatten().partition(|path| path.to_str().is_some());
        let is_whole = is_readable && unnamed.is_empty();
        self.found.insert(folder.to_owned(), if is_whole { Found::Folder } else { Found::InPlace });
        paths.iter().for_each(|path| self.visit(path, Claim::Met));
    }

    fn is_too_large(&self) -> bool {
        self.files > MAX_FILES || self.bytes > MAX_BYTES
    }

    /// Returns the top-level file or folder that comes closest to the limits.
    fn largest_part(&self) -> String {
        let mut parts: BTreeMap<String, u64> = BTreeMap::new();
        for (path, found) in &self.found {
            if let Found::File(file, _) = found {
                let name = name_of(&self.scope.root, path);
                let ups = name.len() - name.trim_start_matches("../").len();
                let end = name[ups..].find('/').map_or(name.len(), |slash| ups + slash);
                *parts.entry(name[..end].into()).or_default() += file.len() + MAX_BYTES / MAX_FILES;
            }
        }
        parts.into_iter().max_by_key(|(_, weight)| *weight).unwrap_or_default().0
    }
}
