//! One run against another, on the inputs that they share.

use std::collections::HashMap;

use serde::Serialize;

use super::case::Case;
use super::summary::Summary;
use crate::arena::stats::measure::Outcome;
use crate::arena::stats::statistics::{Interval, RISK, sign_test};
use crate::arena::store::format::{Manifest, Objective, Record};

/// The two results on one input.
#[derive(Clone, Copy)]
pub(crate) struct Paired<'a> {
    pub own: Case<'a>,
    pub baseline: Case<'a>,
    /// Never `Unclear`.
    pub outcome: Outcome,
}

/// McNemar's exact test: only the inputs on which just one of the two fails say anything.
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

    /// Which way the counts point, be it by chance or not.
    fn direction(&self) -> Outcome {
        self.only_baseline.cmp(&self.only_run).into()
    }
}

#[derive(Serialize)]
pub(crate) struct Pair<'a> {
    pub run: &'a str,
    pub baseline: &'a str,
    #[serde(skip)]
    pub objective: Objective,
    pub outcome: Outcome,
    /// The outcome and its grounds, in words.
    pub conclusion: String,
    /// What differs between the runs besides the solver.
    pub caveats: Vec<&'static str>,
    /// The inputs that both have.
    pub common: usize,
    pub both_accepted: usize,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    pub failures: FailureTest,
    /// A failure counts as 0, or leaves its input out if a lower score is better.
    pub score_difference: Option<Interval>,
    /// This and the rest are over the inputs on which both were accepted. Ratios are geometric.
    pub cost_ratio: Option<Interval>,
    /// For a problem of the user's own whose scores are all above 0.
    pub score_ratio: Option<Interval>,
    /// For one whose scores are not.
    pub accepted_score_difference: Option<Interval>,
    pub cpu_ms_difference: Option<Interval>,
    #[serde(skip)]
    pub cases: Vec<Paired<'a>>,
}

impl<'a> Pair<'a> {
    /// Leaves `conclusion` empty.
    pub(crate) fn of(own: &Summary<'a>, baseline: &Summary<'a>) -> Self {
        let objective = own.run.manifest.objective();
        let cases = matched(own, baseline);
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
            objective,
            outcome: Outcome::Unclear,
            conclusion: String::new(),
            caveats: caveats(&own.run.manifest, &baseline.run.manifest),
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
        pair.outcome = pair.outcome_at(RISK);
        pair
    }

    /// Failures come first. Quality decides only if they do not point the other way.
    pub(crate) fn outcome_at(&self, risk: f64) -> Outcome {
        let by_quality = self.by_quality(risk);
        match self.by_failures(risk) {
            _ if self.common == 0 => Outcome::Unclear,
            Outcome::Same => by_quality,
            Outcome::Unclear => {
                let agrees = [Outcome::Same, by_quality].contains(&self.failures.direction());
                if agrees && by_quality != Outcome::Same { by_quality } else { Outcome::Unclear }
            }
            clear => clear,
        }
    }

    pub(crate) fn by_failures(&self, risk: f64) -> Outcome {
        let failures = &self.failures;
        // Where an answer is right or wrong, one failure more is a fault, and no accident of the seeds.
        let is_plain = self.objective == Objective::Exact
            && failures.only_run.min(failures.only_baseline) == 0;
        if failures.p_value < risk || is_plain || !failures.differ() {
            failures.direction()
        } else {
            Outcome::Unclear
        }
    }

    /// By the answers on the inputs where both were accepted.
    pub(crate) fn by_quality(&self, risk: f64) -> Outcome {
        let is_decided_by_failures =
            self.wins + self.losses == self.failures.only_run + self.failures.only_baseline;
        let ratio = self.cost_ratio.or(self.score_ratio).map(|ratio| (ratio, 1.0));
        match ratio.or(self.accepted_score_difference.map(|gap| (gap, 0.0))) {
            _ if is_decided_by_failures => Outcome::Same,
            Some((change, unchanged)) if change.p_value < risk => {
                self.objective.compare(Some(change.mean), Some(unchanged)).into()
            }
            _ => Outcome::Unclear,
        }
    }
}

/// Cases are matched by the content of their input, not by their names.
fn matched<'a>(own: &Summary<'a>, baseline: &Summary<'a>) -> Vec<Paired<'a>> {
    let objective = own.run.manifest.objective();
    let mut unmatched: HashMap<&str, Vec<&Case>> = HashMap::new();
    for case in baseline.cases.iter().rev() {
        unmatched.entry(&case.record.input_sha1).or_default().push(case);
    }
    let measure = |case: Case| objective.measure(case.record);
    let paired = own.cases.iter().filter_map(|&own| {
        let baseline = *unmatched.get_mut(own.record.input_sha1.as_str())?.pop()?;
        let outcome = objective.compare(measure(own), measure(baseline)).into();
        Some(Paired { own, baseline, outcome })
    });
    paired.collect()
}

fn caveats(one: &Manifest, other: &Manifest) -> Vec<&'static str> {
    let differences = [
        (one.limits.time_ms != other.limits.time_ms, "Their time limits differ."),
        (one.limits.memory_bytes != other.limits.memory_bytes, "Their memory limits differ."),
        (one.strict != other.strict, "Only one of them was judged with --strict."),
        (one.problem.sha1 != other.problem.sha1, "The problem or its tools changed between them."),
    ];
    differences.into_iter().filter_map(|(differs, words)| differs.then_some(words)).collect()
}
