//! Each view of the runs, defined once for the terminal, CSV and pages.

mod best;
mod cases;
mod groups;
mod pair;
mod ranking;
mod runs;

pub(crate) use best::best_outputs;
pub(crate) use cases::{cases, cases_for_csv, worst_cases};
pub(crate) use groups::{by_size, split};
pub(crate) use pair::{grounds, seed_by_seed};
pub(crate) use ranking::{matrix, ranking};
pub(crate) use runs::{history, overview};

use super::figures::score_decimals;
use super::table::{Cell, Kind, TableBuilder, in_csv, shown};
use crate::arena::analysis::comparison::Subject;
use crate::arena::stats::measure::Means;
use crate::arena::store::format::{Objective, Scoring};

/// Returns the name of the column that holds the mean under this scoring.
pub(crate) fn measure_name(scoring: Scoring) -> &'static str {
    match scoring {
        Scoring::Absolute => "score",
        Scoring::Relative => "relative",
        Scoring::Rank => "rank score",
    }
}

/// Adds the columns of the mean score, the relative score and the rank score.
fn add_means<Item>(
    table: &mut TableBuilder<Item>,
    items: &[Item],
    subject: &Subject,
    means: impl Fn(&Item) -> Means,
) {
    // All scores get the same number of decimals, so that their digits line up.
    let scores = items.iter().map(|item| means(item).charged_score);
    let decimals = scores.map(|score| score_decimals(score, subject.objective)).max();
    let is_by_rank = subject.scoring == Scoring::Rank;
    table
        .column(shown("score"), Kind::Figure, |it| Cell::number(means(it).charged_score, decimals))
        .column(in_csv("score"), Kind::Figure, |it| Cell::number(means(it).mean_score, None))
        .column(shown("relative").csv("relative_score"), Kind::Figure, |it| {
            Cell::number(means(it).relative_score, 2)
        })
        .column(shown(measure_name(Scoring::Rank)).when(is_by_rank), Kind::Figure, |it| {
            Cell::number(means(it).relative_score.and(means(it).value), 2)
        });
    let is_charged = |means: Means| {
        means.charged_score.is_some_and(|score| subject.objective.points(score) < 0.0)
            && means.charged_score != means.valid_score
    };
    let note = "In `score`, a failure counts as twice the worst valid score on its input.";
    table.notes(items.iter().any(|item| is_charged(means(item))).then(|| note.into()));
}

fn title(subject: &Subject) -> String {
    let Subject { title, .. } = subject;
    match subject.objective {
        Objective::Min => format!("{title} (lower scores are better)"),
        Objective::Max => format!("{title} (higher scores are better)"),
        Objective::Exact | Objective::Cost => title.clone(),
    }
}
