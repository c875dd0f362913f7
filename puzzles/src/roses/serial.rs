//! Gardens and routes under the `serde` feature.

use serde::{Deserialize, Serialize};

use super::{Garden, Route, Step};
use crate::InputError;
use crate::serial::{require, rows_of, serialise_as};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Garden")]
struct GardenForm {
    rows: Vec<String>,
}
serialise_as!(Garden, GardenForm);

impl GardenForm {
    fn of(garden: &Garden) -> Self {
        Self { rows: rows_of(garden) }
    }

    fn checked(self) -> Result<Garden, InputError> {
        let is_rose = |row: usize, column| self.rows[row].as_bytes().get(column) == Some(&b'R');
        let garden = Garden::from_fn(self.rows.len(), is_rose)?;
        let cause = "the rows must be a square of R and ., with P in the centre";
        require(rows_of(&garden) == self.rows, cause)?;
        Ok(garden)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Step", rename_all = "lowercase")]
enum StepForm {
    Up,
    Right,
    Down,
    Left,
}
serialise_as!(Step, StepForm);

impl StepForm {
    fn of(step: &Step) -> Self {
        match step {
            Step::Up => Self::Up,
            Step::Right => Self::Right,
            Step::Down => Self::Down,
            Step::Left => Self::Left,
        }
    }

    fn checked(self) -> Result<Step, InputError> {
        Ok(Step::ALL[self as usize])
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Route")]
struct RouteForm {
    steps: Vec<Step>,
    by_facing: [usize; 4],
}
serialise_as!(Route, RouteForm);

impl RouteForm {
    fn of(route: &Route) -> Self {
        Self { steps: route.steps.clone(), by_facing: route.by_facing }
    }

    fn checked(self) -> Result<Route, InputError> {
        let Self { steps, by_facing } = self;
        // The route's end gives the garden's side. The highest possible cost is that of a garden
        // full of roses.
        let (down, right) = steps.iter().fold((0, 0), |at, step| step.from(at));
        let side = (2 * down.unsigned_abs().max(right.unsigned_abs())).saturating_sub(1);
        let full = Garden::from_fn(side, |_, _| true).ok();
        let Some([most, ..]) = full.and_then(|garden| garden.walk(&steps)) else {
            return Err(InputError::new("the last step, and no earlier one, must leave a garden"));
        };
        let is_possible = by_facing.iter().all(|&count| count <= most);
        require(is_possible, "more roses are trampled than cells are stepped on")?;
        Ok(Route { steps, by_facing })
    }
}
