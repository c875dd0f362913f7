//! Reads and writes square grids with two kinds of cell. In the input, the size line is optional,
//! cells may have separators between them, and a whole grid may be on one line.

use std::fmt;

use super::rows::Rows;
use super::{InputError, Likeness, SIZE_NAMES, Scanner, Title, Token, Vocabulary, counted};

/// How a puzzle writes its grid. `.` is always the unmarked cell.
pub(crate) struct GridFormat {
    /// The upper-case letter of a marked cell.
    pub marked: u8,
    /// The letter and the name of a cell that must stand in the very centre.
    pub centre: Option<(u8, &'static str)>,
    /// The end of the error message for any other character.
    pub unknown: &'static str,
    /// Says what each letter means, for a grid that is written with other characters.
    pub key: &'static str,
    /// Checks a side length, and returns the error message if it is not allowed.
    pub check_side: fn(i64) -> Result<usize, String>,
}

impl GridFormat {
    fn count_cells(&self, token: &[u8]) -> usize {
        let is_cell = |byte: u8| {
            byte == b'.' || byte == self.marked || self.centre.is_some_and(|(c, _)| c == byte)
        };
        token.iter().filter(|byte| is_cell(byte.to_ascii_uppercase())).count()
    }

    /// Whether a token is meant as cells, even if it has a few typing errors.
    pub fn resembles_cells(&self, token: &[u8]) -> bool {
        2 * self.count_cells(token) >= token.len()
    }

    fn with_key(&self, cause: &str) -> String {
        format!("{cause} (write {})", self.key)
    }

    /// The error for an input without a grid. Rows of other letters are skipped as a title.
    pub fn no_grid(&self, scanner: &Scanner, noun: &str) -> InputError {
        let error = scanner.no_case(noun);
        let cause = self.with_key(error.cause());
        if scanner.only_title(noun).is_some() { error.with_cause(&cause) } else { error }
    }

    /// Moves to the first grid of a file.
    pub fn skip_title(&self, scanner: &mut Scanner) -> Result<Title, InputError> {
        let likeness = &|piece: &[u8]| match (self.count_cells(piece), piece.len()) {
            (1, 1) => Some(Likeness::Letter),
            (cells, length) if cells == length => Some(Likeness::Certain),
            _ => self.resembles_cells(piece).then_some(Likeness::Mistyped),
        };
        scanner.skip_title(&Vocabulary { likeness, names: SIZE_NAMES, is_numeric: false })
    }

    /// Reads the grid below `title`. The token `first` is the grid's size, or else its first cells.
    /// Returns the side length, and a flag for each cell, row by row, that is true if it is marked.
    pub fn read(
        &self,
        scanner: &mut Scanner,
        title: &Title,
        first: Token,
    ) -> Result<(usize, Vec<bool>), InputError> {
        let own = scanner.number(first).map(|side| (side, first));
        let mut sizes = own.into_iter().chain(title.stated.iter().map(|it| (it.value, it.token)));
        let mut rows = Rows::default();
        if let Some((side, place)) = sizes.next() {
            let checked = (self.check_side)(side).map_err(|cause| {
                let may_be_row = scanner.bytes(first).iter().all(|byte| b"01".contains(byte));
                scanner.error(place, if may_be_row { self.with_key(&cause) } else { cause })
            })?;
            if let Some((other, place)) = sizes.find(|&(other, _)| other != side) {
                let cause = format!("the size is given twice, as {other} and as {side}");
                return Err(scanner.error(place, cause));
            }
            if own.is_none() {
                scanner.unread(place);
            }
            rows.start(checked);
            let result = self.read_rows(scanner, &mut rows);
            result.or_else(|error| rows.refuse_holes(scanner).and(Err(error)))?;
        } else if self.resembles_cells(scanner.bytes(first)) {
            title.warn_of_missing(scanner, "the size");
            // Blanks may have been meant as cells. A grid with a centre cell needs no warning about
            // that, because missing cells already cause an error.
            rows.has_blanks = self.centre.is_none().then_some(false);
            let result = self.read_unsized(scanner, first, &mut rows);
            rows.refuse_holes(scanner)?;
            rows.refuse_if_dots_are_left_empty(scanner)?;
            result?;
            if rows.has_blanks == Some(true) && rows.side > 1 && !rows.cells.contains(&false) {
                let cause = "with no size and no dot, blanks are taken for spacing, not for cells";
                scanner.warn(first, cause);
            }
        } else {
            let cause = format!("expected a size or a row, not {}", scanner.quote(first));
            return Err(scanner.error(first, self.with_key(&cause)));
        }
        Ok((rows.side, rows.cells))
    }

