//! Ranks many solvers, or the settings of a sweep, from best to worst.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use serde::Serialize;

use super::history::History;
use super::summary::{Disqualification, Totals};
use crate::arena::stats::measure::Entry;
use crate::arena::stats::paired::{Difference, Outcome};
use crate::arena::store::format::{Purpose, Scoring, Setting};

#[derive(Serialize)]
pub(crate) struct Ranking {
    /// The leader comes first.
    pub places: Vec<Place>,
    /// The run that would lead under the other scoring, if none is stated.
    #[serde(skip)]
    pub other_leader: Option<usize>,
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
    /// The run has looser limits than the leader, or was restricted by `--where`.
    Disqualified,
    NoSharedInput,
    OtherTools,
}

impl History {
    /// Returns those of these runs that can be the best, or all of them if none can.
    pub(super) fn fittest(&self, runs: &[usize]) -> Vec<usize> {
        let fit: Vec<usize> =
            runs.iter().copied().filter(|&it| self.runs[it].can_be_best()).collect();
        if fit.is_empty() { runs.into() } else { fit }
    }

    /// Returns a mean that can be compared with the best run's, even if their inputs differ. It is
    /// the best run's mean plus this run's lead on the inputs that they share.
    pub fn adjusted(&self, run: usize) -> Option<f64> {
        // A retry's inputs were chosen by another run's results, and failures give no score to adjust.
        let Totals { purpose, accepted, .. } = self.runs[run];
        let best = self.best.filter(|_| purpose != Purpose::Retry && accepted > 0)?;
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
        let (own, first) = (&self.runs[run], &self.runs[leader]);
        let is_unfair = own.disqualified != first.disqualified
            && own.disqualified.is_some_and(|it| it != Disqualification::NoValidAnswer);
        if judge(run) != judge(leader) {
            (Comparability::OtherTools, None)
        } else if is_unfair {
            (Comparability::Disqualified, Some(lead))
        } else if self.is_short(run, leader) || own.purpose != first.purpose {
            (Comparability::Trial, Some(lead))
        } else {
            (Comparability::Full, Some(lead))
        }
    }
}

impl Ranking {
    /// Compares each run with the leader on the inputs that the two share. So a run that stopped
    /// early does not reduce the inputs on which the other runs are ranked. `runs` must not be
    /// empty.
    pub fn of(history: &History, runs: &[usize]) -> Self {
        let candidates = history.fittest(runs);
        let leader = history.leader(&candidates).unwrap_or(runs[0]);
        let totals: Vec<&Totals> = runs.iter().map(|&run| &history.runs[run]).collect();
        let mut places: Vec<Place> = (runs.iter().zip(labels(&totals)))
            .map(|(&run, label)| Place::of(history, run, leader, label))
            .collect();
        let key =
            |place: &Place| (place.run != leader, place.comparability, Reverse(place.value_gap));
        places.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        for at in 1..places.len() {
            let standing = |place: &Place| (place.comparability, place.value_gap);
            let is_tied = standing(&places[at]) == standing(&places[at - 1]);
            places[at].place = if is_tied { places[at - 1].place } else { at + 1 };
        }
        Self { places, other_leader: history.other_leader(&candidates, leader) }
    }
}

impl Place {
    fn of(history: &History, run: usize, leader: usize, label: String) -> Self {
        let difference = history.difference(run, leader);
        let tally = difference.map(|difference| difference.tally).unwrap_or_default();
        let (comparability, value_gap) = history.comparability(run, leader);
        Self {
            place: 1,
            run,
            name: history.runs[run].name.clone(),
            label,
            is_short: comparability == Comparability::Trial,
            comparability,
            wins: tally.wins,
            ties: tally.ties,
            losses: tally.losses,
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
