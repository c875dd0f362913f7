//! A paired test of whether one run is better than another, on the inputs that they share.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::measure::{Entry, Measure, Status, UNKNOWN_INPUT};
use super::statistics::{RISK, Sample, mean};
use crate::arena::store::format::{Objective, Scoring};

/// The significance level of the first test. Users add seeds to a run whose outcome is unclear and
/// test again, so the later tests share the rest of the 5%: 1.5%, then 0.75%, and so on.
const FIRST_RISK: f64 = 0.02;
const SECOND_RISK: f64 = 0.015;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Better,
    Worse,
    /// The two differ, but the evidence does not say which is better.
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

/// The counts that correct a test for multiple comparisons. Each comparison is another chance of a
/// false positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chances {
    /// The number of candidates that the run was picked from.
    pub run: usize,
    /// The number of candidates that the baseline was picked from.
    pub baseline: usize,
    /// How often the runs were extended and tested again.
    pub extensions: u32,
}

impl Chances {
    pub const ONE: Self = Self::among(1);

    /// Returns the correction for one of `comparisons` comparisons that are reported together.
    pub const fn among(comparisons: usize) -> Self {
        Self { run: comparisons, baseline: comparisons, extensions: 0 }
    }

    fn margin(self, sample: &Sample, candidates: usize) -> Option<f64> {
        sample.margin(self.risk(candidates), RISK / candidates.max(1) as f64)
    }

    fn risk(self, candidates: usize) -> f64 {
        let at_this_look = match self.extensions {
            0 => FIRST_RISK,
            later => SECOND_RISK / 2f64.powi(later.min(30) as i32 - 1),
        };
        at_this_look / candidates.max(1) as f64
    }
}

/// A run's mean minus its baseline's mean, in the units of `Measure::value`.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Difference {
    /// The scoring of `mean`, `low` and `high`.
    pub scoring: Scoring,
    pub mean: f64,
    /// The lower end of the confidence interval, whose upper end is `high`. An end is `None` if
    /// there are too few inputs.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// About how many more seeds would decide an unclear outcome, if `mean` is the true difference.
    pub more_seeds: Option<u64>,
    #[serde(skip)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub inputs: usize,
    /// The mean points under absolute scoring: `.0` for the run, and `.1` for the baseline.
    #[serde(skip)]
    pub totals: (f64, f64),
    /// Whether `totals` include a penalty for some failure, and so are not means of real scores.
    #[serde(skip)]
    pub has_penalties: bool,
    /// Whether no scoring is stated, and the total and relative scores favour different runs.
    #[serde(skip)]
    pub depends_on_scoring: bool,
}

/// Pairs the entries of two runs, which must be sorted by input.
pub(crate) fn shared<'a>(
    own: &'a [Entry],
    other: &'a [Entry],
) -> impl Iterator<Item = (&'a Entry, &'a Entry)> + Clone {
    let mut rest = other;
    own.iter().filter(|entry| entry.input != UNKNOWN_INPUT).filter_map(move |entry| {
        while rest.first().is_some_and(|other| other.input < entry.input) {
            rest = &rest[1..];
        }
        let other = rest.first().filter(|other| other.input == entry.input)?;
        rest = &rest[1..];
        Some((entry, other))
    })
}

/// Counts the distinct inputs of sorted entries. Repeats of an input are not independent evidence.
pub(crate) fn distinct_inputs<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> usize {
    let mut last = UNKNOWN_INPUT;
    let is_new = |entry: &&Entry| {
        std::mem::replace(&mut last, entry.input) != entry.input || entry.input == UNKNOWN_INPUT
    };
    entries.into_iter().filter(is_new).count()
}

pub(crate) fn shared_inputs(own: &[Entry], other: &[Entry]) -> usize {
    distinct_inputs(shared(own, other).map(|(own, _)| own))
}

/// Returns the mean difference in value on the shared inputs.
pub(crate) fn gap(
    measure: &Measure,
    scoring: Scoring,
    own: &[Entry],
    other: &[Entry],
) -> Option<f64> {
    let values = shared(own, other).map(|(own, other)| measure.values(scoring, own, other));
    mean(values.map(|(own, other)| own - other))
}

