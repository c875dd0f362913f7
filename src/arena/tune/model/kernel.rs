//! The covariance of the values of two settings, and how it is learnt from the results.
//!
//! The kernel is a curve for each parameter plus one term for their interactions, all rational
//! quadratic. The curves are learnt from few cases, and the last term follows ridges.

use super::cholesky::{Cholesky, Triangle};
use super::cuts::Cut;
use crate::arena::tune::space::{Parameter, Point};

/// The prior variance of a block's offset and of a cliff's height. Values have a variance near 1.
pub(super) const STEP_VARIANCE: f64 = 30.0;
/// The distance between two different choices. A whole range has a length of 1.
const CHOICE_DISTANCE: f64 = 0.63;
const NOISE_BEYOND_CLIFF: f64 = 0.1;
const MISFIT_GROWTH: f64 = 5.0;
const MAX_PREFERENCE: f64 = 2.0;

#[derive(Clone)]
pub(super) struct Observation {
    pub point: Point,
    pub value: f64,
    /// The noise has a variance inversely proportional to this.
    pub weight: f64,
    pub block: usize,
    /// How far it lies below the best setting.
    pub depth: f64,
}

impl Observation {
    /// The model may miss more where the settings are poor, so that it fits the good ones closely.
    fn misfit_factor(&self) -> f64 {
        1.0 + MISFIT_GROWTH * self.depth.max(0.0).powi(2)
    }
}

/// The kernel's hyperparameters, or any number that is kept for each of them.
#[derive(Clone)]
struct Hyperparameters {
    /// The variances of one case's noise, of what the model misses, of the interaction term, and of
    /// one input's own preferences.
    shared: [f64; 4],
    /// For each parameter: its curve's variance, its inverse squared length scales in that curve
    /// and in the interaction term, and the variance of a rough curve that can follow a kink.
    axes: Vec<[f64; 4]>,
}

impl Hyperparameters {
    /// Returns the medians of the log-normal priors.
    fn prior(parameters: usize) -> Self {
        let share = 1.0 / parameters as f64;
        let axis = [2.0 * share, 1.0, share, 0.003 * share];
        Self { shared: [0.5, 0.0003, 1.0, 0.01], axes: vec![axis; parameters] }
    }

    fn filled(parameters: usize, shared: [f64; 4], axis: [f64; 4]) -> Self {
        Self { shared, axes: vec![axis; parameters] }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.shared.iter().chain(self.axes.iter().flatten()).copied()
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.shared.iter_mut().chain(self.axes.iter_mut().flatten())
    }
}

#[derive(Clone)]
pub(super) struct Kernel {
    /// The largest distance along each axis.
    max_distances: Vec<f64>,
    hyper: Hyperparameters,
    /// The size of each hyperparameter's next step, and its last slope.
    steps: Vec<(f64, f64)>,
    pub cliffs: Vec<Cliff>,
}

/// A cut at which the value drops.
#[derive(Clone, Copy)]
pub(super) struct Cliff {
    pub cut: Cut,
    pub falls_above: bool,
}

impl Cliff {
    fn is_beyond(self, point: &[f64]) -> bool {
        self.cut.is_above(point) == self.falls_above
    }
}

impl Kernel {
    pub fn new(parameters: &[Parameter]) -> Self {
        let max_distance = |it: &Parameter| it.choice_count().map_or(1.0, |_| CHOICE_DISTANCE);
        let hyper = Hyperparameters::prior(parameters.len());
        Self {
            max_distances: parameters.iter().map(max_distance).collect(),
            steps: vec![(0.4, 0.0); hyper.values().count()],
            hyper,
            cliffs: Vec::new(),
        }
    }

    fn distances(&self, a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
        a.iter().zip(b).zip(&self.max_distances).map(|((a, b), max)| max.min((a - b).abs()))
    }

    /// Returns the squared distance from the middle of the ranges.
    pub fn eccentricity(&self, point: &[f64]) -> f64 {
        let ranges = point.iter().zip(&self.max_distances).filter(|(_, max)| **max == 1.0);
        ranges.map(|(at, _)| (at - 0.5) * (at - 0.5)).sum()
    }

