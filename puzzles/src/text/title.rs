//! Skips the text above the data, such as "Sample Input", "# a comment" or "N = 3, seed = 5".
//!
//! If a title states a size or a count, the reader checks the data against it. If a title could
//! also be damaged data, it is skipped with a warning.

use super::error::InputError;
use super::scanner::Scanner;
use super::title_line::{Line, Reading, Vocabulary};
use super::token::{Token, is_separator};

const MAX_TITLE_LINES: usize = 20;
const MAX_TITLE_BYTES: usize = 2000;

/// The text above the data.
#[derive(Default)]
pub struct Title {
    /// The last title line that has no warning yet. `warn_of_missing` points at this line.
    place: Option<Token>,
    pub stated: Vec<Stated>,
}

/// A size or a count that a title states, such as "N = 3". `name` is one of `Vocabulary::names`.
#[derive(Clone, Copy)]
pub struct Stated {
    pub name: &'static str,
    pub value: i64,
    pub token: Token,
}

impl Title {
    /// Warns that the data has no size or count. The title may then be a mistyped number.
    pub fn warn_of_missing(&self, scanner: &mut Scanner, what: &str) {
        if let Some(place) = self.place {
            scanner.warn(place, format!("{what} is missing, and this line is read as a title"));
        }
    }
}

impl Scanner<'_> {
    /// Skips the title, so that the next token is data.
    pub fn skip_title(&mut self, vocabulary: &Vocabulary) -> Result<Title, InputError> {
        self.skip_title_until(vocabulary, |_| Ok(false))
    }

    /// Returns an error if the file had only a title. `data` names what was expected.
    pub fn only_title(&self, data: &str) -> Option<InputError> {
        let title = self.title.filter(|_| self.last().len == 0)?;
        Some(self.error(title, format!("no {data}, only text that is taken for a title")))
    }

    /// The error for an input that has ended before its first case.
    pub fn no_case(&self, noun: &str) -> InputError {
        self.only_title(noun).unwrap_or_else(|| self.error(self.last(), format!("no {noun}")))
    }

    /// The error for an answer that ends too early. `data` names what was expected.
    #[cfg(feature = "judge")]
    pub fn ends_early(&self, data: &str) -> InputError {
        let at_end = || self.error(self.last().end(), "the answer ends early");
        self.only_title(data).unwrap_or_else(at_end)
    }

    /// The number of the first line that has a title or a comment.
    #[cfg(feature = "judge")]
    pub fn title_line(&self) -> Option<u64> {
        self.title.map(|title| title.line)
    }

    /// Like `skip_title`, but also stops before a line at which `is_other_data` returns true.
    pub(super) fn skip_title_until(
        &mut self,
        vocabulary: &Vocabulary,
        is_other_data: fn(&mut Self) -> Result<bool, InputError>,
    ) -> Result<Title, InputError> {
        let mut title = Title::default();
        for _ in 0..MAX_TITLE_LINES {
            if is_other_data(self)? || !self.skip_separators(true)? {
                break;
            }
            let is_comment = match self.peek_byte(0)? {
                Some(b'/') => self.peek_byte(1)? == Some(b'/'),
                first => first == Some(b'#'),
            };
            let (line, length) = self.peek_line(vocabulary, is_comment)?;
            let Reading { data_start, stated, doubtful } = line.read();
            let start = self.here(0);
            let whole = start.part(0, length);
            let doubt = match (data_start, is_comment) {
                (Some(_), true) => Some("this is taken for a comment, though it looks like data"),
                (None, false) if doubtful => {
                    Some("this is taken for a title, though it could be data")
                }
                _ => None,
            };
            let data_start = data_start.filter(|_| !is_comment);
            let title_length = data_start.unwrap_or(length);
            if title_length > 0 {
                self.title.get_or_insert(start.part(0, title_length));
            }
            if let Some(doubt) = doubt {
                self.warn(whole, doubt);
            } else if title_length > 0 {
                title.place = Some(start.part(0, title_length));
            }
            let stated =
                stated.into_iter().filter(|(.., at)| !is_comment && at.end <= title_length);
            title.stated.extend(stated.map(|(name, value, at)| Stated {
                name,
                value,
                token: start.part(at.start, at.len()),
            }));
            self.skip_bytes(title_length);
            if data_start.is_some() {
                break;
            }
        }
        Ok(title)
    }

    /// Returns the next line and its length in bytes, without consuming it. Reading stops early at
    /// data, because a line of data may never end.
    fn peek_line<'v>(
        &mut self,
        vocabulary: &'v Vocabulary,
        is_comment: bool,
    ) -> Result<(Line<'v>, usize), InputError> {
        let mut line = Line::new(vocabulary);
        let mut piece = Vec::new();
        for offset in 0..MAX_TITLE_BYTES {
            let byte = self.peek_byte(offset)?.unwrap_or(b'\n');
            let is_binder = byte == b'=' || byte == b':';
            if !(is_separator(byte) || is_binder) {
                if byte.is_ascii_control() {
                    let cause = "a control character: this is not a text file";
                    return Err(self.error(self.here(0).part(offset, 1), cause));
                }
                piece.push(byte.to_ascii_uppercase());
                continue;
            }
            if !piece.is_empty() {
                line.push(std::mem::take(&mut piece), offset);
            }
            if is_binder {
                line.bind();
            }
            if byte == b'\n' || (!is_comment && line.has_reached_data()) {
                return Ok((line, offset));
            }
        }
        // The line is too long for a title, so it is treated as data and the reader reports any
        // error.
        Ok((Line::of_data(vocabulary), 0))
    }
}
