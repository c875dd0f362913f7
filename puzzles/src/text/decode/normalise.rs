//! Normalises a stream of UTF-8 for the scanner: `\n` ends every line, and punctuation is ASCII.

use std::io::{self, Read};

use super::{encoding_error, split_valid};

const CHUNK_BYTES: usize = 64 * 1024;

pub(in crate::text) enum ReadError {
    Io(io::Error),
    /// The bytes after the text read so far cannot be decoded. Holds the message.
    Encoding(String),
}

pub(in crate::text) struct Normaliser<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The length in bytes of an incomplete character that the last read left at the start of
    /// `buffer`.
    pending: usize,
    after_carriage_return: bool,
    /// The error is delayed until the text before it is used, so that earlier cases are answered.
    encoding_error: Option<String>,
}

impl<'a> Normaliser<'a> {
    pub fn new(utf8: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(utf8),
            buffer: vec![0; CHUNK_BYTES],
            pending: 0,
            after_carriage_return: false,
            encoding_error: None,
        }
    }

    /// Whether the next call of [`read_into`](Self::read_into) will fail without reading.
    pub fn has_failed(&self) -> bool {
        self.encoding_error.is_some()
    }

    /// Appends the text of one read, which may be empty. Returns false at the end of the input.
    pub fn read_into(&mut self, text: &mut Vec<u8>) -> Result<bool, ReadError> {
        if let Some(message) = &self.encoding_error {
            return Err(ReadError::Encoding(message.clone()));
        }
        let count = match self.reader.read(&mut self.buffer[self.pending..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            other => other.map_err(ReadError::Io)?,
        };
        let filled = self.pending + count;
        let bytes = &self.buffer[..filled];
        // This check has no early exit, so it is vectorised, and clean input is only copied.
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n');
        if !self.after_carriage_return && bytes.iter().fold(true, |all, &b| all & is_plain(b)) {
            text.extend_from_slice(bytes);
            return Ok(count > 0);
        }
        let (valid, rest) = split_valid(bytes);
        normalise(valid, &mut self.after_carriage_return, text);
        let is_split = str::from_utf8(rest)
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none());
        if !rest.is_empty() && (count == 0 || !is_split) {
            self.encoding_error = Some(encoding_error(rest));
            return Ok(true);
        }
        self.pending = rest.len();
        self.buffer.copy_within(filled - self.pending..filled, 0);
        Ok(count > 0)
    }
}

fn normalise(decoded: &str, after_carriage_return: &mut bool, text: &mut Vec<u8>) {
    for character in decoded.chars() {
        let follows_return = std::mem::replace(after_carriage_return, character == '\r');
        let mut buffer = [0; 4];
        let plain = match character {
            '\n' if follows_return => "",
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
            // Byte-order marks, zero-width marks, soft hyphens and DOS's end-of-file mark.
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => "",
            '‘' | '’' | '“' | '”' | '„' => "\"",
            '−' | '–' | '‐' | '‑' => "-",
            '…' => "...",
            '\t' => "\t",
            blank if blank.is_whitespace() => " ",
            other => other.encode_utf8(&mut buffer),
        };
        text.extend_from_slice(plain.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::decode::decoding_reader;

    #[test]
    fn a_read_may_end_anywhere() {
        for (bytes, expected, is_valid) in [
            (&b"\xef\xbb\xbfa\xe2\x80\x931\r\nb"[..], "a-1\nb", true),
            ("“Données”\u{a0}…😀".as_bytes(), "\"Données\" ...😀", true),
            (b"\xff\xfea\0\x12\x22", "a-", true),
            (b"\xfe\xff\0a\0\r\0b", "a\nb", true),
            (b"a", "a", true),
            (b"Donn\xe9es", "Donn", false),
            (b"cut \xe2\x80", "cut ", false),
            (b"a\0b\0", "a", false),
            (b"\xff\xfea\0b", "a", false),
        ] {
            for cut in 0..=bytes.len() {
                let reader = decoding_reader(bytes[..cut].chain(&bytes[cut..]));
                let mut normaliser = Normaliser::new(reader);
                let mut text = Vec::new();
                while let Ok(true) = normaliser.read_into(&mut text) {}
                let found = (String::from_utf8(text).unwrap(), !normaliser.has_failed());
                assert_eq!(found, (expected.into(), is_valid), "cut at {cut}");
            }
        }
    }
}
