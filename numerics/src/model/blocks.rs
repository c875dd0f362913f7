//! Takes the effect of the inputs out of the results, which leaves the effect of the settings.

use super::Point;
use super::failures::Tally;
use crate::statistics::mean;

/// `Warp` is nearly linear up to this multiple of the median gap, and logarithmic above it.
const KNEE: f64 = 2.5;

/// One case's score under the contest's scoring, from `Measure::value`. Higher is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    pub value: f64,
    pub failed: bool,
}

/// The results of a block's settings on one input. A result that has not arrived is `None`.
pub type Row = Vec<Option<Worth>>;

/// Settings that run on the same inputs.
#[derive(Clone)]
pub struct Block {
    pub points: Vec<Point>,
    pub rows: Vec<Row>,
    /// The band of sizes that the inputs come from.
    pub band: usize,
}

/// Returns the index and the score of each setting that gave a valid answer.
fn valid(row: &Row) -> impl Iterator<Item = (usize, f64)> + Clone {
    let value = |worth: &Option<Worth>| worth.filter(|it| !it.failed).map(|it| it.value);
    row.iter().enumerate().filter_map(move |(index, worth)| Some((index, value(worth)?)))
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Returns the absolute value of the median valid score, and the median absolute deviation.
fn level_and_spread(row: &Row) -> Option<(f64, f64)> {
    let level = median(valid(row).map(|it| it.1).collect())?;
    Some((level.abs(), median(valid(row).map(|it| (it.1 - level).abs()).collect())?))
}

/// Estimates how strongly an input magnifies the differences between settings. In most problems the
/// differences grow with the input's score, but in some the input only adds a constant.
pub(super) struct Magnification {
    floor: f64,
    typical: f64,
    power: f64,
}

impl Magnification {
    pub fn new(blocks: &[Block]) -> Self {
        let rows = blocks.iter().flat_map(|block| &block.rows).filter_map(level_and_spread);
        let rows: Vec<(f64, f64)> = rows.filter(|row| row.1 > 0.0).collect();
        // The floor matters where scores approach 0 as the settings get better.
        let floor = median(rows.iter().take(8).map(|row| row.1).collect()).unwrap_or(1.0);
        // Neighbouring rows have similar settings, so any change in spread comes from the inputs.
        // The regression starts from one pseudo-observation with a slope of 1.
        let (mut squares, mut products) = (1.0, 1.0);
        for pair in rows.windows(2) {
            let level = ((pair[1].0 + floor) / (pair[0].0 + floor)).ln();
            squares += level * level;
            products += level * (pair[1].1 / pair[0].1).ln();
        }
        let power = (products / squares).clamp(0.0, 1.0);
        let typical = mean(rows.iter().map(|row| (row.0 + floor).powf(power))).unwrap_or(1.0);
        Self { floor, typical, power }
    }

    pub fn of(&self, row: &Row) -> Option<f64> {
        let (level, _) = level_and_spread(row)?;
        Some((level + self.floor).powf(self.power) / self.typical)
    }
}

/// The estimated effect of each setting of a block. Gaps and losses are score differences, scaled
/// to an input of average magnification.
pub(super) struct Effects {
    /// For each setting, how far its valid answers are behind the block's best quarter of settings.
    pub gaps: Vec<Option<f64>>,
    /// For each setting, the sum of the magnifications of the inputs where its answer was valid. An
    /// input then has as much weight as it has in the contest's scoring.
    pub weights: Vec<f64>,
    pub tallies: Vec<Tally>,
    /// For each failure, its loss against the valid answers on the same input, if there are any.
    pub losses: Vec<f64>,
}

impl Effects {
    pub fn new(block: &Block, magnification: &Magnification) -> Self {
        let count = block.points.len();
        let rows: Vec<(&Row, f64)> =
            block.rows.iter().filter_map(|row| Some((row, magnification.of(row)?))).collect();
        let mut weights = vec![0.0; count];
        for (row, scale) in &rows {
            valid(row).for_each(|(setting, _)| weights[setting] += scale);
        }
        // Some results may be missing, so fit the input effects and the setting effects
        // alternately.
        let mut effects = vec![0.0; count];
        let mut losses = Vec::new();
        for _ in 0..4 {
            let mut sums = vec![0.0; count];
            losses.clear();
            for (row, scale) in &rows {
                let rest = valid(row).map(|(setting, value)| value - scale * effects[setting]);
                let level = mean(rest).unwrap_or(0.0);
                valid(row).for_each(|(setting, value)| sums[setting] += value - level);
                let failures = row.iter().flatten().filter(|worth| worth.failed);
                losses.extend(failures.map(|worth| (level - worth.value) / scale));
            }
            effects = sums.iter().zip(&weights).map(|(sum, weight)| sum / weight).collect();
        }
        let mut sorted: Vec<f64> = effects.iter().copied().filter(|it| it.is_finite()).collect();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let top = mean(sorted.iter().copied().take(sorted.len().div_ceil(4))).unwrap_or(0.0);
        let gaps = effects.iter().map(|effect| Some(top - effect).filter(|it| it.is_finite()));
        let tally = |setting: usize| {
            // An input on which every setting fails says nothing about which is better, so skip it.
            let results = rows.iter().filter_map(|(row, _)| row[setting]);
            let failures = results.clone().filter(|worth| worth.failed).count();
            Tally { failures: failures as f64, cases: results.count() as f64 }
        };
        Self { gaps: gaps.collect(), weights, tallies: (0..count).map(tally).collect(), losses }
    }

    /// Returns how far the worst setting is behind the best.
    pub fn spread(&self) -> f64 {
        let gaps = || self.gaps.iter().flatten().copied();
        gaps().fold(0.0, f64::max) - gaps().fold(0.0, f64::min)
    }
}

/// Compresses large gaps, so that a hopeless region does not hide the small differences between
/// good settings.
#[derive(Clone, Copy)]
pub(super) struct Warp {
    knee: f64,
    is_linear: bool,
}

impl Warp {
    pub fn new(blocks: &[Effects]) -> Self {
        // The oldest third of the blocks is ignored. The scale then shrinks as the search narrows,
        // but slowly enough for the kernel's hyperparameters to adapt.
        let gaps = blocks[blocks.len() / 3..].iter().flat_map(|block| block.gaps.iter().flatten());
        let recent = gaps.copied().filter(|&gap| gap > 0.0).collect();
        Self { knee: median(recent).map_or(1.0, |gap| KNEE * gap), is_linear: false }
    }

    /// Compresses nothing, and only scales the gaps.
    pub fn linear(blocks: &[Effects]) -> Self {
        let gaps = blocks.iter().take(4).flat_map(|block| block.gaps.iter().flatten());
        let spread = mean(gaps.map(|gap| gap * gap)).map(f64::sqrt).filter(|&it| it > 0.0);
        Self { knee: spread.unwrap_or(1.0), is_linear: true }
    }

    pub fn compress(self, gap: f64) -> f64 {
        if gap > 0.0 && !self.is_linear { (gap / self.knee).asinh() } else { gap / self.knee }
    }

    pub fn expand(self, compressed: f64) -> f64 {
        self.knee * if compressed > 0.0 && !self.is_linear { compressed.sinh() } else { compressed }
    }
}
