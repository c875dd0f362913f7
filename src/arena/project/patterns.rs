//! The paths and globs of `include`, `exclude` and `shared`.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use crate::arena::error::Error;
use crate::arena::store::frozen::{name_of, path_of};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Each pattern is named from the project's folder, as the entries of a frozen project are.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub shared: Vec<String>,
}

impl Patterns {
    /// Adds patterns that were written from `folder`. A glob with no slash matches at any depth.
    pub fn add(&mut self, written: &Self, folder: &Path, root: &Path) {
        let renamed = |pattern: &String| {
            let is_anywhere = is_glob(pattern) && !pattern.contains('/');
            let whole = if is_anywhere { format!("**/{pattern}") } else { pattern.clone() };
            let slash = if pattern.ends_with('/') { "/" } else { "" };
            name_of(root, &path_of(folder, whole)) + slash
        };
        self.include.extend(written.include.iter().map(renamed));
        self.exclude.extend(written.exclude.iter().map(renamed));
        self.shared.extend(written.shared.iter().map(renamed));
    }
}

pub(super) fn is_glob(pattern: &str) -> bool {
    pattern.contains(WILDCARDS)
}

/// Returns the folder that holds every match of a glob.
pub(super) fn base_of(glob: &str, root: &Path) -> PathBuf {
    let plain = glob.split('/').take_while(|part| !is_glob(part));
    path_of(root, plain.collect::<PathBuf>())
}

pub(super) struct Matcher<'a> {
    globs: GlobSet,
    root: &'a Path,
}

impl<'a> Matcher<'a> {
    pub fn new(patterns: &[String], root: &'a Path) -> Result<Self, Error> {
        let glob = |pattern: &String| {
            GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build()
        };
        let globs = patterns.iter().map(glob).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        Ok(Self { globs: globs.map_err(|error| Error::Other(error.to_string()))?, root })
    }

    pub fn matches(&self, path: &Path) -> bool {
        !self.globs.is_empty() && self.globs.is_match(name_of(self.root, path))
    }

    /// Whether the path, or a folder that holds it, matches.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.matches(folder))
    }
}
