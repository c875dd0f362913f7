//! The runs of one problem in one folder, scored against each other by one shared `Measure`.

use std::ops::Range;
use std::path::Path;

use super::case::Case;
use super::comparison::{Subject, VariableNames};
use super::digest::Digest;
use super::folder::is_same;
use super::input_index::{InputIndex, UnjudgedCases};
use super::known_costs::{KnownCosts, known_costs};
use super::limits::{are_looser, contest_limits};
use super::reading::read_stated;
use super::standing::sweeps;
use super::summary::{Disqualification, Totals};
use crate::arena::stats::leader::{Candidate, is_short, leader};
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::stats::shared::{distinct_inputs, gap, shared_inputs};
use crate::arena::store::format::{Manifest, Scoring};
use crate::arena::{Error, Recorded};

/// A history keeps only a few bytes of each case, so the runs are never all in memory together.
pub(crate) struct History {
    pub subject: Subject,
    pub variables: Vec<String>,
    /// There is at least one run. The oldest comes first.
    pub runs: Vec<Totals>,
    /// The runs that a report shows. The others still count in every score and verdict.
    pub listed: Vec<usize>,
    pub measure: Measure,
    /// What is wrong with the problem file, if it exists and cannot be read.
    pub file_error: Option<String>,
    /// The best of the listed runs. It is `None` if none of them could be submitted.
    pub best: Option<usize>,
    pub(super) best_of_folder: Option<usize>,
    /// Each run's mean lead over the best of the folder.
    pub(super) leads: Vec<Option<f64>>,
    /// Each run's mean lead over the longest run of its sweep.
    pub(super) leads_in_sweep: Vec<Option<f64>>,
    /// For each run, the runs of its sweep, or that run alone.
    pub(super) sweeps: Vec<Range<usize>>,
    /// The entries of each run, sorted by input.
    entries: Vec<Vec<Entry>>,
    /// The most inputs of any run that was never extended. Settling one pair on many seeds must not
    /// make all later runs look short.
    usual_size: usize,
    /// Whether `--where` has left out some results.
    pub(super) is_narrowed: bool,
    index: InputIndex,
    known_costs: KnownCosts,
}

struct Row {
    totals: Totals,
    entries: Vec<Entry>,
    unjudged: UnjudgedCases,
}

