//! The class `Board`.

use gridwright::bindings::Case;
use gridwright::black_white;
use pyo3::prelude::*;

use crate::arguments::Int;
use crate::cases::value_class;
use crate::grid::{self, Letters};
use crate::pickle::{self, Reduced};

const LETTERS: Letters =
    Letters { marked: 'X', centre: None, max_side: black_white::Board::MAX_SIDE };

/// A square of white and black tiles, which never changes.
///
/// `rows` is a list of strings of "X" (white) and "." (black), or a NumPy array or nested list
/// that is true where a tile is white. `str(board)` is the contest's input.
#[pyclass(module = "gridwright.black_white", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Board(pub black_white::Board);

#[pymethods]
impl Board {
    #[new]
    pub fn new(rows: &Bound<'_, PyAny>) -> PyResult<Self> {
        LETTERS.parse(rows).map(Self)
    }

    /// The number of rows, and of columns.
    #[getter]
    fn side(&self) -> usize {
        self.0.side()
    }

    /// The rows from the top, as strings of "X" and ".".
    #[getter]
    fn rows(&self) -> Vec<String> {
        grid::rows(&self.0)
    }

    /// Return whether a white tile lies there. No tile lies off the board.
    fn is_white(&self, row: Int, column: Int) -> bool {
        self.0.is_white(row.index(), column.index())
    }

    /// Return the groups of white tiles, the largest first.
    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = value_class(py, "Group")?;
        self.0
            .groups()
            .iter()
            .map(|group| class.call1((group.row, group.column, group.tiles)))
            .collect()
    }

    /// Return a new NumPy array of booleans, true where a tile is white.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        grid::to_numpy(py, self.0.side(), |row, column| self.0.is_white(row, column))
    }

    /// Return a picture of the board, as SVG.
    fn svg(&self) -> String {
        self.0.svg(format!("A board of {0} x {0}", self.0.side()))
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        grid::as_requested(self.to_numpy(py)?, dtype, copy)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Board of {0} x {0}>", self.0.side())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<String>,)> {
        pickle::by_constructor::<Self, _>(py, (self.rows(),))
    }
}
