//! Many solvers against the same tests: a result for each run and input.

use std::collections::HashMap;

use super::comparison::Comparison;
use crate::arena::store::format::Record;

pub(crate) struct Matrix<'a> {
    /// The name of each distinct input, taken from the first run that has it.
    pub cases: Vec<&'a str>,
    /// For each of the comparison's runs, its result on each of `cases`.
    pub results: Vec<Vec<Attempt<'a>>>,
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
        Self { cases, results }
    }
}
