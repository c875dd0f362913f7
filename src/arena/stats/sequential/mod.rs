//! A test of settings that may be looked at after every case, and so can stop a sweep early.
//!
//! For each ordered pair of settings it stakes part of a capital on the first having the higher
//! relative score on the next case. If that is not so on average, the capital is a non-negative
//! supermartingale, which by Ville's inequality ever reaches 1/p with a chance of at most p. This
//! asks nothing of the differences' distribution but that they are bounded, as relative scores are.

use super::measure::relative_score;
use super::statistics::RISK;
use crate::arena::store::format::{Manifest, Objective, Record};

/// Below 1, so that one failure of the leader does not cost the whole capital.
const LARGEST_STAKE: f64 = 0.9;

/// The evidence that one setting is better than another.
#[derive(Clone, Default)]
struct Evidence {
    log_capital: f64,
    sum: f64,
    squares: f64,
    largest_square: f64,
}

impl Evidence {
    /// `gain` is from -1 to 1. The stake must depend on earlier gains alone.
    fn add(&mut self, gain: f64) {
        if self.sum > 0.0 {
            // Kelly's stake to second order, held back by two imagined gains that cancel out.
            let stake = self.sum / (self.squares + 2.0 * self.largest_square);
            self.log_capital += (stake.min(LARGEST_STAKE) * gain).ln_1p();
        }
        self.sum += gain;
        self.squares += gain * gain;
        self.largest_square = self.largest_square.max(gain * gain);
    }
}

/// The chance that it ever calls any setting beaten by one that is no better is at most 5%.
pub(crate) struct SequentialTest {
    objective: Objective,
    /// For the setting of each row against that of each column.
    evidence: Vec<Vec<Evidence>>,
    /// The risk is shared among all ordered pairs.
    log_threshold: f64,
    beaten_by: Vec<Option<usize>>,
}

impl SequentialTest {
    pub fn new(manifest: &Manifest, settings: usize) -> Self {
        Self {
            objective: manifest.objective(),
            evidence: vec![vec![Evidence::default(); settings]; settings],
            log_threshold: ((settings * settings.saturating_sub(1)) as f64 / RISK).ln(),
            beaten_by: vec![None; settings],
        }
    }

    /// Takes each setting's result on one case, if it has one. The order of the cases must not
    /// depend on their results, as the order in which they finish does.
    pub fn observe(&mut self, results: &[Option<&Record>]) {
        let contenders: Vec<(usize, Option<f64>)> = (0..self.beaten_by.len())
            .filter(|&setting| self.beaten_by[setting].is_none())
            .filter_map(|setting| {
                Some((setting, self.objective.measure((*results.get(setting)?)?)))
            })
            .collect();
        for &(first, own) in &contenders {
            for &(second, theirs) in contenders.iter().filter(|(second, _)| *second != first) {
                // Against the better of these two, so that dropping a third changes nothing.
                let best = self.objective.better_of(own, theirs);
                let evidence = &mut self.evidence[first][second];
                evidence.add((relative_score(own, best) - relative_score(theirs, best)) / 100.0);
                if evidence.log_capital >= self.log_threshold && self.beaten_by[first].is_none() {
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
