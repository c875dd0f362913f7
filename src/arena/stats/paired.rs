//! A paired test of whether one run is better than another, on the inputs that they share.

use std::cmp::Ordering;

use gridwright_numerics::statistics::{RISK, Sample, sign_test};
use serde::{Deserialize, Serialize};

pub(crate) use super::cpu_loss::CpuLoss;
use super::cpu_loss::is_starved;
use super::measure::{Entry, Measure, Status};
use super::shared::{Input, gaps_by_round, means, shared};
use crate::arena::store::format::{Objective, Scoring};

/// The significance level of the first look. All later looks share the rest of `RISK`.
const FIRST_RISK: f64 = 0.015;
pub(super) const LATER_RISK: f64 = RISK - FIRST_RISK;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Better,
    Worse,
    /// The two differ, but the evidence does not say which is better.
    Unclear,
    Same,
}

impl From<Ordering> for Outcome {
    fn from(ordering: Ordering) -> Self {
        match ordering {
            Ordering::Greater => Self::Better,
            Ordering::Equal => Self::Same,
            Ordering::Less => Self::Worse,
        }
    }
}

/// How the inputs of a comparison came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// Their number was chosen before any result was seen.
    First,
    /// Inputs were added after a look, or the runs could be watched and stopped at any point.
    Later,
    /// As `First`, but no input is ever added, so none of the risk is saved for later looks.
    Only,
    /// Only these inputs matter, and each ran equally often. The solver's noise is all the doubt.
    Repeated,
    /// They are the whole contest, so nothing is left to estimate.
    WholeContest,
}

/// The chances of a false positive that a test must allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chances {
    /// The number of candidates that the run was picked from.
    pub run: usize,
    /// The number of candidates that the baseline was picked from.
    pub baseline: usize,
    pub look: Look,
    /// How many other candidates were checked before. Each check has half the risk of the one
    /// before, so that their sum is bounded.
    pub earlier_checks: u32,
}

impl Chances {
    pub const ONE: Self = Self::among(1);

    /// Returns the correction for one of `comparisons` comparisons that are reported together.
    pub const fn among(comparisons: usize) -> Self {
        Self { run: comparisons, baseline: comparisons, look: Look::First, earlier_checks: 0 }
    }

    /// Returns half the width of the confidence interval.
    fn margin(self, sample: &Sample, candidates: usize) -> Option<f64> {
        let candidates = candidates.max(1) as f64 * 2f64.powi(self.earlier_checks.min(30) as i32);
        // A few differences can all have the same sign by chance, even if their variance is tiny.
        let is_enough = sign_test(sample.gains + sample.losses, 0) < RISK / candidates;
        match self.look {
            Look::WholeContest => sample.mean.is_finite().then_some(0.0),
            Look::Repeated => sample.fixed_margin(FIRST_RISK / candidates),
            _ if !is_enough => None,
            Look::Only => sample.fixed_margin(RISK / candidates),
            Look::First => sample.fixed_margin(FIRST_RISK / candidates),
            Look::Later => sample.sequential_margin(LATER_RISK / candidates),
        }
    }
}

/// A run's mean minus its baseline's mean, in the units of `Measure::value`. In each tuple, `.0` is
/// about the run and `.1` about the baseline. Copies of an input count as one input.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Difference {
    /// The scoring of `mean`, `low`, `high` and `base`.
    pub scoring: Scoring,
    pub mean: f64,
    /// The lower end of the confidence interval, whose upper end is `high`. An end is `None` if
    /// there are too few inputs.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// What 100% is when the difference is given in percent: the size of one run's mean value. It
    /// is `None` if that mean is 0, or if the two means differ in sign.
    pub base: Option<f64>,
    /// About how many more seeds would decide an unclear outcome, if `mean` is the true difference.
    pub more_seeds: Option<u64>,
    pub inputs: usize,
    #[serde(skip)]
    pub objective: Objective,
    #[serde(skip)]
    pub chances: Chances,
    #[serde(skip)]
    pub outcome: Outcome,
    /// Why the outcome is unclear, if more inputs would not change that.
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
    #[serde(skip)]
    pub tally: Tally,
    #[serde(skip)]
    pub values: (f64, f64),
    /// The mean points under absolute scoring.
    #[serde(skip)]
    pub totals: (f64, f64),
    /// Whether `totals` include a penalty for some failure, and so are not means of real scores.
    #[serde(skip)]
    pub has_penalties: bool,
    #[serde(skip)]
    pub cpu_loss: (Option<CpuLoss>, Option<CpuLoss>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The problem's tools changed between the runs.
    OtherTools,
    /// No scoring is stated, and the total favours one run while the relative score clearly
    /// favours the other.
    Scoring,
    /// One of the runs has no valid answer on the shared inputs.
    NoValidAnswer,
}

