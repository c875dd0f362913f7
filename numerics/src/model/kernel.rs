//! The covariance between the scores of two settings, and how it is learnt from the results.
//!
//! The kernel is a sum of rational quadratic terms: one curve for each parameter, and one term for
//! their interactions. The curves can be learnt from few cases. The interaction term models ridges,
//! where parameters must change together.
//!
//! When tuning by size, each term has a twin that is multiplied by `Kernel::kinship`. The first is
//! common to all sizes, and the twin is how one size departs from it. The twins' variances are
//! learnt, so a parameter whose best value does not move is learnt from all sizes alike.

use super::cholesky::{Cholesky, Triangle};
use super::cuts::Cut;
use super::{Axis, Point};

/// The prior variance of a block's offset and of a cliff's height. For comparison, the compressed
/// scores have a variance near 1.
pub(super) const STEP_VARIANCE: f64 = 30.0;
/// The distance between two different choices. A whole range has a length of 1.
const CHOICE_DISTANCE: f64 = 0.63;
const NOISE_BEYOND_CLIFF: f64 = 0.1;
const MISFIT_GROWTH: f64 = 5.0;
const MAX_PREFERENCE: f64 = 2.0;
/// The inverse squared length scale along the sizes.
const SIZE_DECAY: f64 = 3.0;

#[derive(Clone)]
pub(super) struct Observation {
    /// The setting, followed by the size of its inputs.
    pub point: Point,
    pub value: f64,
    /// The noise has a variance inversely proportional to this.
    pub weight: f64,
    pub block: usize,
    /// How far the previous model puts this setting below the best one, on the compressed scale.
    pub depth: f64,
}

impl Observation {
    pub fn size(&self) -> f64 {
        self.point[self.point.len() - 1]
    }

    pub fn setting(&self) -> &[f64] {
        &self.point[..self.point.len() - 1]
    }

    /// Allows a larger model error at poor settings, so that the model fits good settings closely.
    fn misfit_factor(&self) -> f64 {
        1.0 + MISFIT_GROWTH * self.depth.max(0.0).powi(2)
    }
}

/// The kernel's hyperparameters. The type also holds their gradient and their priors' widths.
#[derive(Clone)]
struct Hyperparameters {
    /// The variances of:
    /// - 0: the noise of one case
    /// - 1: the model's error
    /// - 2: the interaction term
    /// - 3: the effect that some settings suit a particular input (see `Kernel::preference`)
    /// - 4: the twin of the interaction term
    /// - 5: the non-smooth part of `Kernel::kinship`, which can fit a step
    shared: [f64; 6],
    /// For each parameter:
    /// - 0: the variance of its curve
    /// - 1: its inverse squared length scale in that curve
    /// - 2: its inverse squared length scale in the interaction term
    /// - 3: the variance of a second, non-smooth curve that can fit a sharp bend
    /// - 4: the variance of its curve's twin
    axes: Vec<[f64; 5]>,
}

impl Hyperparameters {
    /// Returns the medians of the log-normal priors.
    fn prior(parameters: usize) -> Self {
        let share = 1.0 / parameters as f64;
        let axis = [2.0 * share, 1.0, share, 0.003 * share, 0.1 * share];
        Self { shared: [0.5, 0.0003, 1.0, 0.01, 0.03, 1.5], axes: vec![axis; parameters] }
    }

