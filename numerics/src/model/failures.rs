//! A decision tree that predicts how often a setting fails.
//!
//! Failures start at sharp limits, which a smooth model cannot follow. The tree splits only on
//! strong evidence, so failures that strike at random do not disturb the search.

use super::cuts::{Cut, Direction};

/// A cut must raise the log-likelihood by this much.
const MIN_GAIN: f64 = 5.0;
/// The smaller gain that is enough if an ancestor node already cuts in the same direction.
const MIN_GAIN_AGAIN: f64 = 1.6;
const MAX_DEPTH: usize = 16;
const TAIL_LENGTHS: [f64; 5] = [0.001, 0.004, 0.012, 0.03, 0.06];

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub failures: f64,
    pub cases: f64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self { failures: self.failures + other.failures, cases: self.cases + other.cases }
    }

    fn minus(self, other: Self) -> Self {
        Self { failures: self.failures - other.failures, cases: self.cases - other.cases }
    }

    fn log_likelihood(self) -> f64 {
        let term = |count: f64| if count > 0.0 { count * (count / self.cases).ln() } else { 0.0 };
        term(self.failures) + term(self.cases - self.failures)
    }
}

pub(super) type Sample<'a> = (&'a [f64], Tally);

fn total(samples: &[Sample]) -> Tally {
    samples.iter().fold(Tally::default(), |sum, sample| sum.plus(sample.1))
}

#[derive(Clone)]
pub(super) enum FailureTree {
    Leaf(Tally),
    Split { cut: Cut, sides: Box<[FailureTree; 2]>, tail: Tail },
}

/// Timeouts begin gradually, so settings on the safer side of a cut may still fail near the cut.
/// The tail is that extra failure rate. It decays exponentially with the distance from the cut, and
/// is averaged over the decay lengths in `TAIL_LENGTHS`.
#[derive(Clone)]
pub(super) struct Tail {
    is_above: bool,
    /// For each of `TAIL_LENGTHS`: that length's probability, times the extra rate at the cut.
    heights: [f64; TAIL_LENGTHS.len()],
}

impl Tail {
    fn new(cut: Cut, samples: [&[Sample]; 2]) -> Self {
        let rates = samples.map(total).map(|side| side.failures / side.cases);
        let is_above = rates[1] < rates[0];
        let (base, height) = (rates[usize::from(is_above)], (rates[0] - rates[1]).abs() / 2.0);
        let fits = TAIL_LENGTHS.map(|length| {
            let fit = |(point, tally): &Sample| {
                let rate = (base + height * (-cut.distance(point) / length).exp()).max(1e-9);
                tally.failures * rate.ln() + (tally.cases - tally.failures) * (1.0 - rate).ln()
            };
            samples[usize::from(is_above)].iter().map(fit).sum::<f64>()
        });
        let best = fits.into_iter().fold(f64::MIN, f64::max);
        let odds = fits.map(|fit| (fit - best).exp());
        Self { is_above, heights: odds.map(|own| height * own / odds.iter().sum::<f64>()) }
    }

    fn rate(&self, distance: f64) -> f64 {
        let terms = self.heights.iter().zip(TAIL_LENGTHS);
        terms.map(|(height, length)| height * (-distance / length).exp()).sum()
    }
}

impl FailureTree {
    pub fn fit(directions: &[Direction], samples: &[Sample]) -> Self {
        Self::grow(directions, samples, &[])
    }

    /// `used` has the direction of each ancestor node's cut.
    fn grow(directions: &[Direction], samples: &[Sample], used: &[Direction]) -> Self {
        let all = total(samples);
        let may_split = used.len() < MAX_DEPTH && all.log_likelihood() < 0.0;
        let Some(cut) = may_split.then(|| best_cut(directions, samples, used)).flatten() else {
            return Self::Leaf(all);
        };
        let (above, below): (Vec<_>, Vec<_>) = samples.iter().partition(|it| cut.is_above(it.0));
        let used = [used, &[cut.direction]].concat();
        let sides = Box::new([&below, &above].map(|side| Self::grow(directions, side, &used)));
        Self::Split { cut, sides, tail: Tail::new(cut, [&below, &above]) }
    }

    /// Returns the observed failure rate in the leaf that contains `point`.
    pub fn seen_rate(&self, point: &[f64]) -> f64 {
        match self {
            Self::Leaf(tally) => tally.failures / tally.cases.max(1.0),
            Self::Split { cut, sides, .. } => {
                sides[usize::from(cut.is_above(point))].seen_rate(point)
            }
        }
    }

    /// Returns the expected failure rate, which is raised near a cut and where few cases have run.
    pub fn rate(&self, point: &[f64]) -> f64 {
        match self {
            Self::Leaf(tally) => (tally.failures + 0.5) / (tally.cases + 1.0),
            Self::Split { cut, sides, tail } => {
                let is_above = cut.is_above(point);
                let risk =
                    if is_above == tail.is_above { tail.rate(cut.distance(point)) } else { 0.0 };
                (sides[usize::from(is_above)].rate(point) + risk).min(1.0)
            }
        }
    }
}

fn best_cut(directions: &[Direction], samples: &[Sample], used: &[Direction]) -> Option<Cut> {
    let all = total(samples);
    let mut best = (all.log_likelihood(), None);
    for direction in directions {
        let is_known = used.contains(direction);
        let needed = if is_known { MIN_GAIN_AGAIN } else { MIN_GAIN + direction.handicap() };
        let mut below = Tally::default();
        for (index, cut) in direction.sweep(samples.iter().map(|sample| sample.0)) {
            below = below.plus(samples[index].1);
            let fit = below.log_likelihood() + all.minus(below).log_likelihood() - needed;
            if cut.is_some() && fit > best.0 {
                best = (fit, cut);
            }
        }
    }
    best.1
}
