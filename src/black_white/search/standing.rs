//! How a list of shifts stands at a survey, so that lists can be compared before they win.

use super::layout::CellId;
use super::proposals::Editor;
use super::tuning::Tuning;

/// The steps that the way through the hand is taken to add.
const TOLL: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Standing {
    length: f64,
    /// Beyond the first.
    groups: f64,
    /// The cells of gap beyond the first, summed over the strays.
    gaps: f64,
}

impl Standing {
    pub const UNKNOWN: Self = Self { length: f64::INFINITY, groups: 0.0, gaps: 0.0 };

    /// Needs a fresh survey.
    #[inline(always)]
    pub fn of<const W: usize, I: CellId>(editor: &Editor<W, I>) -> Self {
        let Editor { timeline, outcome, energy, survey, .. } = editor;
        let gap = |&stray: &u32| energy.distance(survey, stray as usize, TOLL).saturating_sub(2);
        Self {
            length: timeline.len() as f64,
            groups: f64::from(outcome.groups - 1),
            gaps: survey.strays.iter().map(gap).map(f64::from).sum(),
        }
    }

    /// The length to expect in the end. Work counts for more as the time to do it runs out.
    pub fn promise(self, tuning: &Tuning, used: f64) -> f64 {
        self.weighed(tuning.group_work, tuning, used)
    }

    /// Like the promise, but lenient with groups, which come and go in a healthy search.
    pub fn disorder(self, tuning: &Tuning, used: f64) -> f64 {
        self.weighed(tuning.group_disorder, tuning, used)
    }

    fn weighed(self, per_group: f64, tuning: &Tuning, used: f64) -> f64 {
        self.length + tuning.caution(used) * (per_group * self.groups + tuning.gap_work * self.gaps)
    }
}
