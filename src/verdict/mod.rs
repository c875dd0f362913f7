//! Judges a whole answer file against a whole input, for any puzzle, in constant memory.

mod layout;

use std::cell::RefCell;
use std::io::Read;

use layout::{Layout, Tap};

use crate::puzzle::{Fault, Marks, Puzzle};
use crate::text::{Cases, InputError, Scanner, counted};

/// How closely an answer with the right content must keep the contest's layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Any form that the tool can read.
    Content,
    /// The contest's lines, with any line ends and trailing blanks.
    Lines,
    Bytes,
}

pub(crate) enum Verdict {
    Accepted {
        cases: u64,
        marks: Option<Marks>,
        /// A departure from the contest's lines that was let through.
        slip: Option<String>,
    },
    Wrong(String),
    Malformed(InputError),
    /// Right in content, but not in layout.
    Slip(String),
}

/// Why there is no verdict.
pub(crate) enum Unjudged {
    BadInput(InputError),
    Undecided(String),
}

impl Verdict {
    /// The verdict on one line.
    pub fn describe<P: Puzzle>(&self) -> String {
        match self {
            Self::Accepted { marks: Some(marks), .. } => {
                format!(
                    "Accepted: {}",
                    counted(marks.cost, P::PROFILE.cost_noun.unwrap_or_default())
                )
            }
            Self::Accepted { cases, .. } => {
                format!("Accepted: {}", counted(cases, P::PROFILE.noun))
            }
            Self::Wrong(reason) => format!("Wrong answer: {reason}"),
            Self::Malformed(error) => format!("Malformed answer: {error}"),
            Self::Slip(reason) => format!("Layout slip: the content is right, but {reason}"),
        }
    }
}

pub(crate) fn judge<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: impl Read,
    strictness: Strictness,
) -> Result<Verdict, Unjudged> {
    let layout = RefCell::new(Layout::new(strictness == Strictness::Bytes));
    let mut scanner = Scanner::new(Tap(answer, &layout));
    let (mut solver, mut text) = (P::Solver::default(), Vec::new());
    let (mut count, mut marks) = (0, None);
    for case in cases {
        let case = case.map_err(Unjudged::BadInput)?;
        count += 1;
        text.clear();
        let subject = || format!("case {count}");
        marks = match P::judge(&mut solver, &case, &mut scanner, &mut text) {
            Ok(marks) => marks,
            Err(Fault::Undecided(reason)) => {
                return Err(Unjudged::Undecided(format!("{}: {reason}", subject())));
            }
            Err(Fault::Wrong(reason)) if P::PROFILE.is_exact() => {
                return Ok(Verdict::Wrong(format!("{}: {reason}", subject())));
            }
            Err(Fault::Malformed(error)) if P::PROFILE.is_exact() => {
                return Ok(Verdict::Malformed(error.about(&subject())));
            }
            Err(Fault::Wrong(reason)) => return Ok(Verdict::Wrong(reason)),
            Err(Fault::Malformed(error)) => return Ok(Verdict::Malformed(error)),
        };
        layout.borrow_mut().expect(&text);
    }
    match scanner.next() {
        Ok(None) => {}
        Ok(Some(extra)) => {
            return Ok(Verdict::Malformed(
                scanner.error(extra, "text after the last case's answer"),
            ));
        }
        Err(error) => return Ok(Verdict::Malformed(error)),
    }
    let slip = layout.borrow_mut().finish();
    Ok(match slip {
        Some(slip) if strictness != Strictness::Content => Verdict::Slip(slip),
        slip => Verdict::Accepted { cases: count, marks, slip },
    })
}
