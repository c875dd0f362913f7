//! Turns bytes in any common encoding into UTF-8 with `\n` line ends and plain punctuation.

use std::io::{self, Read};

const CHUNK: usize = 64 * 1024;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder<'a> {
    reader: Box<dyn Read + 'a>,
    raw: Vec<u8>,
    /// How many bytes at the start of `raw` wait for the rest of their character.
    pending: usize,
    encoding: Option<Encoding>,
    after_carriage_return: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            raw: vec![0; CHUNK],
            pending: 0,
            encoding: None,
            after_carriage_return: false,
        }
    }

    /// Appends what one read gives, which may be nothing. False once the input has ended.
    pub fn read_into(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let count = match self.reader.read(&mut self.raw[self.pending..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            other => other?,
        };
        let (filled, ended) = (self.pending + count, count == 0);
        let raw = &self.raw[..filled];
        if self.encoding.is_none() && (filled >= 2 || ended) {
            self.encoding = Some(sniff(raw));
        }
        let mut sink = Sink { text, after_carriage_return: &mut self.after_carriage_return };
        let used = match self.encoding {
            None => 0,
            Some(Encoding::Utf8) => sink.push_utf8(raw, ended),
            Some(Encoding::Utf16(unit)) => sink.push_utf16(raw, unit, ended),
        };
        self.raw.copy_within(used..filled, 0);
        self.pending = filled - used;
        Ok(!ended)
    }
}

fn sniff(start: &[u8]) -> Encoding {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Encoding::Utf16(u16::from_be_bytes),
        _ => Encoding::Utf8,
    }
}

struct Sink<'a> {
    text: &'a mut Vec<u8>,
    after_carriage_return: &'a mut bool,
}

impl Sink<'_> {
    /// Returns the number of bytes used.
    fn push_utf8(&mut self, raw: &[u8], ended: bool) -> usize {
        // Without an early exit this check is vectorised, and clean input is only copied.
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n');
        if !*self.after_carriage_return && raw.iter().fold(true, |all, &b| all & is_plain(b)) {
            self.text.extend_from_slice(raw);
            return raw.len();
        }
        let mut used = 0;
        for chunk in raw.utf8_chunks() {
            chunk.valid().chars().for_each(|character| self.push(character));
            used += chunk.valid().len();
            let invalid = chunk.invalid();
            let may_continue = invalid.first().is_some_and(|&lead| lead >= 0xc2);
            if may_continue && used + invalid.len() == raw.len() && !ended {
                break;
            }
            invalid.iter().for_each(|&byte| self.push(windows_1252(byte)));
            used += invalid.len();
        }
        used
    }

    /// Returns the number of bytes used.
    fn push_utf16(&mut self, raw: &[u8], unit: fn([u8; 2]) -> u16, ended: bool) -> usize {
        let (pairs, odd_byte) = raw.as_chunks::<2>();
        // No puzzle's text needs surrogate pairs, so one that a read splits may be lost.
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            self.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        // A shell may add a one-byte line end; any other half character shows a cut file.
        if ended && !odd_byte.trim_ascii().is_empty() {
            self.push(char::REPLACEMENT_CHARACTER);
        }
        2 * pairs.len()
    }

    fn push(&mut self, character: char) {
        let follows_return = std::mem::replace(self.after_carriage_return, character == '\r');
        let mut buffer = [0; 4];
        let plain = match character {
            '\n' if follows_return => "",
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
            // Byte-order marks, zero-width marks, soft hyphens and DOS's end-of-file mark.
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => "",
            '‘' | '’' | '“' | '”' | '„' => "\"",
            '−' | '–' | '‐' | '‑' => "-",
            '…' => "...",
            blank if blank.is_whitespace() => " ",
            other => other.encode_utf8(&mut buffer),
        };
        self.text.extend_from_slice(plain.as_bytes());
    }
}

/// A byte that is not UTF-8 is most likely from Windows' old code page.
fn windows_1252(byte: u8) -> char {
    match byte {
        0x85 => '…',
        0x91..=0x94 => '"',
        0x96 => '-',
        _ => char::from(byte),
    }
}
