//! One model of how runs compare, and small exporters of it: JSON, text and a page.

mod html;
mod plot;
mod statistics;
mod tables;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

pub(crate) use html::html;
use statistics::{Interval, mean};
pub(crate) use tables::text;

use super::Recorded;
use super::record::{Record, Verdict, sha1_of};
use crate::puzzle::{Puzzle, write_input};

const WORST_CASES: usize = 5;
const MOST_MISSING_NAMED: usize = 10_000;
const SIZE_BANDS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    puzzle: &'static str,
    #[serde(skip)]
    title: &'static str,
    /// What `cost` counts; null for an exact puzzle.
    cost_name: Option<String>,
    runs: Vec<Summary<'a>>,
    /// Each later run against the first.
    pairs: Vec<Pair<'a>>,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    command: &'a [String],
    time_limit_ms: u64,
    planned: u64,
    recorded: usize,
    accepted: usize,
    missing: Vec<String>,
    verdicts: BTreeMap<Verdict, usize>,
    total_score: f64,
    #[serde(flatten)]
    means: Means,
    mean_wall_ms: Option<f64>,
    max_wall_ms: f64,
    mean_cpu_ms: Option<f64>,
    peak_bytes: u64,
    by_size: Vec<Band>,
    worst: Vec<Case<'a>>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Means {
    mean_score: Option<f64>,
    relative_score: Option<f64>,
}

#[derive(Serialize)]
struct Band {
    from: usize,
    to: usize,
    cases: usize,
    #[serde(flatten)]
    means: Means,
}

#[derive(Clone, Copy, Serialize)]
struct Case<'a> {
    #[serde(flatten)]
    record: &'a Record,
    best_known: Option<u64>,
    /// 100 times the best cost, known or in any of the runs, over this one; 0 for a failure.
    relative_score: Option<f64>,
}

#[derive(Serialize)]
struct Pair<'a> {
    run: &'a str,
    baseline: &'a str,
    /// The inputs that both have.
    common: usize,
    wins: usize,
    ties: usize,
    losses: usize,
    score_difference: Option<Interval>,
    /// Geometric, over the inputs on which both were accepted.
    cost_ratio: Option<Interval>,
    cpu_ms_difference: Option<Interval>,
    /// For each common input, its size and the difference in score.
    #[serde(skip)]
    differences: Vec<(&'a Record, f64)>,
}

impl<'a> Comparison<'a> {
    pub fn of<P: Puzzle>(runs: &'a [Recorded]) -> Self {
        let hash = |case: P::Case| {
            let mut text = Vec::new();
            write_input::<P>([case], &mut text).and_then(|()| sha1_of(&text[..])).ok()
        };
        let known: HashMap<String, u64> = P::best_known()
            .into_iter()
            .filter_map(|(case, cost)| Some((hash(case)?, cost)))
            .collect();
        let records = || runs.iter().flat_map(|run| run.records.values());
        let mut best = known.clone();
        for (record, cost) in records().filter_map(|record| Some((record, record.cost?))) {
            best.entry(record.input_sha1.clone())
                .and_modify(|best| *best = cost.min(*best))
                .or_insert(cost);
        }
        let case = |record: &'a Record| {
            let relative = match record.cost {
                None => 0.0,
                Some(0) => 100.0,
                Some(cost) => 100.0 * best[&record.input_sha1] as f64 / cost as f64,
            };
            let best_known = known.get(&record.input_sha1).copied();
            Case { record, best_known, relative_score: P::PROFILE.cost_noun.map(|_| relative) }
        };
        let bands = size_bands(records().map(|record| record.size).collect());
        Self {
            puzzle: P::PROFILE.name,
            title: P::PROFILE.title,
            cost_name: P::PROFILE.cost_noun.map(|noun| format!("{noun}s")),
            runs: runs
                .iter()
                .map(|run| Summary::of(run, run.records.values().map(case).collect(), &bands))
                .collect(),
            pairs: runs.iter().skip(1).map(|run| Pair::of(run, &runs[0])).collect(),
        }
    }
}

