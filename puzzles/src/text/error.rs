//! An error with a position in the input, and the escaping of input that messages quote.

use std::fmt;

use super::decode::ENCODING_ERROR;
use super::token::Token;

/// The number of bytes that a message quotes on each side of the error's position.
const CONTEXT: usize = 48;

/// Input that is wrong, ambiguous or past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: String,
    place: Option<Place>,
}

/// A position in a text. `excerpt` holds the escaped text of its line: before the token, the token
/// itself, and after the token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    line: u64,
    column: u64,
    excerpt: [String; 3],
}

impl Place {
    /// Returns the position of `token`. `text` is the input without its first `dropped` bytes.
    pub fn of(token: Token, text: &[u8], dropped: u64) -> Self {
        let column = token.start - token.line_start + 1;
        let mut place = Self { line: token.line, column, excerpt: Default::default() };
        let Some(start) = token.start.checked_sub(dropped) else { return place };
        let (before, rest) = text.split_at(start as usize);
        let (at, after) = rest.split_at(token.len);
        let before = &before[token.line_start.saturating_sub(dropped) as usize..];
        let after = after.split(|&byte| byte == b'\n').next().unwrap_or_default();
        place.column -= before.iter().filter(|&&byte| byte & 0xc0 == 0x80).count() as u64;
        let show = |bytes: &[u8]| printable(&String::from_utf8_lossy(bytes).replace('\t', " "));
        let cut = |bytes: &[u8]| if bytes.len() > CONTEXT { "…" } else { "" };
        place.excerpt = [
            cut(before).to_owned() + &show(&before[before.len().saturating_sub(CONTEXT)..]),
            quote(at),
            show(&after[..after.len().min(CONTEXT)]) + cut(after),
        ];
        place
    }

    /// The place just after `text`, which starts `offset` bytes into the given line.
    pub fn after(text: &[u8], line: u64, offset: u64) -> Self {
        let line = line + text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        let last_break = text.iter().rposition(|&byte| byte == b'\n');
        let line_start = last_break.map_or(0, |index| offset + index as u64 + 1);
        let start = offset + text.len() as u64;
        Self::of(Token { start, line_start, len: 0, line, starts_line: false }, text, offset)
    }
}

impl InputError {
    #[doc(hidden)]
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), place: None }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_cause(mut self, cause: &str) -> Self {
        // A wrong encoding explains any other fault at the same place.
        if !self.0.cause.starts_with(ENCODING_ERROR) {
            cause.clone_into(&mut self.0.cause);
        }
        self
    }

    /// Prefixes the cause with `subject`, which names a part of the input.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// What is wrong, without the line and column.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The line, from 1, if the input was text.
    pub fn line(&self) -> Option<u64> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, from 1, if the input was text.
    pub fn column(&self) -> Option<u64> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// Returns a message of several lines, with the input's name and an excerpt that marks the
    /// error. Control characters are escaped, so the message is safe to print.
    pub fn annotated(&self, name: &str) -> String {
        let name = printable(name);
        let Some(Place { line, column, excerpt: [before, at, after] }) = &self.0.place else {
            return format!("{name}: {self}");
        };
        let gutter = " ".repeat(line.to_string().len());
        let heading = format!("{self}\n{gutter}--> {name}:{line}:{column}");
        if before.is_empty() && at.is_empty() {
            return heading;
        }
        let indent = " ".repeat(before.chars().count());
        let carets = "^".repeat(at.chars().count().max(1));
        format!("{heading}\n{gutter} |\n{line} | {before}{at}{after}\n{gutter} | {indent}{carets}")
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.0.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for InputError {}

/// Escapes every character that could control a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    // Nearly all text is plain ASCII, and this test for it is vectorised.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Shortens and escapes a piece of input, so that a message can quote it.
pub(super) fn quote(bytes: &[u8]) -> String {
    const MAX_CHARS: usize = 24;
    let text = String::from_utf8_lossy(bytes).replace('\t', " ");
    match text.char_indices().nth(MAX_CHARS) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(&text),
    }
}

/// Formats a count with its noun, such as "1 row" or "2 rows".
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
