//! Many runs in order, and each one's result on each test.

use super::runs::{failures_left_out, title};
use crate::arena::analysis::case::Case;
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::ranking::{Place, Ranking};
use crate::arena::analysis::summary::Totals;
use crate::arena::report::figures::{self, figure};
use crate::arena::report::section::{Columns, Section};
use crate::arena::stats::measure::Outcome;
use crate::arena::store::format::{Objective, Verdict};

const LEGEND: &str = "AC accepted, WA wrong, PE malformed, TLE too slow, MLE too much memory, \
                      OLE too much output, RE crashed, - no result";

pub(crate) fn ranking(ranking: &Ranking, comparison: &Comparison) -> Section {
    let objective = comparison.subject.objective;
    let is_scored = objective != Objective::Exact;
    let totals = |place: &Place| &comparison.runs[place.run].totals;
    let against_leader = |place: &Place, words: String| {
        if place.run == ranking.places[0].run { String::new() } else { words }
    };
    let columns = Columns::of(&ranking.places)
        .add("", |place| place.place.to_string())
        .add("run", |place| place.label.clone())
        .add("accepted", |place| format!("{}/{}", totals(place).accepted, totals(place).recorded))
        .add_scores(objective, |place| totals(place).means.mean_score)
        .add_if(comparison.has_relative_scores, "relative", |place| {
            figure(totals(place).means.relative_score, 2)
        })
        .add("max ms", |place| figure(Some(totals(place).max_wall_ms), 0))
        .add_if(is_scored, "won/tied/lost", |place| {
            against_leader(place, format!("{}/{}/{}", place.wins, place.ties, place.losses))
        })
        .add("against the first", |place| against_leader(place, outcome_in_words(place).into()))
        .add("failures", |place| totals(place).failures_in_words());
    let runs: Vec<&Totals> = ranking.places.iter().map(totals).collect();
    let mut notes = Vec::from_iter(failures_left_out(objective, &runs));
    if runs.iter().any(|run| run.recorded != runs[0].recorded) {
        notes.push("Each run is placed by the inputs that it shares with the first.".into());
    }
    if ranking.places.iter().any(|place| place.is_short) {
        notes.push("Runs with less than half the cases of another come last.".into());
    }
    Section::new(title(&comparison.subject.title, objective), columns.rows, notes)
}

fn outcome_in_words(place: &Place) -> &'static str {
    match place.outcome {
        _ if place.gap.is_none() => "no input in common",
        Outcome::Better => "better",
        Outcome::Worse => "worse",
        Outcome::Unclear => "not clear",
        Outcome::Same => "the same",
    }
}

/// The runs are in the order of `ranking`. Whichever are more, they or the cases, go down the page.
pub(crate) fn matrix(matrix: &Matrix, ranking: &Ranking, objective: Objective) -> Section {
    let labels: Vec<&str> = ranking.places.iter().map(|place| place.label.as_str()).collect();
    let cell = |place: usize, case: usize| {
        matrix.results[ranking.places[place].run][case]
            .map_or("-".into(), |it| result(it, objective))
    };
    let rows = if labels.len() >= matrix.cases.len() {
        grid("run", &labels, &matrix.cases, cell)
    } else {
        grid("case", &matrix.cases, &labels, |case, place| cell(place, case))
    };
    Section::new("Each run on each case", rows, [LEGEND.into()])
}

fn grid(
    corner: &str,
    down: &[&str],
    across: &[&str],
    cell: impl Fn(usize, usize) -> String,
) -> Vec<Vec<String>> {
    let heading = [corner].iter().chain(across).map(|&name| name.to_owned()).collect();
    let rows = down.iter().enumerate().map(|(row, &name)| {
        let cells = (0..across.len()).map(|column| cell(row, column));
        std::iter::once(name.to_owned()).chain(cells).collect()
    });
    std::iter::once(heading).chain(rows).collect()
}

fn result(case: Case, objective: Objective) -> String {
    let code = match case.record.verdict {
        Verdict::Accepted if objective == Objective::Exact => "AC",
        Verdict::Accepted => return figures::measure(objective.measure(case.record), objective),
        Verdict::Wrong => "WA",
        Verdict::Malformed => "PE",
        Verdict::TooSlow => "TLE",
        Verdict::TooMuchMemory => "MLE",
        Verdict::TooMuchOutput => "OLE",
        Verdict::Crashed => "RE",
    };
    code.into()
}
