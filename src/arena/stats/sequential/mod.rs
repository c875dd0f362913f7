//! A sequential test. It stays valid when it is checked after every case, so it can stop a sweep
//! early.
//!
//! For each ordered pair of settings, the test bets part of its capital that the first setting
//! scores better on the next case. If the first is not better on average, Ville's inequality says
//! that the capital reaches 1/p with a probability of at most p. The differences must be bounded,
//! so each is divided by the largest magnitude of any `Measure::value` so far.

use super::measure::{Entry, Measure, Status};
use super::statistics::RISK;
use crate::arena::store::format::{Manifest, Scoring};

/// The stake stays below 1, so that one failure of the leader does not lose the whole capital.
const MAX_STAKE: f64 = 0.9;

/// The evidence that one setting is better than another.
#[derive(Clone, Default)]
struct Evidence {
    log_capital: f64,
    sum: f64,
    squares: f64,
    largest_square: f64,
    /// The difference in total score.
    total: f64,
}

impl Evidence {
    /// `gain` is from -1 to 1. The stake must depend only on earlier gains.
    fn add(&mut self, gain: f64) {
        if self.sum > 0.0 {
            // The Kelly criterion to second order, regularised with two pseudo-observations.
            let stake = self.sum / (self.squares + 2.0 * self.largest_square);
            self.log_capital += (stake.min(MAX_STAKE) * gain).ln_1p();
        }
        self.sum += gain;
        self.squares += gain * gain;
        self.largest_square = self.largest_square.max(gain * gain);
    }
}

/// Finds the settings that are beaten by another setting. The probability that the test ever marks
/// a setting as beaten by one that is no better is at most 5%.
pub(crate) struct SequentialTest {
    measure: Measure,
    largest_value: f64,
    /// The evidence that the setting of each row is better than the setting of each column.
    evidence: Vec<Vec<Evidence>>,
    /// The log capital that proves a win. The 5% error rate is divided among all ordered pairs.
    log_threshold: f64,
    beaten_by: Vec<Option<usize>>,
}

impl SequentialTest {
    pub fn new(manifest: &Manifest, settings: usize) -> Self {
        Self {
            measure: Measure::new(manifest.objective(), manifest.problem.scoring),
            largest_value: f64::MIN_POSITIVE,
            evidence: vec![vec![Evidence::default(); settings]; settings],
            log_threshold: ((settings * settings.saturating_sub(1)) as f64 / RISK).ln(),
            beaten_by: vec![None; settings],
        }
    }

    /// Takes each setting's result on one new input. The order of the inputs must not depend on
    /// their results, so do not pass them in the order in which they finish.
    pub fn observe(&mut self, results: &[Entry]) {
        let contenders: Vec<(usize, &Entry)> =
            results.iter().enumerate().filter(|(at, _)| self.beaten_by[*at].is_none()).collect();
        contenders.iter().for_each(|(_, entry)| self.measure.add(entry));
        let scoring = self.measure.stated.unwrap_or(Scoring::Relative);
        let value = |scoring, entry| self.measure.value(scoring, entry);
        let sizes = contenders.iter().map(|(_, entry)| value(scoring, entry).abs());
        self.largest_value = sizes.fold(self.largest_value, f64::max);
        for &(first, own) in &contenders {
            // An unjudged case counts against its own setting, but not in favour of another.
            let is_rival = |it: &&(usize, &Entry)| it.0 != first && it.1.status != Status::Unjudged;
            for &(second, theirs) in contenders.iter().filter(is_rival) {
                let lead = |scoring| value(scoring, own) - value(scoring, theirs);
                let evidence = &mut self.evidence[first][second];
                evidence.add((lead(scoring) / self.largest_value).clamp(-1.0, 1.0));
                evidence.total += lead(Scoring::Absolute);
                let is_beaten = evidence.log_capital >= self.log_threshold
                    && (self.measure.stated.is_some() || evidence.total > 0.0);
                if is_beaten && self.beaten_by[first].is_none() {
                    self.beaten_by[second].get_or_insert(first);
                }
            }
        }
    }

    /// The setting that was shown to be better than this one.
    pub fn beaten_by(&self, setting: usize) -> Option<usize> {
        self.beaten_by[setting]
    }

    /// Whether only one setting is unbeaten.
    pub fn is_settled(&self) -> bool {
        self.beaten_by.iter().filter(|winner| winner.is_none()).count() <= 1
    }
}

#[cfg(test)]
mod simulation;