impl Difference {
    /// Returns `None` if the runs share no input.
    pub fn of(
        measure: &Measure,
        own: &[Entry],
        baseline: &[Entry],
        chances: Chances,
    ) -> Option<Self> {
        // Without a stated scoring, the relative score is tested and the total must agree with it.
        let scoring = measure.stated.unwrap_or(Scoring::Relative);
        let pairs = shared(own, baseline);
        let is_comparable = pairs.clone().next().map(|(own, other)| own.judge == other.judge)?;
        let sample = |is_kept: fn(&Entry, &Entry) -> bool| {
            let kept = pairs.clone().filter(|(own, other)| is_kept(own, other));
            let values = kept.map(|(own, other)| measure.values(scoring, own, other));
            Sample::of(values.map(|(own, other)| own - other))
        };
        let all = sample(|_, _| true);
        // An unjudged case counts as a failure in the mean, but must not prove that its run is
        // worse. So `at_worst` skips the baseline's unjudged cases, and `at_best` skips the run's.
        let at_worst = sample(|_, other| other.status != Status::Unjudged);
        let at_best = sample(|own, _| own.status != Status::Unjudged);
        let low = chances.margin(&at_worst, chances.run).map(|margin| at_worst.mean - margin);
        let high = chances.margin(&at_best, chances.baseline).map(|margin| at_best.mean + margin);

        let count = all.count as f64;
        let (mut totals, mut has_penalties) = ((0.0, 0.0), false);
        for (own, other) in pairs {
            let values = measure.values(Scoring::Absolute, own, other);
            totals = (totals.0 + values.0 / count, totals.1 + values.1 / count);
            has_penalties |=
                (!own.is_valid() && values.0 != 0.0) || (!other.is_valid() && values.1 != 0.0);
        }
        let depends_on_scoring = measure.stated.is_none() && (totals.0 - totals.1) * all.mean < 0.0;
        // In an exact puzzle, one extra failure is a bug and not noise, so no test is needed.
        let is_exact = measure.objective == Objective::Exact;
        let outcome = if !is_comparable || depends_on_scoring {
            Outcome::Unclear
        } else if all.gains + all.losses == 0 {
            Outcome::Same
        } else if low > Some(0.0) || (is_exact && at_worst.gains > 0 && at_worst.losses == 0) {
            Outcome::Better
        } else if high.is_some_and(|high| high < 0.0)
            || (is_exact && at_best.losses > 0 && at_best.gains == 0)
        {
            Outcome::Worse
        } else {
            Outcome::Unclear
        };
        let is_close_call = outcome == Outcome::Unclear
            && is_comparable
            && !depends_on_scoring
            && at_worst.mean * at_best.mean > 0.0;
        let next_look = Chances { extensions: chances.extensions + 1, ..chances };
        let risk = next_look.risk(if all.mean > 0.0 { chances.run } else { chances.baseline });
        Some(Self {
            scoring,
            mean: all.mean,
            low,
            high,
            more_seeds: all.values_needed(risk).filter(|_| is_close_call),
            outcome,
            inputs: all.count,
            totals,
            has_penalties,
            depends_on_scoring,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_risks_of_all_looks_add_up_to_five_percent() {
        let risks = (0..30).map(|extensions| Chances { extensions, ..Chances::ONE }.risk(1));
        assert!((risks.sum::<f64>() - 0.05).abs() < 1e-9);
    }

    #[test]
    fn an_input_that_a_run_has_twice_is_paired_at_most_twice() {
        let entries = |inputs: &[u32]| -> Vec<Entry> {
            inputs.iter().map(|&input| Entry::new(input, Objective::Max, None)).collect()
        };
        let own = entries(&[1, 1, 1, 4, 7, UNKNOWN_INPUT]);
        let other = entries(&[0, 1, 1, 5, 7, 7, UNKNOWN_INPUT]);
        let inputs: Vec<u32> = shared(&own, &other).map(|(own, _)| own.input).collect();
        assert_eq!(inputs, [1, 1, 7]);
        assert_eq!((shared_inputs(&own, &other), distinct_inputs(&own)), (2, 4));
    }
}