    /// Reads a grid that has no size line. The length of the first row gives the side length.
    fn read_unsized(
        &self,
        scanner: &mut Scanner,
        first: Token,
        rows: &mut Rows,
    ) -> Result<(), InputError> {
        const MAX_CELLS: usize = 1 << 20;
        let mut letters = scanner.bytes(first).to_vec();
        let mut side = first.len;
        let is_spaced = first.len == 1;
        rows.record_gap(scanner);
        if is_spaced {
            while letters.len() <= MAX_CELLS && scanner.line_continues()? {
                letters.extend(scanner.next()?.map_or(&[][..], |token| scanner.bytes(token)));
                rows.record_gap(scanner);
            }
            side = letters.len();
            let root = side.isqrt();
            // Spaced cells with nothing below them are a whole grid on one line.
            if root > 1 && root * root == side && !scanner.skip_separators(true)? {
                side = root;
            }
        }
        rows.start((self.check_side)(side as i64).map_err(|cause| scanner.error(first, cause))?);
        self.append(&letters, rows).map_err(|(offset, cause)| {
            scanner.error(if is_spaced { first } else { first.part(offset, 1) }, cause)
        })?;
        self.read_rows(scanner, rows)
    }

    fn read_rows(&self, scanner: &mut Scanner, rows: &mut Rows) -> Result<(), InputError> {
        let side = rows.side;
        let wrong_length = |cells: usize| {
            format!("a row of {} where {} needed", counted(cells, "cell"), so_many_are(side))
        };
        let mut cells_on_line = 0;
        for row in rows.cells.len() / side..side {
            if self.read_clean_row(scanner, rows) {
                continue;
            }
            let mut filled = 0;
            while filled < side {
                let previous = scanner.last();
                let token = scanner.next_expecting(side * side - rows.cells.len())?;
                let token = match token {
                    Some(token) if filled > 0 && !token.starts_line => token,
                    Some(token) if filled == 0 && scanner.number(token).is_none() => token,
                    // A line with less than two rows of cells is reported as one row that is too
                    // long.
                    _ if filled > 0 && cells_on_line < 2 * side => {
                        return Err(scanner.error(previous.end(), wrong_length(cells_on_line)));
                    }
                    _ if filled > 0 => {
                        return Err(scanner.error(previous.end(), wrong_length(filled)));
                    }
                    Some(token) if token.len == side && side > 1 => token,
                    Some(token) if row == 0 => {
                        let cause = format!(
                            "0 rows where {} needed: only one number, the size, goes above a grid",
                            so_many_are(side)
                        );
                        return Err(scanner.error(token, self.with_key(&cause)));
                    }
                    _ => {
                        let cause =
                            format!("{} where {} needed", counted(row, "row"), so_many_are(side));
                        return Err(scanner.error(previous.end(), cause));
                    }
                };
                rows.record_gap(scanner);
                let letters = scanner.bytes(token);
                let room = side - filled;
                if token.len > room && letters.is_ascii() {
                    let cause = wrong_length(filled + token.len);
                    return Err(scanner.error(token.part(room, token.len - room), cause));
                }
                self.append(letters, rows).map_err(|(offset, cause)| {
                    let width = first_character(&letters[offset..]).len_utf8();
                    scanner.error(token.part(offset, width.min(token.len - offset)), cause)
                })?;
                filled += token.len;
                cells_on_line = token.len + if token.starts_line { 0 } else { cells_on_line };
            }
        }
        Ok(())
    }

