//! Turns the library's errors and warnings into Python's.

use std::ffi::CString;
use std::fmt::Display;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

pyo3::import_exception!(gridwright._values, InputError);

/// An `InputError` that has no place in a text.
pub fn refuse(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub fn refuse_at(cause: &str, line: Option<u64>, column: Option<u64>) -> PyErr {
    InputError::new_err((cause.to_owned(), line, column))
}

pub fn input_error(error: gridwright::InputError) -> PyErr {
    refuse_at(error.cause(), error.line(), error.column())
}

/// Issues warnings that point at the user's call, one level above the package's own function.
pub fn warn(py: Python<'_>, warnings: &[gridwright::InputError]) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings
        .iter()
        .try_for_each(|warning| PyErr::warn(py, &category, &CString::new(warning.to_string())?, 2))
}
