//! The conclusion of a ranking.

use super::STATE_THE_SCORING;
use super::run::shortened;
use super::verdict::{more_seeds, settle_command};
use crate::arena::analysis::ranking::{Comparability, Place};
use crate::arena::analysis::{History, Ranking};
use crate::arena::report::figures;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Objective;
use crate::text::counted;

/// Returns who leads, and then a line for each caveat.
pub(crate) fn lines(ranking: &Ranking, history: &History) -> Vec<String> {
    let (places, subject) = (&ranking.places, &history.subject);
    let (leader, first) = (label(&places[0], history), &history.runs[places[0].run]);
    let leader = if leader == first.label() { first.at_start(leader) } else { leader };
    let others = |is_meant: &dyn Fn(&Place) -> bool| -> Vec<&Place> {
        places[1..].iter().filter(|place| is_meant(place)).collect()
    };
    let listed = |places: &[&Place]| listed(places.iter().map(|it| label(it, history)).collect());
    let is_compared = |place: &Place| place.comparability <= Comparability::Trial;
    let is_built = |place: &Place| history.runs[place.run].build_error.is_none();
    let tied = others(&|place| place.place == 1);
    let close = others(&|place| {
        is_compared(place) && matches!(place.outcome, Outcome::Unclear | Outcome::Same)
    });
    let ahead = others(&|place| is_compared(place) && place.outcome == Outcome::Better);
    let apart = others(&|it| it.comparability == Comparability::NoSharedInput && is_built(it));
    let by = |scoring| match subject.objective {
        Objective::Exact => String::new(),
        _ => format!(" by {}", figures::scoring_name(scoring)),
    };
    let by_measure = by(subject.scoring);
    let mut lines = vec![if places.len() == 1 {
        format!("{leader} is the only run.")
    } else if apart.len() == places.len() - 1 {
        return vec![format!("{leader} has no judged input in common with any other run.")];
    } else if first.accepted == 0 {
        return vec!["No run has a valid answer.".into()];
    } else if others(&is_compared).is_empty() {
        format!("{leader} has no rival.")
    } else if let Some(other) = places.iter().find(|it| Some(it.run) == ranking.other_leader) {
        let (other, by_other) = (label(other, history), by(history.measure.other_scoring()));
        format!("{leader} leads{by_measure}, but {other} leads{by_other}. {STATE_THE_SCORING}")
    } else if !tied.is_empty() {
        format!("{leader} shares first place with {}.", listed(&tied))
    } else if close.is_empty() && !ahead.is_empty() {
        format!("{leader} leads{by_measure}.")
    } else if close.is_empty() {
        let is_sweep = places.iter().all(|place| history.runs[place.run].sweep.is_some());
        let noun = if is_sweep { " setting" } else { "" };
        format!("{leader} is the best{noun}, clearly ahead of every other{by_measure}.")
    } else {
        format!("{leader} leads{by_measure}, but is not clearly ahead of {}.", listed(&close))
    }];
    if first.failed() > 0 {
        lines.push(format!("It fails {}.", counted(first.failed(), "case")));
    }
    if !first.unjudged.is_empty() {
        lines.push(format!("It was not judged on {}.", counted(first.unjudged.len(), "case")));
    }
    let is_unfair = |place: &Place| place.comparability == Comparability::Disqualified;
    let has_other_limits =
        |it: &Place| history.runs[it.run].limits != first.limits && is_compared(it);
    let caveats = [
        (ahead, "Better, but a trial or not finished"),
        (apart, "No input in common with it"),
        (others(&|place| !is_built(place)), "Not built"),
        (others(&is_unfair), "Not competing, because of looser limits or --where"),
        (
            others(&|place| place.comparability == Comparability::OtherTools),
            "Not comparable, because the problem's tools changed",
        ),
        (others(&has_other_limits), "Run with other limits"),
    ];
    let caveats = caveats.iter().filter(|(runs, _)| !runs.is_empty());
    lines.extend(caveats.map(|(runs, what)| format!("{what}: {}.", listed(runs))));
    let is_open = |it: &&&Place| history.needs_seeds(it.run, places[0].run, it.difference);
    if let Some(rival) = close.iter().find(is_open) {
        lines.extend(rival.difference.as_ref().and_then(more_seeds));
        let command = settle_command(first, &history.runs[rival.run]);
        lines.push(format!("To settle it with {}: {command}", label(rival, history)));
    }
    lines
}

fn label(place: &Place, history: &History) -> String {
    let run = &history.runs[place.run];
    if run.is_named_by_time() && place.label == place.name {
        return run.label();
    }
    let note = run.note.as_deref();
    match note.filter(|note| place.label == place.name && !note.trim().is_empty()) {
        Some(note) => format!("{} \"{}\"", place.label, shortened(note)),
        None => place.label.clone(),
    }
}

fn listed(names: Vec<String>) -> String {
    const MAX_NAMED: usize = 4;
    match &names[..] {
        [] => String::new(),
        [only] => only.clone(),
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
