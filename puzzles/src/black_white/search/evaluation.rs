//! A survey's measurements of a list of shifts, used to compare lists that do not win yet.

use super::tuning::Tuning;

#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub length: f64,
    /// The number of groups, minus one.
    pub groups: f64,
    /// The total length of the strays' gaps, or of the bridges, without the first cell of each.
    pub gaps: f64,
}

impl Evaluation {
    pub const UNKNOWN: Self = Self { length: f64::INFINITY, groups: 0.0, gaps: 0.0 };

    /// The expected length of the finished answer. Remaining groups and gaps weigh more towards the
    /// end of the run.
    pub fn estimate(self, tuning: &Tuning, used: f64) -> f64 {
        let work = tuning.group_work * self.groups + tuning.gap_work * self.gaps;
        self.length + tuning.caution(used) * work
    }

    /// The score that ranks chains; lower is better. It discounts the remaining work, which can
    /// usually still be done cheaply. It adds the strays' `penalties`, which are high if the list
    /// has postponed hard work.
    pub fn score(self, penalties: f64, tuning: &Tuning, used: f64) -> f64 {
        let work = self.estimate(tuning, used) - self.length;
        self.length + tuning.ranked_work * work + tuning.ranked_penalty * penalties
    }
}
