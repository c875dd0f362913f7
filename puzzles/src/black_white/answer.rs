//! Writing shifts in the contest's format.

use std::{fmt, io};

use super::{Loss, Shift};

/// Displays as the count, and then a `row col` line for each shift.
pub(super) struct Answer<'a> {
    pub side: usize,
    pub shifts: &'a [Shift],
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.shifts.len())?;
        let mut entries = self.shifts.iter().map(|shift| shift.entry(self.side));
        entries.try_for_each(|(row, column)| writeln!(f, "{row} {column}"))
    }
}

/// Writes any shifts for a board of this side, winning or not, in the contest's format, and
/// flushes. [`read_answer`](super::read_answer) reads them back.
///
/// ```
/// use gridwright::black_white::{Direction, Shift, write_answer};
///
/// let mut output = Vec::new();
/// write_answer(&mut output, 20, &[Shift { direction: Direction::Up, line: 3 }])?;
/// assert_eq!(output, b"1\n20 3\n");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// The write fails, or a shift names a line off the board. In the second case nothing is written.
pub fn write_answer(mut output: impl io::Write, side: usize, shifts: &[Shift]) -> io::Result<()> {
    if let Some(index) = shifts.iter().position(|shift| shift.line >= side) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, Loss::NoSuchLine(index)));
    }
    output.write_all(Answer { side, shifts }.to_string().as_bytes())?;
    output.flush()
}
