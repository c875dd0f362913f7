//! Generating, reading and checking, which work in the same way for every puzzle.

use gridwright::bindings::{Case, Judging, Recipe};
use pyo3::prelude::*;

use crate::arguments::{Int, timed};
use crate::errors::{input_error, refuse, warn};
use crate::interrupt::interruptible;

/// The fields of the Python class `Judgement`.
pub type Judgement = (String, String, Option<f64>);

pub fn generate<C: Case>(py: Python<'_>, seed: Int, recipe: &Recipe) -> PyResult<Vec<C>> {
    let cases = C::generate(seed.at_least(0, "seed")?, recipe).map_err(input_error)?;
    cases.map(|case| py.check_signals().map(|()| case)).collect()
}

pub fn read<C: Case>(py: Python<'_>, text: &[u8], side: Option<usize>) -> PyResult<Vec<C>> {
    let mut reader = C::read(text, side);
    let cases = reader
        .by_ref()
        .map(|case| py.check_signals().and(case.map_err(input_error)))
        .collect::<PyResult<_>>()?;
    warn(py, reader.warnings())?;
    Ok(cases)
}

pub fn check<C: Case>(
    py: Python<'_>,
    cases: &[&C],
    side: Option<usize>,
    answer: &[u8],
    is_strict: bool,
    time: Option<f64>,
) -> PyResult<Judgement> {
    if cases.is_empty() {
        return Err(refuse("there is no case to check the answer against"));
    }
    let judge = |budget| C::check(cases, answer, &Judging { side, is_strict, budget });
    let found = interruptible(py, timed(time)?, judge)?.map_err(input_error)?;
    warn(py, &found.warnings)?;
    Ok((found.verdict, found.message, found.score))
}

/// Returns one of the named tuples in `gridwright._values`.
pub fn value_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("gridwright._values")?.getattr(name)
}
