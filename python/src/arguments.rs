//! Checks numbers from Python. A number that is out of range raises `InputError`, which is a
//! `ValueError`, where PyO3 would raise `OverflowError`.

use std::time::Duration;

use gridwright::Options;
use gridwright::bindings::Recipe;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use crate::errors::refuse;

/// Any Python integer. One that needs more than 64 bits is stored as the nearest `i128` limit.
#[derive(Clone, Copy)]
pub struct Int(pub i128);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<i64>() {
            Ok(value) => Ok(Self(value.into())),
            Err(error) if error.is_instance_of::<PyOverflowError>(object.py()) => {
                let limit = if object.lt(0)? { i128::MIN } else { i128::MAX };
                Ok(Self(object.extract::<u64>().map_or(limit, i128::from)))
            }
            Err(error) => Err(error),
        }
    }
}

impl Int {
    /// Returns the value if it is at least `min` and fits. `name` is the argument's name.
    pub fn at_least<T: TryFrom<i128>>(self, min: i128, name: &str) -> PyResult<T> {
        if self.0 < min {
            return Err(refuse(format!("{name} must be at least {min}")));
        }
        T::try_from(self.0).map_err(|_| refuse(format!("{name} is too large")))
    }

    /// Returns the value as a row or a column. A negative one is off every board.
    #[inline]
    pub fn index(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

pub fn optional<T: TryFrom<i128>>(
    value: Option<Int>,
    min: i128,
    name: &str,
) -> PyResult<Option<T>> {
    value.map(|value| value.at_least(min, name)).transpose()
}

/// Returns options with a time limit in seconds, or with none.
pub fn timed(time: Option<f64>) -> PyResult<Options> {
    let Some(seconds) = time else { return Ok(Options::new()) };
    let time = Duration::try_from_secs_f64(seconds)
        .map_err(|_| refuse("time must be a finite number of seconds, at least 0"))?;
    Ok(Options::new().time(time))
}

/// Returns the generator's flags that all three puzzles have.
pub fn recipe(size: Option<Int>, style: Option<String>, density: Option<f64>) -> PyResult<Recipe> {
    if density.is_some_and(|density| !(0.0..=1.0).contains(&density)) {
        return Err(refuse("density must be from 0 to 1"));
    }
    Ok(Recipe { size: optional(size, 1, "size")?, style, density, ..Recipe::default() })
}
