//! One run against another, on the inputs that they share.

use std::collections::HashMap;

use gridwright_numerics::statistics::{Interval, sign_test};
use serde::Serialize;

use super::case::Case;
use super::comparison::Comparison;
use super::summary::{Summary, Totals};
use crate::arena::Recorded;
use crate::arena::stats::measure::Measure;
use crate::arena::stats::paired::{Difference, Obstacle, Outcome, Tally};
use crate::arena::store::format::{Objective, Record};
use crate::arena::store::recorded::State;
use crate::arena::store::shards::unjoined_shards;

/// What differs between two runs besides the solver.
pub(crate) enum Caveat {
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Strictness,
    Tools,
    /// They ran on different kinds of machine on this many inputs.
    Machines(usize),
    /// They look like shards of one run, and this is why they were not joined.
    UnjoinedShards(String),
}

/// The two results on one input.
#[derive(Clone, Copy)]
pub(crate) struct Paired<'a> {
    pub own: Case<'a>,
    pub baseline: Case<'a>,
    /// Whether the run did better, worse or the same. It is never `Unclear`.
    pub outcome: Outcome,
    /// The run's `Measure::value` minus the baseline's. Positive means that the run did better.
    pub gain: f64,
}

/// McNemar's exact test. It uses only the inputs on which exactly one of the two runs fails.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct FailureTest {
    pub only_run: usize,
    pub only_baseline: usize,
    pub both: usize,
    pub p_value: f64,
}

impl FailureTest {
    fn of(tally: Tally) -> Self {
        let (only_run, only_baseline) = tally.fails_alone;
        let p_value = sign_test(only_run, only_baseline);
        Self { only_run, only_baseline, both: tally.both_fail, p_value }
    }

    pub fn differ(&self) -> bool {
        self.only_run + self.only_baseline > 0
    }
}

#[derive(Serialize)]
pub(crate) struct Pair<'a> {
    pub run: &'a str,
    pub baseline: &'a str,
    /// The indices of the run and of the baseline in the comparison.
    #[serde(skip)]
    pub places: (usize, usize),
    #[serde(skip)]
    pub totals: (&'a Totals, &'a Totals),
    /// Whether the outcome is unclear, and more seeds could settle it.
    #[serde(skip)]
    pub needs_seeds: bool,
    /// The number of the run's cases, less those that a filter has left out.
    #[serde(skip)]
    pub tried: usize,
    /// Whether the run tries the baseline's failures again.
    #[serde(skip)]
    pub is_retry: bool,
    pub outcome: Outcome,
    /// The difference under the contest's scoring, which decides the outcome. It is `None` if the
    /// runs share no input.
    pub difference: Option<Difference>,
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
    /// The number of inputs on which both runs have a verdict.
    pub common: usize,
    pub both_accepted: usize,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    pub failures: FailureTest,
    /// The run's score minus the baseline's. A failure counts as 0. If a lower score is better,
    /// inputs with a failure are left out instead.
    pub score_difference: Option<Interval>,
    /// The geometric mean of the run's cost divided by the baseline's, where both were accepted.
    pub cost_ratio: Option<Interval>,
    /// The geometric mean of the run's score divided by the baseline's, where both were accepted.
    /// Set only for a problem file, and only if all those scores are above 0.
    pub score_ratio: Option<Interval>,
    /// The difference in score where both were accepted. It replaces `score_ratio` if any of those
    /// scores is 0 or less.
    pub accepted_score_difference: Option<Interval>,
    /// The run's CPU time minus the baseline's, where both were accepted.
    pub cpu_ms_difference: Option<Interval>,
    #[serde(skip)]
    pub cases: Vec<Paired<'a>>,
}

