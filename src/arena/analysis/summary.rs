//! The figures of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use super::case::{Case, Means};
use crate::arena::Recorded;
use crate::arena::stats::measure::Bests;
use crate::arena::stats::statistics::mean;
use crate::arena::store::format::{Commit, Objective, Setting, Unjudged, Verdict};

const WORST_CASES: usize = 5;
const MOST_MISSING_NAMED: usize = 10_000;

/// A run without its cases: one row of a history.
#[derive(Clone, Serialize)]
pub(crate) struct Totals {
    pub name: String,
    #[serde(skip)]
    pub folders: Vec<PathBuf>,
    pub command: Vec<String>,
    pub settings: Vec<Setting>,
    pub started: Option<Timestamp>,
    pub note: Option<String>,
    pub commit: Option<Commit>,
    pub time_limit_ms: u64,
    pub planned: u64,
    pub recorded: usize,
    pub accepted: usize,
    /// The cases that the problem failed to make or judge.
    pub unjudged: Vec<Unjudged>,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub total_score: f64,
    #[serde(flatten)]
    pub means: Means,
    pub mean_wall_ms: Option<f64>,
    pub max_wall_ms: f64,
    pub mean_cpu_ms: Option<f64>,
    pub peak_bytes: u64,
}

impl Totals {
    /// All but the relative score, which waits for the other runs.
    pub(crate) fn of(run: &Recorded) -> Self {
        let manifest = &run.manifest;
        let records = || run.records.values();
        let scores = records().filter_map(|record| manifest.objective().counted_score(record));
        let mut verdicts = BTreeMap::new();
        records().for_each(|record| *verdicts.entry(record.verdict).or_default() += 1);
        Self {
            name: run.name.clone(),
            folders: run.folders.clone(),
            command: manifest.command.clone(),
            settings: manifest.settings.clone(),
            started: run.started(),
            note: manifest.origin.note.clone(),
            commit: manifest.origin.commit.clone(),
            time_limit_ms: manifest.limits.time_ms,
            planned: manifest.cases.count(),
            recorded: run.records.len(),
            accepted: verdicts.get(&Verdict::Accepted).copied().unwrap_or(0),
            unjudged: run.unjudged.values().cloned().collect(),
            verdicts,
            total_score: records().fold(0.0, |total, record| total + record.score),
            means: Means { mean_score: mean(scores), relative_score: None },
            mean_wall_ms: mean(records().map(|record| record.wall_ms)),
            max_wall_ms: records().map(|record| record.wall_ms).fold(0.0, f64::max),
            mean_cpu_ms: mean(records().map(|record| record.cpu_ms)),
            peak_bytes: records().map(|record| record.peak_bytes).fold(0, u64::max),
        }
    }

    pub fn failed(&self) -> usize {
        self.recorded - self.accepted
    }

    /// The cases that have not been tried.
    pub fn missing_count(&self) -> u64 {
        self.planned.saturating_sub((self.recorded + self.unjudged.len()) as u64)
    }

    /// Such as "2 wrong, 1 too slow".
    pub fn failures_in_words(&self) -> String {
        let failures = self.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Accepted);
        let counts = failures.map(|(verdict, count)| format!("{count} {}", verdict.words()));
        counts.collect::<Vec<_>>().join(", ")
    }

    /// Such as "K=3 T=0.5"; empty unless the run is part of a sweep.
    pub fn settings_in_words(&self) -> String {
        self.settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    #[serde(skip)]
    pub run: &'a Recorded,
    #[serde(flatten)]
    pub totals: Totals,
    pub missing: Vec<String>,
    pub by_size: Vec<Band>,
    pub worst: Vec<Case<'a>>,
    pub cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
pub(crate) struct Band {
    pub from: usize,
    pub to: usize,
    pub cases: usize,
    #[serde(flatten)]
    pub means: Means,
}

impl<'a> Summary<'a> {
    pub(crate) fn of(run: &'a Recorded, bests: &Bests, size_bands: &[(usize, usize)]) -> Self {
        let objective = run.manifest.objective();
        let cases: Vec<Case> =
            run.records.values().map(|record| Case::new(record, objective, bests)).collect();
        let band = |&(from, to): &(usize, usize)| {
            let is_within = |case: &Case| (from..=to).contains(&case.record.size);
            let within: Vec<Case> = cases.iter().copied().filter(is_within).collect();
            Band { from, to, cases: within.len(), means: Means::of(&within, objective) }
        };
        let list = &run.manifest.cases;
        let missing = (0..list.count())
            .filter(|index| !run.records.contains_key(index) && !run.unjudged.contains_key(index));
        Self {
            run,
            totals: Totals { means: Means::of(&cases, objective), ..Totals::of(run) },
            missing: missing.take(MOST_MISSING_NAMED).map(|index| list.name(index)).collect(),
            by_size: size_bands.iter().map(band).collect(),
            worst: worst(cases.clone(), objective),
            cases,
        }
    }
}

/// Failures first, then by relative score, by score, and the slowest first.
fn worst(mut cases: Vec<Case>, objective: Objective) -> Vec<Case> {
    let key = |case: &Case| {
        let Case { record, .. } = case;
        let score = if objective == Objective::Min { -record.score } else { record.score };
        (case.is_accepted(), case.points(), score, -record.wall_ms)
    };
    cases.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    cases[..cases.len().min(WORST_CASES)].to_vec()
}
