//! Decoding by the standard library, for the contest programs: the tables of `encoding_rs` would
//! take Black and White's past its limit of 1 MB.

use super::encoding::{Encoding, Transcode};

pub(in crate::text) struct Transcoder {
    encoding: Encoding,
    /// How many of the bytes seen wait for the rest of their character.
    pending: usize,
}

impl Transcode for Transcoder {
    fn new(encoding: Encoding) -> Self {
        Self { encoding, pending: 0 }
    }

    fn append(&mut self, raw: &[u8], seen: usize, is_last: bool, text: &mut String) {
        let raw = &raw[seen - self.pending..];
        self.pending = match self.encoding {
            Encoding::Utf8 => append_utf8(raw, is_last, text),
            Encoding::Utf16Le => append_utf16(raw, u16::from_le_bytes, is_last, text),
            Encoding::Utf16Be => append_utf16(raw, u16::from_be_bytes, is_last, text),
        };
    }
}

/// Returns the number of bytes left pending.
fn append_utf8(raw: &[u8], is_last: bool, text: &mut String) -> usize {
    if let Ok(valid) = str::from_utf8(raw) {
        text.push_str(valid);
        return 0;
    }
    let mut chunks = raw.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        text.push_str(chunk.valid());
        let invalid = chunk.invalid();
        if chunks.peek().is_none() && !is_last && invalid.first() >= Some(&0xc2) {
            return invalid.len();
        }
        // Windows-1252 is Latin-1 but for punctuation and letters that no puzzle's data has.
        text.extend(invalid.iter().map(|&byte| match byte {
            0x85 => '…',
            0x84 | 0x91..=0x94 => '"',
            0x96 => '-',
            0x80..=0x9f => char::REPLACEMENT_CHARACTER,
            _ => char::from(byte),
        }));
    }
    0
}

/// Returns the number of bytes left pending. No data needs a surrogate pair that a read splits.
fn append_utf16(raw: &[u8], unit: fn([u8; 2]) -> u16, is_last: bool, text: &mut String) -> usize {
    let (pairs, odd_byte) = raw.as_chunks::<2>();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    text.extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
    if is_last && !odd_byte.trim_ascii().is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    odd_byte.len()
}
