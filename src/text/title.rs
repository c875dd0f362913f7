//! Passes over what stands above the data: "Sample Input", "Seed = 12", "Grid size = 20".
//!
//! Only words are passed over, and only words that come before any data. A row with a typing
//! slip is not a word, so it is refused where it stands rather than dropped.

use super::error::InputError;
use super::scanner::{Scanner, is_separator, parse_number};

const MOST_TITLE_LINES: usize = 20;
const LONGEST_TITLE: usize = 500;

/// What one line turned out to be.
enum Line {
    /// A title of this many bytes.
    Title(usize),
    /// Data, after this many bytes of title.
    Data(usize),
}

impl Scanner<'_> {
    /// Moves to the first data. `is_data` recognises the tokens, other than numbers, that are data.
    pub fn skip_title(&mut self, is_data: impl Fn(&[u8]) -> bool) -> Result<(), InputError> {
        for _ in 0..MOST_TITLE_LINES {
            if !self.skip_separators(true)? {
                break;
            }
            match self.classify_line(&is_data)? {
                Line::Title(length) => self.skip_bytes(length),
                Line::Data(title_length) => {
                    self.skip_bytes(title_length);
                    break;
                }
            }
        }
        Ok(())
    }

    fn classify_line(&mut self, is_data: impl Fn(&[u8]) -> bool) -> Result<Line, InputError> {
        let (mut title_end, mut numbers) = (0, 0);
        let (mut piece, mut last_word) = (Vec::new(), Vec::new());
        for offset in 0..LONGEST_TITLE {
            let byte = self.peek_byte(offset)?.unwrap_or(b'\n');
            if byte.is_ascii_control() && byte != b'\n' {
                let cause = "a control character: this is not a text file";
                return Err(self.error(self.here(0).part(offset, 1), cause));
            }
            if !(is_separator(byte) || byte == b'=' || byte == b':') {
                piece.push(byte.to_ascii_uppercase());
                continue;
            }
            if parse_number(&piece).is_some() {
                if last_word == b"SEED" {
                    last_word.clear();
                    title_end = offset;
                } else {
                    numbers += 1;
                }
            } else if !piece.is_empty() {
                if is_data(&piece) || (title_end == 0 && !is_word(&piece)) {
                    break;
                }
                (title_end, numbers) = (offset, 0);
                last_word.clone_from(&piece);
            }
            piece.clear();
            if title_end > 0 && numbers == 0 && byte != b'\n' {
                title_end = offset + 1;
            }
            // One number after the words is theirs ("Example 2"), unless they announce the size.
            let announces_size = [&b"SIZE"[..], b"SIDE", b"N"].contains(&&last_word[..]);
            if numbers >= 4 || (numbers > 0 && announces_size) {
                break;
            }
            if byte == b'\n' {
                let is_title = title_end > 0 && numbers < 2;
                return Ok(if is_title { Line::Title(offset) } else { Line::Data(title_end) });
            }
        }
        Ok(Line::Data(title_end))
    }
}

/// Whether a piece can open a title: it has letters to spare, or is a rule or a heading mark.
fn is_word(piece: &[u8]) -> bool {
    let letters = piece.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    piece == b"N" || letters.count() >= 2 || piece.iter().all(|byte| b"#-*_~/>".contains(byte))
}
