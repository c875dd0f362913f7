//! Divides the sizes into a few ranges, each with a setting of its own.

use std::ops::Range;

use super::Model;
use crate::arena::tune::space::Point;

const MAX_GROUPS: usize = 6;
/// One more range must gain this share of all that splitting can gain.
const MIN_SHARE_OF_GAIN: f64 = 0.03;
/// Two neighbouring ranges must prefer their own settings by this many standard deviations.
const MIN_DEVIATIONS: f64 = 1.5;

/// Neighbouring bands, and the setting for them.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub bands: Range<usize>,
    pub best: Point,
}

/// Groups that cover the first bands, and the score that they lose.
type Division = (f64, Vec<Group>);

impl Model {
    /// Returns the best setting for all sizes, and the most groups that are each credibly of use.
    pub fn divide(&self) -> (Point, Vec<Group>) {
        let count = self.sizes().0.len();
        let settings: Vec<&[f64]> = self.contenders().collect();
        let on_band = |band: usize| {
            let model = self.within(band..band + 1);
            let (top, weight) = (model.merit(model.best()), model.sizes().weight());
            move |setting: &[f64]| weight * self.warp.expand(top - model.merit(setting))
        };
        let losses: Vec<_> = (0..count).map(on_band).collect();
        // For each setting, its total loss on the first 0, 1, 2 and more bands.
        let mut totals = vec![vec![0.0]; settings.len()];
        for (band, loss) in losses.iter().enumerate() {
            for (totals, setting) in totals.iter_mut().zip(&settings) {
                totals.push(totals[band] + loss(setting));
            }
        }
        let extended = |(before, groups): &Division, bands: Range<usize>| {
            let losses = totals.iter().map(|it| it[bands.end] - it[bands.start]).zip(&settings);
            let (loss, best) = losses.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a best");
            (before + loss, [groups, &[Group { bands, best: best.to_vec() }][..]].concat())
        };
        // Dynamic programming: `ending[end]` is the best division of the bands before `end`.
        let mut ending: Vec<Division> =
            (0..=count).map(|end| extended(&(0.0, Vec::new()), 0..end)).collect();
        let single = ending[count].1[0].best.clone();
        let (mut kept, least_gain) = (ending[count].clone(), MIN_SHARE_OF_GAIN * ending[count].0);
        for groups in 2..=MAX_GROUPS.min(count) {
            for end in (groups..=count).rev() {
                let options = (groups - 1..end).map(|start| extended(&ending[start], start..end));
                ending[end] = options.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a start");
            }
            let (loss, groups) = &ending[count];
            if kept.0 - loss > least_gain
                && groups.windows(2).all(|pair| self.is_credible(&pair[0], &pair[1]))
            {
                kept = ending[count].clone();
            }
        }
        let loss_of = |Group { bands, best }: &Group| {
            losses[bands.clone()].iter().map(|loss| loss(best)).sum::<f64>()
        };
        (single, levelled(kept, loss_of, least_gain / 3.0))
    }

    fn is_credible(&self, low: &Group, high: &Group) -> bool {
        let (mut gain, mut variance) = (0.0, 1e-12);
        for (own, other) in [(low, high), (high, low)] {
            let model = Self { best: own.best.clone(), ..self.within(own.bands.clone()) };
            gain += model.merit(&own.best) - model.merit(&other.best);
            variance += model.uncertainty(std::slice::from_ref(&other.best))[0][0].max(0.0);
        }
        gain > MIN_DEVIATIONS * variance.sqrt()
    }
}

/// Gives a parameter one value in all groups, unless that loses more than `tolerance`. Its values
/// then differed only by noise.
fn levelled(mut division: Division, loss_of: impl Fn(&Group) -> f64, tolerance: f64) -> Vec<Group> {
    for axis in 0..division.1[0].best.len() {
        let with_value_of = |source: &Group| {
            let mut groups = division.1.clone();
            groups.iter_mut().for_each(|group| group.best[axis] = source.best[axis]);
            (groups.iter().map(&loss_of).sum::<f64>(), groups)
        };
        let level = division.1.iter().map(with_value_of).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(level) = level.filter(|level| level.0 < division.0 + tolerance) {
            division = level;
        }
    }
    let mut groups = division.1;
    groups.dedup_by(|next, last| {
        (next.best == last.best).then(|| last.bands.end = next.bands.end).is_some()
    });
    groups
}
