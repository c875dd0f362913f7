//! A run that has been read from disk, with the paths of its cases' files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;
use serde::Serialize;

use super::format::{Manifest, Record, Unjudged};
use super::paths::{CASES, COPY_ROOT, CURVES, CaseFiles, FROZEN_LIST, MANIFEST};
use crate::arena::process::curves::Curves;
use crate::arena::process::is_backtrace;
use crate::arena::variables::Variables;

/// The environment variable that tells a solver its case.
pub(crate) const CASE_VARIABLE: &str = "GRIDWRIGHT_CASE";

#[derive(Clone, Default)]
pub(crate) struct Recorded {
    pub name: String,
    /// The run's folders. There are several only if shards were joined.
    pub folders: Vec<PathBuf>,
    pub manifest: Manifest,
    /// The cases that have a verdict, by index.
    pub records: BTreeMap<u64, Record>,
    /// The cases that the problem's tools failed to make or judge, by index.
    pub unjudged: BTreeMap<u64, Unjudged>,
    pub state: State,
    /// If `--where` has filtered `records`, the names of all variables before the filtering.
    pub all_variables: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Running,
    /// A tuning is at work. It has no results until its check ends.
    Searching,
    #[default]
    Finished,
    Interrupted,
    StoppedEarly,
    /// The build failed, or a tuning ended in an error.
    Failed,
}

impl State {
    pub fn words(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Searching => "searching",
            Self::Failed => "failed",
            Self::Finished => "finished",
            Self::Interrupted => "interrupted",
            Self::StoppedEarly => "stopped early",
        }
    }
}

impl Recorded {
    /// Works out `state`. `is_locked` says whether a runner holds the run's results.
    pub(super) fn update_state(&mut self, is_locked: bool) {
        let tried = (self.records.len() + self.unjudged.len()) as u64;
        let (planned, progress) = (self.manifest.planned(), &self.manifest.progress);
        self.state = if planned > 0 && tried >= planned {
            State::Finished
        } else if is_locked {
            if planned == 0 { State::Searching } else { State::Running }
        } else if progress.error.is_some() || progress.build_error.is_some() {
            State::Failed
        } else if progress.stopped_early {
            State::StoppedEarly
        } else {
            State::Interrupted
        };
    }

    /// Whether the record lists a frozen project. Those of formats 1 and 2 do not.
    pub fn is_frozen(&self) -> bool {
        self.folders.iter().any(|folder| folder.join(FROZEN_LIST).is_file())
    }

    /// Returns the kind of processor that a case ran on, if the record says.
    pub fn machine(&self, record: &Record) -> Option<&str> {
        match &record.host {
            Some(host) => self.manifest.progress.hosts.get(&**host).map(String::as_str),
            None => self.manifest.origin.machine.as_deref(),
        }
    }

    /// Returns the start time from the manifest, or else the time of the manifest's file.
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

    /// Returns the path of the case's picture. The file is untrusted, and may contain scripts.
    pub fn picture(&self, record: &Record) -> Option<PathBuf> {
        let is_plain =
            |ending: &&str| ending.trim_end_matches(".gz").chars().all(char::is_alphanumeric);
        let ending = record.picture.as_deref().filter(is_plain)?;
        Some(self.files(&record.case).with_ending(ending))
    }

    /// Returns the successive values of each `[DATA]` variable that the solver printed many times.
    pub fn curves(&self, case: &str) -> Curves {
        let path = self.files(case).with_ending(CURVES);
        let text = path.is_file().then(|| fs::read(path).ok()).flatten();
        text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
    }

    /// Returns the last lines of a case's standard error, without colour codes or `[DATA]` lines.
    pub fn last_errors(&self, case: &str, max_lines: usize) -> Vec<String> {
        let bytes = fs::read(self.files(case).errors).unwrap_or_default();
        let text = without_copy_prefix(&without_colours(&String::from_utf8_lossy(&bytes)));
        let is_variable = |line: &str| Variables::default().read_data_line(line).is_some();
        let lines: Vec<&str> = text
            .trim_end()
            .lines()
            .filter(|line| !is_variable(line) && !is_backtrace(line))
            .collect();
        lines[lines.len().saturating_sub(max_lines)..].iter().map(|&line| line.into()).collect()
    }
}

/// Removes a terminal's codes for colours and cursor movements from a solver's log.
pub(crate) fn without_colours(text: &str) -> String {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;:?]*[A-Za-z]").expect("the pattern is valid"));
    CODE.replace_all(text, "").into_owned()
}

/// Removes the working folder from the paths in a message, which then name the user's own files.
pub(crate) fn without_copy_prefix(text: &str) -> String {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("/[^ \"'(]*/{COPY_ROOT}/")).expect("the pattern is valid")
    });
    if text.contains(COPY_ROOT) { PREFIX.replace_all(text, "/").into_owned() } else { text.into() }
}
