//! The surrogate model: from the results so far, it predicts the score of any setting.

mod blocks;
mod cholesky;
mod cuts;
mod failures;
mod gaussian_process;
mod kernel;
mod ranges;
mod sizes;

use std::ops::Range;
use std::sync::Arc;

pub use blocks::{Block, Row, Worth};
use blocks::{Effects, Magnification, Warp};
pub use cholesky::{Cholesky, Triangle, dot};
use cuts::Direction;
use failures::FailureTree;
use gaussian_process::{Average, GaussianProcess};
use kernel::{Kernel, Observation};
pub use sizes::Sizes;

use crate::statistics::mean;

/// A setting. It has one coordinate for each axis.
pub type Point = Vec<f64>;

/// The values that one coordinate can take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// Any number from 0 to 1.
    Range,
    /// The index of one of this many choices, which have no order.
    Choices(usize),
}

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
/// of its failures. The merit is a mean over all sizes, or over those given to `Model::within`.
#[derive(Clone)]
pub struct Model {
    average: Average,
    warp: Warp,
    tree: FailureTree,
    /// The score that one failure loses on an average input.
    failure_cost: f64,
    /// The widest gap that was measured. No estimate may claim more.
    widest_gap: f64,
    cases: f64,
    /// The recommended setting. Only a setting that has run is recommended, because an untried one
    /// could lie just past a cliff or in a failing region.
    pub best: Point,
}

impl Model {
    /// Returns `None` if there is no valid answer yet. Fitting starts from `last`, the previous
    /// model.
    pub fn fit(
        axes: &[Axis],
        sizes: &Sizes,
        blocks: &[Block],
        last: Option<&Self>,
    ) -> Option<Self> {
        let improve = |last| Self::improve(axes, sizes, blocks, last, Warp::new);
        let rough = last.is_none().then(|| improve(None)).flatten();
        improve(last.or(rough.as_ref()))
    }

