//! Some runs of one problem side by side, case by case.

use std::collections::HashSet;

use serde::Serialize;

use super::bands::bands;
use super::case::SIZE;
use super::pair::Pair;
use super::summary::Summary;
use crate::arena::Recorded;
use crate::arena::report::conclusion;
use crate::arena::stats::measure::{Bests, KnownCosts};
use crate::arena::store::format::{Manifest, Objective};

/// The problem that a report is about.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Subject {
    pub puzzle: String,
    pub title: String,
    pub objective: Objective,
    /// What `cost` counts, in the plural.
    pub cost_name: Option<String>,
}

impl Subject {
    pub(crate) fn of(manifest: &Manifest) -> Self {
        Self {
            puzzle: manifest.puzzle.clone(),
            title: manifest.problem.title.clone(),
            objective: manifest.objective(),
            cost_name: manifest.problem.cost_noun.as_ref().map(|noun| format!("{noun}s")),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether relative scores are worth showing.
    #[serde(skip)]
    pub has_relative_scores: bool,
    /// The names that `Case::variable` knows for some case.
    pub variables: Vec<String>,
    pub runs: Vec<Summary<'a>>,
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Comparison<'a> {
    /// Each later run against the first, with relative scores on `bests`.
    pub fn among(runs: &[&'a Recorded], bests: &Bests) -> Self {
        Self::unpaired(runs, bests).with_pairs((1..runs.len()).map(|run| (run, 0)))
    }

    /// The first run against each of the others.
    pub fn of_first(runs: &[&'a Recorded], bests: &Bests) -> Self {
        Self::unpaired(runs, bests).with_pairs((1..runs.len()).map(|baseline| (0, baseline)))
    }

    pub fn unpaired(runs: &[&'a Recorded], bests: &Bests) -> Self {
        let records = runs.iter().flat_map(|run| run.records.values());
        let mut sizes: Vec<usize> = records.map(|it| it.size).filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        let size_bands = bands(&sizes);
        let mut variables = VariableNames::default();
        runs.iter().for_each(|run| variables.add(run));
        Self {
            subject: runs.first().map(|run| Subject::of(&run.manifest)).unwrap_or_default(),
            has_relative_scores: bests.are_telling(),
            variables: variables.in_order,
            runs: runs.iter().map(|run| Summary::of(run, bests, &size_bands)).collect(),
            pairs: Vec::new(),
        }
    }

    fn with_pairs(mut self, places: impl Iterator<Item = (usize, usize)>) -> Self {
        self.pairs = places.map(|(run, baseline)| self.pair(run, baseline)).collect();
        self
    }

    /// Any two of `runs`, by their places.
    pub fn pair(&self, run: usize, baseline: usize) -> Pair<'a> {
        let pair = Pair::of(&self.runs[run], &self.runs[baseline]);
        Pair { conclusion: conclusion::of_pair(&pair, self.subject.cost_name.as_deref()), ..pair }
    }

    /// What to read first: how each pair stands, or else each run.
    pub fn conclusions(&self) -> Vec<String> {
        if self.pairs.is_empty() {
            let of_run = |run: &Summary| conclusion::of_run(&run.totals, self.subject.objective);
            self.runs.iter().map(of_run).collect()
        } else {
            self.pairs.iter().map(|pair| pair.conclusion.clone()).collect()
        }
    }
}

pub(crate) fn bests_of(runs: &[&Recorded], known: KnownCosts) -> Bests {
    let objective = runs.first().map(|run| run.manifest.objective()).unwrap_or_default();
    let mut bests = Bests::new(objective, known);
    for run in runs {
        bests.add_run(run.records.values());
    }
    bests
}

/// The variables of some runs, in the order first seen.
#[derive(Default)]
pub(crate) struct VariableNames {
    pub in_order: Vec<String>,
    seen: HashSet<String>,
}

impl VariableNames {
    pub fn add(&mut self, run: &Recorded) {
        for record in run.records.values() {
            let size = (record.size > 0).then_some(SIZE);
            for name in size.into_iter().chain(record.variables.iter().map(|(name, _)| name)) {
                if !self.seen.contains(name) {
                    self.seen.insert(name.into());
                    self.in_order.push(name.into());
                }
            }
        }
    }
}