    fn filled(parameters: usize, shared: [f64; 6], axis: [f64; 5]) -> Self {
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
    /// For each hyperparameter: its step size on a log scale, and its previous gradient.
    steps: Vec<(f64, f64)>,
    pub cliffs: Vec<Cliff>,
    has_sizes: bool,
}

/// A cut at which the score drops suddenly.
#[derive(Clone, Copy)]
pub(super) struct Cliff {
    pub cut: Cut,
    pub falls_above: bool,
}

impl Cliff {
    pub fn is_beyond(self, point: &[f64]) -> bool {
        self.cut.is_above(point) == self.falls_above
    }
}

impl Kernel {
    pub fn new(axes: &[Axis], has_sizes: bool) -> Self {
        let max_distance = |&axis| if axis == Axis::Range { 1.0 } else { CHOICE_DISTANCE };
        let hyper = Hyperparameters::prior(axes.len());
        Self {
            max_distances: axes.iter().map(max_distance).collect(),
            steps: vec![(0.4, 0.0); hyper.values().count()],
            hyper,
            cliffs: Vec::new(),
            has_sizes,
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

    /// Returns how alike two sizes are in their departures from the common terms.
    pub fn kinship(&self, a: f64, b: f64) -> f64 {
        if !self.has_sizes {
            return 0.0;
        }
        let distance = (a - b).abs();
        1.0 / (1.0 + SIZE_DECAY * distance * distance) + self.hyper.shared[5] * (1.0 - distance)
    }

    /// Returns the covariance of two settings, without the cliffs, on sizes of this kinship.
    pub fn covariance(&self, a: &[f64], b: &[f64], kinship: f64) -> f64 {
        let (mut sum, mut joint_distance) = (0.0, 0.0);
        for (distance, [variance, own, joint, rough, twin]) in
            self.distances(a, b).zip(&self.hyper.axes)
        {
            let squared = distance * distance;
            sum += (variance + twin * kinship) / (1.0 + own * squared) + rough * (1.0 - distance);
            joint_distance += joint * squared;
        }
        sum + (self.hyper.shared[2] + self.hyper.shared[4] * kinship) / (1.0 + joint_distance)
    }

    /// Returns the variance of an observation around the true value.
    pub fn noise(&self, point: &[f64], weight: f64) -> f64 {
        // Results on the low side of a cliff say little about the high side, so they count less.
        let is_beyond = self.cliffs.iter().any(|cliff| cliff.is_beyond(point));
        self.hyper.shared[0] / weight + NOISE_BEYOND_CLIFF * f64::from(is_beyond)
    }

    /// Returns the covariance of two observations in one block that comes from their shared inputs.
    /// Each input favours some settings, so similar settings have correlated errors.
    fn preference(&self, a: &Observation, b: &Observation) -> f64 {
        let distance: f64 = self.distances(&a.point, &b.point).map(|it| it * it).sum();
        self.hyper.shared[3]
            / (a.weight * b.weight).sqrt()
            / (1.0 + distance / a.setting().len() as f64)
    }

    pub fn factor(&self, data: &[Observation]) -> Cholesky {
        let row = |(i, a): (usize, &Observation)| {
            let entry = |b: &Observation| {
                let shared =
                    if a.block == b.block { STEP_VARIANCE + self.preference(a, b) } else { 0.0 };
                let is_beyond = |it: &&Cliff| it.is_beyond(&a.point) && it.is_beyond(&b.point);
                let cliffs = STEP_VARIANCE * self.cliffs.iter().filter(is_beyond).count() as f64;
                self.covariance(&a.point, &b.point, self.kinship(a.size(), b.size()))
                    + cliffs
                    + shared
            };
            let mut row: Vec<f64> = data[..=i].iter().map(entry).collect();
            row[i] += self.noise(&a.point, a.weight) + self.hyper.shared[1] * a.misfit_factor();
            row
        };
        Cholesky::new(data.iter().enumerate().map(row).collect::<Triangle>())
    }

    /// Returns the gradient of the log marginal likelihood with respect to the log hyperparameters.
    fn gradient(&self, data: &[Observation]) -> Hyperparameters {
        let factor = self.factor(data);
        let alpha = factor.solve(data.iter().map(|seen| seen.value).collect());
        let [noise, misfit, interaction, _, twin, rough] = self.hyper.shared;
        let mut sum = Hyperparameters::filled(self.hyper.axes.len(), [0.0; 6], [0.0; 5]);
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
                let (a, b) = (data[i].size(), data[j].size());
                let kinship = self.kinship(a, b);
                sum.shared[2] += slope * interaction * joint;
                sum.shared[4] += slope * twin * kinship * joint;
                let joint_slope = slope * (interaction + twin * kinship) * joint * joint;
                let mut twins = twin * joint;
                for ((distance, axis), sum) in axes().zip(&mut sum.axes) {
                    let curve = 1.0 / (1.0 + axis[1] * distance * distance);
                    let slopes = [axis[0], axis[4] * kinship].map(|it| slope * it * curve);
                    sum[0] += slopes[0];
                    sum[1] -= (slopes[0] + slopes[1]) * (1.0 - curve);
                    sum[2] -= joint_slope * axis[2] * distance * distance;
                    sum[3] += slope * axis[3] * (1.0 - distance);
                    sum[4] += slopes[1];
                    twins += axis[4] * curve;
                }
                sum.shared[5] += slope * twins * rough * (1.0 - (a - b).abs());
            }
        }
        sum
    }

    /// Takes one step of resilient backpropagation towards the most probable hyperparameters.
    /// A gradient is costly and the data keep changing, so there is no line search.
    pub fn learn(&mut self, data: &[Observation]) {
        let count = self.hyper.axes.len();
        let prior = Hyperparameters::prior(count);
        let widths = Hyperparameters::filled(
            count,
            [3.0, 3.0, 2.0, 2.5, 2.5, 2.0],
            [1.7, 1.0, 2.0, 2.5, 2.5],
        );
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
        // A larger variance here could explain any result, and the model would stop learning.
        self.hyper.shared[3] = self.hyper.shared[3].min(MAX_PREFERENCE);
    }
}
