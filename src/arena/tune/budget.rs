//! The limits of a study, and the final check's share of them.

use serde::{Deserialize, Serialize};

/// Two tuned results differ far less than tuned and untuned ones do, so the comparison of a split
/// with one setting takes this many times the inputs. The whole check then takes a third of the
/// budget.
pub(super) const SPLIT_FACTOR: u64 = 4;

/// The limits of a whole study, including its checks and the work before any resume. The limit that
/// is reached first applies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Budget {
    pub cases: Option<u64>,
    pub seconds: Option<f64>,
}

impl Budget {
    /// Tells whether `more` cases still fit, after `spent` cases have taken `seconds`.
    pub(super) fn allows(self, spent: u64, seconds: f64, more: u64) -> bool {
        let expected_seconds = seconds * (1.0 + more as f64 / spent.max(1) as f64);
        self.cases.is_none_or(|limit| spent + more <= limit)
            && self.seconds.is_none_or(|limit| expected_seconds < limit)
    }

    /// Returns the part of the budget that is used, from 0 to 1.
    pub fn share_used(self, spent: u64, seconds: f64) -> f64 {
        let of_cases = self.cases.map_or(0.0, |limit| spent as f64 / limit as f64);
        of_cases.max(self.seconds.map_or(0.0, |limit| seconds / limit)).min(1.0)
    }
}

/// Returns the number of comparisons with the present constants, after a search of `searched` cases.
/// Each runs two cases, so they take a tenth of a large budget, and up to a third of a small one.
pub(super) fn comparisons_after(searched: u64) -> u64 {
    (searched / 18).max((searched / 4).min(20)).max(1)
}
