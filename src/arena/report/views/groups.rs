//! Scores by board size, and by any variable.

use super::add_means;
use super::pair::tone_of;
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::split::{Group, GroupFigures, Split};
use crate::arena::analysis::summary::Totals;
use crate::arena::report::figures::{self, figure};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder};
use crate::arena::report::table::{in_csv, in_text, on_page, shown};
use crate::arena::report::words::verdict;
use crate::arena::stats::paired::{Difference, Outcome};
use crate::arena::store::format::Objective;
use crate::text::counted;

/// With more runs than this, the terminal shows only the first run and the winner of each group.
const MAX_RUNS_SHOWN: usize = 4;

pub(crate) fn by_size(comparison: &Comparison, medium: Medium) -> Option<Table> {
    let bands = &comparison.runs.first()?.by_size;
    let title = match comparison.subject.objective {
        Objective::Exact => "Score by board size",
        _ => "Score (and relative score) by board size",
    };
    let mut table = TableBuilder::new(medium, title, "run", &comparison.runs);
    table.column(shown("run"), Kind::Name, |run| {
        Cell::text(&run.totals.name).linked(Link::Run(run.totals.name.clone()))
    });
    for (place, band) in bands.iter().enumerate() {
        table.column(shown(&format!("{}-{}", band.from, band.to)), Kind::Figure, |run| {
            let means = run.by_size[place].means;
            let relative = means.relative_score.map(|relative| format!(" ({relative:.1})"));
            Cell::labelled(
                figure(means.charged_score, 2) + &relative.unwrap_or_default(),
                means.charged_score,
            )
        });
    }
    (bands.len() > 1).then(|| table.finish())
}

pub(crate) fn split(split: &Split, comparison: &Comparison, medium: Medium) -> Table {
    let subject = comparison.subject;
    let is_abridged = medium == Medium::Text && comparison.runs.len() > MAX_RUNS_SHOWN;
    let mut rows: Vec<(&Group, &GroupFigures, &Totals)> = Vec::new();
    for group in &split.groups {
        let start = rows.len();
        let runs = group.runs.iter().zip(&comparison.runs).enumerate();
        let shown = runs.filter(|(at, (run, _))| {
            run.cases > 0 && (!is_abridged || *at == 0 || wins(group, run))
        });
        rows.extend(shown.map(|(_, (run, summary))| (group, run, &summary.totals)));
        if medium != Medium::Csv {
            rows[start..].sort_by_key(|(group, run, _)| !wins(group, run));
        }
    }
    let has_rivals = comparison.runs.len() > 1;
    let title = format!("By {}", split.variables.join(" and "));
    let mut table = TableBuilder::new(medium, title, "group", &rows);
    for (at, name) in split.variables.iter().enumerate() {
        table
            .column(shown(name).csv(name), Kind::Name, |(group, ..)| Cell::text(&group.labels[at]));
    }
    table
        .column(in_csv("from"), Kind::Figure, |(group, ..)| Cell::number(group.from, None))
        .column(in_csv("to"), Kind::Figure, |(group, ..)| Cell::number(group.to, None))
        .column(on_page("run").when(has_rivals).csv("run"), Kind::Name, |(_, run, _)| {
            Cell::text(&run.name)
        })
        .column(in_text("run").when(has_rivals), Kind::Name, |(.., run)| {
            Cell::text(if run.sweep.is_some() {
                run.settings_in_words()
            } else {
                run.short_label()
            })
        })
        .column(in_text("").page("winner"), Kind::Category, |(group, run, _)| {
            Cell::text(if wins(group, run) { "leads" } else { "" })
        })
        .column(in_csv("cases"), Kind::Figure, |(_, run, _)| Cell::count(run.cases))
        .column(in_csv("accepted"), Kind::Figure, |(_, run, _)| Cell::count(run.accepted))
        .column(shown("accepted"), Kind::Figure, |(_, run, _)| {
            Cell::labelled(format!("{}/{}", run.accepted, run.cases), Some(run.accepted as f64))
        });
    add_means(&mut table, &rows, subject, |(_, run, _)| run.means);
    table.column(
        in_text("mean ms").when(!has_rivals).page("mean ms").csv("wall_ms"),
        Kind::Figure,
        |(_, run, _)| Cell::number(run.mean_wall_ms, 1),
    );
    let left_out = counted(split.left_out, "input");
    table.notes(
        (split.left_out > 0)
            .then(|| format!("The groups leave out {left_out} that some run lacks.")),
    );
    table.notes(
        is_abridged
            .then(|| "Each group shows its winner and the first run. --csv has all runs.".into()),
    );
    let Some(first) = rows.iter().find_map(|(_, run, _)| run.difference) else {
        let note = "The runs have no input in common, so these means cannot be compared.";
        return table.notes(has_rivals.then(|| note.into())).finish();
    };
    let of_difference = |cell: fn(&Difference) -> Cell| {
        move |(_, run, _): &(&Group, &GroupFigures, &Totals)| {
            run.difference.as_ref().map(cell).unwrap_or_default()
        }
    };
    table
        .column(in_csv("baseline"), Kind::Name, |(_, run, _)| {
            Cell::text(run.baseline.clone().unwrap_or_default())
        })
        .column(
            in_csv("difference"),
            Kind::Change,
            of_difference(|it| Cell::number(Some(it.mean), None)),
        )
        .column(in_csv("low"), Kind::Change, of_difference(|it| Cell::number(it.low, None)))
        .column(in_csv("high"), Kind::Change, of_difference(|it| Cell::number(it.high, None)))
        .column(in_csv("winner"), Kind::Name, |(group, ..)| {
            Cell::text(group.winner.as_deref().unwrap_or_default())
        })
        .column(
            shown("gain"),
            Kind::Change,
            of_difference(|it| Cell::labelled(verdict::gain(it), Some(it.mean))),
        )
        .column(
            shown("interval"),
            Kind::Category,
            of_difference(|it| {
                let lacks_inputs = (it.outcome == Outcome::Unclear).then_some("too few inputs");
                Cell::text(verdict::interval(it).as_deref().or(lacks_inputs).unwrap_or_default())
            }),
        )
        .column(
            shown("verdict"),
            Kind::Prose,
            of_difference(|it| Cell::text(verdict::outcome(it)).toned(tone_of(it.outcome))),
        );
    let (name, baseline) =
        (figures::scoring_name(first.scoring), comparison.pairs[0].totals.1.label());
    let note = format!(
        "The gain is in {name}, against {baseline}. The intervals allow for the number of groups."
    );
    table.notes([note]).finish()
}

fn wins(group: &Group, run: &GroupFigures) -> bool {
    group.winner.as_ref() == Some(&run.name)
}
