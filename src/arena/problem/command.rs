//! A command of a problem file: its placeholders, and its paths, which are relative to the file.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use crate::arena::shell::{fill, placeholders};

pub(super) const PLACEHOLDERS: [&str; 7] =
    ["seed", "seed_file", "input", "output", "case", "dir", "solver"];

#[derive(Clone, Debug)]
pub(super) struct Template {
    pub words: Vec<String>,
    /// The command's line number in the file, from 1.
    pub line: usize,
}

impl Template {
    pub fn uses(&self, placeholder: &str) -> bool {
        self.words.iter().flat_map(|word| placeholders(word)).any(|(_, name)| name == placeholder)
    }

    /// Replaces each word that names a file or a folder in `folder` with its absolute path.
    pub fn resolved(&self, folder: &Path) -> Self {
        let resolve = |(place, word): (usize, &String)| {
            let (flag, value) = flag_and_value(word);
            let path: PathBuf = folder.join(value).components().collect();
            let has_slash = value.contains('/');
            let is_dots = matches!(
                Path::new(value).components().next(),
                Some(Component::CurDir | Component::ParentDir)
            );
            // A word without a slash may match a folder by chance, as `run` does in `cargo run`.
            let is_path = match place {
                0 => has_slash && !value.starts_with('{'),
                _ => path.is_file() || (path.is_dir() && (has_slash || is_dots)),
            };
            if is_path && Path::new(value).is_relative() {
                format!("{flag}{}", path.display())
            } else {
                word.clone()
            }
        };
        let folder_name = [("dir", folder.as_os_str())];
        let with_folder = |word: String| fill(&word, &folder_name).to_string_lossy().into_owned();
        let words = self.words.iter().enumerate().map(resolve).map(with_folder).collect();
        Self { words, line: self.line }
    }

    /// Fills `{dir}` alone, and leaves the other paths relative to `folder`.
    pub fn in_folder(&self, folder: &Path) -> Vec<String> {
        let words = self.filled(&[("dir", folder.as_os_str())]).into_iter();
        words.map(|word| word.to_string_lossy().into_owned()).collect()
    }

    pub fn filled(&self, values: &[(&str, &OsStr)]) -> Vec<OsString> {
        self.words.iter().map(|word| fill(word, values)).collect()
    }
}

/// Splits `--flag=value` after the `=`. For any other word, the flag is empty.
pub(super) fn flag_and_value(word: &str) -> (&str, &str) {
    match word.split_once('=') {
        Some((flag, value)) if flag.starts_with('-') => (&word[..=flag.len()], value),
        _ => ("", word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template(words: &[&str]) -> Template {
        Template { words: words.iter().map(|&word| word.into()).collect(), line: 1 }
    }

    #[test]
    fn placeholders_are_filled_once_and_other_braces_stay() {
        let values = [("seed", OsStr::new("{case}")), ("case", OsStr::new("a"))];
        let words = template(&["-s{seed}-{case}", "${seed}", "{print {case}}"]).filled(&values);
        assert_eq!(words, ["-s{case}-a", "${seed}", "{print a}"]);
    }

    #[cfg(unix)]
    #[test]
    fn only_words_that_name_files_become_absolute() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("run")).unwrap();
        std::fs::write(folder.path().join("gen"), "").unwrap();
        let words = ["gen", "gen", "--with=gen", "run", "./run", ".", "", "in/0.txt", "{dir}/x"];
        let resolved = template(&words).resolved(folder.path()).words.join(" ");
        assert_eq!(
            resolved.replace(folder.path().to_str().unwrap(), "D"),
            "gen D/gen --with=D/gen run D/run D  in/0.txt D/x"
        );
    }
}
