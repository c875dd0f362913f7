//! Ranks many solvers, or the settings of a sweep, from best to worst.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use serde::Serialize;

use super::history::History;
use super::summary::{Totals, with_note};
use crate::arena::report::conclusion;
use crate::arena::stats::measure::{Entry, Status};
use crate::arena::stats::paired::{Chances, Difference, Outcome, shared};
use crate::arena::store::format::{Scoring, Setting};

#[derive(Serialize)]
pub(crate) struct Ranking {
    pub conclusion: String,
    /// The leader comes first.
    pub places: Vec<Place>,
}

/// One run, compared with the leader on the inputs that they share.
#[derive(Serialize)]
pub(crate) struct Place {
    /// The rank, from 1. Runs that tie share a rank.
    pub place: usize,
    /// The index of the run in the history.
    #[serde(skip)]
    pub run: usize,
    pub name: String,
    /// The run's settings if they distinguish it from the others, and otherwise its name.
    pub label: String,
    #[serde(skip)]
    pub label_and_note: String,
    /// Whether `comparability` is `Trial`. Such a run is ranked after all fully comparable runs.
    pub is_short: bool,
    #[serde(skip)]
    pub comparability: Comparability,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The run's mean relative score minus the leader's.
    pub gap: Option<f64>,
    /// The run's mean minus the leader's, under the contest's scoring. This decides the ranking.
    pub value_gap: Option<f64>,
    pub difference: Option<Difference>,
    pub outcome: Outcome,
}

/// How well a run can be compared with the leader. Runs are ranked in this order first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Comparability {
    Full,
    /// The run has too few of the leader's inputs, or has a different purpose, such as a scratch
    /// run or a retry.
    Trial,
    NoSharedInput,
    OtherTools,
}

impl History {
    /// Returns a mean that can be compared with the best run's, even if their inputs differ. It is
    /// the best run's mean plus this run's lead on the inputs that they share.
    pub fn adjusted(&self, run: usize) -> Option<f64> {
        let best = self.best?;
        let value = self.runs[best].means.value? + self.comparability(run, best).1?;
        let is_absolute = self.subject.scoring == Scoring::Absolute;
        Some(if is_absolute { self.subject.objective.points(value) } else { value })
    }

    /// Returns how comparable `run` is with `leader`, and its mean lead under the contest's
    /// scoring.
    pub fn comparability(&self, run: usize, leader: usize) -> (Comparability, Option<f64>) {
        let judge = |run| self.entries(run).first().map(|entry: &Entry| entry.judge);
        let Some(lead) = self.gap(self.measure.scoring(), run, leader) else {
            return (Comparability::NoSharedInput, None);
        };
        let is_trial = self.is_short(run, leader)
            || (self.runs[run].purpose != self.runs[leader].purpose && !self.are_named());
        match (judge(run) == judge(leader), is_trial) {
            (false, _) => (Comparability::OtherTools, None),
            (true, true) => (Comparability::Trial, Some(lead)),
            (true, false) => (Comparability::Full, Some(lead)),
        }
    }
}

impl Ranking {
    /// Compares each run with the leader on the inputs that the two share. So a run that stopped
    /// early does not reduce the inputs on which the other runs are ranked. `runs` must not be
    /// empty.
    pub fn of(history: &History, runs: &[usize]) -> Self {
        let mut candidates = history.ordinary_runs();
        candidates.retain(|run| runs.contains(run));
        let candidates = if candidates.is_empty() { runs } else { &candidates };
        let leader = history.leader(candidates).unwrap_or(runs[0]);
        // The leader is chosen after seeing the results, so the test is corrected for all pairs.
        let chances = Chances::among(candidates.len() * (candidates.len() - 1) / 2);
        let totals: Vec<&Totals> = runs.iter().map(|&run| &history.runs[run]).collect();
        let mut places: Vec<Place> = (runs.iter().zip(labels(&totals)))
            .map(|(&run, label)| Place::of(history, run, leader, label, chances))
            .collect();
        let key =
            |place: &Place| (place.run != leader, place.comparability, Reverse(place.value_gap));
        places.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        for at in 1..places.len() {
            let standing = |place: &Place| (place.comparability, place.value_gap);
            let is_tied = standing(&places[at]) == standing(&places[at - 1]);
            places[at].place = if is_tied { places[at - 1].place } else { at + 1 };
        }
        let other_leader = history.other_leader(candidates, leader);
        Self { conclusion: conclusion::of_ranking(&places, other_leader, history), places }
    }
}

impl Place {
    fn of(history: &History, run: usize, leader: usize, label: String, chances: Chances) -> Self {
        let (own, theirs) = (history.entries(run), history.entries(leader));
        let totals = &history.runs[run];
        let extensions = totals.extensions.max(history.runs[leader].extensions);
        let chances = Chances { extensions, ..chances };
        let difference = Difference::of(&history.measure, own, theirs, chances);
        let merit = |entry: &Entry| entry.is_valid().then_some(entry.merit());
        let count = |wanted: Ordering| {
            let judged = shared(own, theirs)
                .filter(|(own, theirs)| ![own.status, theirs.status].contains(&Status::Unjudged));
            judged
                .filter(|(own, theirs)| merit(own).partial_cmp(&merit(theirs)) == Some(wanted))
                .count()
        };
        let (comparability, value_gap) = history.comparability(run, leader);
        Self {
            place: 1,
            run,
            name: totals.name.clone(),
            label_and_note: with_note(
                &label,
                totals.note.as_deref().filter(|_| label == totals.name),
            ),
            label,
            is_short: comparability == Comparability::Trial,
            comparability,
            wins: count(Ordering::Greater),
            ties: count(Ordering::Equal),
            losses: count(Ordering::Less),
            gap: history.gap(Scoring::Relative, run, leader),
            value_gap,
            difference,
            outcome: difference.map_or(Outcome::Unclear, |difference| difference.outcome),
        }
    }
}

fn labels(runs: &[&Totals]) -> Vec<String> {
    let words =
        |run: &&Totals| run.settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ");
    let settings: Vec<String> = runs.iter().map(words).collect();
    let distinct: HashSet<_> = settings.iter().filter(|words| !words.is_empty()).collect();
    if distinct.len() == runs.len() {
        settings
    } else {
        runs.iter().map(|run| run.name.clone()).collect()
    }
}
