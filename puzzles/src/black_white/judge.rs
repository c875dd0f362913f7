//! The judge: a replay on `Game`, which shares nothing with the search.

use std::fmt;

use super::{Board, Game, Group, Shift};
use crate::text::counted;

/// Why a list of shifts does not win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// The shift at this index names a line that the board does not have.
    NoSuchLine(usize),
    /// The held tile is white at the end. These groups are on the board.
    WhiteInHand(Vec<Group>),
    /// These groups remain, the largest first.
    Scattered(Vec<Group>),
}

/// Replays `shifts`, and gives the contest's score: `100 * max(0, 1 - shifts / side^2)`.
///
/// # Errors
/// The shifts do not win.
pub fn judge(board: &Board, shifts: &[Shift]) -> Result<f64, Loss> {
    let mut game = Game::new(board);
    if let Some(index) = shifts.iter().position(|&shift| !game.shift(shift)) {
        return Err(Loss::NoSuchLine(index));
    }
    if game.is_won() {
        return Ok(score(board.side, shifts.len()));
    }
    let groups = game.board().groups();
    Err(if game.holds_white() { Loss::WhiteInHand(groups) } else { Loss::Scattered(groups) })
}

pub(super) fn score(side: usize, shifts: usize) -> f64 {
    let cells = side * side;
    (100 * cells.saturating_sub(shifts)) as f64 / cells as f64
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 6;
        let groups = match self {
            Self::NoSuchLine(index) => {
                return write!(f, "shift {} names a line off the board", index + 1);
            }
            Self::WhiteInHand(groups) if groups.len() < 2 => {
                return write!(f, "the held tile is white at the end");
            }
            Self::WhiteInHand(groups) => {
                write!(f, "the held tile is white at the end, and ")?;
                groups
            }
            Self::Scattered(groups) => groups,
        };
        write!(f, "{} groups remain", groups.len())?;
        for (index, Group { row, column, tiles }) in groups.iter().take(LISTED).enumerate() {
            let lead = if index == 0 { ':' } else { ';' };
            write!(f, "{lead} {} at row {row}, column {column}", counted(tiles, "tile"))?;
        }
        if groups.len() > LISTED {
            write!(f, "; and {} more", groups.len() - LISTED)?;
        }
        Ok(())
    }
}

impl std::error::Error for Loss {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_falls_evenly_to_zero_and_stays_there() {
        assert_eq!([0, 1, 400, 401].map(|shifts| score(20, shifts)), [100.0, 99.75, 0.0, 0.0]);
    }

    #[test]
    fn a_loss_lists_six_groups_and_counts_the_rest() {
        let board = Board::painted(4, |row, column| (row + column) % 2 == 0);
        let text = judge(&board, &[]).unwrap_err().to_string();
        assert!(text.starts_with("8 groups remain: 1 tile at row 0, column 0; "), "{text}");
        assert!(text.ends_with("; 1 tile at row 2, column 2; and 2 more"), "{text}");
    }
}
