//! A game in progress: the rules, for the judge, the replays and users' own solvers.

use std::fmt;

use super::tiles::Tiles;
use super::{Board, Shift};

/// A board, the held tile, and the shifts that led there.
///
/// It is made for searching: [`shift`](Self::shift) and [`undo`](Self::undo) change it in place,
/// and [`Shift::all`] lists the shifts to choose from.
///
/// ```
/// use gridwright::black_white::{Board, Game, Shift};
///
/// let board = Board::from_rows(&["X..", ".X.", "..."])?;
/// let mut game = Game::new(&board);
/// assert_eq!(game.group_count(), 2);
///
/// for shift in Shift::all(game.side()) {
///     game.shift(shift);
///     if game.is_won() {
///         break;
///     }
///     game.undo();
/// }
/// assert_eq!(game.shifts().len(), 1);
/// assert_eq!(game.board(), Board::from_rows(&[".X.", ".X.", "..."])?);
/// # Ok::<(), gridwright::InputError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    tiles: Tiles,
    holds_white: bool,
    shifts: Vec<Shift>,
}

impl Game {
    /// Starts on `board`, holding a black tile.
    pub fn new(board: &Board) -> Self {
        Self { tiles: Tiles::of(board), holds_white: false, shifts: Vec::new() }
    }

    /// Pushes the held tile into a line, and holds the tile that drops off its other end.
    ///
    /// Returns `false`, and changes nothing, if the board has no such line.
    #[inline]
    pub fn shift(&mut self, shift: Shift) -> bool {
        let has_line = shift.line < self.side();
        if has_line {
            self.holds_white = self.tiles.shift(shift, self.holds_white);
            self.shifts.push(shift);
        }
        has_line
    }

    /// Takes back the last shift and returns it, or `None` at the start.
    #[inline]
    pub fn undo(&mut self) -> Option<Shift> {
        let shift = self.shifts.pop()?;
        self.holds_white = self.tiles.shift(shift.inverse(), self.holds_white);
        Some(shift)
    }

    /// The shifts made so far, and not undone.
    #[inline]
    pub fn shifts(&self) -> &[Shift] {
        &self.shifts
    }

    /// Whether the held tile is white.
    #[inline]
    pub fn holds_white(&self) -> bool {
        self.holds_white
    }

    /// The number of groups of white tiles on the board. Each call counts them again, in time that
    /// grows with the number of white runs in the rows.
    pub fn group_count(&self) -> usize {
        self.tiles.group_count()
    }

    /// Whether the held tile is black and the white tiles, if any, are one group. On a board that
    /// is far from won, this is much quicker than [`group_count`](Self::group_count).
    pub fn is_won(&self) -> bool {
        !self.holds_white && self.tiles.groups_at_least() <= 1 && self.group_count() <= 1
    }

    /// The number of rows, and of columns.
    #[inline]
    pub fn side(&self) -> usize {
        self.tiles.side()
    }

    /// Whether a white tile lies there now. Rows count from the top; there are none off the board.
    #[inline]
    pub fn is_white(&self, row: usize, column: usize) -> bool {
        row < self.side() && column < self.side() && self.tiles.is_white(row, column)
    }

    /// A copy of the board as it lies now, without the held tile.
    pub fn board(&self) -> Board {
        Board::painted(self.side(), |row, column| self.tiles.is_white(row, column))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("board", &self.board().to_string())
            .field("holds_white", &self.holds_white)
            .field("shifts", &self.shifts)
            .finish()
    }
}
