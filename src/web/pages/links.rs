//! Where the views of runs lead: to the app's pages, or from a report's file to its own sections
//! and to the files of the cases.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

/// All but the characters that mean the same in every part of an address.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(crate) enum Links<'a> {
    App,
    File {
        /// The absolute path of the folder that the file is written to.
        folder: PathBuf,
        /// The runs that have a section in it.
        runs: Vec<&'a str>,
    },
}

pub(crate) fn encoded(text: &str) -> String {
    percent_encode(text.as_bytes(), RESERVED).to_string()
}

pub(crate) fn run_address(run: &str) -> String {
    format!("/runs/{}", encoded(run))
}

pub(crate) fn case_address(run: &str, case: &str) -> String {
    format!("{}/cases/{}", run_address(run), encoded(case))
}

impl<'a> Links<'a> {
    /// From the file at `path`, which has a section for each of `runs`.
    pub(super) fn from_file(path: &Path, runs: Vec<&'a str>) -> Self {
        let folder = path.parent().unwrap_or(path);
        Self::File { folder: Path::new(".").join(folder).canonicalize().unwrap_or_default(), runs }
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self, Self::File { .. })
    }

    fn section_of(&self, run: &str) -> Option<usize> {
        let Self::File { runs, .. } = self else { return None };
        runs.iter().position(|name| *name == run).map(|at| at + 1)
    }

    pub(super) fn run(&self, run: &str) -> Option<String> {
        match self {
            Self::App => Some(run_address(run)),
            Self::File { .. } => Some(format!("#run-{}", self.section_of(run)?)),
        }
    }

    /// In a file, the case's row in the table of its run.
    pub(super) fn case(&self, run: &str, case: &str) -> Option<String> {
        if !self.is_file() {
            return Some(case_address(run, case));
        }
        let number = self.section_of(run)?;
        let name = encoded(&case.replace(' ', "_"));
        Some(format!("?cases-{number}.filter=case%3D{name}#run-{number}"))
    }

    /// The table of a run's cases, with only those that failed.
    pub(super) fn failures(&self, run: &str) -> Option<String> {
        let filter = encoded("verdict!=accepted");
        if !self.is_file() {
            return Some(format!("{}?filter={filter}#cases", run_address(run)));
        }
        let number = self.section_of(run)?;
        Some(format!("?cases-{number}.filter={filter}#run-{number}"))
    }

    pub(crate) fn pair(&self, run: &str, baseline: &str) -> Option<String> {
        (!self.is_file())
            .then(|| format!("/compare?run={}&baseline={}", encoded(run), encoded(baseline)))
    }

    /// Relative, so that it holds when the report and its runs are moved together.
    pub(super) fn file(&self, path: &Path) -> Option<String> {
        let Self::File { folder, .. } = self else { return None };
        Some(relative_address(folder, &std::path::absolute(path).ok()?))
    }
}

/// Both paths are absolute, and `folder` has no `..` in it.
fn relative_address(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared));
    let encode =
        |part: Component| percent_encode(part.as_os_str().as_encoded_bytes(), RESERVED).to_string();
    parts.map(encode).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_reached_from_the_reports_folder() {
        let address = |folder, path| relative_address(Path::new(folder), Path::new(path));
        assert_eq!(address("/a", "/a/runs/1.in"), "runs/1.in");
        assert_eq!(address("/a/b/c", "/a/runs/1.in"), "../../runs/1.in");
        assert_eq!(address("/a", "/a/javascript:x/#1 ?.in"), "javascript%3Ax/%231%20%3F.in");
    }

    #[test]
    fn a_name_is_one_segment_of_an_address() {
        assert_eq!(case_address("t=1/é", "a/b"), "/runs/t%3D1%2F%C3%A9/cases/a%2Fb");
    }
}
