//! Finds the files that a command names, then the files that any scripts among them name, and so
//! on.
//!
//! This finds imported modules, settings files and the program behind a wrapper before anything
//! runs. `guard.rs` adds the files that are read during the run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::command_files::{Role, files_of, is_installed, sources_run_by};
use super::file_kind::FileKind;
use crate::arena::store::paths::RUNS;
use crate::arena::store::reader::is_run;

/// These bounds stop the search from wandering through a whole disk.
const MAX_FILES: usize = 2000;
const MAX_DEPTH: usize = 6;
const MAX_SCRIPT_BYTES: u64 = 4 << 20;
/// Installed packages belong to the machine, like the interpreter.
const PACKAGE_FOLDERS: [&str; 4] = ["__pycache__", "node_modules", "site-packages", RUNS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NamedFile {
    pub kind: FileKind,
    /// Whether the command itself names the file. If false, a script names it.
    pub is_direct: bool,
    /// Whether the file must be used in place and cannot be copied. Examples are an interpreter,
    /// and a source that `cargo run` builds.
    pub is_fixed: bool,
}

/// The files that were found, by absolute path.
pub(crate) type NamedFiles = BTreeMap<PathBuf, NamedFile>;

/// `base` is the folder that the command runs in.
pub(crate) fn named_files(command: &[OsString], base: &Path) -> NamedFiles {
    let mut search = Search { base, ..Search::default() };
    for (path, role) in files_of(command) {
        let kind = match (role, FileKind::of(&path)) {
            (Role::Code, FileKind::Data) => FileKind::Script,
            (_, kind) => kind,
        };
        let is_java = path.file_name().is_some_and(|name| name == "java");
        let is_fixed =
            role == Role::Tool || is_java || (role == Role::Code && kind == FileKind::Source);
        search.add(absolute(&path), NamedFile { kind, is_direct: true, is_fixed });
    }
    let lines = command.windows(2).filter(|pair| pair[0] == "-c" || pair[0] == "-e");
    lines.for_each(|pair| search.follow(pair[1].as_encoded_bytes(), base, "py"));
    while let Some(script) = search.pending.pop() {
        let is_small = script.metadata().is_ok_and(|file| file.len() <= MAX_SCRIPT_BYTES);
        if let Some(text) = is_small.then(|| fs::read(&script).ok()).flatten() {
            let ending = script.extension().unwrap_or_default().to_string_lossy();
            search.follow(&text, script.parent().unwrap_or(base), &ending);
        }
    }
    search.found
}

/// Makes a path absolute, and resolves links in its folders but not in its last part.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(whole.file_name()).map_or_else(|| whole.clone(), |(folder, name)| folder.join(name))
}

/// Like `absolute` for each path, but consecutive paths in one folder resolve that folder only
/// once.
pub(crate) fn all_absolute<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut last: Option<(&Path, PathBuf)> = None;
    let resolve = |path: &'a Path| match last.as_ref().zip(path.file_name()) {
        Some(((before, resolved), name)) if before.parent() == path.parent() => {
            resolved.with_file_name(name)
        }
        _ => last.insert((path, absolute(path))).1.clone(),
    };
    paths.map(resolve).collect()
}

struct Search<'a> {
    base: &'a Path,
    found: NamedFiles,
    /// Scripts that have not been read yet.
    pending: Vec<PathBuf>,
    listings: HashMap<PathBuf, Vec<String>>,
}

impl Default for Search<'_> {
    fn default() -> Self {
        let (found, pending, listings) = Default::default();
        Self { base: Path::new(""), found, pending, listings }
    }
}

impl Search<'_> {
    fn add(&mut self, path: PathBuf, file: NamedFile) {
        if self.found.len() < MAX_FILES && !self.found.contains_key(&path) {
            let is_archive = path.extension().is_some_and(|ending| ending == "jar");
            if file.kind == FileKind::Script && !file.is_fixed && !is_archive {
                self.pending.push(path.clone());
            }
            self.found.insert(path, file);
        }
    }

    /// Adds the files that one script names, relative to the script's folder or to the working
    /// folder.
    fn follow(&mut self, text: &[u8], folder: &Path, ending: &str) {
        let text = String::from_utf8_lossy(text);
        let is_separator = |sign: char| !(sign.is_alphanumeric() || "_-.+$".contains(sign));
        let names = text.split(is_separator).filter(|word| !word.is_empty());
        let words: HashSet<&str> =
            names.flat_map(|word| word.split(['.', '$']).chain([word])).collect();
        let base = self.base;
        let mut starts = vec![folder, base];
        starts.extend(
            [folder, base].iter().filter_map(|it| it.parent()).filter(|_| text.contains("..")),
        );
        starts.dedup();
        starts.into_iter().for_each(|start| self.visit(start, &words, ending, 0));

        let shell_lines = text.lines().filter(|_| ["", "sh", "bash"].contains(&ending));
        for line in shell_lines.filter_map(shlex::split) {
            let line: Vec<OsString> = line.into_iter().map(OsString::from).collect();
            for (place, word) in line.iter().enumerate() {
                for path in sources_run_by(word, &line[place + 1..]) {
                    let kind = FileKind::of(&path);
                    let file =
                        NamedFile { kind, is_direct: false, is_fixed: kind == FileKind::Source };
                    self.add(absolute(&path), file);
                }
            }
        }
    }

    fn visit(&mut self, folder: &Path, words: &HashSet<&str>, ending: &str, depth: usize) {
        let is_named = |name: &&String| {
            let module = name.strip_suffix(ending).and_then(|rest| rest.strip_suffix('.'));
            let is_entry_point = |module| depth > 0 && ["__init__", "index"].contains(&module);
            words.contains(name.as_str())
                || module.is_some_and(|it| words.contains(it) || is_entry_point(it))
        };
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        });
        let named: Vec<String> = listing.iter().filter(is_named).cloned().collect();
        for name in named {
            let path = folder.join(&name);
            if is_installed(&path) {
                continue;
            }
            if path.is_file() {
                let kind = FileKind::of(&path);
                // A word such as `log` or `input` is too common to be taken as a file's name.
                if kind.is_runnable() || (name.contains('.') && kind != FileKind::Byproduct) {
                    let is_fixed = super::command_files::is_interpreter(name.as_ref());
                    self.add(path, NamedFile { kind, is_direct: false, is_fixed });
                }
            } else if depth < MAX_DEPTH && !PACKAGE_FOLDERS.contains(&&*name) && !is_run(&path) {
                self.visit(&path, words, ending, depth + 1);
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_wrapper_leads_to_its_program_and_a_script_to_its_modules_and_settings() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for (name, text) in [
            ("run.sh", "out/bin/first && python3 main.py"),
            ("out/bin/first", "\x7fELF main.cpp"),
            ("out/bin/second", "\x7fELF"),
            ("main.py", "from pkg.part import f\nimport math\nopen('beam.json'); math.log(2)"),
            ("pkg/__init__.py", ""),
            ("pkg/part.py", ""),
            ("pkg/unused.py", ""),
            ("beam.json", ""),
            ("main.cpp", ""),
            ("log", ""),
        ] {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        let found = named_files(&["sh".into(), root.join("run.sh").into()], &root);
        let names: Vec<_> = found.keys().map(|path| path.strip_prefix(&root).unwrap()).collect();
        let expected =
            ["beam.json", "main.py", "out/bin/first", "pkg/__init__.py", "pkg/part.py", "run.sh"];
        assert_eq!(names, expected.map(Path::new));
    }
}
