//! One result, together with the best result on its input.

use serde::Serialize;

use super::known_costs::KnownCosts;
use crate::arena::Variable;
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::store::format::{Objective, Record, Verdict};

/// The variable that every case of a built-in puzzle has.
pub(crate) const SIZE: &str = "size";

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Case<'a> {
    #[serde(flatten)]
    pub record: &'a Record,
    #[serde(skip)]
    pub entry: Entry,
    /// The lowest cost in the built-in table.
    pub best_known: Option<u64>,
    /// The best cost or score in any run or in the built-in table. `None` for an exact puzzle.
    pub best: Option<f64>,
    pub relative_score: Option<f64>,
    /// The result's score under the contest's scoring. Higher is better.
    pub value: f64,
}

impl<'a> Case<'a> {
    pub(super) fn new(
        record: &'a Record,
        entry: Entry,
        measure: &Measure,
        known: &KnownCosts,
    ) -> Self {
        Self {
            record,
            entry,
            best_known: known.get(&record.input_sha1).copied(),
            best: measure.best(&entry).filter(|_| measure.objective != Objective::Exact),
            relative_score: measure.relative_score(&entry),
            value: measure.value(measure.scoring(), &entry),
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.record.verdict == Verdict::Accepted
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        if name == SIZE && self.record.size > 0 {
            return Some(Variable::Number(self.record.size as f64));
        }
        self.record.variables.get(name).cloned()
    }
}