impl History {
    /// The `removed` runs only count towards the best score on each input.
    pub(super) fn new(
        runs: impl IntoIterator<Item = Digest>,
        removed: impl IntoIterator<Item = Digest>,
        scoring: Option<Scoring>,
    ) -> Option<Self> {
        let mut index = InputIndex::default();
        let mut variables = VariableNames::default();
        let (mut rows, mut is_narrowed) = (Vec::new(), false);
        let mut latest: Option<(Totals, Manifest)> = None;
        for run in runs {
            run.results.variables.iter().for_each(|name| variables.add_name(name));
            is_narrowed |= run.is_narrowed;
            let entries = index.add(&run.manifest, run.results);
            let unjudged =
                index.unjudged_cases(&run.manifest, run.totals.unjudged.iter(), run.is_narrowed);
            if latest.as_ref().is_none_or(|(latest, _)| latest.order() < run.totals.order()) {
                latest = Some((run.totals.clone(), run.manifest));
            }
            rows.push(Row { totals: run.totals, entries, unjudged });
        }
        let (latest, manifest) = latest?;
        rows.sort_by(|a, b| a.totals.order().cmp(&b.totals.order()));
        for row in &mut rows {
            row.entries.extend(index.unjudged(&row.unjudged));
            row.entries.sort_by_key(|entry| entry.input);
        }
        let (mut runs, mut entries): (Vec<Totals>, Vec<Vec<Entry>>) =
            rows.into_iter().map(|row| (row.totals, row.entries)).unzip();

        let (in_file, file_error) = match read_stated(&manifest, &latest.folders) {
            Ok(stated) => (stated, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let limits = contest_limits(&manifest, in_file.as_ref(), &runs);
        index.limits = Some(limits);
        for (run, entries) in runs.iter_mut().zip(&mut entries) {
            let is_looser = are_looser(run.limits, limits);
            entries.iter_mut().for_each(|entry| entry.is_unofficial |= is_looser);
            let reasons = [
                (run.build_error.is_some(), Disqualification::NotBuilt),
                (is_looser, Disqualification::LooserLimits),
                (run.filter.is_some(), Disqualification::Restricted),
                (run.accepted == 0 && !entries.is_empty(), Disqualification::NoValidAnswer),
            ];
            run.disqualified = reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1);
        }

        let recorded =
            runs.iter().filter(|run| run.scoring.is_some()).max_by_key(|run| run.started);
        let stated = scoring.or(in_file.map_or_else(|| recorded?.scoring, |file| file.scoring));
        let mut measure = Measure::new(manifest.objective(), stated);
        let known_costs = known_costs(&manifest);
        for (sha1, &cost) in &known_costs {
            index.input(sha1).into_iter().for_each(|it| measure.add_best(0, it, -(cost as f64)));
        }
        for run in removed {
            let entries = index.add(&run.manifest, run.results);
            for entry in entries.iter().filter(|it| it.is_valid() && !it.is_unofficial) {
                measure.add_best(entry.judge, entry.input, entry.merit());
            }
        }
        for is_unofficial in [false, true] {
            let kind =
                entries.iter().flatten().filter(|entry| entry.is_unofficial == is_unofficial);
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
        let unextended =
            runs.iter().zip(&entries).filter(|(run, _)| run.can_be_best() && run.extensions == 0);
        let usual_size = unextended.map(|(_, entries)| distinct_inputs(entries)).max();
        let mut history = Self {
            usual_size: usual_size.unwrap_or(usize::MAX),
            is_narrowed,
            subject,
            variables: variables.in_order,
            listed: (0..runs.len()).collect(),
            sweeps: sweeps(&runs),
            runs,
            measure,
            file_error,
            best: None,
            best_of_folder: None,
            leads: Vec::new(),
            leads_in_sweep: Vec::new(),
            entries,
            index,
            known_costs,
        };
        history.find_leads();
        Some(history)
    }

    fn find_leads(&mut self) {
        self.best = self.leader(&self.contenders());
        self.best_of_folder = self.best;
        let leads = |reference: &dyn Fn(usize) -> Option<usize>| {
            let lead = |run| self.gap(self.measure.scoring(), run, reference(run)?);
            (0..self.runs.len()).map(lead).collect()
        };
        let longest_of_sweep =
            |run| self.sweep_with(run).into_iter().max_by_key(|&it| self.entries[it].len());
        (self.leads, self.leads_in_sweep) = (leads(&|_| self.best), leads(&longest_of_sweep));
    }

    /// Narrows what a report shows to these runs, of which there must be at least one.
    pub fn list_only(&mut self, runs: impl Iterator<Item = usize>) {
        self.listed = runs.collect();
        self.best = self.leader(&self.contenders());
    }

    /// Adds the mistake in the problem file to the error about a variable that it may have defined.
    pub(super) fn with_file_error(&self, error: Error) -> Error {
        let Some(cause) = &self.file_error else { return error };
        Error::Other(format!("{error}. The problem file is ignored: {cause}"))
    }

    pub fn latest(&self) -> usize {
        self.listed.iter().copied().max().unwrap_or(0)
    }

    pub fn place_of_folder(&self, folder: &Path) -> Option<usize> {
        let place = |is_it: &dyn Fn(&Path) -> bool| {
            self.runs.iter().position(|run| run.folders.iter().any(|it| is_it(it)))
        };
        place(&|it| it == folder).or_else(|| place(&|it| is_same(it, folder)))
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.runs.iter().position(|run| run.name == name)
    }

    pub fn entries(&self, run: usize) -> &[Entry] {
        &self.entries[run]
    }

    /// Returns the listed runs that can be the best.
    pub fn contenders(&self) -> Vec<usize> {
        self.listed.iter().copied().filter(|&run| self.runs[run].can_be_best()).collect()
    }

    /// Returns the first run that reached the best score on the input of `entry`.
    pub(super) fn best_on(&self, entry: &Entry) -> Option<&Totals> {
        let best = self.measure.objective.merit(self.measure.best(entry)?);
        let holder = |is_unofficial: bool| {
            self.entries.iter().position(|entries| {
                let from = entries.partition_point(|it| it.input < entry.input);
                let results = entries[from..].iter().take_while(|it| it.input == entry.input);
                let mut rivals = results.filter(|it| it.judge == entry.judge && it.is_valid());
                rivals.any(|it| it.is_unofficial == is_unofficial && it.merit() == best)
            })
        };
        holder(false).or_else(|| holder(true)).map(|run| &self.runs[run])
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
            is_finished: self.runs[run].has_run_its_plan(),
        };
        let candidates: Vec<Candidate> = runs.iter().map(candidate).collect();
        let is_better = |run: usize, other: usize| self.is_clearly_better(runs[run], runs[other]);
        Some(runs[leader(&self.measure, scoring, &candidates, is_better)?])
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
        is_short(
            shared_inputs(&self.entries[run], full),
            distinct_inputs(full).min(self.usual_size),
        )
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
        let (cases, is_narrowed) = (run.unjudged.values(), run.all_variables.is_some());
        self.index.unjudged(&self.index.unjudged_cases(&run.manifest, cases, is_narrowed))
    }
}