/// Counts of the shared inputs. Only `unjudged` includes those that lack a verdict in either run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The inputs that only this run fails.
    pub fails_alone: (usize, usize),
    pub both_fail: usize,
    pub unjudged: (usize, usize),
}

impl Tally {
    fn of(inputs: &[Input]) -> Self {
        let mut tally = Self::default();
        for input in inputs {
            let unjudged = input.has(|entry| entry.status == Status::Unjudged);
            tally.unjudged.0 += usize::from(unjudged.0);
            tally.unjudged.1 += usize::from(unjudged.1);
            if unjudged != (false, false) {
                continue;
            }
            match input.has(|entry| !entry.is_valid()) {
                (true, true) => tally.both_fail += 1,
                (true, false) => tally.fails_alone.0 += 1,
                (false, true) => tally.fails_alone.1 += 1,
                (false, false) => {}
            }
            let add = |(passes, merit): (usize, f64), entry: &Entry| match entry.is_valid() {
                true => (passes + 1, merit + entry.merit()),
                false => (passes, merit),
            };
            let own = input.0.iter().map(|pair| pair.0).fold((0, 0.0), add);
            match own.partial_cmp(&input.0.iter().map(|pair| pair.1).fold((0, 0.0), add)) {
                Some(Ordering::Greater) => tally.wins += 1,
                Some(Ordering::Less) => tally.losses += 1,
                _ => tally.ties += 1,
            }
        }
        tally
    }

    /// The number of inputs on which both runs have a verdict.
    pub fn judged(&self) -> usize {
        self.wins + self.ties + self.losses
    }
}

