//! The classes and functions behind `gridwright.roses`.

use std::hash::{Hash, Hasher};

use gridwright::Options;
use gridwright::bindings::{Case, Recipe, Steps};
use gridwright::roses::{self, Step};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arguments::{Int, optional, recipe, timed};
use crate::cases::{self, Judgement};
use crate::errors::{input_error, refuse, refuse_at};
use crate::grid::{self, Letters};
use crate::interrupt::interruptible;
use crate::pickle::{self, Reduced};

pyo3::import_exception!(gridwright._values, Unproven);

const LETTERS: Letters =
    Letters { marked: 'R', centre: Some('P'), max_side: roses::Garden::MAX_SIDE };

/// A garden up to this side takes so little time that releasing Python's lock would only slow it down.
const MAX_INSTANT_SIDE: usize = 21;
/// A garden up to this side is solved in a moment, so a thread that watches for Ctrl-C would
/// only slow it down.
const MAX_QUICK_SIDE: usize = 101;

/// A square garden of odd side with the plinth in its centre, which never changes.
///
/// `rows` is a list of strings of "R" (rose), "." and one "P" (plinth). It may also be a NumPy
/// array or nested list that is true where a rose grows; its centre then becomes the plinth.
/// `str(garden)` is the contest's input, without the closing 0.
#[pyclass(module = "gridwright.roses", frozen, eq, hash)]
#[derive(PartialEq)]
pub struct Garden(roses::Garden);

impl Hash for Garden {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_string().hash(state);
    }
}

#[pymethods]
impl Garden {
    #[new]
    fn new(rows: &Bound<'_, PyAny>) -> PyResult<Self> {
        LETTERS.parse(rows).map(Self)
    }

    /// The number of rows, and of columns.
    #[getter]
    fn side(&self) -> usize {
        self.0.side()
    }

    /// The rows from the top, as strings of "R", "." and "P".
    #[getter]
    fn rows(&self) -> Vec<String> {
        grid::rows(&self.0)
    }

    /// Return whether a rose grows there. No rose grows off the map.
    fn is_rose(&self, row: Int, column: Int) -> bool {
        self.0.is_rose(row.index(), column.index())
    }

    /// Count the roses that a route tramples when facing up, right, down and left.
    ///
    /// `steps` is a string of the letters U, R, D and L. Its last step, and no earlier one, must
    /// leave the map.
    fn walk(&self, steps: &str) -> PyResult<(usize, usize, usize, usize)> {
        let step = |(letter, column)| {
            let mut all = [Step::Up, Step::Right, Step::Down, Step::Left].into_iter();
            all.find(|step| step.letter() == letter).ok_or_else(|| {
                refuse_at(&format!("{letter:?} is not one of U, R, D and L"), Some(1), Some(column))
            })
        };
        let steps: Vec<Step> = steps.chars().zip(1..).map(step).collect::<PyResult<_>>()?;
        let counts = self.0.walk(&steps).map(Into::into);
        counts.ok_or_else(|| refuse("the last step, and no earlier one, must leave the map"))
    }

    /// Return a new NumPy array of booleans, true where a rose grows.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        grid::to_numpy(py, self.0.side(), |row, column| self.0.is_rose(row, column))
    }

    /// Return a picture of the garden, as SVG.
    fn svg(&self) -> String {
        self.0.svg(format!("A garden of {0} x {0}", self.0.side()))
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
        format!("<Garden of {0} x {0}>", self.0.side())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<String>,)> {
        pickle::by_constructor::<Self, _>(py, (self.rows(),))
    }
}

/// A route from the plinth until off the map. `str(route)` is the contest's line for its cost.
#[pyclass(module = "gridwright.roses", frozen, eq)]
pub struct Route {
    /// The garden that was solved.
    #[pyo3(get)]
    garden: Py<Garden>,
    route: roses::Route,
    /// No route tramples fewer roses than this. It is below `trampled` only after `Unproven`.
    #[pyo3(get)]
    lower_bound: usize,
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.garden.get() == other.garden.get()
            && self.route == other.route
            && self.lower_bound == other.lower_bound
    }
}

#[pymethods]
impl Route {
    /// The steps on the map as printed, as a string of the letters U, R, D and L.
    #[getter]
    fn steps(&self) -> String {
        self.route.letters()
    }

    /// The roses that are trampled in the worst facing.
    #[getter]
    fn trampled(&self) -> usize {
        self.route.trampled()
    }

    /// The roses that are trampled when facing up, right, down and left.
    #[getter]
    fn by_facing(&self) -> (usize, usize, usize, usize) {
        self.route.by_facing().into()
    }

    /// Return a picture of the four facings after `step` steps, or after all of them, as SVG.
    #[pyo3(signature = (step = None))]
    fn svg(&self, step: Option<Int>) -> PyResult<String> {
        let steps = Steps::of_route(&self.garden.get().0, &self.route, self.lower_bound);
        steps.svg(optional(step, 0, "step")?).map_err(input_error)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&self) -> String {
        self.route.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Route {} that tramples {}>", self.steps(), self.trampled())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Py<Garden>, String)> {
        pickle::by_restore::<Self, _>(
            py,
            self.garden.clone_ref(py),
            (&self.route, self.lower_bound),
        )
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, garden: Py<Garden>, state: &str) -> PyResult<Self> {
        let (route, lower_bound) = pickle::restore(state)?;
        Ok(Self { garden, route, lower_bound })
    }
}

#[pyfunction]
pub fn generate_gardens(
    py: Python<'_>,
    seed: Int,
    cases: Int,
    size: Option<Int>,
    style: Option<String>,
    density: Option<f64>,
) -> PyResult<Vec<Garden>> {
    let recipe =
        Recipe { cases: Some(cases.at_least(1, "cases")?), ..recipe(size, style, density)? };
    Ok(cases::generate(py, seed, &recipe)?.into_iter().map(Garden).collect())
}

#[pyfunction]
pub fn read_gardens(py: Python<'_>, text: &[u8]) -> PyResult<Vec<Garden>> {
    Ok(cases::read(py, text, None)?.into_iter().map(Garden).collect())
}

#[pyfunction]
pub fn solve_garden(
    garden: Bound<'_, Garden>,
    time: Option<f64>,
    memory: Option<Int>,
) -> PyResult<Route> {
    let py = garden.py();
    let options = optional(memory, 0, "memory")?.into_iter().fold(timed(time)?, Options::memory);
    let plain = &garden.get().0;
    let search = |options| roses::solve(plain, &options);
    let solved = match plain.side() {
        ..=MAX_INSTANT_SIDE => search(options),
        side if side <= MAX_QUICK_SIDE => py.detach(|| search(options)),
        _ => interruptible(py, options, search)?,
    };
    let garden = garden.unbind();
    match solved {
        Ok(route) => Ok(Route { garden, lower_bound: route.trampled(), route }),
        Err(unproven) => {
            let route = unproven.best_route().clone();
            let best = Py::new(py, Route { garden, route, lower_bound: unproven.at_least() })?;
            Err(Unproven::new_err((unproven.to_string(), best, unproven.ran_out_of().to_string())))
        }
    }
}

#[pyfunction]
pub fn check_gardens(
    py: Python<'_>,
    gardens: Vec<Py<Garden>>,
    answer: &[u8],
    strict: bool,
    time: Option<f64>,
) -> PyResult<Judgement> {
    let gardens: Vec<_> = gardens.iter().map(|garden| &garden.get().0).collect();
    cases::check(py, &gardens, None, answer, strict, time)
}
