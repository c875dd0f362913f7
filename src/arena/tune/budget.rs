//! How the budget and the inputs are divided between the search and the final check.

use serde::{Deserialize, Serialize};

use crate::arena::error::Error;

/// With fewer held-out inputs than this, the check can never have a confidence interval.
const MIN_HELD_INPUTS: u64 = 6;
const MAX_HELD_INPUTS: u64 = 5000;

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

/// The first inputs are held out for the check. The search cycles through the remaining inputs.
#[derive(Clone, Copy)]
pub(super) struct Split {
    held: u64,
    searched: u64,
    start: u64,
}

impl Split {
    pub fn new(inputs: u64, seed: u64) -> Result<Self, Error> {
        if inputs < 2 * MIN_HELD_INPUTS {
            return Err(Error::Other(format!(
                "tuning needs at least {} inputs, because it keeps some back to check its choice",
                2 * MIN_HELD_INPUTS
            )));
        }
        let held = (inputs / 3).clamp(MIN_HELD_INPUTS, MAX_HELD_INPUTS);
        let searched = inputs - held;
        Ok(Self { held, searched, start: seed % searched * 10_007 % searched })
    }

    /// Returns the index of the search's `number`th input.
    pub fn search_input(self, number: u64) -> u64 {
        self.held + (self.start + number) % self.searched
    }

    /// Returns the number of inputs for the check, after a search of `searched_cases` cases. Each
    /// input runs twice, so the check takes a tenth of a large budget, and up to a third of a small
    /// one.
    pub fn check_inputs(self, searched_cases: u64) -> u64 {
        (searched_cases / 18).max((searched_cases / 4).min(20)).clamp(1, self.held)
    }
}
