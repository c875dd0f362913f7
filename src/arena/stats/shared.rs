//! Matches the results of two runs by their inputs.

use gridwright_numerics::statistics::mean;

use super::measure::{Entry, Measure, UNKNOWN_INPUT};
use crate::arena::store::format::Scoring;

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

/// The results of two runs on one input. There are several if both runs have copies of the input.
#[derive(Clone, Copy)]
pub(super) struct Input<'a>(pub &'a [(&'a Entry, &'a Entry)]);

impl<'a> Input<'a> {
    pub fn all(pairs: &'a [(&'a Entry, &'a Entry)]) -> impl Iterator<Item = Self> {
        pairs.chunk_by(|one, next| { one.0.input } == { next.0.input }).map(Self)
    }

    /// Returns the mean value of each run.
    pub fn values(self, measure: &Measure, scoring: Scoring) -> (f64, f64) {
        means(self.0.iter().map(|(own, other)| measure.values(scoring, own, other)))
    }

    /// Returns for each run whether any of its results passes the test.
    pub fn has(self, test: impl Fn(&Entry) -> bool) -> (bool, bool) {
        (self.0.iter().any(|pair| test(pair.0)), self.0.iter().any(|pair| test(pair.1)))
    }
}

pub(super) fn means(pairs: impl ExactSizeIterator<Item = (f64, f64)>) -> (f64, f64) {
    let count = pairs.len() as f64;
    pairs.fold((0.0, 0.0), |sums, it| (sums.0 + it.0 / count, sums.1 + it.1 / count))
}

/// Returns the mean difference in value over each input's first copy, then over its second, and so on.
pub(super) fn gaps_by_round(
    inputs: &[Input],
    measure: &Measure,
    scoring: Scoring,
) -> impl Iterator<Item = f64> {
    let rounds = inputs.iter().map(|input| input.0.len()).min().unwrap_or(0);
    (0..rounds).map(move |round| {
        let pairs = inputs.iter().map(|input| input.0[round]);
        let (own, other) = means(pairs.map(|(own, other)| measure.values(scoring, own, other)));
        own - other
    })
}

/// Returns the mean difference in value on the shared inputs.
pub(crate) fn gap(
    measure: &Measure,
    scoring: Scoring,
    own: &[Entry],
    other: &[Entry],
) -> Option<f64> {
    let pairs: Vec<_> = shared(own, other).collect();
    let values = Input::all(&pairs).map(|input| input.values(measure, scoring));
    mean(values.map(|(own, other)| own - other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::store::format::Objective;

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
