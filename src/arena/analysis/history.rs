//! Some runs of one problem, scored against each other by one shared `Measure`.

use std::borrow::Borrow;
use std::path::PathBuf;

use serde::Serialize;

use super::case::Case;
use super::comparison::{Subject, VariableNames};
use super::input_index::{InputIndex, UnjudgedCases};
use super::known_costs::{KnownCosts, known_costs};
use super::reading::stated_in_file;
use super::summary::Totals;
use crate::arena::Recorded;
use crate::arena::stats::leader::{Candidate, is_short, leader};
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::stats::paired::{distinct_inputs, gap, shared_inputs};
use crate::arena::store::format::{Manifest, Scoring};
use crate::arena::store::recorded::State;

/// A history keeps only a few bytes of each case, so the runs are never all in memory together.
#[derive(Serialize)]
pub(crate) struct History {
    #[serde(flatten)]
    pub subject: Subject,
    pub variables: Vec<String>,
    /// There is at least one run. The oldest comes first, unless the user named the runs one by
    /// one.
    pub runs: Vec<Totals>,
    #[serde(skip)]
    pub measure: Measure,
    /// The index of the best run. It is `None` if no ordinary run has a result.
    #[serde(skip)]
    pub best: Option<usize>,
    /// The entries of each run, sorted by input.
    #[serde(skip)]
    entries: Vec<Vec<Entry>>,
    #[serde(skip)]
    index: InputIndex,
    #[serde(skip)]
    known_costs: KnownCosts,
}

struct Row {
    totals: Totals,
    entries: Vec<Entry>,
    unjudged: UnjudgedCases,
}

impl History {
    /// The history of a folder. The `removed` runs are not listed, and only count towards the best
    /// score on each input.
    pub fn of_folder(
        runs: impl IntoIterator<Item = impl Borrow<Recorded>>,
        removed: impl IntoIterator<Item = Recorded>,
        scoring: Option<Scoring>,
    ) -> Option<Self> {
        Self::new(runs, removed, scoring, false)
    }

    /// Keeps the order of the runs.
    pub fn of_named(runs: &[Recorded], scoring: Option<Scoring>) -> Option<Self> {
        Self::new(runs, [], scoring, true)
    }

    fn new(
        runs: impl IntoIterator<Item = impl Borrow<Recorded>>,
        removed: impl IntoIterator<Item = Recorded>,
        scoring: Option<Scoring>,
        are_named: bool,
    ) -> Option<Self> {
        let mut index = InputIndex::default();
        index.counts_scratch_runs = are_named;
        let mut variables = VariableNames::default();
        let mut rows = Vec::new();
        let mut latest: Option<(Totals, Manifest)> = None;
        for run in runs {
            let run = run.borrow();
            variables.add(run);
            let (totals, entries) = (Totals::of(run), index.add(run));
            if latest.as_ref().is_none_or(|(latest, _)| latest.order() < totals.order()) {
                latest = Some((totals.clone(), run.manifest.clone()));
            }
            rows.push(Row { totals, entries, unjudged: index.unjudged_cases(run) });
        }
        let (latest, manifest) = latest?;
        if !are_named {
            rows.sort_by(|a, b| a.totals.order().cmp(&b.totals.order()));
        }
        for row in &mut rows {
            row.entries.extend(index.unjudged(&row.unjudged));
            row.entries.sort_by_key(|entry| entry.input);
        }
        let (mut runs, entries): (Vec<Totals>, Vec<_>) =
            rows.into_iter().map(|row| (row.totals, row.entries)).unzip();

        let recorded =
            runs.iter().filter(|run| run.scoring.is_some()).max_by_key(|run| run.started);
        let stated = scoring
            .or(recorded.and_then(|run| run.scoring))
            .or_else(|| stated_in_file(&manifest, &latest.folders)?.scoring);
        let mut measure = Measure::new(manifest.objective(), stated);
        let known_costs = known_costs(&manifest);
        for (sha1, &cost) in &known_costs {
            index.input(sha1).into_iter().for_each(|it| measure.add_best(0, it, -(cost as f64)));
        }
        for run in removed {
            for entry in index.add(&run).iter().filter(|entry| entry.is_valid()) {
                measure.add_best(entry.judge, entry.input, entry.merit());
            }
        }
        for is_scratch in [false, true] {
            let kind = entries.iter().flatten().filter(|entry| entry.is_scratch == is_scratch);
            kind.for_each(|entry| measure.add(entry));
        }
        let present_judge = index.blank_entry(&manifest).judge;
        for (run, entries) in runs.iter_mut().zip(&entries) {
            run.means = measure.means(entries);
            run.has_other_tools = entries.first().is_some_and(|it| it.judge != present_judge);
        }
        // Only the latest pin counts.
        let last_pin = runs.iter().filter_map(|run| run.pinned).max();
        runs.iter_mut()
            .for_each(|run| run.pinned = run.pinned.filter(|&pin| Some(pin) == last_pin));
        let subject = Subject::of(&manifest, &measure);
        let variables = variables.in_order;
        let mut history =
            Self { subject, variables, runs, measure, best: None, entries, index, known_costs };
        history.best = history.leader(&history.ordinary_runs());
        Some(history)
    }

