//! Pickles answers as the library's JSON, so that `multiprocessing` can return them.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::refuse;

/// What `__reduce__` returns: a callable, and its arguments.
pub type Reduced<'py, Arguments> = PyResult<(Bound<'py, PyAny>, Arguments)>;

/// Reduces an object to a call of its class.
pub fn by_constructor<T: PyTypeInfo, Arguments>(
    py: Python<'_>,
    arguments: Arguments,
) -> Reduced<'_, Arguments> {
    Ok((py.get_type::<T>().into_any(), arguments))
}

/// Reduces an object to a call of its class method `_restore`, with its case and its state.
pub fn by_restore<'py, T: PyTypeInfo, Case>(
    py: Python<'py>,
    case: Case,
    state: impl Serialize,
) -> Reduced<'py, (Case, String)> {
    let state = serde_json::to_string(&state).map_err(refuse)?;
    Ok((py.get_type::<T>().getattr("_restore")?, (case, state)))
}

pub fn restore<T: DeserializeOwned>(state: &str) -> PyResult<T> {
    serde_json::from_str(state).map_err(refuse)
}
