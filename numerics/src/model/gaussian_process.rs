//! Gaussian process regression, with a fitted offset for each block and a step at each cliff. A
//! cliff is a sudden drop in the score.

use std::sync::Arc;

use super::Point;
use super::cholesky::{Cholesky, Triangle, dot};
use super::cuts::Direction;
use super::kernel::{Cliff, Kernel, Observation, STEP_VARIANCE};
use super::sizes::Sizes;

const MAX_CLIFFS: usize = 3;
/// A cliff must raise the log-likelihood by this much.
const MIN_CLIFF_GAIN: f64 = 11.0;
const MIN_CLIFF_HEIGHT: f64 = 0.5;

pub(super) struct GaussianProcess {
    pub kernel: Kernel,
    pub data: Vec<Observation>,
    factor: Cholesky,
    alpha: Vec<f64>,
}

impl GaussianProcess {
    pub fn new(kernel: Kernel, data: Vec<Observation>) -> Self {
        let factor = kernel.factor(&data);
        let alpha = factor.solve(data.iter().map(|seen| seen.value).collect());
        Self { kernel, data, factor, alpha }
    }

    /// Fits the process to the data. The cliffs are found again, because each result can move them.
    pub fn with_cliffs(
        mut kernel: Kernel,
        data: Vec<Observation>,
        directions: &[Direction],
    ) -> Self {
        kernel.cliffs.clear();
        let mut process = Self::new(kernel, data);
        while process.kernel.cliffs.len() < MAX_CLIFFS {
            let Some(cliff) = process.find_cliff(directions) else { break };
            process.kernel.cliffs.push(cliff);
            process = Self::new(process.kernel, process.data);
        }
        process
    }

    /// Returns the cliff that raises the marginal likelihood most, if the rise is large enough.
    fn find_cliff(&self, directions: &[Direction]) -> Option<Cliff> {
        let triangle = self.factor.inverse();
        let count = triangle.len();
        let row = |i: usize| (0..count).map(|j| triangle[i.max(j)][i.min(j)]).collect();
        let inverse: Vec<Vec<f64>> = (0..count).map(row).collect();
        // A kernel that underestimates the variance would find cliffs everywhere. `surprise` is the
        // factor by which the data vary more than the kernel predicts.
        let surprise = self.data.iter().zip(&self.alpha).map(|(seen, alpha)| seen.value * alpha);
        let surprise = (surprise.sum::<f64>() / count as f64).max(1.0);
        let mut best = (MIN_CLIFF_GAIN, None);
        for direction in directions {
            // `marks` is the vector z, with 1 for each point below the cut. `residual` is z' alpha.
            // `precision` is z' inverse z, plus the prior precision of a cliff's height.
            let (mut marks, mut residual, mut precision) =
                (vec![0.0; count], 0.0, 1.0 / STEP_VARIANCE);
            for (index, cut) in direction.sweep(self.data.iter().map(|seen| &seen.point[..])) {
                precision += 2.0 * dot(&inverse[index], &marks) + inverse[index][index];
                residual += self.alpha[index];
                marks[index] = 1.0;
                let gain =
                    residual * residual / precision / (2.0 * surprise) - direction.handicap();
                let is_high = residual.abs() / precision > MIN_CLIFF_HEIGHT;
                if let Some(cut) = cut.filter(|_| is_high && gain > best.0) {
                    best = (gain, Some(Cliff { cut, falls_above: residual > 0.0 }));
                }
            }
        }
        best.1
    }

    /// Returns each observed value without its block's offset.
    pub fn observed(&self) -> Vec<f64> {
        let mut offsets = vec![0.0; self.data.last().map_or(0, |seen| seen.block + 1)];
        for (seen, alpha) in self.data.iter().zip(&self.alpha) {
            offsets[seen.block] += STEP_VARIANCE * alpha;
        }
        self.data.iter().map(|seen| seen.value - offsets[seen.block]).collect()
    }
}

/// The process, averaged over some sizes.
#[derive(Clone)]
pub(super) struct Average {
    pub process: Arc<GaussianProcess>,
    pub sizes: Sizes,
    /// The mean kinship of the sizes with each observation, and with each other.
    kinships: Vec<f64>,
    own_kinship: f64,
}

impl Average {
    pub fn new(process: Arc<GaussianProcess>, sizes: Sizes) -> Self {
        let kinship = |other: f64| sizes.mean(|size| process.kernel.kinship(size, other));
        let kinships = process.data.iter().map(|seen| kinship(seen.size())).collect();
        Self { kinships, own_kinship: sizes.mean(kinship), process, sizes }
    }

    /// For each cliff, the share of the sizes on which the setting lies beyond it.
    fn shares_beyond(&self, point: &[f64]) -> Vec<f64> {
        let share = |it: &Cliff| self.sizes.mean_at(point, |point| it.is_beyond(point).into());
        self.process.kernel.cliffs.iter().map(share).collect()
    }

    fn covariances(&self, point: &[f64]) -> Vec<f64> {
        let GaussianProcess { kernel, data, .. } = &*self.process;
        let shares = self.shares_beyond(point);
        let covariance = |(seen, &kinship): (&Observation, &f64)| {
            let cliffs = kernel.cliffs.iter().zip(&shares).filter(|it| it.0.is_beyond(&seen.point));
            kernel.covariance(point, &seen.point, kinship)
                + STEP_VARIANCE * cliffs.map(|it| it.1).sum::<f64>()
        };
        data.iter().zip(&self.kinships).map(covariance).collect()
    }

    pub fn mean(&self, point: &[f64]) -> f64 {
        dot(&self.covariances(point), &self.process.alpha)
    }

    /// Returns the posterior covariance matrix of f(point) - f(`base`), for all `points`.
    pub fn covariance_against(&self, base: &[f64], points: &[Point]) -> Triangle {
        let GaussianProcess { kernel, factor, .. } = &*self.process;
        let prior = |a: &[f64], b: &[f64]| {
            kernel.covariance(a, b, self.own_kinship)
                + STEP_VARIANCE * dot(&self.shares_beyond(a), &self.shares_beyond(b))
        };
        let of_base = self.covariances(base);
        let explain = |point: &Point| {
            let own = self.covariances(point);
            factor.solve_lower(own.iter().zip(&of_base).map(|(a, b)| a - b).collect())
        };
        let explained: Vec<Vec<f64>> = points.iter().map(explain).collect();
        let half = prior(base, base) / 2.0;
        let with_base: Vec<f64> = points.iter().map(|point| prior(point, base) - half).collect();
        let entry = |i: usize, j: usize| {
            prior(&points[i], &points[j])
                - with_base[i]
                - with_base[j]
                - dot(&explained[i], &explained[j])
        };
        (0..points.len()).map(|i| (0..=i).map(|j| entry(i, j)).collect()).collect()
    }
}
