//! The strict reader. It reports each violation of a contest's format, and continues reading.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use super::error::{counted, quote};
use super::token::parse_number;

const MAX_LINE_BYTES: u64 = 64 * 1024;
const MAX_EMPTY_LINES: usize = 1000;

/// A callback that gets the line number and the cause of each violation.
pub(crate) type Report<'a> = &'a mut dyn FnMut(u64, String);

pub struct ExactLines<'a> {
    input: &'a mut dyn BufRead,
    report: Report<'a>,
    line: u64,
    /// Set when an error makes it useless to check the rest of the input.
    gave_up: bool,
    failure: Option<io::Error>,
}

impl<'a> ExactLines<'a> {
    pub fn new(input: &'a mut dyn BufRead, report: Report<'a>) -> Self {
        Self { input, report, line: 0, gave_up: false, failure: None }
    }

    /// Fails if there was an I/O error. Format violations go to `report` instead.
    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Reports a violation on the line that was read last.
    pub fn report(&mut self, cause: impl Into<String>) {
        if !self.gave_up {
            (self.report)(self.line.max(1), cause.into());
        }
    }

    /// Returns the fields of the next line that has any, and reports errors in its spacing.
    pub(crate) fn next(&mut self) -> Option<Vec<Vec<u8>>> {
        for _ in 0..MAX_EMPTY_LINES {
            let line = self.next_line()?;
            let fields = line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
            let fields: Vec<Vec<u8>> = fields.map(<[u8]>::to_vec).collect();
            if fields.is_empty() {
                self.report("an empty line");
                continue;
            }
            if line.trim_ascii_start().len() < line.len() {
                self.report("blanks at the start of the line");
            }
            if line.trim_ascii_end().len() < line.len() {
                self.report("blanks at the end of the line");
            }
            if fields.join(&b' ') != line.trim_ascii() {
                self.report("fields must be separated by one space");
            }
            return Some(fields);
        }
        self.give_up("too many empty lines")
    }

    fn next_line(&mut self) -> Option<Vec<u8>> {
        if self.gave_up {
            return None;
        }
        let mut line = Vec::new();
        if let Err(error) = self.input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            self.failure = Some(error);
            self.gave_up = true;
        }
        if line.is_empty() {
            return None;
        }
        self.line += 1;
        if line.contains(&0) {
            return self.give_up("not ASCII text: UTF-16, or a binary file");
        }
        if line.len() as u64 == MAX_LINE_BYTES {
            return self.give_up("a line past the limit of 64 KiB");
        }
        if line.starts_with("\u{feff}".as_bytes()) {
            self.report("a byte-order mark");
            line.drain(..3);
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            self.report("no line break at the end of the file");
        }
        if line.contains(&b'\r') {
            self.report("a carriage return: lines must end in a line feed alone");
            line.pop_if(|last| *last == b'\r');
        }
        Some(line)
    }

    fn give_up<T>(&mut self, cause: &str) -> Option<T> {
        self.report(format!("{cause}; the rest is not checked"));
        self.gave_up = true;
        None
    }

    /// Parses a plain decimal number. A number outside `range` is reported, but is still returned.
    pub fn number(&mut self, field: &[u8], what: &str, range: RangeInclusive<i64>) -> Option<i64> {
        let shown = quote(field);
        let Some(value) = parse_number(field) else {
            self.report(format!("{what} must be a whole number, not {shown}"));
            return None;
        };
        if !range.contains(&value) {
            self.report(format!(
                "{what} must be from {} to {}, not {shown}",
                range.start(),
                range.end()
            ));
        } else if value.to_string().as_bytes() != field {
            self.report(format!("{what} must be written {value}, not {shown}"));
        }
        Some(value)
    }

    /// Parses a line with one number that says how many lines follow. Checking stops unless the
    /// number is from 0 to 100,000.
    pub fn header(
        &mut self,
        fields: &[Vec<u8>],
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Option<usize> {
        let value =
            self.number(&fields[0], what, range).and_then(|value| usize::try_from(value).ok());
        if fields.len() > 1 && value.is_some() {
            self.report(format!("{what} must stand alone on its line"));
        }
        value.filter(|&value| value <= 100_000).or_else(|| self.give_up("no usable header"))
    }

    /// Checks `side` rows. `allowed(row, column)` returns the letters that a cell may have.
    pub fn grid(&mut self, side: usize, allowed: impl Fn(usize, usize) -> &'static str) {
        for row in 0..side {
            let Some(fields) = self.next() else {
                return self.report(format!("{} where {side} are needed", counted(row, "row")));
            };
            if fields.len() > 1 {
                self.report("blanks between the cells");
            }
            let cells = fields.concat();
            let cells = String::from_utf8_lossy(&cells);
            let length = cells.chars().count();
            if length != side {
                self.report(format!(
                    "a row of {} where {side} are needed",
                    counted(length, "cell")
                ));
            }
            for (column, cell) in cells.chars().enumerate().take(side) {
                let letters = allowed(row, column);
                if !letters.contains(cell) {
                    let shown = quote(cell.to_string().as_bytes());
                    let wanted = letters.chars().map(String::from).collect::<Vec<_>>().join(" or ");
                    self.report(format!(
                        "cell {} is {shown} where only {wanted} may stand",
                        column + 1
                    ));
                }
            }
        }
    }

    /// Reports any text that is left. `last_thing` names what should have ended the input.
    pub fn expect_end(&mut self, last_thing: &str) {
        if self.next().is_some() {
            self.report(format!("text after {last_thing}"));
        }
    }
}
