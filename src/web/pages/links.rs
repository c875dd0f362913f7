//! The links in the views of runs. They lead to the app's pages, or to sections of a report's file.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::arena::report::table::Link;

/// The characters to percent-encode: all except those that are safe in every part of a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(crate) enum Links<'a> {
    App,
    /// The app's links, on the page of a run for which the user has chosen this baseline.
    Beside(&'a str),
    /// Links within an exported report. Holds the names of the runs that have a section there. The
    /// report links to nothing outside itself, so it can be shared as one file.
    File(Vec<&'a str>),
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

impl Links<'_> {
    pub(super) fn address(&self, link: &Link) -> Option<String> {
        match link {
            Link::Run(run) => self.run(run),
            Link::Case { run, case } => self.case(run, case),
        }
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self, Self::File(_))
    }

    fn section_of(&self, run: &str) -> Option<usize> {
        let Self::File(runs) = self else { return None };
        runs.iter().position(|name| *name == run).map(|at| at + 1)
    }

    pub(super) fn run(&self, run: &str) -> Option<String> {
        match self {
            Self::App | Self::Beside(_) => Some(run_address(run)),
            Self::File(_) => Some(format!("#run-{}", self.section_of(run)?)),
        }
    }

    /// Returns the URL of a case's page. In an exported report, the URL selects the case's row in
    /// its run's table.
    pub(super) fn case(&self, run: &str, case: &str) -> Option<String> {
        if !self.is_file() {
            return Some(case_address(run, case));
        }
        let number = self.section_of(run)?;
        let name = encoded(&case.replace(' ', "_"));
        Some(format!("?cases-{number}.filter=case%3D{name}#run-{number}"))
    }

    /// Returns the URL of a run's table of cases, filtered to the failures.
    pub(super) fn failures(&self, run: &str) -> Option<String> {
        let filter = encoded("verdict!=accepted");
        if !self.is_file() {
            let baseline = match self {
                Self::Beside(baseline) => format!("&baseline={}", encoded(baseline)),
                _ => String::new(),
            };
            return Some(format!("{}?filter={filter}{baseline}#cases", run_address(run)));
        }
        let number = self.section_of(run)?;
        Some(format!("?cases-{number}.filter={filter}#run-{number}"))
    }

    pub(crate) fn pair(&self, run: &str, baseline: &str) -> Option<String> {
        (!self.is_file())
            .then(|| format!("/compare?run={}&baseline={}", encoded(run), encoded(baseline)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_segment_of_an_address() {
        assert_eq!(case_address("t=1/é", "a/b"), "/runs/t%3D1%2F%C3%A9/cases/a%2Fb");
    }
}
