//! The cases of some runs, grouped by one or two variables.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gridwright_numerics::statistics::mean;
use serde::Serialize;

use super::bands::bands;
use super::case::Case;
use super::comparison::Comparison;
use super::summary::Summary;
use crate::arena::stats::leader::{Candidate, leader};
use crate::arena::stats::measure::{Entry, Means, Status};
use crate::arena::stats::paired::{Difference, Outcome};
use crate::arena::stats::shared::{gap, shared};
use crate::arena::store::recorded::State;
use crate::arena::{Error, Variable};

/// A variable with more distinct numbers than this is grouped into ranges.
const MAX_SINGLE_VALUES: usize = 10;

#[derive(Serialize)]
pub(crate) struct Split {
    /// One name, or two with a comma between them.
    pub variable: String,
    pub variables: Vec<String>,
    /// Numbers come first in rising order, then texts, and then the cases that lack the variable.
    pub groups: Vec<Group>,
    /// The number of inputs that are in no group, because some run lacks them.
    pub left_out: usize,
}

#[derive(Serialize)]
pub(crate) struct Group {
    pub label: String,
    /// One for each variable.
    pub labels: Vec<String>,
    /// The least and the greatest value, if there is one variable and it is a number.
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// The name of the run with the best mean in this group. `None` if there is no single one.
    pub winner: Option<String>,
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
    /// The name of the run's first baseline. `difference` and `outcome` compare the run with that
    /// baseline, within this group.
    pub baseline: Option<String>,
    pub difference: Option<Difference>,
    pub outcome: Option<Outcome>,
}

/// The groups of one variable.
struct Axis<'a> {
    name: &'a str,
    ranges: Vec<(f64, f64)>,
    texts: Vec<Box<str>>,
}

impl Axis<'_> {
    fn group_of(&self, case: &Case) -> usize {
        let Self { ranges, texts, .. } = self;
        match case.variable(self.name) {
            Some(Variable::Number(value)) => ranges.partition_point(|range| range.1 < value),
            Some(Variable::Text(text)) => ranges.len() + texts.partition_point(|it| *it < text),
            None => ranges.len() + texts.len(),
        }
    }

    fn label(&self, group: usize) -> String {
        match self.ranges.get(group) {
            Some((from, to)) if from == to => rounded(*from),
            Some((from, to)) => format!("{} to {}", rounded(*from), rounded(*to)),
            None => self.texts.get(group - self.ranges.len()).map_or("(none)", |text| text).into(),
        }
    }
}

/// Writes a number in full, unless it is a long fraction such as a derived ratio.
pub(crate) fn rounded(number: f64) -> String {
    let whole = number.to_string();
    let is_long = number.fract() != 0.0 && whole.len() > 10;
    let short = format!("{number:.4e}").parse::<f64>().ok().filter(|_| is_long);
    short.map_or(whole, |short| short.to_string())
}

/// For each run of the comparison, its cases and its entries in one group.
type Members<'a> = Vec<(Vec<Case<'a>>, Vec<Entry>)>;

impl Split {
    pub fn of(comparison: &Comparison, wanted: &str) -> Result<Self, Error> {
        Self::by_known(comparison, wanted)
            .map_err(|error| comparison.history.with_file_error(error))
    }

    fn by_known(comparison: &Comparison, wanted: &str) -> Result<Self, Error> {
        let known = &comparison.variables;
        let names = match wanted.split_once(',').filter(|_| variable_named(known, wanted).is_err())
        {
            Some((_, second)) if second.contains(',') => {
                return Err(Error::Other("--by takes one variable or two".into()));
            }
            Some((first, second)) => {
                vec![variable_named(known, first.trim())?, variable_named(known, second.trim())?]
            }
            None => vec![variable_named(known, wanted)?],
        };
        let (inputs, left_out) = common_inputs(comparison);
        let axis = |name| {
            let (ranges, texts) =
                ranges_and_texts(inputs.values().filter_map(|it| it.variable(name)));
            Axis { name, ranges, texts }
        };
        let axes: Vec<Axis> = names.iter().copied().map(axis).collect();
        let members = members(&comparison.runs, &inputs, &axes);
        let group = |(key, runs): (&Vec<usize>, &Members)| {
            let labels: Vec<String> =
                axes.iter().zip(key).map(|(axis, &at)| axis.label(at)).collect();
            let range = axes[0].ranges.get(key[0]).filter(|_| axes.len() == 1);
            let figures = |run| GroupFigures::of(comparison, run, runs, members.len());
            Group {
                label: labels.join(", "),
                labels,
                from: range.map(|range| range.0),
                to: range.map(|range| range.1),
                winner: winner(comparison, runs),
                runs: (0..runs.len()).map(figures).collect(),
            }
        };
        let groups = members.iter().map(group).collect();
        Ok(Self {
            variable: names.join(","),
            variables: names.iter().map(|&it| it.into()).collect(),
            groups,
            left_out,
        })
    }
}

