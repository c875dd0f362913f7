//! Writes the conclusion about a run, a pair of runs or a ranking, in a few sentences.

use super::figures;
use crate::arena::analysis::comparison::{Comparison, Subject};
use crate::arena::analysis::history::History;
use crate::arena::analysis::pair::{Pair, TOOLS_CHANGED};
use crate::arena::analysis::ranking::{Comparability, Place};
use crate::arena::analysis::summary::Totals;
use crate::arena::stats::paired::{Difference, Outcome};
use crate::arena::stats::statistics::RISK;
use crate::arena::store::format::{Objective, Scoring};
use crate::arena::store::recorded::State;
use crate::text::counted;

const STATE_THE_SCORING: &str = "Set `scoring` in the problem file to \"absolute\", \"relative\" or \"rank\", as the contest scores.";

pub(crate) fn of_run(run: &Totals, objective: Objective) -> String {
    if run.is_searching() {
        return of_search(run);
    }
    let (name, cases) = (run.name_and_note(), counted(run.recorded, "case"));
    let mut words = match (run.recorded, run.failed()) {
        (0, _) => format!("{name} has no results"),
        (1, 0) => format!("{name} passes its one case"),
        (_, 0) if run.unjudged.is_empty() => format!("{name} passes all {cases}"),
        (_, 0) => format!("{name} passes {cases}"),
        (_, failed) => format!("{name} fails {failed} of {cases} ({})", run.failures_in_words()),
    };
    if let Some((mean, is_partial)) = run.own_mean(objective) {
        words += &format!(
            ", with a mean score of {mean}{}",
            if is_partial { " on the rest" } else { "" }
        );
    }
    if !run.unjudged.is_empty() {
        words += &format!("; {} could not be judged", counted(run.unjudged.len(), "case"));
    }
    match run.state {
        State::Finished => words + ".",
        State::Running => {
            format!("{words}; it is running, with {} to go.", counted(run.missing_count(), "case"))
        }
        state => format!(
            "{words}; it was {}, with {} not run.",
            state.words(),
            counted(run.missing_count(), "case")
        ),
    }
}

fn of_search(tuning: &Totals) -> String {
    let state = match tuning.state {
        State::Running => "is still searching",
        _ => "stopped before it chose its values",
    };
    format!("{} is a tuning that {state}.", tuning.name_and_note())
}

pub(crate) fn of_pair(pair: &Pair, comparison: &Comparison) -> String {
    let [own, other] = [pair.places.0, pair.places.1].map(|place| &comparison.runs[place].totals);
    if let Some(tuning) = [own, other].into_iter().find(|run| run.is_searching()) {
        return of_search(tuning);
    }
    let (run, baseline) = (own.name_and_note(), other.name_and_note());
    let mut sentences = match &pair.difference {
        None => vec![format!("{run} and {baseline} have no input in common.")],
        Some(_) if !pair.is_comparable() => vec![format!(
            "{run} and {baseline} are not comparable, because the problem's tools changed between them. Run the older solver again."
        )],
        Some(difference) => verdict(&run, &baseline, pair, difference, comparison.subject),
    };
    if let Some(close) =
        pair.difference.filter(|it| it.more_seeds.is_some() && it.inputs < own.recorded)
    {
        let lacking = counted(own.recorded - close.inputs, "input");
        sentences.push(format!("{} lacks {lacking} of {}.", other.name, own.name));
    }
    sentences.extend(failures(pair));
    for (name, count) in [(pair.run, pair.unjudged.0), (pair.baseline, pair.unjudged.1)] {
        let inputs = counted(count, "input");
        sentences.extend(
            (count > 0)
                .then(|| format!("{name} was not judged on {inputs}, which may be failures.")),
        );
    }
    let unfinished = [own, other]
        .into_iter()
        .filter(|run| matches!(run.state, State::Running | State::Interrupted));
    sentences.extend(unfinished.map(|run| format!("{} is not finished.", run.name)));
    sentences.extend(pair.caveats.iter().filter(|caveat| *caveat != TOOLS_CHANGED).cloned());
    sentences.join(" ")
}

