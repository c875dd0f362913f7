//! Divides the sizes into a few ranges, each with a setting of its own.

use std::ops::Range;

use super::Model;
use super::Point;

const MAX_GROUPS: usize = 6;
/// One more range must gain this share of all that splitting can gain.
const MIN_SHARE_OF_GAIN: f64 = 0.03;
/// Two neighbouring ranges must prefer their own settings by this many standard deviations.
const MIN_DEVIATIONS: f64 = 1.5;

/// A range keeps the best single setting unless its own is better by this many standard deviations.
/// The check then has no noise from that range, and so can prove a smaller gain.
const MIN_DEVIATIONS_FROM_SINGLE: f64 = 1.0;

/// Neighbouring bands, and the setting for them.
#[derive(Clone, Debug)]
pub struct Group {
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
        let single = ending[count].1[0].clone();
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
        let mut groups = [kept.1, vec![single]].concat();
        level(&mut groups, loss_of, least_gain / 3.0);
        let single = groups.pop().expect("it was just added").best;
        for group in &mut groups {
            let (gain, variance) = self.advantage(group, &single);
            if gain < MIN_DEVIATIONS_FROM_SINGLE * variance.sqrt() {
                group.best.clone_from(&single);
            }
        }
        groups.dedup_by(|next, last| {
            (next.best == last.best).then(|| last.bands.end = next.bands.end).is_some()
        });
        (single, groups)
    }

    /// Returns how much more merit a group has with its own setting than with `other`, and the
    /// variance of that estimate.
    fn advantage(&self, group: &Group, other: &Point) -> (f64, f64) {
        let model = Self { best: group.best.clone(), ..self.within(group.bands.clone()) };
        let variance = model.uncertainty(std::slice::from_ref(other))[0][0].max(1e-12);
        (model.merit(&group.best) - model.merit(other), variance)
    }

    fn is_credible(&self, low: &Group, high: &Group) -> bool {
        let (below, above) = (self.advantage(low, &high.best), self.advantage(high, &low.best));
        below.0 + above.0 > MIN_DEVIATIONS * (below.1 + above.1).sqrt()
    }
}

/// Gives a parameter one value in all groups, unless that loses more than `tolerance`. Its values
/// then differed only by noise.
fn level(groups: &mut Vec<Group>, loss_of: impl Fn(&Group) -> f64, tolerance: f64) {
    let total = |groups: &[Group]| groups.iter().map(&loss_of).sum::<f64>();
    for axis in 0..groups[0].best.len() {
        let with_value_of = |source: &Group| {
            let mut groups = groups.clone();
            groups.iter_mut().for_each(|group| group.best[axis] = source.best[axis]);
            (total(&groups), groups)
        };
        let level = groups.iter().map(with_value_of).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, level)) = level.filter(|level| level.0 < total(groups) + tolerance) {
            *groups = level;
        }
    }
}
