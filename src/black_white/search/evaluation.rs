//! What a survey finds of a list of shifts, so that lists can be compared before they win.

use super::tuning::Tuning;

#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub length: f64,
    /// Beyond the first.
    pub groups: f64,
    /// The cells of gap beyond the first, summed over the strays or the bridges.
    pub gaps: f64,
}

impl Evaluation {
    pub const UNKNOWN: Self = Self { length: f64::INFINITY, groups: 0.0, gaps: 0.0 };

    /// The length to expect in the end. Work counts for more as the time to do it runs out.
    pub fn estimate(self, tuning: &Tuning, used: f64) -> f64 {
        self.weighed(tuning.group_work, tuning, used)
    }

    /// What chains are ranked by. It favours short lists, whose work is still to be done cheaply,
    /// unless the `penalties` of their strays show that it has been put off.
    pub fn score(self, penalties: f64, tuning: &Tuning, used: f64) -> f64 {
        let work = self.estimate(tuning, used) - self.length;
        self.length + tuning.ranked_work * work + tuning.ranked_penalty * penalties
    }

    /// Like the estimate, but lenient with groups, which come and go in a healthy search.
    pub fn lenient_estimate(self, tuning: &Tuning, used: f64) -> f64 {
        self.weighed(tuning.lenient_group_work, tuning, used)
    }

    fn weighed(self, per_group: f64, tuning: &Tuning, used: f64) -> f64 {
        self.length + tuning.caution(used) * (per_group * self.groups + tuning.gap_work * self.gaps)
    }
}
