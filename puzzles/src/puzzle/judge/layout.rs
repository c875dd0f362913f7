//! Checks an answer's layout (spacing, line breaks and spelling). The answer's bytes are compared,
//! as they are read, with the same content in the contest's exact format.

use std::cell::RefCell;
use std::io::{self, Read};

use super::comparison::{Comparison, MAX_UNCOMPARED, Spacing};
use crate::puzzle::ContestReader;

/// How closely an answer with the right content must keep the contest's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Any form that the tool can read.
    Content,
    /// The tokens must match the contest's format, as Kattis's default validator compares them.
    Tokens {
        case_sensitive: bool,
        space_sensitive: bool,
    },
    /// The lines must match the contest's format. Any line endings and trailing blanks are allowed.
    Lines,
    /// Exactly what the contest's own judge accepts.
    Contest,
    Bytes,
}

/// The first place where an answer differs from the contest's layout.
pub(super) struct LayoutErrors {
    /// A difference that the strictness does not allow.
    pub refused: Option<String>,
    /// A difference that the contest's judge would reject, even if the strictness allows it.
    pub forgiven: Option<String>,
}

pub(super) struct Layout {
    strictness: Strictness,
    /// This becomes `None` when the content is wrong, because the layout then does not matter.
    comparison: Option<Comparison>,
    contest_reader: Option<ContestReader>,
    /// The answer as it was read. It is kept only if the puzzle has a [`ContestReader`].
    given: Vec<u8>,
    /// The answer in the contest's exact format. It is kept only if there is a [`ContestReader`].
    wanted: Vec<u8>,
}

/// A reader that also gives everything that it reads to a `Layout`.
pub(super) struct Tee<'a, R>(pub R, pub &'a RefCell<Layout>);

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let mut layout = self.1.borrow_mut();
        if let Some(comparison) = &mut layout.comparison {
            comparison.give(&buffer[..count]);
        }
        if layout.contest_reader.is_some() && layout.given.len() < MAX_UNCOMPARED {
            layout.given.extend(&buffer[..count]);
        }
        Ok(count)
    }
}

impl Layout {
    pub fn new(strictness: Strictness, contest_reader: Option<ContestReader>) -> Self {
        let comparison = match strictness {
            Strictness::Content | Strictness::Lines => Comparison::new(Spacing::Lines, true),
            Strictness::Contest | Strictness::Bytes => Comparison::new(Spacing::Exact, true),
            Strictness::Tokens { case_sensitive, space_sensitive } => {
                let spacing = if space_sensitive { Spacing::Exact } else { Spacing::Any };
                Comparison::new(spacing, case_sensitive)
            }
        };
        let comparison = Some(comparison);
        Self { strictness, comparison, contest_reader, given: Vec::new(), wanted: Vec::new() }
    }

    /// Adds the next answer in the contest's exact format.
    pub fn expect(&mut self, text: &[u8]) {
        if let Some(comparison) = &mut self.comparison {
            comparison.expect(text);
        }
        if self.contest_reader.is_some() {
            self.wanted.extend(text);
        }
    }

    pub fn abandon(&mut self) {
        self.comparison = None;
    }

    /// Call it once the whole answer has been read.
    pub fn finish(&mut self, title_line: Option<u64>) -> LayoutErrors {
        let difference = match title_line {
            Some(line) => Some(format!("line {line} has other text before the answer")),
            None => self.comparison.take().and_then(Comparison::finish),
        };
        let objection = match self.contest_reader {
            Some(read) => read(&self.given, &self.wanted),
            None => difference.clone(),
        };
        let refused = match self.strictness {
            Strictness::Content => None,
            // An answer that the contest's own judge accepts is never rejected here.
            Strictness::Lines => difference.and(objection.clone()),
            Strictness::Contest => objection.clone(),
            Strictness::Tokens { .. } | Strictness::Bytes => difference,
        };
        LayoutErrors { refused, forgiven: objection }
    }
}
