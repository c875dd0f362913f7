//! The comparison as one self-contained page, with no script.

use super::plot::{MARKS, Point, scatter};
use super::tables::{case_table, sections};
use super::{Case, Comparison, Section};
use crate::render::{document, escape};
use crate::text::printable;

/// The most points or rows shown for one run, so that the page stays light.
const MOST_CASES: usize = 2000;

pub(crate) fn html(comparison: &Comparison) -> String {
    let mut parts: Vec<String> = sections(comparison).iter().map(section).collect();
    parts.insert(1 + comparison.pairs.len(), plots(comparison));
    for run in &comparison.runs {
        let shown = &run.cases[..run.cases.len().min(MOST_CASES)];
        let table = case_table(
            format!("{} of {} cases of {}", shown.len(), run.totals.recorded, run.totals.name),
            shown,
            comparison,
        );
        parts.push(format!(
            "<details class=\"card\"><summary>{}</summary>{}</details>",
            escape(&table.title),
            contents(&table)
        ));
    }
    let body = format!(
        "<header><h1>Run report</h1></header><main class=\"report\">{}</main>",
        parts.join("\n")
    );
    document(
        &format!("{}: run report", comparison.subject.title),
        include_str!("../../../viewer/report.css"),
        &body,
    )
}

fn section(section: &Section) -> String {
    format!(
        "<section class=\"card\"><h2>{}</h2>{}</section>",
        escape(&section.title),
        contents(section)
    )
}

fn contents(section: &Section) -> String {
    let numeric: Vec<bool> = (0..section.rows.first().map_or(0, Vec::len))
        .map(|column| section.is_numeric(column))
        .collect();
    let mut html = String::from("<div class=\"scroll\"><table>");
    for (index, row) in section.rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        html += "<tr>";
        for (cell, &is_numeric) in row.iter().zip(&numeric) {
            html += &format!(
                "<{tag}{}>{}</{tag}>",
                if is_numeric { " class=\"figure\"" } else { "" },
                escape(cell)
            );
        }
        html += "</tr>";
    }
    html += "</table></div>";
    section.notes.iter().fold(html, |html, note| html + &format!("<p>{}</p>", escape(note)))
}

fn plots(comparison: &Comparison) -> String {
    let is_scored = comparison.subject.cost_name.is_some();
    let x_name = if is_scored { "board size" } else { "case" };
    let point = |series: usize, record: &crate::arena::record::Record, y: f64| Point {
        series,
        x: if is_scored { record.size as f64 } else { record.index as f64 + 1.0 },
        y,
        label: printable(&format!(
            "{}, case {}: {y:.2}",
            comparison.runs[series].totals.name, record.case
        )),
    };
    let of_cases = |title: &str, value: fn(&Case) -> Option<f64>| {
        let runs = comparison.runs.iter().enumerate();
        let cases =
            runs.flat_map(|(series, run)| thinned(&run.cases).map(move |case| (series, case)));
        scatter(
            title,
            x_name,
            &cases
                .filter_map(|(series, case)| Some(point(series, case.record, value(case)?)))
                .collect::<Vec<_>>(),
        )
    };
    let pairs = comparison.pairs.iter().zip(1..);
    let gaps: Vec<Point> = pairs
        .flat_map(|(pair, series)| {
            thinned(&pair.cases).map(move |case| {
                point(series, case.own.record, case.own.record.score - case.baseline.record.score)
            })
        })
        .collect();
    let legend = comparison.runs.iter().enumerate().map(|(series, run)| {
        format!(
            "<span><b class=\"series{}\">{}</b> {}</span>",
            series % 5,
            MARKS[series % MARKS.len()],
            escape(&printable(&run.totals.name))
        )
    });
    let figures = [
        of_cases("Score", |case| Some(case.record.score)),
        of_cases("Relative score", |case| case.relative_score),
        scatter("Score less that of the first run", x_name, &gaps),
        of_cases("Wall time, ms", |case| Some(case.record.wall_ms)),
    ];
    format!(
        "<section class=\"card\"><p class=\"legend\">{}</p><div class=\"plots\">{}</div></section>",
        legend.collect::<String>(),
        figures.concat()
    )
}

fn thinned<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(MOST_CASES).max(1))
}
