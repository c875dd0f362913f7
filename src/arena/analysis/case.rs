//! One result set beside the best on its input, and the means of many.

use serde::Serialize;

use crate::arena::Variable;
use crate::arena::stats::measure::{Bests, relative_score};
use crate::arena::stats::statistics::mean;
use crate::arena::store::format::{Objective, Record, Verdict};

/// The variable that every case of a built-in puzzle has.
pub(crate) const SIZE: &str = "size";

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Case<'a> {
    #[serde(flatten)]
    pub record: &'a Record,
    /// The lowest cost in the built-in table.
    pub best_known: Option<u64>,
    /// The best cost or score, known or in any of the runs. An exact puzzle has none.
    pub best: Option<f64>,
    /// From 0 for a failure to 100 for the best. An exact puzzle has none.
    pub relative_score: Option<f64>,
}

impl<'a> Case<'a> {
    pub fn new(record: &'a Record, objective: Objective, bests: &Bests) -> Self {
        let is_scored = objective != Objective::Exact;
        let best = bests.on_input_of(record).filter(|_| is_scored);
        let relative_score = is_scored.then(|| relative_score(objective.measure(record), best));
        Self { record, best_known: bests.known(record), best, relative_score }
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

    /// What runs are ranked by: the relative score, or for an exact puzzle 100 or 0.
    pub(crate) fn points(&self) -> f64 {
        self.relative_score.unwrap_or(if self.is_accepted() { 100.0 } else { 0.0 })
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Means {
    /// A failure counts as 0, or is left out if a lower score is better.
    pub mean_score: Option<f64>,
    pub relative_score: Option<f64>,
}

impl Means {
    pub(crate) fn of(cases: &[Case], objective: Objective) -> Self {
        Self {
            mean_score: mean(cases.iter().filter_map(|case| objective.counted_score(case.record))),
            relative_score: mean(cases.iter().filter_map(|case| case.relative_score)),
        }
    }
}
