//! The summary statistics of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use super::case::Case;
use super::history::History;
use crate::arena::Recorded;
use crate::arena::report::figures;
use crate::arena::stats::measure::{Entry, Means, Measure};
use crate::arena::stats::statistics::mean;
use crate::arena::store::format::{
    Commit, Limits, Manifest, Objective, Purpose, Scoring, Setting, Unjudged, Verdict,
};
use crate::arena::store::recorded::State;

const WORST_CASES: usize = 5;
const MAX_MISSING_NAMED: usize = 10_000;

/// A run without its cases: one row of a history.
#[derive(Clone, Serialize)]
pub(crate) struct Totals {
    pub name: String,
    #[serde(skip)]
    pub folders: Vec<PathBuf>,
    pub command: Vec<String>,
    pub settings: Vec<Setting>,
    /// The solver's recorded environment variables, apart from `settings`.
    pub environment: BTreeMap<String, String>,
    pub state: State,
    /// The command that resumes an unfinished run.
    pub resume: Option<String>,
    pub purpose: Purpose,
    pub pinned: Option<Timestamp>,
    /// Whether the problem's tools have changed between this run and the latest.
    pub has_other_tools: bool,
    pub mixed_builds: bool,
    pub started: Option<Timestamp>,
    pub note: Option<String>,
    pub commit: Option<Commit>,
    pub time_limit_ms: u64,
    pub planned: u64,
    pub recorded: usize,
    pub accepted: usize,
    /// The cases that the problem's tools failed to generate or judge.
    pub unjudged: Vec<Unjudged>,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub total_score: f64,
    #[serde(flatten)]
    pub means: Means,
    pub mean_wall_ms: Option<f64>,
    pub max_wall_ms: f64,
    pub mean_cpu_ms: Option<f64>,
    pub peak_bytes: u64,
    #[serde(skip)]
    pub limits: (Limits, bool),
    #[serde(skip)]
    pub scoring: Option<Scoring>,
    #[serde(skip)]
    pub extensions: u32,
    /// A key that is the same for all runs of one sweep.
    #[serde(skip)]
    pub sweep: Option<String>,
}

fn is_searching(purpose: Purpose, settings: &[Setting]) -> bool {
    purpose == Purpose::Tuning && settings.is_empty()
}

impl Totals {
    /// Leaves out the means, which depend on the other runs.
    pub(crate) fn of(run: &Recorded) -> Self {
        let manifest = &run.manifest;
        // A list is much quicker to walk than the map, and a history does this for every run.
        let records: Vec<_> = run.records.values().collect();
        let records = || records.iter();
        let tried = run.records.len() + run.unjudged.len();
        let mut verdicts = BTreeMap::new();
        records().for_each(|record| *verdicts.entry(record.verdict).or_default() += 1);
        Self {
            name: run.name.clone(),
            folders: run.folders.clone(),
            command: manifest.command.clone(),
            settings: manifest.settings.clone(),
            environment: manifest.other_variables().collect(),
            state: run.state,
            resume: run.resume_command(),
            purpose: manifest.purpose,
            pinned: manifest.progress.pinned,
            has_other_tools: false,
            mixed_builds: manifest.progress.mixed_builds,
            started: run.started(),
            note: manifest.origin.note.clone(),
            commit: manifest.origin.commit.clone(),
            time_limit_ms: manifest.limits.time_ms,
            planned: if run.all_variables.is_some()
                || is_searching(manifest.purpose, &manifest.settings)
            {
                tried as u64
            } else {
                manifest.cases.count()
            },
            recorded: run.records.len(),
            accepted: verdicts.get(&Verdict::Accepted).copied().unwrap_or(0),
            unjudged: run.unjudged.values().cloned().collect(),
            verdicts,
            total_score: records().fold(0.0, |total, record| total + record.score),
            means: Means::default(),
            mean_wall_ms: mean(records().map(|record| record.wall_ms)),
            max_wall_ms: records().map(|record| record.wall_ms).fold(0.0, f64::max),
            mean_cpu_ms: mean(records().map(|record| record.cpu_ms)),
            peak_bytes: records().map(|record| record.peak_bytes).fold(0, u64::max),
            limits: (manifest.limits, manifest.strict),
            scoring: manifest.problem.scoring,
            extensions: manifest.progress.extensions,
            sweep: sweep_of(run),
        }
    }

    /// Runs of a history are sorted by this.
    pub fn order(&self) -> (Option<Timestamp>, &str) {
        (self.started, &self.name)
    }

    /// Returns the name, with the note if there is one.
    pub fn name_and_note(&self) -> String {
        with_note(&self.name, self.note.as_deref())
    }

