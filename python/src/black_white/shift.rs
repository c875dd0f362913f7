//! The class `Shift`.

use gridwright::black_white::{self, Board, Direction};
use pyo3::prelude::*;

use crate::arguments::Int;
use crate::errors::refuse;
use crate::pickle::{self, Reduced};

/// The move of one row or column by one cell.
///
/// `direction` is "right" or "left" for a row, and "down" or "up" for a column. `line` counts
/// rows from the top and columns from the left, from 0.
#[pyclass(module = "gridwright.black_white", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Shift(pub black_white::Shift);

#[pymethods]
impl Shift {
    #[new]
    fn new(direction: &str, line: Int) -> PyResult<Self> {
        let direction = match direction {
            "right" => Direction::Right,
            "left" => Direction::Left,
            "down" => Direction::Down,
            "up" => Direction::Up,
            other => {
                return Err(refuse(format!("{other:?} is not one of right, left, down and up")));
            }
        };
        let line: u32 = line.at_least(0, "line")?;
        Ok(Self(black_white::Shift { direction, line: line as usize }))
    }

    /// Return all `4 * side` shifts of a board, line by line.
    #[staticmethod]
    fn all(side: Int) -> PyResult<Vec<Self>> {
        Ok(black_white::Shift::all(checked_side(side)?).map(Self).collect())
    }

    /// Return the shift whose tile enters from this cell, which lies just outside the board.
    #[staticmethod]
    fn from_entry(row: Int, column: Int, side: Int) -> PyResult<Self> {
        let side = checked_side(side)?;
        let cell = row.0.try_into().ok().zip(column.0.try_into().ok());
        let shift =
            cell.and_then(|(row, column)| black_white::Shift::from_entry(row, column, side));
        shift.map(Self).ok_or_else(|| {
            refuse(format!(
                "the cell is not just outside a row or column of a board of side {side}"
            ))
        })
    }

    /// Which way the line moves: "right", "left", "down" or "up".
    #[getter]
    fn direction(&self) -> &'static str {
        match self.0.direction {
            Direction::Right => "right",
            Direction::Left => "left",
            Direction::Down => "down",
            Direction::Up => "up",
        }
    }

    /// The row or the column that moves.
    #[getter]
    fn line(&self) -> usize {
        self.0.line
    }

    /// Return the row and column from which the held tile enters, as the contest writes a shift.
    fn entry(&self, side: Int) -> PyResult<(i64, i64)> {
        let side = checked_side(side)?;
        if self.0.line < side { Ok(self.0.entry(side)) } else { Err(self.off_board(side)) }
    }

    /// Return the shift that undoes this one.
    fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    fn __repr__(&self) -> String {
        format!("Shift('{}', {})", self.direction(), self.0.line)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (&'static str, usize)> {
        pickle::by_constructor::<Self, _>(py, (self.direction(), self.0.line))
    }
}

impl Shift {
    #[cold]
    pub fn off_board(&self, side: usize) -> PyErr {
        refuse(format!("{} is off the board, whose lines are 0 to {}", self.__repr__(), side - 1))
    }
}

pub fn checked_side(side: Int) -> PyResult<usize> {
    match side.index() {
        side @ 1..=Board::MAX_SIDE => Ok(side),
        _ => Err(refuse(format!("side must be from 1 to {}", Board::MAX_SIDE))),
    }
}

/// Returns shifts in the contest's format.
pub fn answer_text(shifts: &[black_white::Shift], side: usize) -> PyResult<String> {
    let mut text = Vec::new();
    black_white::write_answer(&mut text, side, shifts).map_err(refuse)?;
    String::from_utf8(text).map_err(refuse)
}
