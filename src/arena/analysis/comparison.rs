//! Some runs of one problem side by side, case by case.

use std::collections::HashSet;

use serde::Serialize;

use super::bands::bands;
use super::case::SIZE;
use super::history::History;
use super::pair::Pair;
use super::summary::Summary;
use crate::arena::Recorded;
use crate::arena::stats::measure::Measure;
use crate::arena::store::format::{Manifest, Objective, Scoring};

/// The problem that a report is about.
#[derive(Clone, Serialize)]
pub(crate) struct Subject {
    pub puzzle: String,
    pub title: String,
    pub objective: Objective,
    /// What `cost` counts, in the plural.
    pub cost_name: Option<String>,
    /// The scoring that every `value` in the report uses.
    pub scoring: Scoring,
    pub is_scoring_stated: bool,
}

impl Subject {
    pub(crate) fn of(manifest: &Manifest, measure: &Measure) -> Self {
        Self {
            puzzle: manifest.puzzle.clone(),
            title: manifest.problem.title.clone(),
            objective: manifest.objective(),
            cost_name: manifest.problem.cost_noun.as_ref().map(|noun| format!("{noun}s")),
            scoring: measure.scoring(),
            is_scoring_stated: measure.stated.is_some(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    #[serde(flatten)]
    pub subject: &'a Subject,
    #[serde(skip)]
    pub history: &'a History,
    /// The names for which `Case::variable` has a value in at least one case.
    pub variables: Vec<String>,
    pub runs: Vec<Summary<'a>>,
    #[serde(skip)]
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Comparison<'a> {
    /// Compares each later run with the first. The runs must be in the history, and may have been
    /// narrowed to some of their inputs.
    pub fn with_first(runs: &[&'a Recorded], history: &'a History) -> Self {
        Self::unpaired(runs, history).with_pairs((1..runs.len()).map(|run| (run, 0)))
    }

    /// Compares the first run with each of the others.
    pub fn of_first(runs: &[&'a Recorded], history: &'a History) -> Self {
        Self::unpaired(runs, history).with_pairs((1..runs.len()).map(|baseline| (0, baseline)))
    }

    pub fn unpaired(runs: &[&'a Recorded], history: &'a History) -> Self {
        let records = runs.iter().flat_map(|run| run.records.values());
        let mut sizes: Vec<usize> = records.map(|it| it.size).filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        let size_bands = bands(&sizes);
        let mut variables = VariableNames::default();
        runs.iter().for_each(|run| variables.add(run));
        Self {
            subject: &history.subject,
            history,
            variables: variables.in_order,
            runs: runs.iter().map(|run| Summary::of(run, history, &size_bands)).collect(),
            pairs: Vec::new(),
        }
    }

    fn with_pairs(mut self, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        self.pairs = pairs.map(|(run, baseline)| Pair::of(&self, run, baseline)).collect();
        self
    }
}

/// The variables of some runs, in the order first seen.
#[derive(Default)]
pub(crate) struct VariableNames {
    pub in_order: Vec<String>,
    seen: HashSet<String>,
}

impl VariableNames {
    pub fn of(run: &Recorded) -> Vec<String> {
        let mut names = Self::default();
        names.add(run);
        names.in_order
    }

    pub fn add(&mut self, run: &Recorded) {
        run.all_variables.iter().flatten().for_each(|name| self.add_name(name));
        for record in run.records.values() {
            let size = (record.size > 0).then_some(SIZE);
            let names = size.into_iter().chain(record.variables.iter().map(|(name, _)| name));
            for (place, name) in names.enumerate() {
                // Most cases have the same names in the same order, so that is checked first.
                if self.in_order.get(place).is_none_or(|known| known != name) {
                    self.add_name(name);
                }
            }
        }
    }

    pub fn add_name(&mut self, name: &str) {
        if !self.seen.contains(name) {
            self.seen.insert(name.into());
            self.in_order.push(name.into());
        }
    }
}
