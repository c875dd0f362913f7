//! The class `Solution`.

use gridwright::bindings::Steps;
use gridwright::black_white;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::{Board, Shift};
use crate::arguments::{Int, optional};
use crate::errors::input_error;
use crate::pickle::{self, Reduced};

/// A winning answer, from `solve` or `improve`. `str(solution)` is the contest's answer.
#[pyclass(module = "gridwright.black_white", frozen, eq)]
pub struct Solution {
    /// The board that was solved.
    #[pyo3(get)]
    pub board: Py<Board>,
    pub solution: black_white::Solution,
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.board.get() == other.board.get() && self.solution == other.solution
    }
}

#[pymethods]
impl Solution {
    /// A new list of the shifts.
    #[getter]
    fn shifts(&self) -> Vec<Shift> {
        self.solution.shifts().iter().copied().map(Shift).collect()
    }

    /// The contest's score, from 0 to 100.
    #[getter]
    fn score(&self) -> f64 {
        self.solution.score()
    }

    /// No answer has fewer shifts than this.
    #[getter]
    fn lower_bound(&self) -> usize {
        self.solution.lower_bound()
    }

    /// Return whether it is proven that no answer is shorter.
    fn is_optimal(&self) -> bool {
        self.solution.is_optimal()
    }

    /// Return a picture of the board after `step` shifts, or after all of them, as SVG.
    #[pyo3(signature = (step = None))]
    fn svg(&self, step: Option<Int>) -> PyResult<String> {
        let steps = Steps::of_shifts(&self.board.get().0, &self.solution.to_string());
        steps.svg(optional(step, 0, "step")?).map_err(input_error)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&self) -> String {
        self.solution.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Solution of length {}, score {:.2}>", self.solution.shifts().len(), self.score())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Py<Board>, String)> {
        pickle::by_restore::<Self, _>(py, self.board.clone_ref(py), &self.solution)
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, board: Py<Board>, state: &str) -> PyResult<Self> {
        Ok(Self { board, solution: pickle::restore(state)? })
    }
}