/// Returns the inputs that all runs have, and the number of the others. A setting that was stopped
/// early narrows nothing, and neither does a run that has nothing in common with the subject.
///
/// Each input comes with the case whose variables choose its group. That is the case of the run that
/// the comparison is about, because a solver's own variables may differ from run to run.
fn common_inputs<'c, 'a>(comparison: &'c Comparison<'a>) -> (HashMap<u32, &'c Case<'a>>, usize) {
    let subject = &comparison.runs[comparison.pairs.first().map_or(0, |pair| pair.places.0)];
    let cases = comparison.runs.iter().chain([subject]).flat_map(|run| &run.cases);
    let mut inputs: HashMap<u32, &Case> = cases.map(|case| (case.entry.input, case)).collect();
    let all = inputs.len();
    let overlaps = |run: &&Summary| shared(&run.entries, &subject.entries).next().is_some();
    let full = comparison.runs.iter().filter(|run| run.totals.state != State::StoppedEarly);
    let mut common = inputs.clone();
    for run in full.filter(overlaps) {
        let own: HashSet<u32> = run.entries.iter().map(|entry| entry.input).collect();
        common.retain(|input, _| own.contains(input));
    }
    if !common.is_empty() && comparison.runs.iter().filter(overlaps).count() > 1 {
        inputs = common;
    }
    let left_out = all - inputs.len();
    (inputs, left_out)
}

fn members<'a>(
    runs: &[Summary<'a>],
    inputs: &HashMap<u32, &Case>,
    axes: &[Axis],
) -> BTreeMap<Vec<usize>, Members<'a>> {
    let mut groups: BTreeMap<Vec<usize>, Members> = BTreeMap::new();
    for (place, run) in runs.iter().enumerate() {
        let unjudged = run.entries.iter().filter(|entry| entry.status == Status::Unjudged);
        let judged = run.cases.iter().map(|case| (case.entry, Some(*case)));
        for (entry, case) in judged.chain(unjudged.map(|entry| (*entry, None))) {
            let Some(example) = inputs.get(&{ entry.input }) else { continue };
            let key: Vec<usize> = axes.iter().map(|axis| axis.group_of(example)).collect();
            let members = groups.entry(key).or_insert_with(|| vec![Default::default(); runs.len()]);
            members[place].0.extend(case);
            members[place].1.push(entry);
        }
    }
    groups.values_mut().flatten().for_each(|(_, entries)| entries.sort_by_key(|it| it.input));
    groups
}

fn winner(comparison: &Comparison, members: &Members) -> Option<String> {
    let measure = &comparison.history.measure;
    let places: Vec<usize> = comparison.runs.iter().map(|run| run.place).collect();
    let fittest = comparison.history.fittest(&places);
    let (runs, candidates): (Vec<&Summary>, Vec<Candidate>) = (comparison.runs.iter().zip(members))
        .filter(|(run, it)| {
            fittest.contains(&run.place) && !run.totals.has_other_tools && !it.1.is_empty()
        })
        .map(|(run, it)| (run, Candidate { entries: &it.1, is_finished: true }))
        .unzip();
    let first =
        leader(measure, measure.scoring(), &candidates, |_, _| false).filter(|_| runs.len() > 1)?;
    let is_tied = |other: &&Candidate| {
        gap(measure, measure.scoring(), other.entries, candidates[first].entries)
            .is_none_or(|gap| gap == 0.0)
    };
    (candidates.iter().filter(is_tied).count() == 1).then(|| runs[first].totals.name.clone())
}

impl GroupFigures {
    fn of(comparison: &Comparison, run: usize, members: &Members, groups: usize) -> Self {
        let (cases, entries) = &members[run];
        let pair = comparison.pairs.iter().find(|pair| pair.places.0 == run);
        let side = |run: usize| (comparison.runs[run].place, &members[run].1[..]);
        // A reader looks at all groups together, so the test is corrected for their number.
        let difference = pair.and_then(|it| {
            comparison.history.difference_in_group(side(run), side(it.places.1), groups)
        });
        Self {
            name: comparison.runs[run].totals.name.clone(),
            cases: cases.len(),
            accepted: cases.iter().filter(|case| case.is_accepted()).count(),
            means: comparison.history.measure.means(entries),
            mean_wall_ms: mean(cases.iter().map(|case| case.record.wall_ms)),
            baseline: pair.map(|pair| pair.baseline.into()),
            difference,
            outcome: difference.map(|difference| difference.outcome),
        }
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
    if ranges.len() > MAX_SINGLE_VALUES {
        ranges = bands(&numbers);
    }
    (ranges, texts.into_iter().collect())
}

/// Finds a variable by name. The letter case may differ if only one name matches.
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
