//! Finds the environment variables that a project names, since a solver may read them.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use regex::bytes::Regex;

use super::cache::Cache;
use super::credentials::is_credential_variable;
use crate::arena::hash::sha1_of_bytes;
use crate::arena::store::format::{Environment, Manifest, Setting};
use crate::arena::store::frozen::{Content, Frozen};

/// Variables that describe the terminal or the machine. They may differ between two shells that
/// run the same solver.
const AMBIENT: &str = "_ PATH HOME PWD OLDPWD SHLVL SHELL TERM USER LOGNAME NAME HOST HOSTNAME \
    HOSTTYPE LANG LANGUAGE TMPDIR TMP TEMP TZ DISPLAY EDITOR PAGER MAIL COLUMNS LINES PS1 OUT_DIR \
    RUST_BACKTRACE";
const AMBIENT_FAMILIES: &str = "LC XDG SSH TMUX SLURM SLURMD PARALLEL CARGO RUSTUP GRIDWRIGHT";

/// The texts in which a solver or a tool may name a variable.
pub(crate) struct Texts<'a> {
    frozen: &'a Frozen,
    cache: &'a Cache,
    /// The files that the solver's command names.
    named: Vec<&'a String>,
    pub words: Vec<&'a String>,
}

impl<'a> Texts<'a> {
    pub fn of(
        manifest: &'a Manifest,
        frozen: &'a Frozen,
        cache: &'a Cache,
        other_words: &'a [String],
    ) -> Self {
        let named = manifest.solver_files.iter().flat_map(BTreeMap::keys).collect();
        Self { frozen, cache, named, words: manifest.command.iter().chain(other_words).collect() }
    }

    /// Returns those of `names` that occur in the project's code, in a named file or in a word.
    pub fn mentioned(&self, names: &[&str]) -> HashSet<String> {
        let mut names = names.to_vec();
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let any_name = names.iter().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
        let mut found = HashSet::new();
        let Some(any_name) = Regex::new(&any_name).ok().filter(|_| !names.is_empty()) else {
            return found;
        };
        let mut search = |bytes: &[u8], is_program: bool| {
            let is_gap = |at: Option<usize>| {
                at.and_then(|at| bytes.get(at))
                    .is_none_or(|it| !it.is_ascii_alphanumeric() && *it != b'_')
            };
            for name in any_name.find_iter(bytes) {
                let is_word = is_gap(name.start().checked_sub(1)) && is_gap(Some(name.end()));
                // A program may store its strings with nothing between them.
                let is_whole = name.len() >= 4 && !name.as_bytes().ends_with(b"_");
                if if is_program { is_whole || is_word && name.len() > 1 } else { is_word } {
                    found.insert(String::from_utf8_lossy(name.as_bytes()).into_owned());
                }
            }
        };
        self.words.iter().for_each(|word| search(word.as_bytes(), false));
        for (name, file) in self.frozen.files() {
            if file.content == Content::Code || self.named.contains(&name) {
                let bytes = fs::read(self.cache.object(&file.sha1)).unwrap_or_default();
                search(&bytes, file.content == Content::Binary);
            }
        }
        found
    }

    /// Returns the variables of this process whose name is mentioned, or whose prefix is, as in
    /// `getenv("P_" + name)`.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let is_ambient = |name: &str| {
            AMBIENT.split(' ').any(|it| it == name)
                || AMBIENT_FAMILIES.split(' ').any(|it| name.split('_').next() == Some(it))
        };
        let mut variables: BTreeMap<String, String> = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            .filter(|(name, _)| !name.is_empty() && !is_ambient(name))
            .collect();
        fn spellings(name: &str) -> impl Iterator<Item = &str> {
            name.match_indices('_').filter(|it| it.0 > 0).map(|it| &name[..=it.0]).chain([name])
        }
        let found =
            self.mentioned(&variables.keys().flat_map(|it| spellings(it)).collect::<Vec<_>>());
        variables.retain(|name, _| spellings(name).any(|it| found.contains(it)));
        variables
    }
}

/// Returns the variables for the record, with each likely credential replaced by a checksum. `set`
/// are those of `--set`.
pub(crate) fn recordable(mut variables: BTreeMap<String, String>, set: &[Setting]) -> Environment {
    variables.extend(set.iter().map(|it| (it.name.clone(), it.value.clone())));
    let set: Vec<String> = set.iter().map(|it| it.name.clone()).collect();
    let (secret, values): (BTreeMap<_, _>, _) = variables.into_iter().partition(|(name, value)| {
        if set.contains(name) {
            is_withheld(name, value)
        } else {
            is_credential_variable(name, value)
        }
    });
    let withheld = secret.into_iter().map(|(name, value)| (name, checksum(&value))).collect();
    Environment { values, withheld, set }
}

/// Whether a variable of `--set` stays out of the record. A number is always a solver's constant.
pub(crate) fn is_withheld(name: &str, value: &str) -> bool {
    is_credential_variable(name, value) && value.parse::<f64>().is_err()
}

/// It is too short to reveal the value.
pub(crate) fn checksum(value: &str) -> String {
    sha1_of_bytes(value)[..3].to_owned()
}
