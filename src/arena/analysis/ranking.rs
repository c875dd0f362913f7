//! Many solvers, or the settings of a sweep, in order of merit.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use serde::Serialize;

use super::comparison::Comparison;
use super::pair::Pair;
use super::summary::Summary;
use crate::arena::stats::measure::Outcome;
use crate::arena::stats::statistics::{RISK, mean};

#[derive(Serialize)]
pub(crate) struct Ranking {
    pub conclusion: String,
    /// The leader first.
    pub places: Vec<Place>,
}

/// One run, and how it stands against the leader on the inputs that they share.
#[derive(Serialize)]
pub(crate) struct Place {
    /// From 1. Runs that tie share it.
    pub place: usize,
    /// Which of the comparison's runs it is.
    #[serde(skip)]
    pub run: usize,
    pub name: String,
    /// Its settings if they tell it from the others, and else its name.
    pub label: String,
    /// Whether it has less than half the cases of some other run, and so comes last.
    pub is_short: bool,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The mean of its relative score less the leader's.
    pub gap: Option<f64>,
    /// With the risk of 5% shared among all the pairs that there are.
    pub outcome: Outcome,
}

impl Ranking {
    /// Each run is set against the leader on the inputs that the two share, so one that stopped
    /// early does not narrow the inputs on which the others are ranked.
    pub fn of(comparison: &Comparison) -> Self {
        let runs = &comparison.runs;
        let recorded = |run: usize| runs[run].totals.recorded;
        let contenders = contenders(0..runs.len(), recorded);
        let lead = |run: usize, other: usize| gap(&Pair::of(&runs[run], &runs[other]));
        let Some(leader) = leader(&contenders, lead) else {
            return Self { conclusion: String::new(), places: Vec::new() };
        };
        let risk = RISK / (runs.len() * (runs.len() - 1) / 2).max(1) as f64;
        let place = |(run, label): (usize, String)| {
            let pair = Pair::of(&runs[run], &runs[leader]);
            let gap = gap(&pair);
            let Pair { wins, ties, losses, .. } = pair;
            let outcome = pair.outcome_at(risk);
            let name = runs[run].totals.name.clone();
            Place {
                place: 1,
                run,
                name,
                label,
                is_short: !contenders.contains(&run),
                wins,
                ties,
                losses,
                gap,
                outcome,
            }
        };
        let mut places: Vec<Place> = labels(runs).into_iter().enumerate().map(place).collect();
        let key = |place: &Place| (place.is_short, Reverse(place.gap));
        places.sort_by(|a, b| {
            let by_merit = key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal);
            (a.run != leader).cmp(&(b.run != leader)).then(by_merit)
        });
        for at in 1..places.len() {
            let is_tied = key(&places[at]) == key(&places[at - 1]);
            places[at].place = if is_tied { places[at - 1].place } else { at + 1 };
        }
        Self { conclusion: conclusion(&places), places }
    }
}

/// The runs with at least half the cases of any other, those with the most first.
pub(crate) fn contenders(
    runs: impl Iterator<Item = usize>,
    recorded: impl Fn(usize) -> usize,
) -> Vec<usize> {
    let mut runs: Vec<usize> = runs.collect();
    runs.sort_by_key(|&run| Reverse(recorded(run)));
    let most_recorded = runs.first().map_or(0, |&run| recorded(run));
    runs.retain(|&run| 2 * recorded(run) >= most_recorded);
    runs
}

/// `lead` says how far one run is ahead of another on the inputs that they share.
pub(crate) fn leader(
    contenders: &[usize],
    lead: impl Fn(usize, usize) -> Option<f64>,
) -> Option<usize> {
    let ahead = |leader, run| if lead(run, leader) > Some(0.0) { run } else { leader };
    contenders.iter().copied().reduce(ahead)
}

fn gap(pair: &Pair) -> Option<f64> {
    mean(pair.cases.iter().map(|case| case.own.points() - case.baseline.points()))
}

fn labels(runs: &[Summary]) -> Vec<String> {
    let settings: Vec<String> = runs.iter().map(|run| run.totals.settings_in_words()).collect();
    let distinct: HashSet<_> = settings.iter().filter(|words| !words.is_empty()).collect();
    if distinct.len() == runs.len() {
        settings
    } else {
        runs.iter().map(|run| run.totals.name.clone()).collect()
    }
}

fn conclusion(places: &[Place]) -> String {
    let leader = &places[0].label;
    let others = |is_meant: fn(&Place) -> bool| -> Vec<&str> {
        places[1..].iter().filter(|it| is_meant(it)).map(|place| place.label.as_str()).collect()
    };
    let tied = others(|place| place.place == 1);
    let close = others(|place| place.gap.is_some() && place.outcome != Outcome::Worse);
    let apart = others(|place| place.gap.is_none());
    if places.len() == 1 {
        return format!("{leader} is the only run.");
    }
    if apart.len() == places.len() - 1 {
        return format!("{leader} has no judged input in common with any other run.");
    }
    let standing = if !tied.is_empty() {
        format!("{leader} shares first place with {}", listed(&tied))
    } else if close.is_empty() {
        format!("{leader} is the best, clearly ahead of every other")
    } else {
        format!("{leader} leads, but is not clearly ahead of {}", listed(&close))
    };
    match apart[..] {
        [] => format!("{standing}."),
        _ => format!("{standing}; {} cannot be compared with it.", listed(&apart)),
    }
}

fn listed(names: &[&str]) -> String {
    const MOST_NAMED: usize = 4;
    match names {
        [] => String::new(),
        [only] => (*only).into(),
        [first @ .., last] if names.len() <= MOST_NAMED => {
            format!("{} and {last}", first.join(", "))
        }
        _ => {
            let named = MOST_NAMED - 1;
            format!("{} and {} others", names[..named].join(", "), names.len() - named)
        }
    }
}
