//! Splits decoded text into tokens with their line and column, in constant memory.

use std::io::Read;
use std::ops::Range;

use super::decode::{Normaliser, ReadError, decoding_reader};
use super::error::{InputError, Place, quote};
use super::token::{MAX_MAGNITUDE, Token, is_separator, parse_number};

/// This is longer than any row of any puzzle. It makes the reader refuse an endless line at once.
const MAX_TOKEN_BYTES: usize = 4096;
/// The maximum number of bytes between two tokens.
const MAX_GAP_BYTES: usize = 1 << 20;
/// This many bytes are kept behind the cursor, so that messages can quote them.
const HISTORY: usize = 16 * 1024;

pub struct Scanner<'a> {
    normaliser: Normaliser<'a>,
    /// Whether a read would return without waiting for the writer.
    is_ready: Box<dyn FnMut() -> bool + 'a>,
    text: Vec<u8>,
    cursor: usize,
    /// The number of bytes dropped from the front of `text`, which is the offset of `text[0]`.
    dropped: u64,
    line: u64,
    line_start: u64,
    last: Token,
    at_line_start: bool,
    ended: bool,
    warnings: Vec<InputError>,
    /// The first title or comment line that was skipped above the data.
    pub(super) title: Option<Token>,
    #[cfg(feature = "judge")]
    pub has_read_json: bool,
}

impl<'a> Scanner<'a> {
    /// Scans an input that is known to end, such as a file.
    pub fn new(reader: impl Read + 'a) -> Self {
        Self::live(reader, || true)
    }

    /// Scans an input, such as a pipe, whose writer may keep it open after the data. `is_ready`
    /// returns whether a read would return without blocking.
    pub fn live(reader: impl Read + 'a, is_ready: impl FnMut() -> bool + 'a) -> Self {
        Self::live_utf8(decoding_reader(reader), is_ready)
    }

    /// Like `live`, but reads only UTF-8, so that a program does not link the decoder's tables.
    pub fn live_utf8(reader: impl Read + 'a, is_ready: impl FnMut() -> bool + 'a) -> Self {
        Self {
            normaliser: Normaliser::new(reader),
            is_ready: Box::new(is_ready),
            text: Vec::new(),
            cursor: 0,
            dropped: 0,
            line: 1,
            line_start: 0,
            last: Token { start: 0, line_start: 0, len: 0, line: 1, starts_line: true },
            at_line_start: true,
            ended: false,
            warnings: Vec::new(),
            title: None,
            #[cfg(feature = "judge")]
            has_read_json: false,
        }
    }