    fn improve(
        axes: &[Axis],
        sizes: &Sizes,
        blocks: &[Block],
        last: Option<&Self>,
        warp: fn(&[Effects]) -> Warp,
    ) -> Option<Self> {
        let has_sizes = sizes.0.len() > 1;
        let magnification = Magnification::new(blocks);
        let effects: Vec<Effects> =
            blocks.iter().map(|it| Effects::new(it, &magnification)).collect();
        let warp = warp(&effects);
        let (mut data, mut samples) = (Vec::new(), Vec::new());
        for (block, (Block { points, band, .. }, effects)) in
            blocks.iter().zip(&effects).enumerate()
        {
            let on_band = last.filter(|_| has_sizes).map(|last| last.within(*band..band + 1));
            let last = on_band.as_ref().or(last);
            // Gaps are compressed relative to the best setting overall, not the best in this block.
            let leaders =
                points.iter().zip(&effects.gaps).filter(|it| it.1.is_some_and(|gap| gap <= 0.0));
            let behind = last.and_then(|last| mean(leaders.map(|it| last.gap(it.0))));
            let behind = behind.unwrap_or(0.0).max(0.0);
            for (index, point) in points.iter().enumerate() {
                let with_size = [point, &[sizes.0[*band].size][..]].concat();
                samples.push((with_size.clone(), effects.tallies[index]));
                data.extend(effects.gaps[index].map(|gap| Observation {
                    point: with_size,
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
        let samples: Vec<_> =
            samples.iter().filter(|it| it.1.cases > 0.0).map(|it| (&it.0[..], it.1)).collect();
        let directions = Direction::all(axes, has_sizes);
        let mut kernel =
            last.map_or_else(|| Kernel::new(axes, has_sizes), |it| it.kernel().clone());
        for _ in 0..last.map_or(FIRST_STEPS, |_| LATER_STEPS) {
            kernel.learn(&data);
        }
        let loss = mean(effects.iter().flat_map(|it| &it.losses).copied());
        let process = Arc::new(GaussianProcess::with_cliffs(kernel, data, &directions));
        let model = Self {
            average: Average::new(process, sizes.magnified(blocks, &magnification)),
            warp,
            tree: FailureTree::fit(&directions, &samples),
            failure_cost: loss.unwrap_or(0.0).max(warp.expand(1.0)),
            widest_gap: effects.iter().map(Effects::spread).fold(0.0, f64::max),
            cases: samples.iter().map(|sample| sample.1.cases).sum(),
            best: Point::new(),
        };
        model.with_best()
    }

    /// Fits the same results without compression. The compressed model serves the search, but it
    /// understates the loss of poor settings several times over.
    pub fn uncompressed(&self, axes: &[Axis], blocks: &[Block]) -> Option<Self> {
        let model = Self::improve(axes, self.sizes(), blocks, None, Warp::linear)?;
        let average = Average::new(model.average.process.clone(), self.sizes().clone());
        Some(Self { average, best: self.best.clone(), ..model })
    }

    fn kernel(&self) -> &Kernel {
        &self.average.process.kernel
    }

    /// Returns the settings that may be recommended. Early settings never ran beside the later
    /// ones, so their merits are less certain.
    fn contenders(&self) -> impl Iterator<Item = &[f64]> {
        let data = &self.average.process.data;
        let contenders = data.iter().rev().filter(|seen| seen.value > -MAX_LAG);
        contenders.take(MIN_CONTENDERS.max(data.len() / 2)).map(Observation::setting)
    }

    fn with_best(mut self) -> Option<Self> {
        let merits = self.contenders().map(|point| (self.merit(point), point));
        self.best = merits.max_by(|a, b| a.0.total_cmp(&b.0))?.1.into();
        Some(self)
    }

    /// Returns the model of the inputs in these bands alone.
    pub fn within(&self, bands: Range<usize>) -> Self {
        let Average { process, sizes, .. } = &self.average;
        let average = Average::new(process.clone(), sizes.part(bands));
        Self { average, ..self.clone() }.with_best().expect("the contenders are the same")
    }

    pub fn sizes(&self) -> &Sizes {
        &self.average.sizes
    }

    pub fn best(&self) -> &Point {
        &self.best
    }

    pub fn failure_rate(&self, point: &[f64]) -> f64 {
        self.sizes().mean_at(point, |point| self.tree.seen_rate(point))
    }

    fn feared_failure_rate(&self, point: &[f64]) -> f64 {
        self.sizes().mean_at(point, |point| self.tree.rate(point))
    }

    pub fn merit(&self, point: &[f64]) -> f64 {
        self.merit_at_rate(point, self.feared_failure_rate(point))
    }

    /// Returns an optimistic merit, which uses the observed failure rate. It adds no risk for being
    /// near a failing region, because only a trial can show whether such a setting is safe.
    pub fn hoped_merit(&self, point: &[f64]) -> f64 {
        self.merit_at_rate(point, self.failure_rate(point))
    }

    /// Users centre a range on a good value, so a small penalty favours the middle. The penalty
    /// shrinks as more cases run.
    fn merit_at_rate(&self, point: &[f64], failure_rate: f64) -> f64 {
        let pull = self.kernel().eccentricity(point) / self.cases.sqrt();
        self.average.mean(point) - self.warp.compress(self.failure_cost * failure_rate) - pull
    }

    fn gap(&self, point: &[f64]) -> f64 {
        self.warp.expand(self.average.mean(self.best()) - self.average.mean(point))
    }

    /// Returns the score that a setting is expected to lose against the best setting, on an average
    /// input. The loss is in the units of `Worth::value`, and includes failures.
    pub fn loss(&self, point: &[f64]) -> f64 {
        let expected = |gap: f64, rate: f64| gap * (1.0 - rate) + self.failure_cost * rate;
        expected(self.gap(point).min(self.widest_gap), self.feared_failure_rate(point))
            - expected(0.0, self.feared_failure_rate(self.best()))
    }

    /// Returns each setting that gave valid answers, with its measured loss against the best one.
    pub fn observed_losses(&self) -> impl Iterator<Item = (&[f64], f64)> {
        let top = self.average.mean(self.best());
        let observed = self.average.process.data.iter().zip(self.average.process.observed());
        observed.map(move |(seen, value)| (seen.setting(), self.warp.expand(top - value)))
    }

    /// Returns the covariance matrix of the differences between these settings' merits and the best
    /// setting's merit.
    pub fn uncertainty(&self, points: &[Point]) -> Triangle {
        self.average.covariance_against(self.best(), points)
    }

    /// Returns the noise variance of a merit that is measured on `inputs` inputs.
    pub fn noise(&self, point: &[f64], inputs: usize) -> f64 {
        self.sizes().mean_at(point, |point| self.kernel().noise(point, inputs as f64))
    }
}
