//! Scores by board size, and by any variable.

use super::add_means;
use super::pair::{outcome_in_words, tone_of};
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::split::{Group, GroupFigures, Split};
use crate::arena::report::figures::{self, figure};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder, in_csv, shown};
use crate::arena::stats::paired::Difference;
use crate::arena::store::format::Objective;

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
    let rows: Vec<(&Group, &GroupFigures)> = (split.groups.iter())
        .flat_map(|group| group.runs.iter().map(move |run| (group, run)))
        .filter(|(_, run)| run.cases > 0)
        .collect();
    let title = format!("By {}", split.variables.join(" and "));
    let mut table = TableBuilder::new(medium, title, "group", &rows);
    for (at, name) in split.variables.iter().enumerate() {
        table.column(shown(name).csv(name), Kind::Name, |(group, _)| Cell::text(&group.labels[at]));
    }
    table
        .column(in_csv("from"), Kind::Figure, |(group, _)| Cell::number(group.from, None))
        .column(in_csv("to"), Kind::Figure, |(group, _)| Cell::number(group.to, None))
        .column(shown("run").when(comparison.runs.len() > 1).csv("run"), Kind::Name, |(_, run)| {
            Cell::text(&run.name)
        })
        .column(in_csv("cases"), Kind::Figure, |(_, run)| Cell::count(run.cases))
        .column(in_csv("accepted"), Kind::Figure, |(_, run)| Cell::count(run.accepted))
        .column(shown("accepted"), Kind::Figure, |(_, run)| {
            Cell::labelled(format!("{}/{}", run.accepted, run.cases), Some(run.accepted as f64))
        });
    add_means(&mut table, &rows, subject, |(_, run)| run.means);
    table.column(shown("mean ms").csv("wall_ms"), Kind::Figure, |(_, run)| {
        Cell::number(run.mean_wall_ms, 1)
    });
    let Some(first) = rows.iter().find_map(|(_, run)| run.difference) else {
        return table.finish();
    };
    let of_difference = |cell: fn(&Difference, Objective) -> Cell| {
        move |(_, run): &(&Group, &GroupFigures)| {
            run.difference.map_or_else(Cell::default, |it| cell(&it, subject.objective))
        }
    };
    table
        .column(in_csv("baseline"), Kind::Name, |(_, run)| {
            Cell::text(run.baseline.clone().unwrap_or_default())
        })
        .column(
            in_csv("difference"),
            Kind::Change,
            of_difference(|it, _| Cell::number(Some(it.mean), None)),
        )
        .column(in_csv("low"), Kind::Change, of_difference(|it, _| Cell::number(it.low, None)))
        .column(in_csv("high"), Kind::Change, of_difference(|it, _| Cell::number(it.high, None)))
        .column(
            shown("difference"),
            Kind::Change,
            of_difference(|it, objective| {
                Cell::labelled(figures::change(it, objective), Some(it.mean))
            }),
        )
        .column(
            shown("interval"),
            Kind::Category,
            of_difference(|it, objective| {
                Cell::text(figures::interval(it, objective).unwrap_or("too few differences".into()))
            }),
        )
        .column(
            shown("verdict"),
            Kind::Prose,
            of_difference(|it, _| Cell::text(outcome_in_words(it)).toned(tone_of(it.outcome))),
        );
    let baseline = comparison.pairs[0].baseline;
    let name = figures::mean_name(first.scoring, subject.objective);
    table.notes([format!("The difference is in {name}, against {baseline} on the same inputs. The intervals allow for the number of groups.")]).finish()
}
