//! One of a problem's tools, ready to run in a case's working folder.
//!
//! An argument that names a code file becomes an absolute path. An argument that names a data file
//! may be an output, so each case gets its own copy of that file.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::command::{Template, flag_and_value};
use super::tool_output::{COPY_TIME, PICTURE_ENDINGS};
use super::workspace::Workspace;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_file;
use crate::arena::process::os;
use crate::arena::project::{has_code_name, is_installed};

const MAX_COPIED_FILES: usize = 1000;
/// The argument after one of these flags is treated as code, whatever its file name is.
const CODE_FLAGS: [&str; 7] =
    ["-cp", "-classpath", "--class-path", "-jar", "--manifest-path", "--project", "--target-dir"];
const INTERPRETERS: [&str; 10] =
    ["sh", "bash", "dash", "zsh", "python", "pypy", "node", "ruby", "perl", "lua"];

pub(super) struct Tool {
    /// The command as the problem file has it.
    pub written: Template,
    /// The command with every path made absolute.
    pub resolved: Template,
    command: Template,
    /// Each file to copy, with its path in the working folder.
    copies: Vec<(PathBuf, PathBuf)>,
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
                is_interpreter(before) || (follows_interpreter && before.starts_with('-'));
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
        Ok(Self { written: written.clone(), resolved, command, copies })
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

    /// Returns the hashes of the files that the command names. A picture is only the tool's output.
    pub fn file_hashes(&self, folder: &Path) -> BTreeSet<String> {
        let named = self.command.words.iter().map(|word| Path::new(flag_and_value(word).1));
        let copied = self.copies.iter().map(|(original, _)| original.as_path());
        let is_own = |path: &&Path| {
            let is_picture = PICTURE_ENDINGS.iter().any(|it| path.extension() == Some(it.as_ref()));
            path.is_absolute() && path.is_file() && !is_picture && !is_installed(path, folder)
        };
        named.chain(copied).filter(is_own).filter_map(|path| sha1_of_file(path).ok()).collect()
    }
}

fn is_interpreter(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    INTERPRETERS.contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
}

fn is_code(path: &Path) -> bool {
    // Some file systems mark every file as executable.
    let is_program =
        path.extension().is_none() && path.metadata().is_ok_and(|it| os::is_executable(&it));
    is_program
        || has_code_name(path)
        || ["jar", "dll", "exe"].iter().any(|it| path.extension() == Some(it.as_ref()))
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
