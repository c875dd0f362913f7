//! A history as a table, and how one of its runs stands.

use super::runs::{failures_left_out, how_to_list_failures, title};
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::history::{History, Standing};
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::summary::Totals;
use crate::arena::report::conclusion;
use crate::arena::report::figures::{self, figure};
use crate::arena::report::section::{Columns, Section};
use crate::arena::store::format::Objective;

pub(crate) fn history(history: &History, standing: &Standing) -> Section {
    let objective = history.subject.objective;
    let runs: Vec<&Totals> = history.runs.iter().collect();
    let has_same_inputs = history.has_same_inputs_throughout();
    let best = &history.runs[standing.best];
    // Passes alone rank the runs of an exact puzzle, so several may be the best.
    let may_tie = objective == Objective::Exact && has_same_inputs;
    let is_best = |run: &Totals| {
        standing.rival.is_some()
            && (std::ptr::eq(run, best) || (may_tie && run.accepted == best.accepted))
    };
    let columns = Columns::of(&runs)
        .add("run", |run| run.name.clone())
        .add("started", |run| figures::time(run.started))
        .add("accepted", |run| format!("{}/{}", run.accepted, run.recorded))
        .add("no result", |run| match run.planned.saturating_sub(run.recorded as u64) {
            0 => String::new(),
            count => count.to_string(),
        })
        .add_scores(objective, |run| run.means.mean_score)
        .add_if(history.has_relative_scores(), "relative", |run| {
            figure(run.means.relative_score, 2)
        })
        .add("", |run| if is_best(run) { "best".into() } else { String::new() })
        .add("max ms", |run| figure(Some(run.max_wall_ms), 0))
        .add("commit", |run| run.commit.as_ref().map(ToString::to_string).unwrap_or_default())
        .add("setting", |run| run.settings_in_words())
        .add("note", |run| run.note.clone().unwrap_or_default());
    let mut notes = Vec::from_iter(failures_left_out(objective, &runs));
    if !has_same_inputs {
        let advice = "compare them by the paired figures, not by these means";
        notes.push(format!("The runs differ in their inputs: {advice}."));
    }
    if may_tie && runs.len() > 2 {
        notes.push("With --table they are ranked, and shown on each case.".into());
    }
    notes.extend(how_to_list_failures(&[runs[standing.run]]));
    Section::new(title(&history.subject.title, objective), columns.rows, notes)
}

/// A line for each pair of `comparison`, which sets the first of `standing.places()` against the rest.
pub(crate) fn standing(
    history: &History,
    standing: &Standing,
    comparison: &Comparison,
) -> Vec<String> {
    if comparison.pairs.is_empty() {
        let alone = conclusion::of_run(&history.runs[standing.run], history.subject.objective);
        let why =
            (history.runs.len() > 1).then_some("No other run has an input in common with it.");
        return std::iter::once(alone).chain(why.map(String::from)).collect();
    }
    let rival = if standing.best == standing.run { "the best of the others" } else { "the best" };
    let line = |(&other, pair): (&usize, &Pair)| {
        let role = match (standing.previous == Some(other), standing.rival == Some(other)) {
            (true, true) => format!("the run before, which is {rival}"),
            (true, false) => "the run before".into(),
            _ => rival.into(),
        };
        format!("Against {role}: {}", pair.conclusion)
    };
    standing.places()[1..].iter().zip(&comparison.pairs).map(line).collect()
}