    pub fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        let (mut sum, mut joint_distance) = (0.0, 0.0);
        for (distance, [variance, own, joint, rough]) in self.distances(a, b).zip(&self.hyper.axes)
        {
            let squared = distance * distance;
            sum += variance / (1.0 + own * squared) + rough * (1.0 - distance);
            joint_distance += joint * squared;
        }
        let cliffs = self.cliffs.iter().filter(|it| it.is_beyond(a) && it.is_beyond(b)).count();
        sum + self.hyper.shared[2] / (1.0 + joint_distance) + STEP_VARIANCE * cliffs as f64
    }

    /// Returns the variance of an observation around the true value.
    pub fn noise(&self, point: &[f64], weight: f64) -> f64 {
        // The slopes beyond a cliff say little about those before it.
        let is_beyond = self.cliffs.iter().any(|cliff| cliff.is_beyond(point));
        self.hyper.shared[0] / weight + NOISE_BEYOND_CLIFF * f64::from(is_beyond)
    }

    /// Inputs differ in which settings suit them, so similar settings in a block err together.
    fn preference(&self, a: &Observation, b: &Observation) -> f64 {
        let distance: f64 = self.distances(&a.point, &b.point).map(|it| it * it).sum();
        self.hyper.shared[3]
            / (a.weight * b.weight).sqrt()
            / (1.0 + distance / a.point.len() as f64)
    }

    pub fn factor(&self, data: &[Observation]) -> Cholesky {
        let row = |(i, a): (usize, &Observation)| {
            let entry = |b: &Observation| {
                let shared =
                    if a.block == b.block { STEP_VARIANCE + self.preference(a, b) } else { 0.0 };
                self.covariance(&a.point, &b.point) + shared
            };
            let mut row: Vec<f64> = data[..=i].iter().map(entry).collect();
            row[i] += self.noise(&a.point, a.weight) + self.hyper.shared[1] * a.misfit_factor();
            row
        };
        Cholesky::new(data.iter().enumerate().map(row).collect::<Triangle>())
    }

    /// Returns the derivatives of the log marginal likelihood by the hyperparameters' logarithms.
    fn gradient(&self, data: &[Observation]) -> Hyperparameters {
        let factor = self.factor(data);
        let alpha = factor.solve(data.iter().map(|seen| seen.value).collect());
        let [noise, misfit, interaction, _] = self.hyper.shared;
        let mut sum = Hyperparameters::filled(self.hyper.axes.len(), [0.0; 4], [0.0; 4]);
        for (i, row) in factor.inverse().iter().enumerate() {
            for (j, inverse) in row.iter().enumerate() {
                let slope = (alpha[i] * alpha[j] - inverse) * if i == j { 0.5 } else { 1.0 };
                if i == j {
                    sum.shared[0] += slope * noise / data[i].weight;
                    sum.shared[1] += slope * misfit * data[i].misfit_factor();
                }
                if data[i].block == data[j].block {
                    sum.shared[3] += slope * self.preference(&data[i], &data[j]);
                }
                let axes = || self.distances(&data[i].point, &data[j].point).zip(&self.hyper.axes);
                let joint = 1.0 / (1.0 + axes().map(|(d, axis)| d * d * axis[2]).sum::<f64>());
                sum.shared[2] += slope * interaction * joint;
                let joint_slope = slope * interaction * joint * joint;
                for ((distance, axis), sum) in axes().zip(&mut sum.axes) {
                    let curve = 1.0 / (1.0 + axis[1] * distance * distance);
                    let curve_slope = slope * axis[0] * curve;
                    sum[0] += curve_slope;
                    sum[1] -= curve_slope * (1.0 - curve);
                    sum[2] -= joint_slope * axis[2] * distance * distance;
                    sum[3] += slope * axis[3] * (1.0 - distance);
                }
            }
        }
        sum
    }

    /// Takes one step of resilient backpropagation towards the most probable hyperparameters.
    /// A gradient is costly and the data keep changing, so there is no line search.
    pub fn learn(&mut self, data: &[Observation]) {
        let count = self.hyper.axes.len();
        let prior = Hyperparameters::prior(count);
        let widths = Hyperparameters::filled(count, [3.0, 3.0, 2.0, 2.5], [1.7, 1.0, 2.0, 2.5]);
        let gradient = self.gradient(data);
        let terms = gradient.values().zip(prior.values().zip(widths.values()));
        for ((value, (size, last)), (slope, (median, width))) in
            self.hyper.values_mut().zip(&mut self.steps).zip(terms)
        {
            let slope = slope - (*value / median).ln() / (width * width);
            *size = (*size * if slope * *last < 0.0 { 0.5 } else { 1.3 }).clamp(0.15, 1.0);
            *value = (*value * size.copysign(slope).exp()).clamp(1e-6, 1e4);
            *last = slope;
        }
        // Larger preferences could explain any result, and the model would stop learning.
        self.hyper.shared[3] = self.hyper.shared[3].min(MAX_PREFERENCE);
    }
}
