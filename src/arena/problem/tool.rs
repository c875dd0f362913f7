//! One of a problem's tools, ready to run in a case's working folder.
//!
//! An argument that names a code file becomes an absolute path. An argument that names a data file
//! may be an output, so each case gets its own copy of that file, and the tool cannot write into
//! the project.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::command::{Template, flag_and_value};
use super::tool_output::PICTURE_ENDINGS;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_file;
use crate::arena::solver::command_files::{Role, files_of, is_code, is_interpreter};
use crate::arena::solver::environment::named_variables;
use crate::arena::solver::file_kind::FileKind;
use crate::arena::solver::named_files::{absolute, named_files};
use crate::arena::workspace::Workspace;

/// Copies get this modification time, so that a file that a tool writes can be recognised.
pub(super) const COPY_TIME: SystemTime = SystemTime::UNIX_EPOCH;
const MAX_COPIED_FILES: usize = 1000;
/// The argument after one of these flags is treated as code, whatever its file name is.
const CODE_FLAGS: [&str; 7] =
    ["-cp", "-classpath", "--class-path", "-jar", "--manifest-path", "--project", "--target-dir"];
/// A script runs in an empty folder, so it can find the files next to its own source only by using
/// one of these words.
const SELF_REFERENCES: [&str; 5] = ["__file__", "dirname", "BASH_SOURCE", "import.meta", "argv[0]"];

pub(super) struct Tool {
    /// The command as the problem file has it.
    pub written: Template,
    /// The command with every path made absolute.
    pub resolved: Template,
    command: Template,
    /// Each file to copy, with its path in the working folder.
    copies: Vec<(PathBuf, PathBuf)>,
    /// The hash of each file that the tool consists of.
    pub files: BTreeMap<PathBuf, String>,
}

impl Tool {
    /// `outputs` are the paths that the problem file says the tools write.
    pub fn new(written: &Template, folder: &Path, outputs: &[&Path]) -> Result<Self, String> {
        let resolved = written.resolved(folder);
        let mut command = resolved.clone();
        let mut copies = Vec::new();
        let mut follows_interpreter = false;
        for (place, (word, before)) in written.words.iter().skip(1).zip(&written.words).enumerate()
        {
            follows_interpreter =
                is_interpreter(before.as_ref()) || (follows_interpreter && before.starts_with('-'));
            let (flag, value) = flag_and_value(word);
            let original = folder.join(value);
            let is_resolved = resolved.words[place + 1] != *word && !word.contains("{dir}");
            let is_code =
                [before, flag.trim_end_matches('=')].iter().any(|flag| CODE_FLAGS.contains(flag))
                    || (original.is_file() && (follows_interpreter || is_code(&original)));
            if !is_resolved || is_code {
                continue;
            }
            let parts = Path::new(value).components().filter(|part| *part != Component::CurDir);
            let inner = |part| {
                if part == Component::ParentDir {
                    OsStr::new("_parent")
                } else {
                    Component::as_os_str(part)
                }
            };
            let private: PathBuf = parts.map(inner).collect();
            command.words[place + 1] = match value.contains("..") {
                true => format!("{flag}{}", private.display()),
                false => word.clone(),
            };
            if !outputs.iter().any(|output| {
                Path::new(".").join(output).starts_with(Path::new(".").join(&private))
            }) {
                copies.extend(files_to_copy(&original, &private).ok_or_else(|| {
                    format!("{value} has more than {MAX_COPIED_FILES} files, too many to copy for each case. If the tool only reads it, write {{dir}}/{value}")
                })?);
            }
        }
        let files = files_of_tool(&command, folder)
            .into_iter()
            .chain(copies.iter().map(|(from, _)| absolute(from)));
        let is_picture = |path: &PathBuf| {
            path.extension().is_some_and(|it| PICTURE_ENDINGS.iter().any(|known| it == *known))
        };
        let hashed = files
            .filter(|path| !is_picture(path))
            .filter_map(|path| Some((sha1_of_file(&path).ok()?, path)));
        let files = hashed.map(|(sha1, path)| (path, sha1)).collect();
        Ok(Self { written: written.clone(), resolved, command, copies, files })
    }