impl<'a> Pair<'a> {
    pub(crate) fn of(comparison: &Comparison<'a>, run: usize, other: usize) -> Self {
        let (own, baseline) = (&comparison.runs[run], &comparison.runs[other]);
        let (history, objective) = (comparison.history, comparison.subject.objective);
        let in_value =
            history.difference_on((own.place, &own.entries), (baseline.place, &baseline.entries));
        let tally = in_value.map(|difference| difference.tally).unwrap_or_default();
        let cases = matched(own, baseline, &history.measure);
        let accepted =
            || cases.iter().filter(|it| it.own.is_accepted() && it.baseline.is_accepted());
        let difference = |figure: fn(&Record) -> Option<f64>| {
            mean_by_input(accepted(), |it| {
                Some(figure(it.own.record)? - figure(it.baseline.record)?)
            })
        };
        let ratio = |logarithm| difference(logarithm).map(Interval::exp);
        let is_by_score = matches!(objective, Objective::Min | Objective::Max);
        let are_positive =
            accepted().all(|it| it.own.record.score.min(it.baseline.record.score) > 0.0);
        let score = |case: Case| objective.counted_score(case.record);
        Self {
            run: &own.run.name,
            baseline: &baseline.run.name,
            places: (run, other),
            totals: (&history.runs[own.place], &history.runs[baseline.place]),
            tried: own.run.records.len() + own.run.unjudged.len(),
            needs_seeds: own.run.all_variables.is_none()
                && history.needs_seeds(own.place, baseline.place, in_value),
            is_retry: history.retried_by(own.place) == Some(baseline.place),
            outcome: in_value.map_or(Outcome::Unclear, |difference| difference.outcome),
            difference: in_value,
            caveats: caveats(own.run, baseline.run, &cases),
            common: tally.judged(),
            both_accepted: tally.judged()
                - tally.fails_alone.0
                - tally.fails_alone.1
                - tally.both_fail,
            wins: tally.wins,
            ties: tally.ties,
            losses: tally.losses,
            failures: FailureTest::of(tally),
            score_difference: mean_by_input(cases.iter(), |it| {
                Some(score(it.own)? - score(it.baseline)?)
            }),
            cost_ratio: ratio(|record| Some((record.cost?.max(1) as f64).ln())),
            score_ratio: (is_by_score && are_positive)
                .then(|| ratio(|record| Some(record.score.ln())))
                .flatten(),
            accepted_score_difference: (is_by_score && !are_positive)
                .then(|| difference(|record| Some(record.score)))
                .flatten(),
            cpu_ms_difference: difference(|record| Some(record.cpu_ms)),
            cases,
        }
    }

    pub fn is_running(&self) -> bool {
        [self.totals.0, self.totals.1].iter().any(|run| run.state == State::Running)
    }

    pub fn is_comparable(&self) -> bool {
        self.difference.is_none_or(|it| it.obstacle != Some(Obstacle::OtherTools))
    }
}

/// Returns the mean of a figure, in which the copies of an input count as one.
fn mean_by_input<'c, 'a: 'c>(
    cases: impl Iterator<Item = &'c Paired<'a>>,
    figure: impl Fn(&Paired) -> Option<f64>,
) -> Option<Interval> {
    let mut figures: Vec<(u32, f64)> =
        cases.filter_map(|it| Some((it.own.entry.input, figure(it)?))).collect();
    figures.sort_by_key(|figure| figure.0);
    let inputs = figures.chunk_by(|one, next| one.0 == next.0);
    Interval::of(
        inputs.map(|copies| copies.iter().map(|it| it.1).sum::<f64>() / copies.len() as f64),
    )
}

/// Matches cases by the content of their input, not by their names.
fn matched<'a>(own: &Summary<'a>, baseline: &Summary<'a>, measure: &Measure) -> Vec<Paired<'a>> {
    let mut unmatched: HashMap<&str, Vec<&Case>> = HashMap::new();
    for case in baseline.cases.iter().rev() {
        unmatched.entry(&case.record.input_sha1).or_default().push(case);
    }
    let merit = |case: Case| case.is_accepted().then_some(case.entry.merit());
    let paired = own.cases.iter().filter_map(|&own| {
        let baseline = *unmatched.get_mut(own.record.input_sha1.as_str())?.pop()?;
        let outcome = merit(own).partial_cmp(&merit(baseline)).map_or(Outcome::Same, Outcome::from);
        let (own_value, baseline_value) =
            measure.values(measure.scoring(), &own.entry, &baseline.entry);
        Some(Paired { own, baseline, outcome, gain: own_value - baseline_value })
    });
    paired.collect()
}

fn caveats(own: &Recorded, baseline: &Recorded, cases: &[Paired]) -> Vec<Caveat> {
    let (one, other) = (&own.manifest, &baseline.manifest);
    let ran_apart = |case: &&Paired| {
        let machines = own.machine(case.own.record).zip(baseline.machine(case.baseline.record));
        machines.is_some_and(|(own, theirs)| own != theirs)
    };
    let apart = cases.iter().filter(ran_apart).count();
    let differences = [
        (one.limits.time_ms != other.limits.time_ms, Caveat::TimeLimit),
        (one.limits.memory_bytes != other.limits.memory_bytes, Caveat::MemoryLimit),
        (one.limits.output_bytes != other.limits.output_bytes, Caveat::OutputLimit),
        (one.strict != other.strict, Caveat::Strictness),
        (!one.problem.has_same_judge(&other.problem), Caveat::Tools),
        (apart > 0, Caveat::Machines(apart)),
    ];
    let caveats = differences.into_iter().filter(|it| it.0).map(|it| it.1);
    caveats.chain(unjoined_shards(own, baseline).map(Caveat::UnjoinedShards)).collect()
}
