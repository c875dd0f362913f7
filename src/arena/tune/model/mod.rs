//! What all the cases so far say about every setting, tried or not.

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

/// The steps of learning for a first model. Later models go on from the one before.
const FIRST_STEPS: usize = 12;
const LATER_STEPS: usize = 2;
/// The recommendation is one of the later half of the settings, or of at least this many.
const MIN_CONTENDERS: usize = 80;
/// A setting that was measured this far behind its block is not recommended, whatever the model says.
const MAX_LAG: f64 = 1.5;

/// Predicts a setting's merit: its value on a compressed scale, less what its failures lose.
#[derive(Clone)]
pub(crate) struct Model {
    process: GaussianProcess,
    warp: Warp,
    tree: FailureTree,
    /// What one failure loses, in values of an average input.
    failure_cost: f64,
    cases: f64,
    /// The recommended setting. It is one that has run, so it cannot lie just past a limit.
    pub best: Point,
}

impl Model {
    /// Returns `None` if there is no valid answer yet. A model builds on the one before it.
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
            // The compression must start from the best setting of all, and not from the block's own.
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
        // Early settings were not compared with the later ones directly, so their level is unsure.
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

    /// Returns the merit if settings near a limit turn out to be safe. Only a trial can tell.
    pub fn hoped_merit(&self, point: &[f64]) -> f64 {
        self.merit_at_rate(point, self.failure_rate(point))
    }

    /// Users choose ranges around a good value, so the middle wins where the results cannot decide.
    fn merit_at_rate(&self, point: &[f64], failure_rate: f64) -> f64 {
        let pull = self.process.kernel.eccentricity(point) / self.cases.sqrt();
        self.process.mean(point) - self.warp.compress(self.failure_cost * failure_rate) - pull
    }

    fn gap(&self, point: &[f64]) -> f64 {
        self.warp.expand(self.process.mean(self.best()) - self.process.mean(point))
    }

    /// Returns how much value a setting loses against the best, on an average input.
    pub fn loss(&self, point: &[f64]) -> f64 {
        let expected = |gap: f64, rate: f64| gap * (1.0 - rate) + self.failure_cost * rate;
        expected(self.gap(point), self.tree.rate(point))
            - expected(0.0, self.tree.rate(self.best()))
    }

    /// Returns the settings that gave valid answers, with what those answers lost against the best.
    pub fn observed_losses(&self) -> impl Iterator<Item = (&Point, f64)> {
        let top = self.process.mean(self.best());
        let observed = self.process.data.iter().zip(self.process.observed());
        observed.map(move |(seen, value)| (&seen.point, self.warp.expand(top - value)))
    }

    /// Returns the covariances of the errors in these settings' merits, each less the best one's.
    pub fn uncertainty(&self, points: &[Point]) -> Triangle {
        self.process.covariance_against(self.best(), points)
    }

    /// Returns the variance of the merit that would be measured on so many inputs.
    pub fn noise(&self, point: &[f64], inputs: usize) -> f64 {
        self.process.kernel.noise(point, inputs as f64)
    }
}
