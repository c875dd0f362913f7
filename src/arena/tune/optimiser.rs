//! Proposes settings. CMA-ES optimises the model's prediction, which takes microseconds for each
//! setting and does not run the solver.

use std::cell::RefCell;
use std::convert::Infallible;

use basin::{CmaEs, CostFunction, DenseMatrix, Executor, PopulationProgress};
use gridwright_numerics::model::Model;

use super::space::{Parameter, Point};

/// The first step size, as a fraction of a parameter's range.
const FIRST_STEP: f64 = 0.25;
const MIN_GENERATIONS: u64 = 14;

struct Problem<'a> {
    parameters: &'a [Parameter],
    model: &'a Model,
    trail: &'a RefCell<Vec<(Point, f64)>>,
}

impl CostFunction for Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Infallible;

    fn cost(&self, fractions: &Vec<f64>) -> Result<f64, Infallible> {
        let point: Point = self
            .parameters
            .iter()
            .zip(fractions)
            .map(|(it, &at)| it.at_fraction(mirrored(at)))
            .collect();
        let merit = self.model.merit(&point);
        self.trail.borrow_mut().push((point, merit));
        Ok(-merit)
    }
}

/// Reflects any number into 0..=1. The reflection points lie slightly outside that range and the
/// result is clamped, so exactly 0 and 1 are also tried.
fn mirrored(at: f64) -> f64 {
    const MARGIN: f64 = 0.03;
    let width = 1.0 + 2.0 * MARGIN;
    let folded = width - ((at + MARGIN).rem_euclid(2.0 * width) - width).abs();
    (folded - MARGIN).clamp(0.0, 1.0)
}

/// Returns every setting that CMA-ES visited, with its merit. The first settings are spread widely,
/// and the later ones gather around a peak.
pub(super) fn climb(
    parameters: &[Parameter],
    model: &Model,
    start: &[f64],
    seed: u64,
) -> Vec<(Point, f64)> {
    let trail = RefCell::default();
    let start: Vec<f64> = parameters.iter().zip(start).map(|(it, &at)| it.fraction(at)).collect();
    let solver = CmaEs::<_, DenseMatrix>::new(seed, FIRST_STEP).with_eigen_update_period(3);
    let problem = Problem { parameters, model, trail: &trail };
    let generations = MIN_GENERATIONS + 2 * parameters.len().min(16) as u64;
    // An error can be ignored: `trail` still has the settings that were visited before it.
    let _ = Executor::new(problem, solver, PopulationProgress::from_point(start))
        .max_iter(generations)
        .run();
    trail.into_inner()
}
