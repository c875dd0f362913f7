//! What a run or a pair of runs comes to, in a sentence or two.

use super::figures;
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::summary::Totals;
use crate::arena::stats::measure::Outcome;
use crate::arena::stats::statistics::RISK;
use crate::arena::store::format::Objective;
use crate::text::counted;

pub(crate) fn of_run(run: &Totals, objective: Objective) -> String {
    let Totals { name, recorded, .. } = run;
    let cases = counted(recorded, "case");
    let mut words = match (recorded, run.failed()) {
        (0, _) => format!("{name} has no results"),
        (1, 0) => format!("{name} passes its one case"),
        (_, 0) => format!("{name} passes all {cases}"),
        (_, failed) => format!("{name} fails {failed} of {cases} ({})", run.failures_in_words()),
    };
    if objective != Objective::Exact && run.means.mean_score.is_some() {
        let is_partial = objective == Objective::Min && run.failed() > 0;
        let score = figures::score(run.means.mean_score, objective);
        let scope = if is_partial { " on the rest" } else { "" };
        words += &format!(", with a mean score of {score}{scope}");
    }
    if !run.unjudged.is_empty() {
        words += &format!("; {} could not be judged", counted(run.unjudged.len(), "case"));
    }
    if run.missing_count() > 0 {
        words += &format!("; {} not run", counted(run.missing_count(), "case"));
    }
    words + "."
}

/// `cost_name` is what a cost counts, in the plural.
pub(crate) fn of_pair(pair: &Pair, cost_name: Option<&str>) -> String {
    let Pair { run, baseline, .. } = pair;
    if pair.common == 0 {
        return format!("{run} and {baseline} have no input in common.");
    }
    let inputs = counted(pair.common, "input");
    let standing = match pair.outcome {
        Outcome::Better => format!("{run} is better than {baseline}"),
        Outcome::Worse => format!("{run} is worse than {baseline}"),
        Outcome::Same => return tie(pair),
        Outcome::Unclear if pair.failures.differ() => format!("{run} differs from {baseline}"),
        Outcome::Unclear => format!("{run} is not clearly better or worse than {baseline}"),
    };
    match (failures(pair), quality(pair, cost_name)) {
        (Some(failures), Some(quality)) => {
            format!("{standing}: {failures}. Where both pass, {quality}.")
        }
        (Some(failures), None) => format!("{standing}: {failures}."),
        (None, Some(quality)) if pair.failures.both == 0 => {
            format!("{standing}: over {inputs}, {quality}.")
        }
        (None, Some(quality)) => format!("{standing}: where both pass, {quality}."),
        (None, None) => format!("{standing}."),
    }
}

fn tie(pair: &Pair) -> String {
    let Pair { run, baseline, common, .. } = pair;
    let inputs = counted(common, "common input");
    let mut words = format!("{run} ties with {baseline} on {inputs}");
    if pair.failures.both > 0 {
        words += &format!(", of which both fail {}", pair.failures.both);
    }
    let speed = pair.cpu_ms_difference.filter(|gap| gap.p_value < RISK);
    if let Some(gap) = speed.filter(|_| pair.objective == Objective::Exact) {
        let way = if gap.mean < 0.0 { "less" } else { "more" };
        words += &format!(", and takes {:.2} ms {way} CPU time where both pass", gap.mean.abs());
    }
    words + "."
}

fn failures(pair: &Pair) -> Option<String> {
    let test = &pair.failures;
    let fails = format!("fails {} that the other passes", counted(test.only_run, "input"));
    let passes = format!("passes {} that the other fails", counted(test.only_baseline, "input"));
    match (test.only_run, test.only_baseline) {
        (0, 0) => None,
        (_, 0) => Some(format!("it {fails}")),
        (0, _) => Some(format!("it {passes}")),
        _ => Some(format!("it {fails}, and {passes}")),
    }
}

fn quality(pair: &Pair, cost_name: Option<&str>) -> Option<String> {
    if pair.objective == Objective::Exact || pair.both_accepted == 0 {
        return None;
    }
    let doubt = match pair.by_quality(RISK) {
        Outcome::Same => return Some("they tie".into()),
        Outcome::Unclear => ", which could be chance",
        Outcome::Better | Outcome::Worse => "",
    };
    let lower_or_higher = |is_lower: bool| if is_lower { "lower" } else { "higher" };
    let change = if let Some((ratio, name)) = pair.cost_ratio.zip(cost_name) {
        let way = if ratio.mean < 1.0 { "fewer" } else { "more" };
        format!("it takes {} {way} {name}", figures::percent_from_one(ratio.mean))
    } else if let Some(ratio) = pair.score_ratio {
        let way = lower_or_higher(ratio.mean < 1.0);
        format!("it scores {} {way}", figures::percent_from_one(ratio.mean))
    } else {
        let gap = pair.accepted_score_difference?.mean;
        let size = figures::score(Some(gap.abs()), pair.objective);
        format!("it scores {size} {}", lower_or_higher(gap < 0.0))
    };
    Some(change + doubt)
}