impl Difference {
    /// Returns `None` if the runs share no input. The entries must be sorted by input. A percentage
    /// is of the baseline's mean.
    pub fn of(
        measure: &Measure,
        own: &[Entry],
        baseline: &[Entry],
        chances: Chances,
    ) -> Option<Self> {
        // Without a stated scoring, the relative score is tested and the total must agree with it.
        let scoring = measure.stated.unwrap_or(Scoring::Relative);
        let pairs: Vec<_> = shared(own, baseline).collect();
        let is_comparable = pairs.first().map(|(own, other)| own.judge == other.judge)?;
        let inputs: Vec<Input> = Input::all(&pairs).collect();
        let values: Vec<_> = inputs.iter().map(|input| input.values(measure, scoring)).collect();
        let sample = |is_kept: &dyn Fn(Input) -> bool| {
            let kept = inputs.iter().zip(&values).filter(|(input, _)| is_kept(**input));
            Sample::of(kept.map(|(_, (own, other))| own - other))
        };
        let all = sample(&|_| true);

        // A result that was not judged, or that lacked CPU time, counts in the mean. But it must
        // not prove that its run is worse, so one end of the interval leaves it out.
        let firsts = || inputs.iter().map(|input| input.0[0]);
        let cpu_loss = (CpuLoss::of(firsts()), CpuLoss::of(firsts().map(|it| (it.1, it.0))));
        let is_excused = |input: Input| {
            let (own, other) = input.0[0];
            let unjudged = input.has(|entry| entry.status == Status::Unjudged);
            (
                unjudged.0 || (cpu_loss.0.is_some() && is_starved(own, other)),
                unjudged.1 || (cpu_loss.1.is_some() && is_starved(other, own)),
            )
        };
        let tested = |is_kept: &dyn Fn(Input) -> bool| match chances.look {
            Look::Repeated => {
                let kept: Vec<Input> = inputs.iter().copied().filter(|it| is_kept(*it)).collect();
                Sample::of(gaps_by_round(&kept, measure, scoring))
            }
            _ => sample(is_kept),
        };
        let at_worst = tested(&|input| !is_excused(input).1);
        let at_best = tested(&|input| !is_excused(input).0);
        let low = chances.margin(&at_worst, chances.run).map(|margin| at_worst.mean - margin);
        let high = chances.margin(&at_best, chances.baseline).map(|margin| at_best.mean + margin);

        let tally = Tally::of(&inputs);
        let totals = means(inputs.iter().map(|input| input.values(measure, Scoring::Absolute)));
        // These need no interval. `failures` counts the inputs that only the loser fails.
        let is_proven = |sample: &Sample, (gains, losses): (usize, usize), failures, candidates| {
            // In an exact puzzle, one extra failure is a bug and not noise.
            let is_bug = measure.objective == Objective::Exact && gains > 0 && losses == 0;
            // Equal solvers give "all against none" no more often than two coins do.
            let is_rout = failures == all.count
                && sample.count == all.count
                && sign_test(2 * all.count, 0) * (candidates as f64) < FIRST_RISK;
            is_bug || is_rout
        };
        let (fails, baseline_fails) = tally.fails_alone;
        let is_tie =
            all.gains + all.losses == 0 || (chances.look == Look::WholeContest && all.mean == 0.0);
        let tested = if is_tie && tally.unjudged == (0, 0) {
            Outcome::Same
        } else if low.is_some_and(|low| low > 0.0)
            || is_proven(&at_worst, (at_worst.gains, at_worst.losses), baseline_fails, chances.run)
        {
            Outcome::Better
        } else if high.is_some_and(|high| high < 0.0)
            || is_proven(&at_best, (at_best.losses, at_best.gains), fails, chances.baseline)
        {
            Outcome::Worse
        } else {
            Outcome::Unclear
        };
        let is_contradicted = measure.stated.is_none() && (totals.0 - totals.1) * all.mean < 0.0;
        let has_valid =
            (pairs.iter().any(|it| it.0.is_valid()), pairs.iter().any(|it| it.1.is_valid()));
        let obstacle = match tested {
            _ if !is_comparable => Some(Obstacle::OtherTools),
            Outcome::Better | Outcome::Worse if is_contradicted => Some(Obstacle::Scoring),
            Outcome::Unclear if has_valid != (true, true) => Some(Obstacle::NoValidAnswer),
            _ => None,
        };
        let is_close_call = tested == Outcome::Unclear
            && obstacle.is_none()
            && chances.look != Look::WholeContest
            && cpu_loss == (None, None)
            && at_worst.mean * at_best.mean > 0.0;
        let candidates = if all.mean > 0.0 { chances.run } else { chances.baseline };
        let needed = || all.values_needed(LATER_RISK / candidates.max(1) as f64);
        let is_penalised = |&(own, other): &(&Entry, &Entry)| {
            let values = measure.values(Scoring::Absolute, own, other);
            (!own.is_valid() && values.0 != 0.0) || (!other.is_valid() && values.1 != 0.0)
        };
        let values = means(values.into_iter());
        Some(Self {
            scoring,
            mean: all.mean,
            low,
            high,
            base: base(values.1, values.0),
            more_seeds: is_close_call.then(needed).flatten(),
            inputs: all.count,
            objective: measure.objective,
            chances,
            outcome: if obstacle.is_some() { Outcome::Unclear } else { tested },
            obstacle,
            tally,
            values,
            totals,
            has_penalties: pairs.iter().any(is_penalised),
            cpu_loss,
        })
    }

    /// Makes a percentage refer to the run's mean, and not to the baseline's.
    pub fn in_percent_of_run(self) -> Self {
        Self { base: base(self.values.0, self.values.1), ..self }
    }
}

fn base(mean: f64, other: f64) -> Option<f64> {
    (mean.is_normal() && mean.signum() * other >= 0.0).then_some(mean.abs())
}
