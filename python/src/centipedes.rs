//! The classes and functions behind `gridwright.centipedes`.

use std::hash::{Hash, Hasher};

use gridwright::bindings::{Case, Recipe, Steps};
use gridwright::centipedes::{self, Centipede, Direction};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{Int, optional, recipe};
use crate::cases::{self, Judgement, value_class};
use crate::errors::{input_error, refuse};
use crate::pickle::{self, Reduced};

/// The centipedes of one case, all on their board and none overlapping. A set never changes.
///
/// Each of `centipedes` is a `Centipede`, or a sequence like `("R", 3, 5, 5)`. They take their turns
/// in this order. `size` is the side of the board. `str(set)` is the contest's input.
#[pyclass(module = "gridwright.centipedes", frozen, eq, hash)]
#[derive(PartialEq)]
pub struct Set(centipedes::Set);

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.centipedes().hash(state);
    }
}

fn centipede(number: usize, fields: &Bound<'_, PyAny>) -> PyResult<Centipede> {
    let bad = |cause: &str| refuse(format!("centipede {number}: {cause}"));
    let [letter, length, x, y]: [Bound<'_, PyAny>; 4] =
        fields.extract().map_err(|_| bad("expected a direction, a length, x and y"))?;
    let letter = letter.extract::<char>().ok();
    let mut all = [Direction::Up, Direction::Right, Direction::Down, Direction::Left].into_iter();
    let direction = all
        .find(|direction| Some(direction.letter()) == letter)
        .ok_or_else(|| bad("the direction must be one of U, D, L and R"))?;
    // The library refuses a length of 0 as too short, and a huge coordinate as off the board.
    let length = Int(length.extract::<Int>()?.0.max(0)).index();
    Ok(Centipede {
        direction,
        length,
        x: x.extract::<Int>()?.index(),
        y: y.extract::<Int>()?.index(),
    })
}

#[pymethods]
impl Set {
    #[new]
    #[pyo3(signature = (centipedes, size = Int(30)), text_signature = "(centipedes, size=30)")]
    fn new(centipedes: &Bound<'_, PyAny>, size: Int) -> PyResult<Self> {
        // The limit also ends an endless iterator.
        let given = centipedes.try_iter()?.take(centipedes::Set::MAX_CENTIPEDES + 1).enumerate();
        let centipedes =
            given.map(|(number, fields)| centipede(number, &fields?)).collect::<PyResult<_>>()?;
        centipedes::Set::new(size.at_least(1, "size")?, centipedes).map(Self).map_err(input_error)
    }

    /// The side of the board.
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// A new list of the centipedes, in the order of their turns.
    #[getter]
    fn centipedes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = value_class(py, "Centipede")?;
        let convert = |&Centipede { direction, length, x, y }| {
            class.call1((direction.letter(), length, x, y))
        };
        self.0.centipedes().iter().map(convert).collect()
    }

    /// Return a picture of the board before the first turn, as SVG.
    fn svg(&self) -> String {
        self.0.svg(format!(
            "A set of {} on a board of {1} x {1}",
            self.0.centipedes().len(),
            self.size()
        ))
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Set of {} on a board of {1} x {1}>", self.0.centipedes().len(), self.size())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<Bound<'py, PyAny>>, usize)> {
        pickle::by_constructor::<Self, _>(py, (self.centipedes(py)?, self.size()))
    }
}

/// What became of a set. `str(outcome)` is the contest's printout.
#[pyclass(module = "gridwright.centipedes", frozen, eq)]
pub struct Outcome {
    /// The set that was simulated.
    #[pyo3(get)]
    set: Py<Set>,
    outcome: centipedes::Outcome,
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        self.set.get() == other.set.get()
    }
}

#[pymethods]
impl Outcome {
    /// A new list of the collision sites, in the order in which they formed.
    #[getter]
    fn sites<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = value_class(py, "Site")?;
        let convert = |site: &centipedes::Site| {
            let centipedes = PyTuple::new(py, &site.centipedes)?;
            class.call1((site.x, site.y, site.segments, site.round, centipedes))
        };
        self.outcome.sites().iter().map(convert).collect()
    }

    /// The number of segments that left the board.
    #[getter]
    fn fell_off(&self) -> usize {
        self.outcome.fell_off()
    }

    /// The number of rounds in which something moved.
    #[getter]
    fn rounds(&self) -> usize {
        self.outcome.rounds()
    }

    /// Return a picture of the board after `step` turns, or after all of them, as SVG.
    #[pyo3(signature = (step = None))]
    fn svg(&self, step: Option<Int>) -> PyResult<String> {
        Steps::of_set(&self.set.get().0).svg(optional(step, 0, "step")?).map_err(input_error)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&self) -> String {
        self.outcome.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Outcome: sites {}, fell off {}>", self.outcome.sites().len(), self.fell_off())
    }

    /// The set decides the outcome, so unpickling simulates it again.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Py<Set>,)> {
        Ok((py.import("gridwright.centipedes")?.getattr("solve")?, (self.set.clone_ref(py),)))
    }
}

#[pyfunction]
pub fn generate_sets(
    py: Python<'_>,
    seed: Int,
    cases: Int,
    size: Int,
    style: Option<String>,
    density: Option<f64>,
    count: Option<Int>,
) -> PyResult<Vec<Set>> {
    let recipe = Recipe {
        cases: Some(cases.at_least(1, "cases")?),
        count: optional::<u32>(count, 1, "count")?.map(|count| count as usize),
        ..recipe(Some(size), style, density)?
    };
    Ok(cases::generate(py, seed, &recipe)?.into_iter().map(Set).collect())
}

#[pyfunction]
pub fn read_sets(py: Python<'_>, text: &[u8], size: Int) -> PyResult<Vec<Set>> {
    Ok(cases::read(py, text, Some(size.at_least(1, "size")?))?.into_iter().map(Set).collect())
}

/// A set up to this size takes so little time that releasing Python's lock would only slow it down.
const MAX_INSTANT_SIZE: usize = centipedes::Set::CONTEST_SIZE;

/// The largest set takes a fraction of a second, so no thread watches for Ctrl-C.
#[pyfunction]
pub fn solve_set(set: Bound<'_, Set>) -> Outcome {
    let plain = &set.get().0;
    let outcome = match plain.size() {
        ..=MAX_INSTANT_SIZE => centipedes::solve(plain),
        _ => set.py().detach(|| centipedes::solve(plain)),
    };
    Outcome { set: set.unbind(), outcome }
}

#[pyfunction]
pub fn check_sets(
    py: Python<'_>,
    sets: Vec<Py<Set>>,
    answer: &[u8],
    strict: bool,
) -> PyResult<Judgement> {
    let sets: Vec<_> = sets.iter().map(|set| &set.get().0).collect();
    let size = sets.first().map(|set| set.size());
    if sets.iter().any(|set| Some(set.size()) != size) {
        return Err(refuse("the sets of one answer must have the same size"));
    }
    cases::check(py, &sets, size, answer, strict, None)
}
