//! Drops the settings of a sweep that the leader has clearly beaten, with the test of every report.

use super::measure::{Entry, Measure};
use super::paired::{Chances, Difference, Look, Outcome};
use super::shared::gap;
use crate::arena::store::format::Manifest;

/// The settings are compared whenever the inputs have grown by this fraction, which keeps the total
/// work linear.
const GROWTH: usize = 16;
/// Failures that are frequent enough to cancel a gain of this many inputs all stay unseen with a
/// chance of e^-3.5, or 3%.
const GAIN_IN_INPUTS: f64 = 3.5;

pub(crate) struct Elimination {
    measure: Measure,
    /// Each setting's results, sorted by input.
    entries: Vec<Vec<Entry>>,
    beaten_by: Vec<Option<usize>>,
    inputs: usize,
    next_look: usize,
}

impl Elimination {
    pub fn new(manifest: &Manifest, settings: usize) -> Self {
        Self {
            measure: Measure::new(manifest.objective(), manifest.problem.scoring),
            entries: vec![Vec::new(); settings],
            beaten_by: vec![None; settings],
            inputs: 0,
            next_look: 1,
        }
    }

    /// Takes each setting's result on one new input. The order of the inputs must not depend on
    /// their results, so do not pass them in the order in which they finish.
    pub fn observe(&mut self, results: &[Entry]) {
        let left: Vec<usize> =
            (0..results.len()).filter(|&at| self.beaten_by[at].is_none()).collect();
        for &setting in &left {
            let entry = Entry { input: self.inputs as u32, ..results[setting] };
            self.measure.add(&entry);
            self.entries[setting].push(entry);
        }
        self.inputs += 1;
        if self.inputs < self.next_look {
            return;
        }
        self.next_look = self.inputs + self.inputs / GROWTH;
        let Self { measure, entries, .. } = self;
        let lead = |setting: usize, other: usize| {
            gap(measure, measure.scoring(), &entries[setting], &entries[other])
        };
        let ahead =
            |leader, setting| if lead(setting, leader) > Some(0.0) { setting } else { leader };
        let Some(leader) = left.iter().copied().reduce(ahead) else { return };
        // This is twice the report's correction, so that the cases still running seldom undo the
        // verdict.
        let pairs = results.len() * (results.len() - 1);
        let chances = Chances { look: Look::Later, ..Chances::among(pairs) };
        for setting in left.into_iter().filter(|&setting| setting != leader) {
            let difference = Difference::of(measure, &entries[leader], &entries[setting], chances);
            if difference
                .is_some_and(|it| it.outcome == Outcome::Better && outweighs_a_failure(&it))
            {
                self.beaten_by[setting] = Some(leader);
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

/// A small and steady gain is significant after a few inputs, before a failure of the leader has
/// had the chance to show. So the gains together must be worth several inputs, and the lead must
/// survive one more failure even at the low end of its interval.
fn outweighs_a_failure(difference: &Difference) -> bool {
    let one_failure = difference.values.0.abs() / difference.inputs as f64;
    difference.mean > GAIN_IN_INPUTS * one_failure && difference.low > Some(one_failure)
}

#[cfg(test)]
mod simulation;
