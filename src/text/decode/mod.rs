//! Turns bytes into UTF-8 with `\n` line ends and plain punctuation.

mod encoding;
#[cfg(feature = "cli")]
mod full;
#[cfg(any(test, not(feature = "cli")))]
mod small;

use std::io::{self, Read};

use encoding::{Encoding, Transcode};
#[cfg(feature = "cli")]
use full::Transcoder;
#[cfg(not(feature = "cli"))]
use small::Transcoder;

const CHUNK: usize = 64 * 1024;
/// A character, whole or malformed, may have begun this many bytes before the read that ends it.
const LOOK_BACK: usize = 6;

pub(super) struct Decoder<'a, T = Transcoder> {
    reader: Box<dyn Read + 'a>,
    transcoder: Option<T>,
    raw: Vec<u8>,
    /// How many bytes at the start of `raw` are from earlier reads.
    kept: usize,
    decoded: String,
    after_carriage_return: bool,
}

impl<'a, T: Transcode> Decoder<'a, T> {
    pub fn new(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            transcoder: None,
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
            let raw = &self.raw[..filled];
            let seen = if self.transcoder.is_some() { self.kept } else { 0 };
            let transcoder = self.transcoder.get_or_insert_with(|| T::new(Encoding::of(raw)));
            self.decoded.clear();
            transcoder.append(raw, seen, count == 0, &mut self.decoded);
            self.simplify_into(text);
        }
        self.kept = filled.min(LOOK_BACK);
        self.raw.copy_within(filled - self.kept..filled, 0);
        Ok(count > 0)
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
        decodes_at_every_cut::<Transcoder>();
        decodes_at_every_cut::<small::Transcoder>();
    }

    fn decodes_at_every_cut<T: Transcode>() {
        for (bytes, expected) in [
            (&b"\xef\xbb\xbfa\xe2\x80\x931\r\nb"[..], "a-1\nb"),
            (b"\x93Donn\xe9es\x94\xa0\x85\x961 \xe9", "\"Données\" ...-1 é"),
            (b"\xef\xbbx", "ï»x"),
            (b"\xff\xfea\0\x12\x22\n", "a-"),
            (b"\0a\0\r\0b", "a\nb"),
            (b"a\0b", "a\u{fffd}"),
            (b"a", "a"),
        ] {
            for cut in 0..=bytes.len() {
                let mut decoder = Decoder::<T>::new(bytes[..cut].chain(&bytes[cut..]));
                let mut text = Vec::new();
                while decoder.read_into(&mut text).unwrap() {}
                assert_eq!(String::from_utf8(text).unwrap(), expected, "cut at {cut}");
            }
        }
    }
}
