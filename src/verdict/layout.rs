//! Compares an answer's bytes, as they stream by, with the contest's spelling of the same content.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};

/// Far more than one case's answer takes when it is laid out right.
const MOST_UNCOMPARED: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Layout {
    /// Whether line ends and trailing blanks count too.
    is_strict: bool,
    given: VecDeque<u8>,
    wanted: VecDeque<u8>,
    after_carriage_return: bool,
    /// Of the next byte, both from 0.
    line: u64,
    column: u64,
    slip: Option<String>,
}

/// A reader that shows a `Layout` all that passes through it.
pub(super) struct Tap<'a, R>(pub R, pub &'a RefCell<Layout>);

impl<R: Read> Read for Tap<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, mut layout) = (self.0.read(buffer)?, self.1.borrow_mut());
        if layout.given.len() > MOST_UNCOMPARED {
            layout.slip.get_or_insert_with(|| "it is padded with megabytes of blanks".into());
        }
        if layout.slip.is_none() {
            layout.given.extend(&buffer[..count]);
        }
        Ok(count)
    }
}

impl Layout {
    pub fn new(is_strict: bool) -> Self {
        Self { is_strict, ..Self::default() }
    }

    /// Adds the contest's spelling of the next answer.
    pub fn expect(&mut self, text: &[u8]) {
        if self.slip.is_none() {
            self.wanted.extend(text);
        }
        while self.slip.is_none() && !self.given.is_empty() && !self.wanted.is_empty() {
            self.compare_next();
        }
    }

    /// The first departure, once the whole answer has been read.
    pub fn finish(&mut self) -> Option<String> {
        while self.slip.is_none() && !(self.given.is_empty() && self.wanted.is_empty()) {
            self.compare_next();
        }
        self.slip.take()
    }

    fn compare_next(&mut self) {
        let (wanted, given) = (self.wanted.front().copied(), self.given.pop_front());
        let forgives = !self.is_strict;
        let follows_return =
            std::mem::replace(&mut self.after_carriage_return, given == Some(b'\r'));
        match (wanted, given) {
            (_, Some(b'\n')) if forgives && follows_return => return,
            (Some(b'\n') | None, Some(b' ' | b'\t')) | (None, Some(b'\r' | b'\n')) if forgives => {
                return;
            }
            (Some(b'\n'), Some(b'\r') | None) if forgives => {}
            _ if wanted == given => {}
            _ => {
                let (line, column) = (self.line + 1, self.column + 1);
                self.slip = Some(format!(
                    "line {line}, column {column} has {} where the judge wants {}",
                    name(given),
                    name(wanted)
                ));
            }
        }
        let ends_line = self.wanted.pop_front() == Some(b'\n');
        (self.line, self.column) =
            if ends_line { (self.line + 1, 0) } else { (self.line, self.column + 1) };
    }
}

fn name(byte: Option<u8>) -> String {
    match byte {
        None => "the end of the file".into(),
        Some(b'\n') => "a line break".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b' ') => "a space".into(),
        Some(byte) => format!("'{}'", byte.escape_ascii()),
    }
}