    /// Keeps only the run in these folders. Its scores stay relative to all the original runs.
    pub fn keep_only(&mut self, folders: &[PathBuf]) {
        if let Some(place) = self.runs.iter().position(|run| run.folders == folders) {
            self.runs = vec![self.runs.swap_remove(place)];
            self.entries = vec![self.entries.swap_remove(place)];
            self.best = self.best.filter(|&best| best == place).map(|_| 0);
        }
    }

    pub fn latest(&self) -> usize {
        self.runs.len() - 1
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.runs.iter().position(|run| run.name == name)
    }

    pub fn entries(&self, run: usize) -> &[Entry] {
        &self.entries[run]
    }

    /// Returns the runs that can be the best.
    pub fn ordinary_runs(&self) -> Vec<usize> {
        let counts = |run: &Totals| run.purpose.is_ordinary() || self.are_named();
        (0..self.runs.len()).filter(|&run| counts(&self.runs[run])).collect()
    }

    /// Returns the best of these runs. A run that was judged by an older version of the problem's
    /// tools can win only if none of the runs was judged by the current version.
    pub fn leader(&self, runs: &[usize]) -> Option<usize> {
        self.leader_by(self.measure.scoring(), runs)
    }

    pub fn leader_by(&self, scoring: Scoring, runs: &[usize]) -> Option<usize> {
        let judge = |run: &usize| Some(self.entries[*run].first()?.judge);
        let is_present = |run: &&usize| judge(run).is_some() && !self.runs[**run].has_other_tools;
        let chosen_judge = runs.iter().find(is_present).and_then(judge);
        let chosen_judge = chosen_judge.or_else(|| runs.iter().rev().find_map(judge));
        let runs: Vec<usize> =
            runs.iter().copied().filter(|run| judge(run) == chosen_judge).collect();
        let candidate = |&run: &usize| Candidate {
            entries: &self.entries[run],
            is_finished: self.runs[run].state == State::Finished,
        };
        let candidates: Vec<Candidate> = runs.iter().map(candidate).collect();
        Some(runs[leader(&self.measure, scoring, &candidates)?])
    }

    /// If the problem states no scoring, returns the run that would lead under the other scoring.
    /// Returns `None` if that is the same run.
    pub fn other_leader(&self, runs: &[usize], leader: usize) -> Option<usize> {
        let other = self.measure.stated.is_none().then(|| self.measure.other_scoring())?;
        self.leader_by(other, runs).filter(|&run| self.gap(other, run, leader) > Some(0.0))
    }

    /// Returns a run's mean lead over another, on the inputs that they share.
    pub fn gap(&self, scoring: Scoring, run: usize, other: usize) -> Option<f64> {
        gap(&self.measure, scoring, &self.entries[run], &self.entries[other])
    }

    /// Whether `run` has too few of the inputs of `full` for a fair comparison with `full`.
    pub fn is_short(&self, run: usize, full: usize) -> bool {
        let full = &self.entries[full];
        is_short(shared_inputs(&self.entries[run], full), distinct_inputs(full))
    }

    pub fn are_named(&self) -> bool {
        self.index.counts_scratch_runs
    }

    pub fn have_same_inputs(&self, runs: impl Iterator<Item = usize>) -> bool {
        // A run without results has no mean that could mislead.
        let mut each = runs.map(|run| &self.entries[run]).filter(|entries| !entries.is_empty());
        let first = each.next().map_or(&[][..], Vec::as_slice);
        each.all(|other| other.iter().map(|it| it.input).eq(first.iter().map(|it| it.input)))
    }

    /// Returns the judged cases of a run whose records are all loaded.
    pub fn cases<'a>(&self, run: &'a Recorded) -> Vec<Case<'a>> {
        let case = |(record, entry): (&'a _, Entry)| {
            Case::new(record, entry, &self.measure, &self.known_costs)
        };
        run.records.values().zip(self.index.judged(run)).map(case).collect()
    }

    pub fn unjudged_entries(&self, run: &Recorded) -> Vec<Entry> {
        self.index.unjudged(&self.index.unjudged_cases(run))
    }
}
