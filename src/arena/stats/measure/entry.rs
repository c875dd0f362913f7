//! One result, reduced to the fields that `Measure` needs.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::arena::store::format::{Objective, Record, Verdict};

/// The input number for a case that no run has judged.
pub(crate) const UNKNOWN_INPUT: u32 = u32::MAX;

impl Objective {
    /// Returns the cost or score that the solver optimises. A failure has none.
    pub(crate) fn measure(self, record: &Record) -> Option<f64> {
        match self {
            _ if record.verdict != Verdict::Accepted => None,
            Self::Exact => Some(1.0),
            Self::Cost => record.cost.map(|cost| cost as f64),
            Self::Min | Self::Max => Some(record.score),
        }
    }

    /// Returns the score as `mean_score` counts it: a failure is left out when minimising.
    pub(crate) fn counted_score(self, record: &Record) -> Option<f64> {
        (self != Self::Min || record.verdict == Verdict::Accepted).then_some(record.score)
    }

    /// Converts a cost or score to its merit, or back. The merit is the same number, negated if the
    /// problem minimises it, so a higher merit is always better.
    pub(crate) fn merit(self, measure: f64) -> f64 {
        if matches!(self, Self::Cost | Self::Min) { -measure } else { measure }
    }

    /// Converts a score to points, or back. Points are the score, negated if a lower score is
    /// better.
    pub(crate) fn points(self, score: f64) -> f64 {
        if self == Self::Min { 0.0 - score } else { score }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Valid,
    Failed,
    /// The case counts as a failure in means, but must not decide which of two runs is better.
    Unjudged,
}

/// One run's result on one input, in few enough bytes to keep for a whole history.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(Rust, packed(4))]
pub(crate) struct Entry {
    pub input: u32,
    /// The version of the problem's tools. Scores of different versions are kept apart.
    pub judge: u16,
    pub status: Status,
    /// Whether the result is scored against the others without changing their scores. That holds
    /// for a scratch run, and for a run with looser limits than the contest's.
    pub is_unofficial: bool,
    pub is_too_slow: bool,
    pub wall_ms: f32,
    pub cpu_ms: f32,
    /// The score, negated if a lower score is better. Meaningful only if `status` is `Valid`.
    pub points: f64,
    /// Set only if the cost is the objective. Adding 1 keeps the `Option` at four bytes.
    pub cost_plus_one: Option<NonZeroU32>,
}

impl Entry {
    /// `record` is `None` for a case that was not judged.
    pub fn new(input: u32, objective: Objective, record: Option<&Record>) -> Self {
        let measure = record.map(|record| objective.measure(record));
        let cost = measure.flatten().filter(|_| objective == Objective::Cost);
        Self {
            input,
            judge: 0,
            status: match measure {
                Some(Some(_)) => Status::Valid,
                Some(None) => Status::Failed,
                None => Status::Unjudged,
            },
            is_unofficial: false,
            is_too_slow: record.is_some_and(|record| record.verdict == Verdict::TooSlow),
            wall_ms: record.map_or(0.0, |record| record.wall_ms as f32),
            cpu_ms: record.map_or(0.0, |record| record.cpu_ms as f32),
            points: objective.points(record.map_or(0.0, |record| record.score)),
            cost_plus_one: cost.and_then(|cost| NonZeroU32::new((cost + 1.0) as u32)),
        }
    }

    /// Returns the merit of a valid answer, which relative and rank scoring compare.
    pub fn merit(&self) -> f64 {
        let cost = self.cost_plus_one.map(|stored| f64::from(stored.get() - 1));
        cost.map_or(self.points, |cost| Objective::Cost.merit(cost))
    }

    pub fn is_valid(&self) -> bool {
        self.status == Status::Valid
    }
}