    /// The fast path: reads the next line if it is a whole row of dots and capitals. Fixed pieces of
    /// text, which may reach past the line, become a few vector instructions.
    #[inline(always)]
    fn read_clean_row(&self, scanner: &mut Scanner, rows: &mut Rows) -> bool {
        const PIECE: usize = 32;
        let (side, known) = (rows.side, rows.cells.len());
        let has_centre = self.centre.is_some() && known == side / 2 * side;
        let Some(text) = scanner.next_lines().get(..(side + 1).next_multiple_of(PIECE)) else {
            return false;
        };
        let mut is_clean = !has_centre & (text[side] == b'\n');
        for (index, piece) in text.as_chunks::<PIECE>().0.iter().enumerate() {
            let within = (side - index * PIECE).min(PIECE) as u8;
            let (mut marks, mut faults) = ([false; PIECE], [false; PIECE]);
            for at in 0..PIECE {
                marks[at] = piece[at] == self.marked;
                faults[at] = !marks[at] & (piece[at] != b'.') & ((at as u8) < within);
            }
            is_clean &= faults == [false; PIECE];
            rows.cells.extend_from_slice(&marks);
        }
        rows.cells.truncate(if is_clean { known + side } else { known });
        if is_clean {
            scanner.take_line(0..side);
            rows.record_gap(scanner);
        }
        is_clean
    }

    /// Adds cells to `rows`. An error holds the offset of the first wrong letter, and the cause.
    fn append(&self, letters: &[u8], rows: &mut Rows) -> Result<(), (usize, String)> {
        let centre = (rows.side * rows.side / 2).wrapping_sub(rows.cells.len());
        let is_plain =
            letters.iter().fold(true, |all, &b| all & ((b == self.marked) | (b == b'.')));
        if !is_plain || (self.centre.is_some() && centre < letters.len()) {
            for (offset, letter) in letters.iter().map(u8::to_ascii_uppercase).enumerate() {
                let is_cell = (letter == self.marked) | (letter == b'.');
                let cause = match self.centre {
                    Some((_, name)) if offset == centre && is_cell => {
                        format!("no {name} in the centre")
                    }
                    _ if is_cell => continue,
                    Some((special, _)) if letter == special && offset == centre => continue,
                    Some((special, name)) if letter == special => {
                        format!("the {name} must be in the centre")
                    }
                    _ => {
                        let shown =
                            super::printable(&first_character(&letters[offset..]).to_string());
                        let cause = format!("{shown} is {}", self.unknown);
                        let is_first = offset == 0 && rows.cells.is_empty();
                        if is_first { self.with_key(&cause) } else { cause }
                    }
                };
                return Err((offset, cause));
            }
        }
        rows.cells.extend(letters.iter().map(|letter| letter.to_ascii_uppercase() == self.marked));
        Ok(())
    }

    /// Writes a grid as the contests do: the side, then the rows.
    pub fn write(&self, f: &mut fmt::Formatter<'_>, side: usize, cells: &[bool]) -> fmt::Result {
        writeln!(f, "{side}")?;
        for (row, cells) in cells.chunks(side).enumerate() {
            let letter = |(column, &is_marked): (usize, &bool)| match self.centre {
                Some((letter, _)) if row == side / 2 && column == side / 2 => letter,
                _ if is_marked => self.marked,
                _ => b'.',
            };
            let line: String = cells.iter().enumerate().map(letter).map(char::from).collect();
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

fn so_many_are(count: usize) -> String {
    format!("{count} {}", if count == 1 { "is" } else { "are" })
}

fn first_character(bytes: &[u8]) -> char {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4)]);
    text.chars().next().unwrap_or(char::REPLACEMENT_CHARACTER)
}
