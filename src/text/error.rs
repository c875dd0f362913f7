//! The error that points at input, and the escaping that keeps input harmless in messages.

use std::fmt;

/// Input that is wrong, ambiguous or past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: String,
    place: Option<Place>,
}

/// A spot in a text, with the printable text before, at and after it on its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub line: u64,
    pub column: u64,
    pub excerpt: [String; 3],
}

impl InputError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), place: None }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_cause(mut self, cause: &str) -> Self {
        cause.clone_into(&mut self.0.cause);
        self
    }

    /// Says which part of the input the cause is about.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// What is wrong, without the place.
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

    /// The message with the name of the input and the text pointed at, over several lines.
    /// Control characters are escaped, so it is safe to print.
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

/// `text` with everything that could steer a terminal, or reorder a line, spelled as an escape.
pub(crate) fn printable(text: &str) -> String {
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

/// The start of a piece of input, fit to quote in a message.
pub(super) fn quote(bytes: &[u8]) -> String {
    const MOST: usize = 24;
    let text = String::from_utf8_lossy(bytes).replace('\t', " ");
    match text.char_indices().nth(MOST) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(&text),
    }
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
