//! Black and White (Topcoder Open 2012): connect the white tiles with the fewest shifts.
//!
//! A shift pushes the held tile into one end of a row or column, and the tile that drops off the
//! other end is held next. The game is won when the white tiles form one group and the held tile
//! is black. [`solve`] finds a short answer, and [`Game`] has the rules for a solver of your own.
//!
//! ```
//! use gridwright::{Options, black_white};
//!
//! let board = black_white::generate(1);
//! let solution = black_white::solve(&board, &Options::new().iterations(20_000));
//! assert_eq!(black_white::judge(&board, solution.shifts()), Ok(solution.score()));
//! assert!(solution.lower_bound() <= solution.shifts().len());
//! ```

#[cfg(feature = "judge")]
mod adversary;
mod answer;
#[cfg(feature = "judge")]
mod best_known;
mod bitboard;
mod board;
mod bound;
#[cfg(feature = "judge")]
mod drawings;
mod finisher;
mod game;
mod generator;
mod java_random;
mod judge;
mod legend;
mod portfolio;
mod read;
#[cfg(feature = "judge")]
mod replay;
mod search;
#[cfg(feature = "serde")]
mod serial;
mod shift;
mod solver;
mod sorting;
mod tiles;
#[cfg(feature = "judge")]
pub(crate) mod tool;

use std::error::Error;
use std::io::{Read, Write};

pub use answer::write_answer;
pub use board::{Board, Group};
pub use game::Game;
pub use generator::generate;
pub use judge::{Loss, judge};
pub use read::{read, read_answer};
pub use shift::{Direction, Shift};
pub use solver::{Solution, improve, solve, solve_with};

use crate::text::Scanner;
use crate::{InputError, Options};

/// The contest's entry point: from the rows of a board to shifts as `"row col"`, on one thread
/// and within the contest's ten seconds.
///
/// ```
/// let shifts = gridwright::black_white::make_connected(&["X..", "..X", "..."])?;
/// assert_eq!(shifts.len(), 2);
/// # Ok::<(), gridwright::InputError>(())
/// ```
///
/// # Errors
/// The rows are not a square of `X` and `.`.
pub fn make_connected(rows: &[impl AsRef<str>]) -> Result<Vec<String>, InputError> {
    let board = Board::from_rows(rows)?;
    let entries = solve(&board, &Options::new()).into_entries();
    Ok(entries.map(|(row, column)| format!("{row} {column}")).collect())
}

/// The contest program: reads a board, without waiting for the input to end, and writes its answer.
/// It reads only UTF-8, because the decoder for UTF-16 would not fit in the contest's 1 MB.
///
/// ```
/// let mut output = Vec::new();
/// gridwright::black_white::run_contest(&b"2\nXX\n..\n"[..], &mut output)?;
/// assert_eq!(output, b"0\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
///
/// # Errors
/// Bad input, or a failed write.
pub fn run_contest(
    input: impl Read,
    mut output: impl Write,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let board = read::scan(Scanner::live_utf8(input, || false)).only()?;
    let solution = solve(&board, &Options::new());
    output.write_all(solution.to_string().as_bytes())?;
    Ok(output.flush()?)
}
