//! A run as read back, and the ways from one of its results to the case's files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::format::{Manifest, Record, Unjudged};
use super::paths::{CASES, CaseFiles, MANIFEST};
use crate::arena::variables::Variables;

/// The environment variable that tells a solver its case.
pub(crate) const CASE_VARIABLE: &str = "GRIDWRIGHT_CASE";

#[derive(Clone, Default)]
pub(crate) struct Recorded {
    pub name: String,
    /// One, unless shards were joined.
    pub folders: Vec<PathBuf>,
    pub manifest: Manifest,
    /// The cases that have a verdict, by index.
    pub records: BTreeMap<u64, Record>,
    /// The cases that the problem failed to make or judge, by index. They count neither way.
    pub unjudged: BTreeMap<u64, Unjudged>,
}

impl Recorded {
    /// If the manifest does not say, the time of its file.
    pub fn started(&self) -> Option<Timestamp> {
        self.manifest.origin.started.or_else(|| {
            let written = self.folders.first()?.join(MANIFEST).metadata().ok()?.modified().ok()?;
            written.try_into().ok()
        })
    }

    /// `case` must be one of the run's. The files may have been deleted since.
    pub fn files(&self, case: &str) -> CaseFiles {
        let in_folder = |folder: &Path| CaseFiles::new(&folder.join(CASES), case);
        let mut candidates = self.folders.iter().map(|folder| in_folder(folder));
        let first = candidates.next().unwrap_or_else(|| in_folder(Path::new(&self.name)));
        candidates.find(|files| files.input.exists()).unwrap_or(first)
    }

    /// The picture that the scorer left. It is foreign content, and may hold scripts.
    pub fn picture(&self, record: &Record) -> Option<PathBuf> {
        let ending =
            record.picture.as_deref().filter(|it| it.chars().all(char::is_alphanumeric))?;
        Some(self.files(&record.case).picture(ending))
    }

    /// The last lines of a case's standard error, as the solver wrote them, but for variables.
    pub fn last_errors(&self, case: &str, most_lines: usize) -> Vec<String> {
        let bytes = fs::read(self.files(case).errors).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let is_variable = |line: &str| {
            let mut variables = Variables::default();
            variables.read_data_line(line);
            !variables.is_empty()
        };
        let lines: Vec<&str> = text.trim_end().lines().filter(|line| !is_variable(line)).collect();
        lines[lines.len().saturating_sub(most_lines)..].iter().map(|&line| line.into()).collect()
    }

    /// A shell command that runs the solver on this case again, from the current folder.
    pub fn replay_command(&self, case: &str) -> String {
        let manifest = &self.manifest;
        let own_solver = || ["gridwright".to_owned()].into_iter().chain(manifest.own_arguments());
        let solver: Vec<String> = if manifest.command.is_empty() {
            own_solver().collect()
        } else {
            manifest.command.clone()
        };
        let settings = manifest.settings.iter().map(|setting| (&*setting.name, &*setting.value));
        let assignments = settings
            .chain([(CASE_VARIABLE, case)])
            .map(|(name, value)| format!("{}={}", quoted(name), quoted(value)));
        let files = self.files(case);
        let whole_input = std::path::absolute(&files.input).unwrap_or_default();
        let for_case = |word: &String| {
            // The recorded output must not be written over.
            let word = word.replace("{output}", "/dev/stdout").replace("{case}", case);
            word.replace("{input}", &whole_input.to_string_lossy())
        };
        let words =
            manifest.problem.tester.iter().map(for_case).chain(solver).map(|it| quoted(&it));
        let command = assignments.chain(words).collect::<Vec<_>>().join(" ");
        let input = quoted(&files.input.to_string_lossy());
        let is_elsewhere = |folder: &&str| {
            Path::new(folder).is_dir()
                && std::env::current_dir().is_ok_and(|here| here != Path::new(folder))
        };
        match manifest.origin.directory.as_deref().filter(is_elsewhere) {
            Some(folder) => format!("(cd {} && {command}) < {input}", quoted(folder)),
            None => format!("{command} < {input}"),
        }
    }

    /// For a built-in puzzle, a shell command that shows the recorded answer.
    pub fn view_command(&self, case: &str) -> Option<String> {
        let files = self.files(case);
        let size = self.manifest.size.map(|size| format!(" --size {size}")).unwrap_or_default();
        self.manifest.is_built_in().then(|| {
            format!(
                "gridwright view {} {} {}{size}",
                quoted(&self.manifest.puzzle),
                quoted(&files.input.to_string_lossy()),
                quoted(&files.output.to_string_lossy()),
            )
        })
    }
}

/// One word for a shell. No word of a real command holds a NUL, the one thing that cannot be quoted.
pub(crate) fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}
