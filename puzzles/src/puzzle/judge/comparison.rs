//! Finds the first difference between two texts that arrive in pieces.

use std::collections::VecDeque;

/// The limit on the bytes of an answer that wait to be compared. One case's answer in the right
/// layout needs far fewer.
pub(super) const MAX_UNCOMPARED: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Exact,
    /// Allows any kind of line end, trailing blanks, and any number of line ends after the last
    /// line.
    Lines,
    /// Any white space between two words.
    Any,
}

pub struct Comparison {
    spacing: Spacing,
    case_sensitive: bool,
    given: Queue,
    wanted: Queue,
    after_carriage_return: bool,
    /// The line and column of the next byte, from 0. Under `Spacing::Any`, each word counts as a
    /// line.
    line: u64,
    column: u64,
    difference: Option<String>,
}

/// Bytes that wait to be compared.
#[derive(Default)]
struct Queue {
    bytes: VecDeque<u8>,
    has_word: bool,
    after_space: bool,
}

impl Queue {
    fn push(&mut self, text: &[u8], spacing: Spacing) {
        if spacing != Spacing::Any {
            return self.bytes.extend(text);
        }
        for &byte in text {
            // C's `isspace` includes the vertical tab, but Rust's `is_ascii_whitespace` does not.
            let is_space = byte.is_ascii_whitespace() || byte == 0x0b;
            if !is_space {
                self.bytes.extend((self.after_space && self.has_word).then_some(b'\n'));
                self.bytes.push_back(byte);
                self.has_word = true;
            }
            self.after_space = is_space;
        }
    }
}

impl Comparison {
    pub fn new(spacing: Spacing, case_sensitive: bool) -> Self {
        Self {
            spacing,
            case_sensitive,
            given: Queue::default(),
            wanted: Queue::default(),
            after_carriage_return: false,
            line: 0,
            column: 0,
            difference: None,
        }
    }

    pub fn give(&mut self, text: &[u8]) {
        if self.given.bytes.len() > MAX_UNCOMPARED {
            self.difference.get_or_insert_with(|| "it is padded with megabytes of blanks".into());
        }
        if self.difference.is_none() {
            self.given.push(text, self.spacing);
        }
    }

    pub fn expect(&mut self, text: &[u8]) {
        if self.difference.is_none() {
            self.wanted.push(text, self.spacing);
        }
        while self.difference.is_none()
            && !self.given.bytes.is_empty()
            && !self.wanted.bytes.is_empty()
        {
            self.compare_next();
        }
    }

    pub fn finish(mut self) -> Option<String> {
        while self.difference.is_none()
            && !(self.given.bytes.is_empty() && self.wanted.bytes.is_empty())
        {
            self.compare_next();
        }
        self.difference
    }

    fn compare_next(&mut self) {
        let wanted = self.wanted.bytes.front().copied();
        let given = self.given.bytes.pop_front();
        let forgives = self.spacing == Spacing::Lines;
        let follows_return =
            std::mem::replace(&mut self.after_carriage_return, given == Some(b'\r'));
        match (wanted, given) {
            (_, Some(b'\n')) if forgives && follows_return => return,
            (Some(b'\n') | None, Some(b' ' | b'\t')) | (None, Some(b'\r' | b'\n')) if forgives => {
                return;
            }
            (Some(b'\n'), Some(b'\r') | None) if forgives => {}
            _ if wanted == given => {}
            (Some(wanted), Some(given))
                if !self.case_sensitive && wanted.eq_ignore_ascii_case(&given) => {}
            _ => self.difference = Some(self.describe(given, wanted)),
        }
        self.column += 1;
        if self.wanted.bytes.pop_front() == Some(b'\n') {
            self.line += 1;
            self.column = 0;
        }
    }

    #[cold]
    fn describe(&self, given: Option<u8>, wanted: Option<u8>) -> String {
        let by_words = self.spacing == Spacing::Any;
        let name = |byte: Option<u8>| match byte {
            None => "the end of the file".into(),
            Some(b'\n') if by_words => "white space".into(),
            Some(b'\n') => "a line break".into(),
            Some(b'\r') => "a carriage return".into(),
            Some(b' ') => "a space".into(),
            Some(b'\t') => "a tab".into(),
            Some(0xef | 0xfe | 0xff) if self.line + self.column == 0 => "a byte-order mark".into(),
            Some(0x80..) => "a character outside ASCII".into(),
            Some(b'"') => "'\"'".into(),
            Some(byte) => format!("'{}'", byte.escape_ascii()),
        };
        let place = match by_words {
            true => format!("word {}", self.line + 1),
            false => format!("line {}, column {}", self.line + 1, self.column + 1),
        };
        format!("{place} has {} where the judge wants {}", name(given), name(wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spacing_forgives_its_own_share() {
        for (given, passes) in [
            ("a b\nc\n", [true, true, true]),
            ("a b \t\r\nc", [false, true, true]),
            ("\n a\n\nb c\n\n", [false, false, true]),
            ("ab\nc\n", [false, false, false]),
            ("a b\nC\n", [false, false, false]),
        ] {
            let found = [Spacing::Exact, Spacing::Lines, Spacing::Any].map(|spacing| {
                let mut comparison = Comparison::new(spacing, true);
                given.as_bytes().chunks(2).for_each(|piece| comparison.give(piece));
                comparison.expect(b"a b\n");
                comparison.expect(b"c\n");
                comparison.finish().is_none()
            });
            assert_eq!(found, passes, "{given:?}");
        }
    }
}
