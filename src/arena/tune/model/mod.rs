//! The surrogate model: from the results so far, it predicts the score of any setting.

mod blocks;
mod cholesky;
mod cuts;
mod failures;
mod gaussian_process;
mod kernel;

pub(crate) use blocks::{Block, Row, Worth};
use blocks::{Effects, Magnification, Warp};
pub(super) use cholesky::{Cholesky, Triangle, dot};
use cuts::Direction;
use failures::FailureTree;
use gaussian_process::GaussianProcess;
use kernel::{Kernel, Observation};

use super::space::{Parameter, Point};
use crate::arena::stats::statistics::mean;

/// The number of hyperparameter updates for the first model.
const FIRST_STEPS: usize = 12;
/// The number of updates for a later model, which starts from the previous hyperparameters.
const LATER_STEPS: usize = 2;
/// The best setting is chosen from the most recent settings: half of all settings, or this many if
/// that is more.
const MIN_CONTENDERS: usize = 80;
/// A setting is never recommended if it was measured this far behind its block's best settings, on
/// the compressed scale.
const MAX_LAG: f64 = 1.5;

/// Predicts a setting's merit: its score on the compressed scale of `Warp`, minus the expected cost
/// of its failures.
#[derive(Clone)]
pub(crate) struct Model {
    process: GaussianProcess,
    warp: Warp,
    tree: FailureTree,
    /// The score that one failure loses on an average input.
    failure_cost: f64,
    cases: f64,
    /// The recommended setting. Only a setting that has run is recommended, because an untried one
    /// could lie just past a cliff or in a failing region.
    pub best: Point,
}

impl Model {
    /// Returns `None` if there is no valid answer yet. Fitting starts from `last`, the previous
    /// model.
    pub fn fit(parameters: &[Parameter], blocks: &[Block], last: Option<&Self>) -> Option<Self> {
        let rough = last.is_none().then(|| Self::improve(parameters, blocks, None)).flatten();
        Self::improve(parameters, blocks, last.or(rough.as_ref()))
    }

    fn improve(parameters: &[Parameter], blocks: &[Block], last: Option<&Self>) -> Option<Self> {
        let magnification = Magnification::new(blocks);
        let effects: Vec<Effects> =
            blocks.iter().map(|it| Effects::new(it, &magnification)).collect();
        let warp = Warp::new(&effects);
        let (mut data, mut samples) = (Vec::new(), Vec::new());
        for (block, (Block { points, .. }, effects)) in blocks.iter().zip(&effects).enumerate() {
            // Gaps are compressed relative to the best setting overall, not the best in this block.
            let leaders =
                points.iter().zip(&effects.gaps).filter(|it| it.1.is_some_and(|gap| gap <= 0.0));
            let behind = last.and_then(|last| mean(leaders.map(|it| last.gap(it.0))));
            let behind = behind.unwrap_or(0.0).max(0.0);
            for (index, point) in points.iter().enumerate() {
                samples.push((&point[..], effects.tallies[index]));
                data.extend(effects.gaps[index].map(|gap| Observation {
                    point: point.clone(),
                    value: warp.compress(behind) - warp.compress(behind + gap),
                    weight: effects.weights[index],
                    block,
                    depth: last.map_or(0.0, |last| warp.compress(last.gap(point))),
                }));
            }
        }
        if data.is_empty() {
            return None;
        }
        samples.retain(|sample| sample.1.cases > 0.0);
        let directions = Direction::all(parameters);
        let mut kernel =
            last.map_or_else(|| Kernel::new(parameters), |it| it.process.kernel.clone());
        for _ in 0..last.map_or(FIRST_STEPS, |_| LATER_STEPS) {
            kernel.learn(&data);
        }
        let loss = mean(effects.iter().flat_map(|it| &it.losses).copied());
        let mut model = Self {
            process: GaussianProcess::with_cliffs(kernel, data, &directions),
            warp,
            tree: FailureTree::fit(&directions, &samples),
            failure_cost: loss.unwrap_or(0.0).max(warp.expand(1.0)),
            cases: samples.iter().map(|sample| sample.1.cases).sum(),
            best: Point::new(),
        };
        // Early settings never ran beside the later ones, so their merits are less certain.
        let contenders = model.process.data.iter().rev().filter(|seen| seen.value > -MAX_LAG);
        let tried = contenders
            .take(MIN_CONTENDERS.max(model.process.data.len() / 2))
            .map(|it| (model.merit(&it.point), &it.point));
        model.best = tried.max_by(|a, b| a.0.total_cmp(&b.0))?.1.clone();
        Some(model)
    }

    pub fn best(&self) -> &Point {
        &self.best
    }

    pub fn failure_rate(&self, point: &[f64]) -> f64 {
        self.tree.seen_rate(point)
    }

    pub fn merit(&self, point: &[f64]) -> f64 {
        self.merit_at_rate(point, self.tree.rate(point))
    }

    /// Returns an optimistic merit, which uses the observed failure rate. It adds no risk for being
    /// near a failing region, because only a trial can show whether such a setting is safe.
    pub fn hoped_merit(&self, point: &[f64]) -> f64 {
        self.merit_at_rate(point, self.failure_rate(point))
    }

    /// Users centre a range on a good value, so a small penalty favours the middle. The penalty
    /// shrinks as more cases run.
    fn merit_at_rate(&self, point: &[f64], failure_rate: f64) -> f64 {
        let pull = self.process.kernel.eccentricity(point) / self.cases.sqrt();
        self.process.mean(point) - self.warp.compress(self.failure_cost * failure_rate) - pull
    }

    fn gap(&self, point: &[f64]) -> f64 {
        self.warp.expand(self.process.mean(self.best()) - self.process.mean(point))
    }

    /// Returns the score that a setting is expected to lose against the best setting, on an average
    /// input. The loss is in the units of `Worth::value`, and includes failures.
    pub fn loss(&self, point: &[f64]) -> f64 {
        let expected = |gap: f64, rate: f64| gap * (1.0 - rate) + self.failure_cost * rate;
        expected(self.gap(point), self.tree.rate(point))
            - expected(0.0, self.tree.rate(self.best()))
    }

    /// Returns each setting that gave valid answers, with its measured loss against the best one.
    pub fn observed_losses(&self) -> impl Iterator<Item = (&Point, f64)> {
        let top = self.process.mean(self.best());
        let observed = self.process.data.iter().zip(self.process.observed());
        observed.map(move |(seen, value)| (&seen.point, self.warp.expand(top - value)))
    }

    /// Returns the covariance matrix of the differences between these settings' merits and the best
    /// setting's merit.
    pub fn uncertainty(&self, points: &[Point]) -> Triangle {
        self.process.covariance_against(self.best(), points)
    }

    /// Returns the noise variance of a merit that is measured on `inputs` inputs.
    pub fn noise(&self, point: &[f64], inputs: usize) -> f64 {
        self.process.kernel.noise(point, inputs as f64)
    }
}
