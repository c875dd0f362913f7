//! Turns bytes into UTF-8 with `\n` line ends and plain punctuation.
//!
//! `encoding_rs` decodes, and follows a byte-order mark. It detects nothing else, which leaves two
//! forms to be told here: UTF-16 without a mark, and Windows-1252.

use std::io::{self, Read};

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK: usize = 64 * 1024;
/// A malformed sequence may have begun this many bytes before the read that shows it up.
const LOOK_BACK: usize = 6;

pub(super) struct Decoder<'a> {
    reader: Box<dyn Read + 'a>,
    decoder: Option<encoding_rs::Decoder>,
    raw: Vec<u8>,
    /// How many bytes at the start of `raw` are from earlier reads.
    kept: usize,
    decoded: String,
    after_carriage_return: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            decoder: None,
            raw: vec![0; CHUNK],
            kept: 0,
            decoded: String::new(),
            after_carriage_return: false,
        }
    }

    /// Appends what one read gives, which may be nothing. False once the input has ended.
    pub fn read_into(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let count = match self.reader.read(&mut self.raw[self.kept..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            other => other?,
        };
        let filled = self.kept + count;
        if filled >= 2 || count == 0 {
            self.decode(filled, count == 0);
            self.simplify_into(text);
        }
        self.kept = filled.min(LOOK_BACK);
        self.raw.copy_within(filled - self.kept..filled, 0);
        Ok(count > 0)
    }

    fn decode(&mut self, filled: usize, is_last: bool) {
        let raw = &self.raw[..filled];
        let mut used = if self.decoder.is_some() { self.kept } else { 0 };
        let decoder = self.decoder.get_or_insert_with(|| match raw {
            [1..=0x7f, 0, ..] => UTF_16LE.new_decoder(),
            [0, 1..=0x7f, ..] => UTF_16BE.new_decoder(),
            _ => UTF_8.new_decoder(),
        });
        let decoded = &mut self.decoded;
        decoded.clear();
        loop {
            decoded.reserve(filled + 16);
            let (result, count) =
                decoder.decode_to_string_without_replacement(&raw[used..], decoded, is_last);
            used += count;
            let malformed = match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => continue,
                DecoderResult::Malformed(length, after) => {
                    let end = used.saturating_sub(after.into());
                    &raw[end.saturating_sub(length.into())..end]
                }
            };
            if decoder.encoding() == UTF_8 {
                decoded.push_str(&WINDOWS_1252.decode_without_bom_handling(malformed).0);
            } else if !malformed.trim_ascii().is_empty() {
                // A shell may add a one-byte line end; any other half character shows a cut file.
                decoded.push(char::REPLACEMENT_CHARACTER);
            }
        }
    }

    fn simplify_into(&mut self, text: &mut Vec<u8>) {
        // Without an early exit this check is vectorised, and clean input is only copied.
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n');
        let bytes = self.decoded.as_bytes();
        if !self.after_carriage_return && bytes.iter().fold(true, |all, &b| all & is_plain(b)) {
            return text.extend_from_slice(bytes);
        }
        for character in self.decoded.chars() {
            let follows_return =
                std::mem::replace(&mut self.after_carriage_return, character == '\r');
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_may_end_anywhere() {
        for (bytes, expected) in [
            (&b"\xef\xbb\xbfa\xe2\x80\x931\r\nb"[..], "a-1\nb"),
            (b"\x93Donn\xe9es\x94\xa0\x85\x961 \xe9\x80", "\"Données\" ...-1 é€"),
            (b"\xef\xbbx", "ï»x"),
            (b"\xff\xfea\0\x3d\xd8\x00\xde\n", "a😀"),
            (b"\0a\0\r\0b", "a\nb"),
            (b"a\0b", "a\u{fffd}"),
            (b"a", "a"),
        ] {
            for cut in 0..=bytes.len() {
                let mut decoder = Decoder::new(bytes[..cut].chain(&bytes[cut..]));
                let mut text = Vec::new();
                while decoder.read_into(&mut text).unwrap() {}
                assert_eq!(String::from_utf8(text).unwrap(), expected, "cut at {cut}");
            }
        }
    }
}
