//! The cases of some runs, grouped by a variable.

use std::collections::BTreeSet;

use serde::Serialize;

use super::bands::bands;
use super::case::{Case, Means};
use super::comparison::Comparison;
use crate::arena::stats::statistics::mean;
use crate::arena::{Error, Variable};

/// More numbers than this are grouped into ranges.
const MOST_SINGLE_VALUES: usize = 10;

#[derive(Serialize)]
pub(crate) struct Split {
    pub variable: String,
    /// Rising numbers, then texts, then the cases that lack the variable.
    pub groups: Vec<Group>,
}

#[derive(Serialize)]
pub(crate) struct Group {
    pub label: String,
    /// The least and the greatest value, if they are numbers.
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// One for each run of the comparison.
    pub runs: Vec<GroupFigures>,
}

#[derive(Serialize)]
pub(crate) struct GroupFigures {
    pub name: String,
    pub cases: usize,
    pub accepted: usize,
    #[serde(flatten)]
    pub means: Means,
    pub mean_wall_ms: Option<f64>,
}

impl Split {
    pub fn of(comparison: &Comparison, wanted: &str) -> Result<Self, Error> {
        let name = variable_named(&comparison.variables, wanted)?;
        let cases = comparison.runs.iter().flat_map(|run| &run.cases);
        let (ranges, texts) = ranges_and_texts(cases.filter_map(|case| case.variable(name)));
        let place = |case: &Case| match case.variable(name) {
            Some(Variable::Number(value)) => ranges.partition_point(|range| range.1 < value),
            Some(Variable::Text(text)) => ranges.len() + texts.partition_point(|it| *it < text),
            None => ranges.len() + texts.len(),
        };
        let labelled = |label: String| Group { label, from: None, to: None, runs: Vec::new() };
        let of_range = |&(from, to): &(f64, f64)| {
            let label = if from == to { from.to_string() } else { format!("{from} to {to}") };
            Group { from: Some(from), to: Some(to), ..labelled(label) }
        };
        let mut groups: Vec<Group> = ranges.iter().map(of_range).collect();
        groups.extend(texts.iter().map(|text| labelled(text.to_string())));
        groups.push(labelled("(none)".into()));
        for run in &comparison.runs {
            let mut members = vec![Vec::new(); groups.len()];
            run.cases.iter().for_each(|case| members[place(case)].push(*case));
            for (group, cases) in groups.iter_mut().zip(members) {
                group.runs.push(GroupFigures {
                    name: run.totals.name.clone(),
                    cases: cases.len(),
                    accepted: cases.iter().filter(|case| case.is_accepted()).count(),
                    means: Means::of(&cases, comparison.subject.objective),
                    mean_wall_ms: mean(cases.iter().map(|case| case.record.wall_ms)),
                });
            }
        }
        groups.retain(|group| group.runs.iter().any(|run| run.cases > 0));
        Ok(Self { variable: name.into(), groups })
    }
}

fn ranges_and_texts(values: impl Iterator<Item = Variable>) -> (Vec<(f64, f64)>, Vec<Box<str>>) {
    let mut numbers = Vec::new();
    let mut texts = BTreeSet::new();
    for value in values {
        match value {
            Variable::Number(number) => numbers.push(number),
            Variable::Text(text) => _ = texts.insert(text),
        }
    }
    numbers.sort_by(f64::total_cmp);
    let mut ranges: Vec<_> = numbers.chunk_by(f64::eq).map(|same| (same[0], same[0])).collect();
    if ranges.len() > MOST_SINGLE_VALUES {
        ranges = bands(&numbers);
    }
    (ranges, texts.into_iter().collect())
}

/// Another letter case will do if only one name fits.
fn variable_named<'a>(names: &'a [String], wanted: &str) -> Result<&'a str, Error> {
    let fitting: Vec<&String> = names.iter().filter(|it| it.eq_ignore_ascii_case(wanted)).collect();
    let exact = fitting.iter().find(|name| **name == wanted);
    let found = exact.or(fitting.first().filter(|_| fitting.len() == 1));
    found.map(|name| name.as_str()).ok_or_else(|| {
        let advice = if names.is_empty() {
            "a solver makes one by printing `[DATA] name = value` on standard error".into()
        } else {
            format!("these runs have {}", names.join(", "))
        };
        Error::Other(format!("there is no variable called {wanted}: {advice}"))
    })
}
