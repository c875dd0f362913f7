//! The messages that `stress` prints on standard error. Control characters in them are escaped.

use std::time::Duration;

use super::excerpt;
use crate::arena::store::format::Verdict;
use crate::arena::stress::{FEW, Finding, Shrinking, Source};
use crate::puzzle::Profile;
use crate::text::{counted, printable};

/// The source of generated inputs: a built-in puzzle's cases, or a generator's inputs.
#[derive(Clone, Copy)]
pub(super) enum Generated {
    Cases {
        profile: &'static Profile,
        seed: u64,
    },
    /// `are_used` is false if the generator is not given the seed.
    Seeds {
        first: u64,
        are_used: bool,
    },
}

impl Generated {
    pub fn seed(self) -> u64 {
        let (Self::Cases { seed, .. } | Self::Seeds { first: seed, .. }) = self;
        seed
    }

    fn profile(self) -> Option<&'static Profile> {
        match self {
            Self::Cases { profile, .. } => Some(profile),
            Self::Seeds { .. } => None,
        }
    }
}

pub(super) struct Account {
    pub files: usize,
    pub generated: Generated,
    /// How many cases or seeds were tried.
    pub count: usize,
    pub different: usize,
    /// Whether `--runs` ended the search.
    pub has_used_all_runs: bool,
    pub shrink_time: Duration,
}

impl Account {
    pub fn of_no_failure(&self) -> String {
        let files = (self.files > 0).then(|| counted(self.files, "file"));
        let generated = (self.count > 0).then(|| self.tried());
        let tried = Vec::from_iter(files.into_iter().chain(generated)).join(" and ");
        let doubt = if self.count == 0 || self.different >= FEW {
            String::new()
        } else if self.different * 2 <= self.count {
            format!(
                "\nThat shows little: the generator repeats itself, and made only {}.",
                counted(self.different, "different input")
            )
        } else {
            let flag = if self.has_used_all_runs { "--runs" } else { "--for" };
            format!("\nThat shows little. To try more, raise {flag}.")
        };
        format!("No failure in {tried}.{doubt}")
    }

    /// Where the failure was found, and how far it was shrunk.
    pub fn of_search(&self, finding: &Finding) -> String {
        let place = match (&finding.source, self.generated) {
            (Source::File(path), _) => format!("in {}", printable(&path.to_string_lossy())),
            (Source::Seed(seed), Generated::Seeds { are_used: true, .. }) => {
                format!("on seed {seed}")
            }
            (Source::Seed(_), _) => "on a generated input".into(),
            (Source::Adversary, _) => format!("within {}", self.tried()),
        };
        let shrinking = match finding.shrinking {
            Shrinking::NotTried => ".".into(),
            Shrinking::Searched => format!(". It is the smallest that failed in {}.", self.tried()),
            Shrinking::Done { drawn: 0 } => ", and shrank it.".into(),
            Shrinking::Done { drawn } => {
                let noun = self.generated.profile().map_or("case", |profile| profile.noun);
                format!(
                    ", and shrank it. It did not show in {}.",
                    counted(drawn, &format!("smaller {noun}"))
                )
            }
            Shrinking::OutOfTime => format!(
                ".\nShrinking ran out of time after {}, so a smaller input may fail too. \
                 To go on, give this one to --inputs, or raise --shrink-for.",
                humantime::format_duration(self.shrink_time)
            ),
            Shrinking::Interrupted => {
                ".\nShrinking was interrupted, so a smaller input may fail too.".into()
            }
            Shrinking::FailsOnlyAsWritten => {
                ".\nIt is not shrunk: the solver fails so only on the \
                 file as it is written, and not on the same cases in the contest's format. \
                 `gridwright validate` shows where the file departs from that."
                    .into()
            }
            Shrinking::TooLarge(limit) => {
                format!(".\nIt is not shrunk: the file is past the limit of {} MB.", limit >> 20)
            }
        };
        let doubt = if finding.repeats {
            ""
        } else {
            "\nA second try of the input that was found did not fail alike: \
             the solver is near a limit, or does not always do the same."
        };
        let passed = match finding.source {
            Source::Adversary | Source::Seed(_) if self.files > 0 => {
                format!("No failure in {} of --inputs.\n", counted(self.files, "file"))
            }
            _ => String::new(),
        };
        format!("{passed}Found a failure {place}{shrinking}{doubt}")
    }

    /// The verdict, the two answers, and the solver's standard error.
    pub fn of_failure(&self, Finding { failure, .. }: &Finding) -> String {
        let is_exact = self.generated.profile().is_some_and(Profile::is_exact);
        let given = String::from_utf8_lossy(&failure.given);
        let expected = failure.expected.as_deref().map(String::from_utf8_lossy);
        let comparable =
            expected.as_ref().filter(|_| is_exact && failure.verdict == Verdict::Wrong);

        let mut text = format!("\n{}: {}", failure.verdict.words(), printable(&failure.detail));
        if let Some([expected, given]) =
            comparable.and_then(|expected| excerpt::contrasted(expected, &given))
        {
            text += "\n^ marks where the two answers differ.";
            text += &section("Expected", &expected);
            text += &section("Given", &given);
        } else {
            if let Some(expected) = expected {
                let has_others = self.generated.profile().is_some() && !is_exact;
                let heading =
                    if !has_others { "Expected" } else { "Expected a winning answer, such as" };
                text += &section(heading, &excerpt::start_of(&expected));
            }
            text += &section("Given", &excerpt::start_of(&given));
        }
        if !failure.errors.is_empty() {
            let errors = String::from_utf8_lossy(&failure.errors);
            text += &section("Its standard error", &excerpt::end_of(&errors));
        }
        text
    }

    fn tried(&self) -> String {
        match self.generated {
            Generated::Cases { profile, seed } => {
                format!("{} (--seed {seed})", counted(self.count, profile.noun))
            }
            Generated::Seeds { are_used: false, .. } => counted(self.count, "input"),
            Generated::Seeds { first, .. } => {
                let last = first + (self.count as u64 - 1);
                format!("{} ({first} to {last})", counted(self.count, "seed"))
            }
        }
    }
}

fn section(heading: &str, lines: &[String]) -> String {
    match lines {
        [] => format!("\n\n{heading}: nothing"),
        _ => format!("\n\n{heading}:\n{}", lines.join("\n")),
    }
}
