//! Collects a grid's cells. Also detects empty cells in text from a spreadsheet, which the scanner
//! would skip as separators.

use super::{InputError, Scanner, Token};

/// The cells read so far. Memory grows with the text read, so a wrong size line cannot cause a
/// large allocation.
#[derive(Default)]
pub(super) struct Rows {
    pub side: usize,
    pub cells: Vec<bool>,
    /// Whether any one-character token is a `.`.
    has_dot: bool,
    /// Whether any cell is a token of its own.
    is_spaced: bool,
    /// The first one-character token that follows an empty spreadsheet cell.
    after_empty_cell: Option<Token>,
    /// The first cell that has an empty cell between it and another cell of its row.
    after_hole: Option<Token>,
    /// Whether some cells are separated by blanks only, or `None` if this grid needs no such check.
    pub has_blanks: Option<bool>,
}

impl Rows {
    pub fn start(&mut self, side: usize) {
        self.side = side;
        self.cells.reserve((side * side + 32).min(1024));
    }

    /// Checks the separators around the last token for blanks and empty spreadsheet cells.
    #[inline]
    pub fn record_gap(&mut self, scanner: &Scanner) {
        let token = scanner.last();
        if self.has_blanks == Some(false) {
            self.has_blanks =
                Some(is_blanks(scanner.gap_before()) || is_blanks(scanner.gap_after()));
        }
        if token.len > 1 {
            return;
        }
        self.is_spaced = true;
        self.has_dot |= scanner.bytes(token) == b".";
        let gap = scanner.gap_before();
        if has_empty_cell(gap) {
            self.after_empty_cell.get_or_insert(token);
        }
        if !token.starts_line && has_pair(gap, b",;") {
            self.after_hole.get_or_insert(token);
        }
    }

    /// Fails if a row has an empty cell between two others. Callers skip this check only if the
    /// grid matches its stated size, which shows that no cell is missing.
    pub fn refuse_holes(&self, scanner: &Scanner) -> Result<(), InputError> {
        self.after_hole.map_or(Ok(()), |token| Err(empty_cell(scanner, token, "before")))
    }

    /// Fails if the grid has empty cells and no `.`. Empty cells around a grid are normally a
    /// margin, but in a grid with no size and no `.` they may stand for dots.
    pub fn refuse_if_dots_are_left_empty(&self, scanner: &Scanner) -> Result<(), InputError> {
        match self.after_empty_cell {
            _ if self.has_dot || !self.is_spaced => Ok(()),
            Some(token) => Err(empty_cell(scanner, token, "before")),
            None if has_empty_cell(scanner.gap_after()) => {
                Err(empty_cell(scanner, scanner.last(), "after"))
            }
            None => Ok(()),
        }
    }
}

impl Scanner<'_> {
    /// Whether an empty field of a spreadsheet row comes just before the token that was read last.
    /// Two tabs may only be there to align columns, so they count only if `counts_tabs` is set.
    pub fn follows_empty_field(&self, counts_tabs: bool) -> bool {
        let gap = self.gap_before();
        if counts_tabs { has_empty_cell(gap) } else { has_pair(gap, b",;") }
    }
}

fn empty_cell(scanner: &Scanner, neighbour: Token, place: &str) -> InputError {
    scanner.error(neighbour, format!("an empty cell {place} this one: write . in it"))
}

/// Whether one of the `delimiters` occurs twice with only blanks and quotes in between.
fn has_pair(gap: &[u8], delimiters: &[u8]) -> bool {
    let mut marks = gap.iter().filter(|byte| !b" \"'".contains(byte));
    let mut previous = None;
    marks.any(|mark| previous.replace(mark) == Some(mark) && delimiters.contains(mark))
}

/// Whether a gap has a space and no punctuation. With punctuation, a space cannot stand for a cell.
fn is_blanks(gap: &[u8]) -> bool {
    gap.contains(&b' ') && gap.iter().all(u8::is_ascii_whitespace)
}

fn has_empty_cell(gap: &[u8]) -> bool {
    has_pair(gap, b",;\t") || gap.windows(2).any(|pair| matches!(pair, [b'\n', b',' | b';']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_punctuation_of_a_list_is_no_empty_cell() {
        for gap in [",", "\", \"", "\"],[\"", ",\n\t", ";\t,"] {
            assert!(!has_empty_cell(gap.as_bytes()), "{gap:?}");
        }
        for gap in [",,", "; ;", ",\"\",", "\t\t", "\n,"] {
            assert!(has_empty_cell(gap.as_bytes()), "{gap:?}");
        }
    }
}
