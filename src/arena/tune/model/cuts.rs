//! Straight cuts through the space of settings. Failures and cliffs begin at such limits.

use crate::arena::tune::space::Parameter;

/// A number that is computed from a setting.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Axis(usize),
    /// One coordinate plus or minus another. Limits such as "width times depth" look like this.
    Diagonal(usize, usize, f64),
    /// 1 for one choice, and 0 for the others.
    Choice(usize, f64),
}

impl Direction {
    pub fn all(parameters: &[Parameter]) -> Vec<Self> {
        let mut all = Vec::new();
        for (axis, parameter) in parameters.iter().enumerate() {
            if let Some(count) = parameter.choice_count() {
                all.extend((0..count).map(|choice| Self::Choice(axis, choice as f64)));
                continue;
            }
            all.push(Self::Axis(axis));
            for other in (0..axis).filter(|&other| parameters[other].choice_count().is_none()) {
                all.extend([1.0, -1.0].map(|sign| Self::Diagonal(axis, other, sign)));
            }
        }
        all
    }

    fn position(self, point: &[f64]) -> f64 {
        match self {
            Self::Axis(axis) => point[axis],
            Self::Diagonal(axis, other, sign) => point[axis] + sign * point[other],
            Self::Choice(axis, choice) => f64::from(point[axis] == choice),
        }
    }

    /// There are many diagonals, so one of them fits by luck more often. It needs more evidence.
    pub fn handicap(self) -> f64 {
        if matches!(self, Self::Diagonal(..)) { 3.0 } else { 0.0 }
    }

    /// Orders the points' indices along this direction. Each comes with the cut just above it, if
    /// the next point lies further on.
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
