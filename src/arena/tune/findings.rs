//! Which parameters matter, and which lie at the edge of their range.

use gridwright_numerics::model::Model;
use serde::{Deserialize, Serialize};

use super::space::{Parameter, Point};

/// A range is sampled in this many equal steps.
const STEPS: usize = 24;
/// A parameter matters if one of its values is worse than the best value by this many standard
/// deviations.
const MIN_DEVIATIONS: f64 = 3.5;
/// A parameter matters only if its loss exceeds this fraction of the largest parameter's loss.
/// Without noise in the solver, even the model's own small errors would look significant.
const MIN_SHARE_OF_LARGEST: f64 = 0.005;
/// The fraction of a range, at each end, that counts as its edge.
const EDGE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edge {
    Low,
    High,
}

/// What changing one parameter does, while the others keep their best values.
pub(crate) struct Finding {
    pub matters: bool,
    /// The predicted loss at the parameter's worst value, in the units of `Model::loss`.
    pub loss: f64,
    /// The end of the range beyond which a better value may lie.
    pub edge: Option<Edge>,
    /// Pairs of a coordinate of this parameter and the predicted loss there.
    pub curve: Vec<(f64, f64)>,
}

/// `model` tells what matters, and `scale` tells by how much. See `Model::uncompressed`.
pub(crate) fn findings(parameters: &[Parameter], model: &Model, scale: &Model) -> Vec<Finding> {
    let finding = |(axis, parameter)| Finding::new(axis, parameter, model, scale);
    let mut findings: Vec<Finding> = parameters.iter().enumerate().map(finding).collect();
    let largest = findings.iter().map(|finding| finding.loss).fold(0.0, f64::max);
    for finding in &mut findings {
        finding.matters &= finding.loss > MIN_SHARE_OF_LARGEST * largest;
        finding.edge = finding.edge.filter(|_| finding.matters);
    }
    findings
}

impl Finding {
    fn new(axis: usize, parameter: &Parameter, model: &Model, scale: &Model) -> Self {
        let best = model.best();
        let steps = parameter.choice_count().unwrap_or(STEPS);
        let mut coordinates: Vec<f64> =
            (0..=steps).map(|step| parameter.at_fraction(step as f64 / steps as f64)).collect();
        coordinates.push(best[axis]);
        coordinates.sort_by(f64::total_cmp);
        coordinates.dedup();
        let moved = |&coordinate: &f64| {
            let mut point = best.clone();
            point[axis] = coordinate;
            point
        };
        let points: Vec<Point> = coordinates.iter().map(moved).collect();
        let is_clearly_worse = |(point, variance): (&Point, f64)| {
            let drop = model.hoped_merit(best) - model.hoped_merit(point);
            drop > MIN_DEVIATIONS * variance.max(1e-6).sqrt()
        };
        let variances = model.uncertainty(&points).into_iter().enumerate().map(|(i, row)| row[i]);
        let losses: Vec<f64> = points.iter().map(|point| model.loss(point)).collect();

        let last = coordinates.len() - 1;
        let is_edge = |end: usize| {
            let is_near = |index: usize| (coordinates[index] - coordinates[end]).abs() <= EDGE;
            let lowest = (0..=last).min_by(|&a, &b| losses[a].total_cmp(&losses[b]));
            let is_chosen_near = (best[axis] - coordinates[end]).abs() <= 2.0 * EDGE;
            parameter.choice_count().is_none() && is_chosen_near && lowest.is_some_and(is_near)
        };
        let curve: Vec<(f64, f64)> = points.iter().map(|it| (it[axis], scale.loss(it))).collect();
        Self {
            matters: points.iter().zip(variances).any(is_clearly_worse),
            loss: curve.iter().map(|it| it.1).fold(0.0, f64::max),
            edge: [(0, Edge::Low), (last, Edge::High)]
                .into_iter()
                .find(|it| is_edge(it.0))
                .map(|it| it.1),
            curve,
        }
    }
}