fn verdict(
    run: &str,
    baseline: &str,
    pair: &Pair,
    difference: &Difference,
    subject: &Subject,
) -> Vec<String> {
    let objective = subject.objective;
    let standing = match difference.outcome {
        Outcome::Better => "is better than",
        Outcome::Worse => "is worse than",
        Outcome::Unclear => "is not clearly better or worse than",
        Outcome::Same => return vec![tie(run, baseline, pair, objective)],
    };
    if objective == Objective::Exact {
        return vec![format!("{run} {standing} {baseline}.")];
    }
    let total = || total_in_words(difference, objective);
    let points = || {
        let name = figures::scoring_name(difference.scoring);
        let size = figures::two_digits(difference.mean.abs(), 2);
        format!(
            "its {name} is {size} points {}",
            if difference.mean < 0.0 { "lower" } else { "higher" }
        )
    };
    let change = match difference.scoring {
        Scoring::Absolute => total(),
        _ if subject.is_scoring_stated => points(),
        _ if difference.depends_on_scoring => format!("{}, but {}", total(), points()),
        _ => format!("{} and {}", total(), points()),
    };
    let is_noise = difference.outcome == Outcome::Unclear && !difference.depends_on_scoring;
    let doubt = if is_noise && pair.unjudged == (0, 0) { ", which could be chance" } else { "" };
    let inputs = counted(difference.inputs, "input");
    let mut sentences =
        vec![format!("{run} {standing} {baseline}: over {inputs}, {change}{doubt}.")];
    if difference.depends_on_scoring {
        sentences.push(format!("These point opposite ways. {STATE_THE_SCORING}"));
    }
    if let Some((ratio, name)) =
        pair.cost_ratio.zip(subject.cost_name.as_ref()).filter(|it| it.0.mean != 1.0)
    {
        let start = if pair.both_accepted < pair.common { "Where both pass, it" } else { "It" };
        let way = if ratio.mean < 1.0 { "fewer" } else { "more" };
        sentences
            .push(format!("{start} takes {} {way} {name}.", figures::percent_from_one(ratio.mean)));
    }
    let candidates = if difference.mean > 0.0 { pair.chances.run } else { pair.chances.baseline };
    if is_noise && candidates > 1 {
        sentences
            .push(format!("The test allows for the leader being picked from {candidates} runs."));
    }
    sentences.extend(more_seeds(difference));
    sentences
}

pub(crate) fn total_in_words(difference: &Difference, objective: Objective) -> String {
    let (own, other) = difference.totals;
    let (own, other) = (objective.points(own), objective.points(other));
    let way = if own < other { "lower" } else { "higher" };
    let words = match own / other {
        _ if own == other => "its total score is the same".into(),
        ratio if other > 0.0 && own >= 0.0 && ratio.is_finite() => {
            format!("its total score is {} {way}", figures::percent_from_one(ratio))
        }
        _ => format!(
            "its mean score is {} {way}",
            figures::score(Some((own - other).abs()), objective)
        ),
    };
    words + if difference.has_penalties { " (with a penalty for each failure)" } else { "" }
}

fn more_seeds(difference: &Difference) -> Option<String> {
    const TOO_MANY: u64 = 100_000;
    let needed = difference.more_seeds?;
    if needed > TOO_MANY {
        return Some(
            "A difference this small would take more than 100,000 seeds to settle.".into(),
        );
    }
    let unit = 10u64.pow(needed.ilog10().saturating_sub(1));
    let seeds = counted(needed.next_multiple_of(unit), "more seed");
    Some(format!("If the difference is real, about {seeds} in both runs would settle it."))
}