/// Ranges of sizes with about as many cases each.
fn size_bands(mut sizes: Vec<usize>) -> Vec<(usize, usize)> {
    sizes.sort_unstable();
    let mut bands: Vec<(usize, usize)> = Vec::new();
    for part in sizes.chunks(sizes.len().div_ceil(SIZE_BANDS).max(1)) {
        if let Some(&from) =
            part.iter().find(|&&size| bands.last().is_none_or(|band| size > band.1))
        {
            bands.push((from, part[part.len() - 1]));
        }
    }
    bands
}

impl Means {
    fn of(cases: &[Case]) -> Self {
        Self {
            mean_score: mean(cases.iter().map(|case| case.record.score)),
            relative_score: mean(cases.iter().filter_map(|case| case.relative_score)),
        }
    }
}

impl<'a> Summary<'a> {
    fn of(run: &'a Recorded, cases: Vec<Case<'a>>, bands: &[(usize, usize)]) -> Self {
        let (list, records) = (&run.manifest.cases, || run.records.values());
        let mut verdicts = BTreeMap::new();
        records().for_each(|record| *verdicts.entry(record.verdict).or_default() += 1);
        let band = |&(from, to): &(usize, usize)| {
            let within: Vec<Case> = cases
                .iter()
                .copied()
                .filter(|case| (from..=to).contains(&case.record.size))
                .collect();
            Band { from, to, cases: within.len(), means: Means::of(&within) }
        };
        let mut worst = cases.clone();
        worst.sort_by(|a, b| {
            let key = |case: &Case| {
                (case.relative_score.unwrap_or(0.0), case.record.score, -case.record.wall_ms)
            };
            key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
        });
        worst.truncate(WORST_CASES);
        let missing = (0..list.count()).filter(|index| !run.records.contains_key(index));
        Self {
            name: &run.name,
            command: &run.manifest.command,
            time_limit_ms: run.manifest.limits.time_ms,
            planned: list.count(),
            recorded: cases.len(),
            accepted: verdicts.get(&Verdict::Accepted).copied().unwrap_or(0),
            missing: missing.take(MOST_MISSING_NAMED).map(|index| list.name(index)).collect(),
            verdicts,
            total_score: records().fold(0.0, |total, record| total + record.score),
            means: Means::of(&cases),
            mean_wall_ms: mean(records().map(|record| record.wall_ms)),
            max_wall_ms: records().map(|record| record.wall_ms).fold(0.0, f64::max),
            mean_cpu_ms: mean(records().map(|record| record.cpu_ms)),
            peak_bytes: records().map(|record| record.peak_bytes).fold(0, u64::max),
            by_size: bands.iter().map(band).collect(),
            worst,
            cases,
        }
    }
}

impl<'a> Pair<'a> {
    /// Cases are matched by the content of their input, not by their names.
    fn of(run: &'a Recorded, baseline: &'a Recorded) -> Self {
        let mut unmatched: HashMap<&str, Vec<&Record>> = HashMap::new();
        baseline
            .records
            .values()
            .rev()
            .for_each(|record| unmatched.entry(&record.input_sha1).or_default().push(record));
        let matches: Vec<(&Record, &Record)> = run
            .records
            .values()
            .filter_map(|own| Some((own, unmatched.get_mut(own.input_sha1.as_str())?.pop()?)))
            .collect();
        let rank =
            |record: &Record| (record.verdict == Verdict::Accepted, std::cmp::Reverse(record.cost));
        let count = |wanted: std::cmp::Ordering| {
            matches.iter().filter(|(own, theirs)| rank(own).cmp(&rank(theirs)) == wanted).count()
        };
        let differences: Vec<_> =
            matches.iter().map(|&(own, theirs)| (own, own.score - theirs.score)).collect();
        let log_ratios = matches.iter().filter_map(|(own, theirs)| {
            Some((own.cost?.max(1) as f64 / theirs.cost?.max(1) as f64).ln())
        });
        Self {
            run: &run.name,
            baseline: &baseline.name,
            common: matches.len(),
            wins: count(std::cmp::Ordering::Greater),
            ties: count(std::cmp::Ordering::Equal),
            losses: count(std::cmp::Ordering::Less),
            score_difference: Interval::of(differences.iter().map(|pair| pair.1)),
            cost_ratio: Interval::of(log_ratios).map(Interval::exp),
            cpu_ms_difference: Interval::of(
                matches.iter().map(|(own, theirs)| own.cpu_ms - theirs.cpu_ms),
            ),
            differences,
        }
    }
}
