//! What makes one result better than another, and the best result on each input.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::Serialize;

use crate::arena::store::format::{Objective, Record, Verdict};

/// How one side of a comparison stands against the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Better,
    Worse,
    /// They differ, but the evidence does not say which is better.
    Unclear,
    Same,
}

impl From<Ordering> for Outcome {
    fn from(ordering: Ordering) -> Self {
        match ordering {
            Ordering::Greater => Self::Better,
            Ordering::Equal => Self::Same,
            Ordering::Less => Self::Worse,
        }
    }
}

impl Objective {
    /// The figure to be made low or high. A failure has none, and all right answers have the same.
    pub(crate) fn measure(self, record: &Record) -> Option<f64> {
        match self {
            _ if record.verdict != Verdict::Accepted => None,
            Self::Exact => Some(1.0),
            Self::Cost => record.cost.map(|cost| cost as f64),
            Self::Min | Self::Max => Some(record.score),
        }
    }

    /// The score as it enters a mean. A failure's 0 would flatter a solver that minimises.
    pub(crate) fn counted_score(self, record: &Record) -> Option<f64> {
        (self != Self::Min || record.verdict == Verdict::Accepted).then_some(record.score)
    }

    /// A measure turned so that more is better.
    pub(crate) fn merit(self, measure: f64) -> f64 {
        if matches!(self, Self::Cost | Self::Min) { -measure } else { measure }
    }

    /// The better of two measures is the greater, and any is better than a failure.
    pub(crate) fn compare(self, one: Option<f64>, other: Option<f64>) -> Ordering {
        let merit = |measure: Option<f64>| measure.map(|measure| self.merit(measure));
        merit(one).partial_cmp(&merit(other)).unwrap_or(Ordering::Equal)
    }

    pub(crate) fn better_of(self, one: Option<f64>, other: Option<f64>) -> Option<f64> {
        if self.compare(one, other).is_ge() { one } else { other }
    }
}

/// 100 for the best and 0 for a failure. Between them it is 100 x best / own when minimising and
/// the reverse when maximising, which for any sign is the lesser magnitude over the greater.
pub(crate) fn relative_score(own: Option<f64>, best: Option<f64>) -> f64 {
    match own.zip(best) {
        Some((own, best)) if own == best => 100.0,
        Some((own, best)) if (own < 0.0) == (best < 0.0) => {
            (100.0 * own.abs().min(best.abs()) / own.abs().max(best.abs())).min(100.0)
        }
        _ => 0.0,
    }
}

/// The lowest costs known outside any run, by the hash of the input.
pub(crate) type KnownCosts = HashMap<String, u64>;

/// The best measure on each input, whose hash it numbers so that a history need not keep them all.
#[derive(Clone, Default)]
pub(crate) struct Bests {
    objective: Objective,
    known: KnownCosts,
    numbers: HashMap<Box<str>, usize>,
    measures: Vec<Option<f64>>,
    run_count: usize,
}

impl Bests {
    pub fn new(objective: Objective, known: KnownCosts) -> Self {
        Self { objective, known, ..Self::default() }
    }

    /// Takes in one run, and returns the number of each of its inputs with the measure there.
    pub(crate) fn add_run<'a>(
        &mut self,
        records: impl Iterator<Item = &'a Record>,
    ) -> Vec<(usize, Option<f64>)> {
        self.run_count += 1;
        records.map(|record| self.add(record)).collect()
    }

    fn add(&mut self, record: &Record) -> (usize, Option<f64>) {
        let number = self.numbers.get(&*record.input_sha1).copied().unwrap_or_else(|| {
            self.numbers.insert(record.input_sha1.as_str().into(), self.measures.len());
            self.measures.push(self.known(record).map(|cost| cost as f64));
            self.measures.len() - 1
        });
        let measure = self.objective.measure(record);
        self.measures[number] = self.objective.better_of(self.measures[number], measure);
        (number, measure)
    }

    pub(crate) fn known(&self, record: &Record) -> Option<u64> {
        self.known.get(&record.input_sha1).copied()
    }

    pub(crate) fn by_number(&self, input: usize) -> Option<f64> {
        self.measures[input]
    }

    /// The record itself counts, for a run may have grown since it was taken in.
    pub(crate) fn on_input_of(&self, record: &Record) -> Option<f64> {
        let so_far = self.numbers.get(&*record.input_sha1).and_then(|&at| self.measures[at]);
        self.objective.better_of(so_far, self.objective.measure(record))
    }

    /// Whether relative scores tell anything: a lone run is its own best everywhere.
    pub(crate) fn are_telling(&self) -> bool {
        match self.objective {
            Objective::Exact => false,
            Objective::Cost => true,
            Objective::Min | Objective::Max => self.run_count > 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_scores_hold_for_either_objective_and_any_sign() {
        let own_best_expected = [
            (200.0, 100.0, 50.0),
            (25.0, 100.0, 25.0),
            (-20.0, -10.0, 50.0),
            (-5.0, -20.0, 25.0),
            (0.0, 0.0, 100.0),
            (3.0, 0.0, 0.0),
            (0.0, -3.0, 0.0),
            (-1.0, 4.0, 0.0),
        ];
        for (own, best, expected) in own_best_expected {
            assert_eq!(relative_score(Some(own), Some(best)), expected, "{own} against {best}");
        }
        assert_eq!(relative_score(None, Some(1.0)), 0.0);
    }

    #[test]
    fn a_failure_is_never_the_best_though_its_score_is_the_lowest() {
        let accepted = Record { score: 7.0, ..Record::default() };
        let failed = Record { verdict: Verdict::Crashed, ..Record::default() };
        let mut bests = Bests::new(Objective::Min, KnownCosts::new());
        bests.add_run([&failed, &accepted, &failed].into_iter());
        assert_eq!(bests.on_input_of(&failed), Some(7.0));
    }
}