    /// The next token, or `None` at the end of the input.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Option<Token>, InputError> {
        // Most tokens of clean input have one or two characters, and one blank before them.
        if let Some(&[blank @ (b' ' | b'\n'), first, second, third]) =
            self.text.get(self.cursor..self.cursor + 4)
            && !is_separator(first) & (is_separator(second) | is_separator(third))
        {
            self.cursor += 1;
            if blank == b'\n' {
                self.start_line();
            }
            return Ok(Some(self.take(2 - usize::from(is_separator(second)))));
        }
        self.next_expecting(usize::MAX)
    }

    /// The text that has arrived after the current line, if that line has ended at the last token.
    /// With `take_line`, a reader can take a clean line at once, and leave any other for `next`.
    #[inline(always)]
    pub fn next_lines(&self) -> &[u8] {
        self.text[self.cursor..].strip_prefix(b"\n").unwrap_or_default()
    }

    /// Moves over the first line of `next_lines`, whose last token is at `last`. Returns the empty
    /// token at the line's start.
    #[inline(always)]
    pub fn take_line(&mut self, last: Range<usize>) -> Token {
        self.cursor += 1;
        self.start_line();
        let start = self.here(0);
        self.cursor += last.start;
        self.at_line_start = last.start == 0;
        self.take(last.len());
        start
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> Token {
        let token = self.here(len);
        self.last = token;
        self.at_line_start = false;
        self.cursor += len;
        token
    }

    #[inline(always)]
    fn start_line(&mut self) {
        self.line += 1;
        self.line_start = self.dropped + self.cursor as u64;
        self.at_line_start = true;
    }

    /// Like `next`, but does not block for more input once the token has `enough` bytes.
    #[inline]
    pub fn next_expecting(&mut self, enough: usize) -> Result<Option<Token>, InputError> {
        if !self.skip_separators(true)? {
            return Ok(None);
        }
        let mut len = 0;
        loop {
            let rest = &self.text[self.cursor + len..];
            let end = rest.iter().position(|&byte| is_separator(byte));
            len += end.unwrap_or(rest.len());
            if len > MAX_TOKEN_BYTES {
                let cause = format!("unbroken text past the limit of {MAX_TOKEN_BYTES} characters");
                return Err(self.error(self.here(len), cause));
            }
            if end.is_some() || (len >= enough && !self.can_refill()) || !self.refill()? {
                break;
            }
        }
        Ok(Some(self.take(len)))
    }

    /// The next token if its text has arrived; never waits for an open pipe.
    pub fn next_if_ready(&mut self) -> Result<Option<Token>, InputError> {
        if self.skip_separators(false)? { self.next_expecting(1) } else { Ok(None) }
    }

    /// Whether asking for a token now would wait for the writer.
    pub fn would_wait(&mut self) -> bool {
        let is_drained = self.text[self.cursor..].iter().all(|&byte| is_separator(byte));
        is_drained && !self.ended && !self.can_refill()
    }

    /// Whether another token follows on the current line.
    pub fn line_continues(&mut self) -> Result<bool, InputError> {
        for ahead in 0..MAX_TOKEN_BYTES {
            match self.peek_byte(ahead)? {
                None | Some(b'\n') => break,
                Some(byte) if !is_separator(byte) => return Ok(true),
                Some(_) => {}
            }
        }
        Ok(false)
    }

    /// Fails with `cause` if any token is left.
    #[cfg(feature = "judge")]
    pub fn expect_end(&mut self, cause: &str) -> Result<(), InputError> {
        self.next()?.map_or(Ok(()), |extra| Err(self.error(extra, cause)))
    }

    pub fn warn(&mut self, token: Token, cause: impl Into<String>) {
        self.warnings.push(self.error(token, cause));
    }

    /// Returns the warnings that were added since the last call.
    pub fn take_warnings(&mut self) -> Vec<InputError> {
        std::mem::take(&mut self.warnings)
    }

    /// The token returned last, or the start of the input before the first.
    pub fn last(&self) -> Token {
        self.last
    }

    /// Returns the text of a token. The text stays available at least until the next token is read.
    #[inline]
    pub fn bytes(&self, token: Token) -> &[u8] {
        let start = token.start.wrapping_sub(self.dropped) as usize;
        self.text.get(start..start.saturating_add(token.len)).unwrap_or_default()
    }

    /// Puts back the last token, and makes `previous` the last one.
    pub fn unread(&mut self, previous: Token) {
        self.cursor -= self.last.len;
        self.at_line_start = self.last.starts_line;
        self.last = previous;
    }

    /// The separators before the token returned last.
    pub(super) fn gap_before(&self) -> &[u8] {
        let before = &self.text[..self.last.start.saturating_sub(self.dropped) as usize];
        before.rsplit(|&byte| !is_separator(byte)).next().unwrap_or_default()
    }

    /// The separators after the token returned last, as far as they have arrived.
    pub(super) fn gap_after(&self) -> &[u8] {
        let after = &self.text[self.last.end().start.saturating_sub(self.dropped) as usize..];
        after.split(|&byte| !is_separator(byte)).next().unwrap_or_default()
    }

    /// The token as a message may quote it.
    pub fn quote(&self, token: Token) -> String {
        quote(self.bytes(token))
    }

    /// Parses the token as an integer. A huge value is clamped to `MAX_MAGNITUDE`, which fails
    /// every range check.
    #[inline]
    pub fn number(&self, token: Token) -> Option<i64> {
        parse_number(self.bytes(token))
    }

    /// The token as a whole number, or an error that says `what` was wanted.
    #[inline]
    pub fn require_number(&self, token: Token, what: &str) -> Result<i64, InputError> {
        self.number(token).ok_or_else(|| {
            self.error(token, format!("{what} must be a whole number, not {}", self.quote(token)))
        })
    }

    /// Like `require_number`, but refuses a huge value instead of clamping it. Use this for a
    /// number that an error message may quote.
    #[inline]
    pub fn require_exact_number(&self, token: Token, what: &str) -> Result<i64, InputError> {
        match self.require_number(token, what)? {
            value if value.abs() < MAX_MAGNITUDE => Ok(value),
            _ => Err(self.error(token, format!("{what} is far too large"))),
        }
    }

    /// An error that points at `token`.
    #[cold]
    pub fn error(&self, token: Token, cause: impl Into<String>) -> InputError {
        InputError::new(cause).at(Place::of(token, &self.text, self.dropped))
    }

    /// Returns the byte `ahead` bytes after the cursor, and reads more input if necessary.
    pub(super) fn peek_byte(&mut self, ahead: usize) -> Result<Option<u8>, InputError> {
        while self.cursor + ahead >= self.text.len() && self.refill()? {}
        Ok(self.text.get(self.cursor + ahead).copied())
    }

    /// Skips `count` bytes of the current line. `peek_byte` must have read them already.
    pub(super) fn skip_bytes(&mut self, count: usize) {
        self.cursor += count;
    }

    /// Takes the next byte, whatever it is, as a token.
    #[cfg(feature = "judge")]
    pub(super) fn next_byte(&mut self) -> Result<Option<u8>, InputError> {
        let byte = self.peek_byte(0)?;
        match byte {
            Some(b'\n') => {
                self.cursor += 1;
                self.start_line();
            }
            Some(_) => _ = self.take(1),
            None => {}
        }
        Ok(byte)
    }

    pub(super) fn here(&self, len: usize) -> Token {
        Token {
            start: self.dropped + self.cursor as u64,
            line_start: self.line_start,
            len,
            line: self.line,
            starts_line: self.at_line_start,
        }
    }

    /// Moves to the start of the next token; false if there is none.
    #[inline]
    pub(super) fn skip_separators(&mut self, wait: bool) -> Result<bool, InputError> {
        let mut gap = 0;
        loop {
            while let Some(&byte) = self.text.get(self.cursor) {
                if !is_separator(byte) {
                    return Ok(true);
                }
                self.cursor += 1;
                gap += 1;
                if byte == b'\n' {
                    self.start_line();
                }
            }
            if gap > MAX_GAP_BYTES {
                return Err(self.error(self.here(0), "blank space past the limit of 1 MiB"));
            }
            if !(wait || self.can_refill()) || !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// Whether `refill` would return without waiting for the writer.
    fn can_refill(&mut self) -> bool {
        self.normaliser.has_failed() || (self.is_ready)()
    }

    /// Reads until there is more text; false at the end of the input.
    #[cold]
    fn refill(&mut self) -> Result<bool, InputError> {
        if self.cursor > 2 * HISTORY {
            let stale = self.cursor - HISTORY;
            self.text.drain(..stale);
            self.cursor -= stale;
            self.dropped += stale as u64;
        }
        let known = self.text.len();
        // Invisible characters decode to nothing, so the loop needs a limit for an endless run of
        // them.
        for _ in 0..256 {
            if self.ended || self.text.len() > known {
                return Ok(self.text.len() > known);
            }
            self.ended =
                !self.normaliser.read_into(&mut self.text).map_err(|error| match error {
                    ReadError::Io(error) => InputError::new(format!("cannot read: {error}")),
                    ReadError::Encoding(cause) => InputError::new(cause).at(self.end_of_text()),
                })?;
        }
        Err(self.error(self.here(0), "nothing but invisible characters"))
    }

    /// The place just after all the text that has been read.
    fn end_of_text(&self) -> Place {
        let start = self.line_start.saturating_sub(self.dropped) as usize;
        Place::after(&self.text[start..], self.line, self.dropped.saturating_sub(self.line_start))
    }
}
