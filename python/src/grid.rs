//! Converts square grids from and to rows of text, nested lists and NumPy arrays.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyString};

use crate::errors::{refuse, refuse_at};

/// How a puzzle spells its grid.
pub struct Letters {
    /// The letter for a true cell. A false cell is a dot.
    pub marked: char,
    /// The letter that stands in the centre, whether that cell is given as true or false.
    pub centre: Option<char>,
    pub max_side: usize,
}

impl Letters {
    /// Reads a grid whose rows are strings, or sequences of letters, booleans or 0 and 1.
    /// An error's line is the row's number, counted from 1.
    pub fn parse<T>(&self, grid: &Bound<'_, PyAny>) -> PyResult<T>
    where
        T: FromStr<Err = gridwright::InputError>,
    {
        if grid.is_instance_of::<PyString>() || grid.is_instance_of::<PyBytes>() {
            return Err(PyTypeError::new_err("expected a list of rows; use read() for a text"));
        }
        let rows = self.items(grid)?;
        let side = rows.len();
        let mut text = format!("{side}\n");
        for (index, row) in rows.iter().enumerate() {
            let letters = self.row_letters(row, index, side)?;
            let length = letters.chars().count();
            if length != side {
                let cause =
                    format!("the grid's height is {side}, but this row's length is {length}");
                return Err(refuse_at(&cause, Some(index as u64 + 1), None));
            }
            // The reader for files would take these for spacing, and then blame another place.
            if let Some(column) =
                letters.chars().position(|letter| !letter.is_ascii_alphabetic() && letter != '.')
            {
                let letter = letters.chars().nth(column).unwrap_or_default();
                return Err(self.bad_cell(format!("{letter:?}"), index, column));
            }
            text += &letters;
            text.push('\n');
        }
        text.parse().map_err(|error: gridwright::InputError| {
            // The first line of the text is the side, which the user did not write.
            let line = error.line().map(|line| line - 1).filter(|&line| line > 0);
            refuse_at(error.cause(), line, line.and(error.column()))
        })
    }

    /// Lists the items of a grid or a row. The limit also ends an endless iterator.
    fn items<'py>(&self, sequence: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let items: Vec<_> =
            sequence.try_iter()?.take(self.max_side + 1).collect::<PyResult<_>>()?;
        if items.len() > self.max_side {
            return Err(refuse(format!("the side is past the limit of {}", self.max_side)));
        }
        Ok(items)
    }

    fn row_letters(&self, row: &Bound<'_, PyAny>, index: usize, side: usize) -> PyResult<String> {
        if let Ok(text) = row.cast::<PyString>() {
            return Ok(text.to_str()?.trim_end().to_owned());
        }
        if row.try_iter().is_err() {
            let cause = "a row must be a string or a sequence of cells";
            return Err(refuse_at(cause, Some(index as u64 + 1), None));
        }
        let letter = |(column, cell): (usize, &Bound<'_, PyAny>)| {
            if cell.is_instance_of::<PyString>() {
                return cell
                    .extract::<char>()
                    .map_err(|_| self.bad_cell(format!("{cell:?}"), index, column));
            }
            let centre = self.centre.filter(|_| index == side / 2 && column == side / 2);
            match cell.extract::<f64>() {
                Ok(0.0) => Ok(centre.unwrap_or('.')),
                Ok(1.0) => Ok(centre.unwrap_or(self.marked)),
                _ => Err(self.bad_cell(format!("{cell:?}"), index, column)),
            }
        };
        self.items(row)?.iter().enumerate().map(letter).collect()
    }

    fn bad_cell(&self, shown: String, row: usize, column: usize) -> PyErr {
        let cause =
            format!("{shown} is not a cell; use '{}' and '.', or True and False", self.marked);
        refuse_at(&cause, Some(row as u64 + 1), Some(column as u64 + 1))
    }
}

/// Returns the rows of a case that displays as its side and then its rows.
pub fn rows(case: &impl Display) -> Vec<String> {
    case.to_string().lines().skip(1).map(String::from).collect()
}

/// Returns a new array of booleans. NumPy is imported only here, so the package does not need it.
pub fn to_numpy(
    py: Python<'_>,
    side: usize,
    is_marked: impl Fn(usize, usize) -> bool,
) -> PyResult<Bound<'_, PyAny>> {
    let cells: Vec<u8> =
        (0..side * side).map(|at| u8::from(is_marked(at / side, at % side))).collect();
    let flat =
        py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, &cells), "bool"))?;
    flat.call_method1("reshape", (side, side))
}

/// Applies the arguments of NumPy's `__array__` protocol to a new array.
pub fn as_requested<'py>(
    array: Bound<'py, PyAny>,
    dtype: Option<Bound<'py, PyAny>>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyAny>> {
    if copy == Some(false) {
        return Err(PyValueError::new_err("a grid cannot become an array without a copy"));
    }
    match dtype {
        Some(dtype) => array.call_method1("astype", (dtype,)),
        None => Ok(array),
    }
}
