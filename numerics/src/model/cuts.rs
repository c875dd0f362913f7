//! Cuts: hyperplanes that divide the space of settings in two. A cut marks where failures begin, or
//! where the score drops suddenly (a cliff).

use super::Axis;

/// How far along a parameter's range a cut may move, from the smallest input to the largest.
const SIZE_SLOPES: [f64; 12] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.1, 1.4, 2.0];

/// The direction across a cut. It maps each setting to a position along that direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Axis(usize),
    /// One coordinate plus a multiple of another. This approximates a limit such as "width times
    /// depth".
    Diagonal(usize, usize, f64),
    /// 1 for one choice, and 0 for the others.
    Choice(usize, f64),
}

impl Direction {
    /// With `has_sizes`, a cut may move with the size of the input, as a time limit does.
    pub fn all(axes: &[Axis], has_sizes: bool) -> Vec<Self> {
        let (mut all, size) = (Vec::new(), axes.len());
        all.extend(has_sizes.then_some(Self::Axis(size)));
        for (axis, &kind) in axes.iter().enumerate() {
            if let Axis::Choices(count) = kind {
                all.extend((0..count).map(|choice| Self::Choice(axis, choice as f64)));
                continue;
            }
            all.push(Self::Axis(axis));
            for slope in SIZE_SLOPES.into_iter().filter(|_| has_sizes) {
                all.extend([slope, -slope].map(|slope| Self::Diagonal(axis, size, slope)));
            }
            for other in (0..axis).filter(|&other| axes[other] == Axis::Range) {
                all.extend([1.0, -1.0].map(|sign| Self::Diagonal(axis, other, sign)));
            }
        }
        all
    }

    fn position(self, point: &[f64]) -> f64 {
        match self {
            Self::Axis(axis) => point[axis],
            Self::Diagonal(axis, other, slope) => point[axis] + slope * point[other],
            Self::Choice(axis, choice) => f64::from(point[axis] == choice),
        }
    }

    /// Returns the extra log-likelihood that a cut in this direction must gain. There are many
    /// diagonals, so one of them is more likely to fit by chance.
    pub fn handicap(self) -> f64 {
        if matches!(self, Self::Diagonal(..)) { 3.0 } else { 0.0 }
    }

    /// Sorts the points' indices along this direction. Each index comes with the cut halfway to the
    /// next point, or with `None` if there is no next point or it has the same position.
    pub fn sweep<'a>(self, points: impl Iterator<Item = &'a [f64]>) -> Vec<(usize, Option<Cut>)> {
        let mut sorted: Vec<(usize, f64)> =
            points.map(|it| self.position(it)).enumerate().collect();
        sorted.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        let with_cut = |(place, &(index, position)): (usize, &(usize, f64))| {
            let next = sorted.get(place + 1).filter(|next| next.1 > position + 1e-9);
            (index, next.map(|next| Cut { direction: self, limit: position.midpoint(next.1) }))
        };
        sorted.iter().enumerate().map(with_cut).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub direction: Direction,
    limit: f64,
}

impl Cut {
    pub fn distance(self, point: &[f64]) -> f64 {
        (self.direction.position(point) - self.limit).abs()
    }

    pub fn is_above(self, point: &[f64]) -> bool {
        self.direction.position(point) > self.limit
    }
}
