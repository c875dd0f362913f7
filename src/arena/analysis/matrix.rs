//! Many solvers against the same tests: a result for each run and input.

use std::collections::HashMap;

use super::comparison::Comparison;
use super::summary::Disqualification;
use crate::arena::store::format::{Objective, Record};

pub(crate) struct Matrix<'a> {
    /// The name of each distinct input, taken from the first run that has it.
    pub cases: Vec<&'a str>,
    /// The result on each of `cases`, by the run's index in the history.
    pub results: HashMap<usize, Vec<Attempt<'a>>>,
    /// The best result on each of `cases`. It is empty for an exact problem.
    pub best: Vec<Best>,
}

/// Runs with looser limits or other tools do not compete.
#[derive(Default)]
pub(crate) struct Best {
    /// The cost or score.
    pub measure: Option<f64>,
    /// The indices in the history of the runs that reached it.
    pub winners: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Attempt<'a> {
    None,
    Unjudged,
    Judged(&'a Record),
}

impl<'a> Matrix<'a> {
    pub fn of(comparison: &Comparison<'a>) -> Self {
        let mut cases = Vec::new();
        // An input that a run has twice gets two columns.
        let mut columns: HashMap<(&str, usize), usize> = HashMap::new();
        let mut results = vec![Vec::new(); comparison.runs.len()];
        for (run, row) in comparison.runs.iter().zip(&mut results) {
            let mut repeats: HashMap<&str, usize> = HashMap::new();
            for case in &run.cases {
                let input = case.record.input_sha1.as_str();
                let repeat = repeats.entry(input).and_modify(|count| *count += 1).or_default();
                let column = *columns.entry((input, *repeat)).or_insert_with(|| {
                    cases.push(case.record.case.as_str());
                    cases.len() - 1
                });
                row.resize(cases.len(), Attempt::None);
                row[column] = Attempt::Judged(case.record);
            }
        }
        // An unjudged case has no hash, so it is matched by name.
        let mut by_name: HashMap<&str, usize> = cases.iter().copied().zip(0..).collect();
        for (run, row) in comparison.runs.iter().zip(&mut results) {
            for unjudged in run.run.unjudged.values() {
                let column = *by_name.entry(&unjudged.case).or_insert_with(|| {
                    cases.push(&unjudged.case);
                    cases.len() - 1
                });
                row.resize(cases.len(), Attempt::None);
                row[column] = Attempt::Unjudged;
            }
        }
        results.iter_mut().for_each(|row| row.resize(cases.len(), Attempt::None));
        let objective = comparison.subject.objective;
        let best_on = |case: usize| {
            let competing = comparison.runs.iter().zip(&results).filter(|(run, _)| {
                !run.totals.has_other_tools
                    && run.totals.disqualified != Some(Disqualification::LooserLimits)
            });
            let merits = competing.filter_map(|(run, row)| match row[case] {
                Attempt::Judged(record) => {
                    Some((run.place, objective.merit(objective.measure(record)?)))
                }
                _ => None,
            });
            let best = merits.clone().map(|it| it.1).reduce(f64::max);
            let winners = merits.filter(|it| Some(it.1) == best).map(|it| it.0).collect();
            Best { measure: best.map(|merit| objective.merit(merit)), winners }
        };
        let best =
            (0..cases.len()).filter(|_| objective != Objective::Exact).map(best_on).collect();
        let results = comparison.runs.iter().map(|run| run.place).zip(results).collect();
        Self { cases, results, best }
    }

    /// Returns the sum of the best cost or score on each input that has one.
    pub fn total_of_best(&self) -> Option<f64> {
        self.best.iter().filter_map(|best| best.measure).reduce(|sum, it| sum + it)
    }
}
