//! The grounds of a pair's conclusion: failures, then quality, then speed.

use crate::arena::analysis::comparison::Subject;
use crate::arena::analysis::pair::Pair;
use crate::arena::report::figures;
use crate::arena::report::section::Section;
use crate::arena::stats::measure::Outcome;
use crate::arena::stats::statistics::{Interval, RISK};
use crate::arena::store::format::Objective;
use crate::text::counted;

const TIE: &str = "the same on each";

pub(crate) fn pair(pair: &Pair, subject: &Subject) -> Section {
    let Pair { wins, ties, losses, objective, .. } = *pair;
    let inputs = counted(pair.common, "common input");
    let mut notes = vec![format!("{inputs}: wins {wins}, ties {ties}, losses {losses}")];
    notes.extend(failures(pair));
    notes.extend(score(pair));

    let scope = if pair.both_accepted == pair.common {
        String::new()
    } else {
        format!("on the {} that both pass, ", counted(pair.both_accepted, "input"))
    };
    let is_tie = pair.by_quality(RISK) == Outcome::Same;
    let of_quality = |change, is_gain| if is_tie { TIE } else { reading(change, is_gain) };
    let name = subject.cost_name.as_deref().unwrap_or("score");
    if let Some(ratio) = pair.cost_ratio.or(pair.score_ratio) {
        let is_gain = objective.compare(Some(ratio.mean), Some(1.0)).is_gt();
        let figures = spelled(ratio, |ratio| format!("x{ratio:.3}"));
        notes.push(format!("{scope}{name} {figures}: {}", of_quality(ratio, is_gain)));
    }
    if let Some(gap) = pair.accepted_score_difference {
        let is_gain = objective.merit(gap.mean) > 0.0;
        let figures = spelled(gap, |gap| figures::score_change(gap, objective));
        notes.push(format!("{scope}score {figures}: {}", of_quality(gap, is_gain)));
    }
    if let Some(gap) = pair.cpu_ms_difference.filter(|_| objective == Objective::Exact) {
        let reading = match (pair.failures.differ(), gap.p_value < RISK) {
            (false, _) => reading(gap, gap.mean < 0.0),
            (true, false) => "about as fast",
            (true, true) if gap.mean < 0.0 => "faster",
            (true, true) => "slower",
        };
        notes.push(format!("{scope}CPU ms {}: {reading}", spelled(gap, |ms| format!("{ms:+.2}"))));
    }
    notes.extend(pair.caveats.iter().map(|&caveat| caveat.to_owned()));
    Section::new(format!("{} against {}", pair.run, pair.baseline), [], notes)
}

fn failures(pair: &Pair) -> Option<String> {
    let test = pair.failures;
    let reading = match pair.by_failures(RISK) {
        Outcome::Same if test.both == 0 => return None,
        Outcome::Same => {
            return Some(format!("failures: the same {}", counted(test.both, "input")));
        }
        Outcome::Better => "better",
        Outcome::Worse => "worse",
        Outcome::Unclear => "too few to say which fails more often",
    };
    let is_by_test = test.p_value < RISK || pair.by_failures(RISK) == Outcome::Unclear;
    let p_value =
        if is_by_test { format!(" ({})", figures::p_value(test.p_value)) } else { String::new() };
    Some(format!(
        "failures: {} only here, {} only in {}, {} in both{p_value}: {reading}",
        test.only_run, test.only_baseline, pair.baseline, test.both
    ))
}

/// The change in a built-in puzzle's own score. Student's interval does not suit a mean that a few
/// zeros pull about, so with failures among them the figure stands without a reading.
fn score(pair: &Pair) -> Option<String> {
    let gap = pair.score_difference?;
    let spell = |gap| figures::score_change(gap, pair.objective);
    let figures = spelled(gap, spell);
    match pair.objective {
        Objective::Min | Objective::Max => None,
        _ if pair.failures.differ() => Some(format!("score {figures}, with failures as 0")),
        Objective::Exact => None,
        _ if pair.outcome == Outcome::Same => Some(format!("score {figures}: {TIE}")),
        _ => Some(format!("score {figures}: {}", reading(gap, gap.mean > 0.0))),
    }
}

fn spelled(interval: Interval, spell: impl Fn(f64) -> String) -> String {
    let mean = spell(interval.mean);
    match interval.low.zip(interval.high) {
        Some((low, high)) => {
            format!("{mean} (95% confidence interval {} to {})", spell(low), spell(high))
        }
        None => mean,
    }
}

fn reading(interval: Interval, is_gain: bool) -> &'static str {
    match interval {
        Interval { low: None, .. } => "one input cannot tell this from noise",
        Interval { is_noise: true, .. } => "within noise",
        _ if interval.p_value >= RISK => "too few inputs to tell this from noise",
        _ if is_gain => "better",
        _ => "worse",
    }
}
