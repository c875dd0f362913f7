//! One run against another, on the inputs that they share.

use std::collections::HashMap;

use serde::Serialize;

use super::case::Case;
use super::comparison::Comparison;
use super::summary::Summary;
use crate::arena::Recorded;
use crate::arena::report::conclusion;
use crate::arena::stats::measure::{Measure, Status};
use crate::arena::stats::paired::{Chances, Difference, Outcome, shared};
use crate::arena::stats::statistics::{Interval, sign_test};
use crate::arena::store::format::{Objective, Record};
use crate::arena::store::reader::unjoined_shards;
use crate::text::counted;

pub(crate) const TOOLS_CHANGED: &str = "The problem or its tools changed between them.";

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
    fn of(cases: &[Paired]) -> Self {
        let count = |accepted: (bool, bool)| {
            let fits = |it: &&Paired| (it.own.is_accepted(), it.baseline.is_accepted()) == accepted;
            cases.iter().filter(fits).count()
        };
        let only_run = count((false, true));
        let only_baseline = count((true, false));
        let p_value = sign_test(only_run, only_baseline);
        Self { only_run, only_baseline, both: count((false, false)), p_value }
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
    pub chances: Chances,
    pub outcome: Outcome,
    /// The difference under the contest's scoring, which decides the outcome. It is `None` if the
    /// runs share no input.
    pub difference: Option<Difference>,
    /// The outcome and the reasons for it, in words.
    pub conclusion: String,
    /// What differs between the runs besides the solver.
    pub caveats: Vec<String>,
    /// The number of inputs on which both runs have a verdict.
    pub common: usize,
    pub both_accepted: usize,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    pub failures: FailureTest,
    /// The numbers of shared inputs that were not judged: `.0` in the run, and `.1` in the
    /// baseline.
    #[serde(skip)]
    pub unjudged: (usize, usize),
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
    pub(crate) fn of(
        comparison: &Comparison<'a>,
        run: usize,
        other: usize,
        chances: Chances,
    ) -> Self {
        let (own, baseline) = (&comparison.runs[run], &comparison.runs[other]);
        let (measure, objective) = (comparison.measure, comparison.subject.objective);
        let extensions = own.totals.extensions.max(baseline.totals.extensions);
        let chances = Chances { extensions, ..chances };
        let in_value = Difference::of(measure, &own.entries, &baseline.entries, chances);
        let unjudged = |own: &Summary, other: &Summary| {
            let pairs = shared(&own.entries, &other.entries);
            pairs.filter(|(own, _)| own.status == Status::Unjudged).count()
        };
        let cases = matched(own, baseline, measure);
        let count = |wanted: Outcome| cases.iter().filter(|case| case.outcome == wanted).count();
        let accepted: Vec<(&Record, &Record)> = cases
            .iter()
            .filter(|case| case.own.is_accepted() && case.baseline.is_accepted())
            .map(|case| (case.own.record, case.baseline.record))
            .collect();
        let difference = |figure: fn(&Record) -> Option<f64>| {
            Interval::of(
                accepted.iter().filter_map(|(own, theirs)| Some(figure(own)? - figure(theirs)?)),
            )
        };
        let ratio = |logarithm| difference(logarithm).map(Interval::exp);
        let is_by_score = matches!(objective, Objective::Min | Objective::Max);
        let are_positive = accepted.iter().all(|(own, theirs)| own.score.min(theirs.score) > 0.0);
        let score = |case: Case| objective.counted_score(case.record);
        let mut pair = Self {
            run: &own.run.name,
            baseline: &baseline.run.name,
            places: (run, other),
            chances,
            outcome: in_value.map_or(Outcome::Unclear, |difference| difference.outcome),
            difference: in_value,
            unjudged: (unjudged(own, baseline), unjudged(baseline, own)),
            conclusion: String::new(),
            caveats: caveats(own.run, baseline.run, &cases),
            common: cases.len(),
            both_accepted: accepted.len(),
            wins: count(Outcome::Better),
            ties: count(Outcome::Same),
            losses: count(Outcome::Worse),
            failures: FailureTest::of(&cases),
            score_difference: Interval::of(
                cases.iter().filter_map(|case| Some(score(case.own)? - score(case.baseline)?)),
            ),
            cost_ratio: ratio(|record| Some((record.cost?.max(1) as f64).ln())),
            score_ratio: (is_by_score && are_positive)
                .then(|| ratio(|record| Some(record.score.ln())))
                .flatten(),
            accepted_score_difference: (is_by_score && !are_positive)
                .then(|| difference(|record| Some(record.score)))
                .flatten(),
            cpu_ms_difference: difference(|record| Some(record.cpu_ms)),
            cases,
        };
        pair.conclusion = conclusion::of_pair(&pair, comparison);
        pair
    }

    pub fn is_comparable(&self) -> bool {
        self.caveats.iter().all(|caveat| caveat != TOOLS_CHANGED)
    }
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

fn caveats(own: &Recorded, baseline: &Recorded, cases: &[Paired]) -> Vec<String> {
    let (one, other) = (&own.manifest, &baseline.manifest);
    let differences = [
        (one.limits.time_ms != other.limits.time_ms, "Their time limits differ."),
        (one.limits.memory_bytes != other.limits.memory_bytes, "Their memory limits differ."),
        (one.limits.output_bytes != other.limits.output_bytes, "Their output limits differ."),
        (one.strict != other.strict, "Only one of them was judged with --strict."),
        (!one.problem.has_same_judge(&other.problem), TOOLS_CHANGED),
    ];
    let mut caveats: Vec<String> =
        differences.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect();
    let ran_apart = |case: &&Paired| {
        let machines = own.machine(case.own.record).zip(baseline.machine(case.baseline.record));
        machines.is_some_and(|(own, theirs)| own != theirs)
    };
    if let count @ 1.. = cases.iter().filter(ran_apart).count() {
        let inputs = counted(count, "input");
        caveats.push(format!("On {inputs}, they ran on different kinds of machine."));
    }
    let unjoined = unjoined_shards(own, baseline);
    caveats.extend(
        unjoined.map(|why| format!("They are not joined as shards of one run, because {why}.")),
    );
    caveats
}