    /// Tells whether this is a tuning run that has no results yet, because it has not chosen its
    /// parameter values.
    pub fn is_searching(&self) -> bool {
        is_searching(self.purpose, &self.settings)
    }

    pub fn failed(&self) -> usize {
        self.recorded - self.accepted
    }

    /// Returns the mean score of this run alone, and whether it leaves the failures out.
    pub fn own_mean(&self, objective: Objective) -> Option<(String, bool)> {
        figures::own_mean(self.total_score, self.accepted as u64, self.recorded as u64, objective)
    }

    /// Returns a text such as "98/100". Unjudged cases count as tried.
    pub fn accepted_of_tried(&self) -> String {
        format!("{}/{}", self.accepted, self.recorded + self.unjudged.len())
    }

    /// The number of planned cases that have not been tried.
    pub fn missing_count(&self) -> u64 {
        self.planned.saturating_sub((self.recorded + self.unjudged.len()) as u64)
    }

    /// Returns a text such as "2 wrong, 1 too slow".
    pub fn failures_in_words(&self) -> String {
        let failures = self.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Accepted);
        let counts = failures.map(|(verdict, count)| format!("{count} {}", verdict.words()));
        counts.collect::<Vec<_>>().join(", ")
    }

    /// Returns a text such as "K=3 T=0.5", with the settings of a sweep before the other variables.
    pub fn variables_in_words(&self) -> String {
        let others = self.environment.iter().map(|(name, value)| format!("{name}={value}"));
        self.settings.iter().map(Setting::to_string).chain(others).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn with_note(name: &str, note: Option<&str>) -> String {
    const LONGEST_NOTE: usize = 60;
    let Some(note) = note.filter(|note| !note.trim().is_empty()) else { return name.into() };
    let start: String = note.chars().take(LONGEST_NOTE).collect();
    format!("{name} (\"{start}{}\")", if start.len() < note.len() { "…" } else { "" })
}

fn sweep_of(run: &Recorded) -> Option<String> {
    let Manifest { command, settings, limits, purpose, .. } = &run.manifest;
    let parent = run.folders.first().and_then(|folder| folder.parent());
    let names: Vec<&str> = settings.iter().map(|setting| &*setting.name).collect();
    let is_sweep = !names.is_empty() && *purpose != Purpose::Tuning;
    is_sweep.then(|| format!("{:?}", (parent, names, command, limits, purpose)))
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
    /// The judged and the unjudged cases, sorted by input.
    #[serde(skip)]
    pub entries: Vec<Entry>,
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
    pub(crate) fn of(run: &'a Recorded, history: &History, size_bands: &[(usize, usize)]) -> Self {
        let measure = &history.measure;
        let cases = history.cases(run);
        let mut entries: Vec<Entry> = cases.iter().map(|case| case.entry).collect();
        entries.extend(history.unjudged_entries(run));
        entries.sort_by_key(|entry| entry.input);
        let band = |&(from, to): &(usize, usize)| {
            let within = cases.iter().filter(|case| (from..=to).contains(&case.record.size));
            let within: Vec<Entry> = within.map(|case| case.entry).collect();
            Band { from, to, cases: within.len(), means: measure.means(&within) }
        };
        let has_other_tools =
            history.place_of(&run.name).is_some_and(|place| history.runs[place].has_other_tools);
        let totals = Totals { means: measure.means(&entries), has_other_tools, ..Totals::of(run) };
        let list = &run.manifest.cases;
        let missing = (0..list.count())
            .filter(|index| !run.records.contains_key(index) && !run.unjudged.contains_key(index));
        let named = MAX_MISSING_NAMED.min(totals.missing_count() as usize);
        Self {
            run,
            totals,
            missing: missing.take(named).map(|index| list.name(index)).collect(),
            by_size: size_bands.iter().map(band).collect(),
            worst: worst(&cases, measure),
            cases,
            entries,
        }
    }
}

/// Failures come first, and then the cases that are furthest behind the best.
fn worst<'a>(cases: &[Case<'a>], measure: &Measure) -> Vec<Case<'a>> {
    let key = |case: &Case| {
        let accepted = f64::from(u8::from(case.is_accepted()));
        let relative = case.relative_score.unwrap_or(100.0);
        [
            accepted,
            -measure.behind_best(&case.entry),
            relative,
            case.entry.points,
            -case.record.wall_ms,
        ]
    };
    let mut keyed: Vec<_> = cases.iter().map(|case| (key(case), case)).collect();
    keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    keyed.into_iter().take(WORST_CASES).map(|(_, case)| *case).collect()
}