    /// Copies the tool's data into the working folder, and returns its command.
    pub fn prepare(
        &self,
        values: &[(&str, &OsStr)],
        space: &mut Workspace,
    ) -> Result<Vec<OsString>, Error> {
        for (original, private) in &self.copies {
            let path = space.folder()?.join(private);
            // An earlier tool of the same case may have written it.
            if original.is_dir() {
                fs::create_dir_all(&path).at(&path)?;
            } else if !path.exists() {
                fs::create_dir_all(path.parent().unwrap_or(&path)).at(&path)?;
                fs::copy(original, &path).at(original)?;
                File::open(&path).and_then(|copy| copy.set_modified(COPY_TIME)).at(&path)?;
            }
        }
        Ok(self.command.filled(values))
    }

    /// Returns the tool's files, except interpreters, because the other machine has its own.
    pub fn files_to_send(&self) -> Vec<PathBuf> {
        let is_installed = |path: &&PathBuf| {
            is_interpreter(path.as_os_str())
                || which::which(path.file_name().unwrap_or_default())
                    .is_ok_and(|it| absolute(&it) == **path)
        };
        let named = self
            .written
            .words
            .iter()
            .zip(&self.resolved.words)
            .filter(|(written, resolved)| written != resolved);
        let named = named.flat_map(|(_, word)| {
            files_to_copy(flag_and_value(word).1.as_ref(), Path::new("")).unwrap_or_default()
        });
        let named = named.map(|(path, _)| path).filter(|path| path.is_absolute() && path.is_file());
        self.files.keys().filter(|path| !is_installed(path)).cloned().chain(named).collect()
    }

    /// Returns a text that changes when the tool's command or files change. Moving the project does
    /// not change the text.
    pub fn identity(&self) -> String {
        let hashes: BTreeSet<&String> = self.files.values().collect();
        format!("{:?}", (&self.written.words, hashes))
    }

    /// Returns the environment variables whose names occur in the tool's command or code.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let read = |kind| {
            let files = self.files.keys().filter(move |path| FileKind::of(path) == kind);
            files.filter_map(|path| fs::read(path).ok())
        };
        let words = self.written.words.iter().map(|word| word.clone().into_bytes());
        let texts: Vec<Vec<u8>> = read(FileKind::Script).chain(words).collect();
        named_variables(texts.iter().map(Vec::as_slice), read(FileKind::Program))
    }

    /// Returns the tool's part of the manifest's `problem.sha1`, which every record has.
    pub fn words_and_code(&self) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        let code = files_of(&self.resolved.filled(&[]))
            .into_iter()
            .filter(|(_, role)| *role != Role::Data);
        let by_name = code.filter_map(|(path, _)| {
            let whole: PathBuf = here.join(&path).components().collect();
            let sha1 =
                self.files.get(&absolute(&path)).cloned().or_else(|| sha1_of_file(&path).ok())?;
            Some((whole.strip_prefix(&here).unwrap_or(&whole).to_string_lossy().into_owned(), sha1))
        });
        format!("{:?}", self.written.words)
            + &by_name.collect::<BTreeMap<_, _>>().into_values().collect::<String>()
    }
}

fn files_to_copy(original: &Path, private: &Path) -> Option<Vec<(PathBuf, PathBuf)>> {
    let entries =
        WalkDir::new(original).follow_links(true).into_iter().flatten().take(MAX_COPIED_FILES + 1);
    let place = |path: &Path| {
        private.join(path.strip_prefix(original).unwrap_or(path)).components().collect()
    };
    let paths =
        entries.map(|entry| entry.path().to_owned()).filter(|path| path.is_file() || path.is_dir());
    let copies: Vec<_> = paths.map(|path| (path.clone(), place(&path))).collect();
    (copies.len() <= MAX_COPIED_FILES).then_some(copies)
}

/// Returns the tool's code files, and the data files that the tool can find although it runs in an
/// empty folder.
fn files_of_tool(command: &Template, folder: &Path) -> Vec<PathBuf> {
    // A relative word names the case's copy, and not a file in the current folder.
    let is_private = |word: &&String| Path::new(word).is_relative() && Path::new(word).is_file();
    let words: Vec<OsString> =
        command.words.iter().filter(|word| !is_private(word)).map(OsString::from).collect();
    let named = named_files(&words, folder);
    let finds_itself =
        named.iter().filter(|(_, file)| file.kind == FileKind::Script).any(|(path, _)| {
            fs::read_to_string(path)
                .is_ok_and(|text| SELF_REFERENCES.iter().any(|word| text.contains(word)))
        });
    let is_used = |file: &crate::arena::solver::named_files::NamedFile| match file.kind {
        FileKind::Data => !file.is_direct && finds_itself,
        kind => file.is_direct || kind.is_runnable() || file.is_fixed,
    };
    named.iter().filter(|(_, file)| is_used(file)).map(|(path, _)| path.clone()).collect()
}
