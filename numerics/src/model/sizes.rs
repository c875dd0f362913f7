//! The sizes of the inputs, as the model sees them.

use std::ops::Range;

use super::blocks::{Block, Magnification};

/// A band's weight is estimated from the blocks within about this distance of it.
const NEIGHBOURHOOD: f64 = 0.15;

/// Inputs of about the same size.
#[derive(Clone, Copy)]
pub struct Band {
    /// The share of all inputs that lie below the band's middle. Ranks suit any scale of sizes.
    pub size: f64,
    /// How much the band counts in the total score.
    pub weight: f64,
}

/// Bands in rising order. A tuning that is not by size has one.
#[derive(Clone)]
pub struct Sizes(pub Vec<Band>);

impl Sizes {
    /// `counts` has the number of inputs in each band.
    pub fn new(counts: &[usize]) -> Self {
        let (total, mut below) = (counts.iter().sum::<usize>() as f64, 0.0);
        let band = |&count: &usize| {
            let weight = count as f64 / total;
            below += weight;
            Band { size: below - weight / 2.0, weight }
        };
        Self(counts.iter().map(band).collect())
    }

    /// Gives more weight to the bands whose inputs magnify the differences between settings.
    pub(super) fn magnified(&self, blocks: &[Block], magnification: &Magnification) -> Self {
        let magnified = |band: &Band| {
            let (mut sum, mut total) = (1e-9, 1e-9);
            for block in blocks {
                let distance = (self.0[block.band].size - band.size) / NEIGHBOURHOOD;
                let nearness = (-distance * distance).exp();
                for scale in block.rows.iter().filter_map(|row| magnification.of(row)) {
                    (sum, total) = (sum + nearness * scale, total + nearness);
                }
            }
            Band { weight: band.weight * sum / total, ..*band }
        };
        Self(self.0.iter().map(magnified).collect())
    }

    pub fn part(&self, bands: Range<usize>) -> Self {
        Self(self.0[bands].into())
    }

    pub fn weight(&self) -> f64 {
        self.0.iter().map(|band| band.weight).sum()
    }

    pub(super) fn mean(&self, of_size: impl Fn(f64) -> f64) -> f64 {
        let total = self.weight();
        self.0.iter().map(|band| band.weight / total * of_size(band.size)).sum()
    }

    /// Averages a function of a setting that is followed by a size.
    pub(super) fn mean_at(&self, setting: &[f64], of_point: impl Fn(&[f64]) -> f64) -> f64 {
        self.mean(|size| of_point(&[setting, &[size]].concat()))
    }

    /// Returns the band for the search's `number`th block. Steps of the golden ratio keep the bands
    /// evenly covered at every stage.
    pub fn band_of_block(&self, number: usize) -> usize {
        let place = (0.5 + number as f64 * 0.618_033_988_75).fract();
        let below = self.0.partition_point(|band| band.size + band.weight / 2.0 <= place);
        below.min(self.0.len() - 1)
    }
}
