//! Reads answers in the JSON format that Gridwright's solver writes.

use std::io::{self, Read};

use serde::de::DeserializeOwned;

use super::error::{InputError, printable};
use super::scanner::Scanner;
use super::title::Title;
use super::title_line::Vocabulary;
use super::token::{Token, is_separator};

/// The reader looks this many bytes ahead for an object's first key, to allow for indentation.
const LOOK_AHEAD: usize = 256;

impl Scanner<'_> {
    /// Skips an answer's title. The data after the title may be a JSON object.
    pub fn skip_answer_title(&mut self, vocabulary: &Vocabulary) -> Result<Title, InputError> {
        self.skip_title_until(vocabulary, |scanner| Ok(scanner.distance_to_object()?.is_some()))
    }

    /// If a JSON object comes next, reads it and returns it with its position. An object longer
    /// than `max_bytes` is an error.
    pub fn json_object<T: DeserializeOwned>(
        &mut self,
        max_bytes: u64,
    ) -> Result<Option<(T, Token)>, InputError> {
        let Some(distance) = self.distance_to_object()? else { return Ok(None) };
        for _ in 0..distance {
            self.next_byte()?;
        }
        let start = self.here(1);
        let mut parser = serde_json::Deserializer::from_reader(Bytes(self).take(max_bytes));
        let object = T::deserialize(&mut parser).map_err(|error| {
            // serde's position is relative to the object, so it is removed. The message is also
            // shortened, because it may quote a very long string.
            let text = error.to_string();
            let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
            let cause: String = in_plain_words(cause).chars().take(120).collect();
            self.error(self.last(), format!("in the JSON: {}", printable(&cause)))
        })?;
        self.has_read_json = true;
        Ok(Some((object, start)))
    }

    /// Returns the number of bytes before the `{`, if a JSON object comes next. A key and a colon
    /// must follow, because a plain answer such as `{"0 -1", "4 2"}` also has braces.
    fn distance_to_object(&mut self) -> Result<Option<usize>, InputError> {
        let mut brace = None;
        let mut marks = Vec::new();
        for ahead in 0..LOOK_AHEAD {
            match self.peek_byte(ahead)? {
                Some(b'{') if brace.is_none() => brace = Some(ahead),
                Some(byte) if brace.is_none() && is_separator(byte) => {}
                Some(b':') => return Ok(brace.filter(|_| marks == b"\"\"")),
                Some(byte) if brace.is_some() && marks.len() <= 2 => {
                    let is_in_key =
                        marks.len() == 1 && (byte.is_ascii_alphabetic() || byte == b'_');
                    marks.extend((!is_in_key && !byte.is_ascii_whitespace()).then_some(byte));
                }
                _ => break,
            }
        }
        Ok(None)
    }
}

/// Removes the names of Rust types from serde's message, since they mean nothing to the user.
fn in_plain_words(cause: &str) -> String {
    let (found, wanted) = cause.rsplit_once(", expected ").unwrap_or_default();
    let wanted = match wanted {
        "i64" => "a whole number",
        "usize" => "a whole number from 0",
        "a tuple of size 2" => "[row, column]",
        "a sequence" => "a list",
        _ if wanted.starts_with("struct ") => "an object",
        _ => return cause.into(),
    };
    format!("{found}, expected {wanted}")
}

/// Gives the parser one byte at a time, so that it reads nothing after its object.
struct Bytes<'s, 'a>(&'s mut Scanner<'a>);

impl Read for Bytes<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        let Some(byte) = self.0.next_byte().map_err(io::Error::other)? else { return Ok(0) };
        *slot = byte;
        Ok(1)
    }
}