fn tie(run: &str, baseline: &str, pair: &Pair, objective: Objective) -> String {
    if pair.common == 0 {
        return format!("{run} and {baseline} have no judged input in common.");
    }
    let mut words =
        format!("{run} ties with {baseline} on {}", counted(pair.common, "common input"));
    if pair.failures.both > 0 {
        words += &format!(", of which both fail {}", pair.failures.both);
    }
    let speed = pair.cpu_ms_difference.filter(|gap| gap.p_value < RISK);
    if let Some(gap) = speed.filter(|_| objective == Objective::Exact) {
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
        (_, 0) => Some(format!("It {fails}.")),
        (0, _) => Some(format!("It {passes}.")),
        _ => Some(format!("It {fails}, and {passes}.")),
    }
}

/// `other_leader` is the run that would lead under the other scoring, if none is stated.
pub(crate) fn of_ranking(
    places: &[Place],
    other_leader: Option<usize>,
    history: &History,
) -> String {
    let subject = &history.subject;
    let (leader, first) = (&places[0].label_and_note, &history.runs[places[0].run]);
    let others = |is_meant: &dyn Fn(&Place) -> bool| -> Vec<&Place> {
        places[1..].iter().filter(|place| is_meant(place)).collect()
    };
    let is_compared = |place: &Place| place.comparability <= Comparability::Trial;
    let tied = others(&|place| place.place == 1);
    let close = others(&|place| is_compared(place) && place.outcome != Outcome::Worse);
    let apart = others(&|place| place.comparability == Comparability::NoSharedInput);
    let retooled = others(&|place| place.comparability == Comparability::OtherTools);
    let by = |scoring| match subject.objective {
        Objective::Exact => String::new(),
        _ => format!(" by {}", figures::scoring_name(scoring)),
    };
    let by_measure = by(subject.scoring);
    let mut sentences = vec![if places.len() == 1 {
        format!("{leader} is the only run.")
    } else if apart.len() == places.len() - 1 {
        return format!("{leader} has no judged input in common with any other run.");
    } else if others(&is_compared).is_empty() {
        format!("{leader} cannot be compared with any other run.")
    } else if let Some(other) = places.iter().find(|place| Some(place.run) == other_leader) {
        let (other, by_other) = (&other.label_and_note, by(history.measure.other_scoring()));
        format!("{leader} leads{by_measure}, but {other} leads{by_other}. {STATE_THE_SCORING}")
    } else if !tied.is_empty() {
        format!("{leader} shares first place with {}.", listed(&tied))
    } else if close.is_empty() {
        format!("{leader} is the best, clearly ahead of every other{by_measure}.")
    } else {
        format!("{leader} leads{by_measure}, but is not clearly ahead of {}.", listed(&close))
    }];
    sentences.extend(close.first().and_then(|place| more_seeds(place.difference.as_ref()?)));
    let limits = others(&|place| history.runs[place.run].limits != first.limits);
    let caveats = [
        (&apart, format!("{} cannot be compared with it.", listed(&apart))),
        (
            &retooled,
            format!(
                "The problem's tools changed between it and {}, so they are not comparable.",
                listed(&retooled)
            ),
        ),
        (&limits, format!("Its limits differ from those of {}.", listed(&limits))),
    ];
    sentences.extend(caveats.into_iter().filter(|(runs, _)| !runs.is_empty()).map(|it| it.1));
    if first.failed() > 0 {
        sentences.push(format!("It fails {}.", counted(first.failed(), "case")));
    }
    if !first.unjudged.is_empty() {
        sentences.push(format!("It was not judged on {}.", counted(first.unjudged.len(), "case")));
    }
    sentences.join(" ")
}

fn listed(places: &[&Place]) -> String {
    const MAX_NAMED: usize = 4;
    let names: Vec<&str> = places.iter().map(|place| place.label_and_note.as_str()).collect();
    match &names[..] {
        [] => String::new(),
        [only] => (*only).into(),
        [first @ .., last] if names.len() <= MAX_NAMED => {
            format!("{} and {last}", first.join(", "))
        }
        _ => format!(
            "{} and {} others",
            names[..MAX_NAMED - 1].join(", "),
            names.len() + 1 - MAX_NAMED
        ),
    }
}
