//! The class `Game`.

use gridwright::bindings::Case;
use gridwright::black_white;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::{Board, Shift, shift};
use crate::arguments::Int;
use crate::pickle::{self, Reduced};

/// A game in progress: a board, the held tile, and the shifts made so far.
///
/// The game starts on `board` with a black tile in the hand. `shift` and `undo` change the game in
/// place, so a solver can try a shift and take it back. `str(game)` is the contest's answer.
#[pyclass(module = "gridwright.black_white")]
pub struct Game(black_white::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(board: &Board) -> Self {
        Self(black_white::Game::new(&board.0))
    }

    /// Push the held tile into a line, and hold the tile that drops off its other end.
    ///
    /// If the board has no such line, this raises `ValueError` and changes nothing.
    #[pyo3(signature = (shift, /))]
    fn shift(&mut self, shift: &Shift) -> PyResult<()> {
        if self.0.shift(shift.0) { Ok(()) } else { Err(shift.off_board(self.0.side())) }
    }

    /// Take back the last shift and return it. At the start of the game, return `None`.
    fn undo(&mut self) -> Option<Shift> {
        self.0.undo().map(Shift)
    }

    /// A new list of the shifts that were made and not undone.
    #[getter]
    fn shifts(&self) -> Vec<Shift> {
        self.0.shifts().iter().copied().map(Shift).collect()
    }

    /// The number of rows, and of columns.
    #[getter]
    fn side(&self) -> usize {
        self.0.side()
    }

    /// Return whether the held tile is white.
    fn holds_white(&self) -> bool {
        self.0.holds_white()
    }

    /// Return whether a white tile lies there now. No tile lies off the board.
    fn is_white(&self, row: Int, column: Int) -> bool {
        self.0.is_white(row.index(), column.index())
    }

    /// Count the groups of white tiles on the board.
    fn group_count(&self) -> usize {
        self.0.group_count()
    }

    /// Return whether the held tile is black and the white tiles form at most one group.
    fn is_won(&self) -> bool {
        self.0.is_won()
    }

    /// Return the board as it lies now, without the held tile.
    fn board(&self) -> Board {
        Board(self.0.board())
    }

    /// Return an independent copy of the game.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// Return a picture of the board as it lies now, as SVG.
    fn svg(&self) -> String {
        self.0.board().svg(self.summary())
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> PyResult<String> {
        shift::answer_text(self.0.shifts(), self.0.side())
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.summary())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Board, String)> {
        let mut start = self.0.clone();
        while start.undo().is_some() {}
        pickle::by_restore::<Self, _>(py, Board(start.board()), self.0.shifts())
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, board: &Board, state: &str) -> PyResult<Self> {
        let mut game = Self::new(board);
        let shifts: Vec<black_white::Shift> = pickle::restore(state)?;
        shifts.into_iter().try_for_each(|shift| game.shift(&Shift(shift)))?;
        Ok(game)
    }
}

impl Game {
    fn summary(&self) -> String {
        let held = if self.0.holds_white() { "white" } else { "black" };
        format!("Game at shift {}, holding {held}", self.0.shifts().len())
    }
}
