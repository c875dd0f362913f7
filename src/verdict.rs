//! Judges a whole answer file against a whole input, for any puzzle, in constant memory.

use std::fs::File;
use std::io::{self, BufReader, Bytes, Read};
use std::iter::Peekable;
use std::path::Path;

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
    UnreadableAnswer(io::Error),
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
    answer: &Path,
    strictness: Strictness,
) -> Result<Verdict, Unjudged> {
    let open = || File::open(answer).map_err(Unjudged::UnreadableAnswer);
    let mut scanner = Scanner::new(open()?);
    let mut layout = Layout::new(open()?, strictness == Strictness::Bytes);
    let (mut solver, mut text) = (P::Solver::default(), Vec::new());
    let (mut count, mut marks, mut slip) = (0, None, None);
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
        slip = slip.or_else(|| layout.expect(&text).err());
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
    Ok(match slip.or_else(|| layout.expect_end().err()) {
        Some(slip) if strictness != Strictness::Content => Verdict::Slip(slip),
        slip => Verdict::Accepted { cases: count, marks, slip },
    })
}

/// Compares an answer's bytes with the contest's spelling of the same content.
struct Layout {
    bytes: Peekable<Bytes<BufReader<File>>>,
    is_strict: bool,
    line: u64,
    column: u64,
}

impl Layout {
    fn new(answer: File, is_strict: bool) -> Self {
        Self { bytes: BufReader::new(answer).bytes().peekable(), is_strict, line: 1, column: 1 }
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        self.bytes.next_if(|byte| byte.as_ref().is_ok_and(|&byte| wanted(byte))).is_some()
    }

    fn expect(&mut self, text: &[u8]) -> Result<(), String> {
        for &wanted in text {
            let is_there = if wanted == b'\n' && !self.is_strict {
                while self.take_if(|byte| byte == b' ' || byte == b'\t') {}
                self.take_if(|byte| byte == b'\r') | self.take_if(|byte| byte == b'\n')
                    || self.bytes.peek().is_none()
            } else {
                self.take_if(|byte| byte == wanted)
            };
            if !is_there {
                return Err(self.slip(Some(wanted)));
            }
            (self.line, self.column) =
                if wanted == b'\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        Ok(())
    }

    fn expect_end(&mut self) -> Result<(), String> {
        while !self.is_strict && self.take_if(|byte| byte.is_ascii_whitespace()) {}
        if self.bytes.peek().is_none() { Ok(()) } else { Err(self.slip(None)) }
    }

    fn slip(&mut self, wanted: Option<u8>) -> String {
        let name = |byte: Option<u8>| match byte {
            None => "the end of the file".into(),
            Some(b'\n') => "a line break".into(),
            Some(b'\r') => "a carriage return".into(),
            Some(b' ') => "a space".into(),
            Some(byte) => format!("'{}'", byte.escape_ascii()),
        };
        let found = name(self.bytes.next().and_then(Result::ok));
        format!(
            "line {}, column {} has {found} where the judge wants {}",
            self.line,
            self.column,
            name(wanted)
        )
    }
}
