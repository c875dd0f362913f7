//! Captures a child's standard output and error, with limits that protect the disk and the memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};

use regex::Regex;

use super::curves::CurveRecorder;
use super::protocol::Log;
use super::score_line::ScoreLine;
use crate::arena::variables::Variable;

/// How much is kept of a log, and of an output that broke its limit.
pub(super) const KEPT_BYTES: usize = 64 * 1024;
/// Only this many bytes of a line are searched for a score or a variable.
const MAX_LINE_LENGTH: usize = 1024;
const GAP: &[u8] = b"\n[...]\n";

/// Writes a child's standard output to a file, up to a limit in bytes.
pub(super) struct OutputFile {
    file: File,
    limit: u64,
    received: u64,
}

impl OutputFile {
    pub fn new(file: File, limit: u64) -> Self {
        Self { file, limit, received: 0 }
    }

    pub fn is_over_limit(&self) -> bool {
        self.received > self.limit
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        let room = self.limit.saturating_sub(self.received).min(bytes.len() as u64);
        self.file.write_all(&bytes[..room as usize])?;
        self.received += bytes.len() as u64;
        if self.is_over_limit() {
            self.file.set_len(self.limit.min(KEPT_BYTES as u64))?;
        }
        Ok(())
    }
}

/// Keeps the start of a log, and its end, which explains a crash.
#[derive(Default)]
pub(super) struct LogReader {
    /// This file gets the start of the log at once, so that a user can follow a long case.
    file: Option<File>,
    start: Vec<u8>,
    end: VecDeque<u8>,
    has_gap: bool,
    line: Vec<u8>,
    score: ScoreLine,
    curves: CurveRecorder,
    log: Log,
}

impl LogReader {
    pub fn to_file(file: File) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn with_score_pattern(pattern: Option<Regex>) -> Self {
        let mut reader = Self::default();
        reader.score.pattern = pattern;
        reader
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        const HALF: usize = KEPT_BYTES / 2;
        let (early, late) = bytes.split_at(bytes.len().min(HALF - self.start.len()));
        self.start.extend(early);
        if let Some(file) = &mut self.file {
            file.write_all(early)?;
        }
        self.end.extend(late);
        let excess = (self.end.len() + GAP.len()).saturating_sub(HALF);
        self.has_gap |= excess > 0;
        self.end.drain(..excess);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(&piece[..piece.len().min(MAX_LINE_LENGTH - self.line.len())]);
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
        Ok(())
    }

    fn end_line(&mut self) {
        if self.line.contains(&b'=') || self.score.pattern.is_some() {
            let line = String::from_utf8_lossy(&self.line);
            if let Some((name, Variable::Number(value))) = self.log.variables.read_data_line(&line)
            {
                self.curves.add(name, value);
            }
            self.score.read(&line);
        }
        self.line.clear();
    }

    /// Adds a line break if the log does not end with one, so that later text starts on a new line.
    pub fn finish_line(&mut self) -> io::Result<()> {
        if self.line.is_empty() { Ok(()) } else { self.push(b"\n") }
    }

    pub fn finish(mut self) -> io::Result<Log> {
        self.end_line();
        let end = [if self.has_gap { GAP } else { b"" }, self.end.make_contiguous()].concat();
        match &mut self.file {
            Some(file) => file.write_all(&end)?,
            None => self.log.text = String::from_utf8_lossy(&[self.start, end].concat()).into(),
        }
        Ok(Log { score: self.score.finish(), curves: self.curves.finish(), ..self.log })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_and_variables_are_found_in_the_part_that_is_cut() {
        let noise = "noise\n".repeat(20_000);
        let text = format!("Score = 1\n{noise}[DATA] n = 7\nScore = 25\n{noise}last");
        let mut reader = LogReader::default();
        text.as_bytes().chunks(7).for_each(|chunk| reader.push(chunk).unwrap());
        let log = reader.finish().unwrap();
        assert_eq!(log.score, crate::arena::process::Score::Number(25.0));
        assert_eq!(log.variables.get("n").unwrap().to_string(), "7");
        assert_eq!(log.text.len(), KEPT_BYTES);
        assert!(log.text.starts_with("Score = 1\n") && log.text.ends_with("last"));
        assert!(log.text.contains("[...]") && !log.text.contains("25"));
    }
}
