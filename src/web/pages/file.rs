//! The report as one self-contained page: the conclusions, the runs, and then case by case.

use std::path::Path;

use maud::{Markup, html};

use super::history::{damaged_runs, history_table, role_in, runs_table};
use super::links::Links;
use super::pair::{conclusion, pair_figures, pair_table};
use super::parts::brand;
use super::run::{case_table, run_facts, run_figures, unfinished};
use super::table::{Cell, Kind, TableOf};
use crate::arena::analysis::archive::Damaged;
use crate::arena::analysis::summary::{Summary, Totals};
use crate::arena::report::contents::Contents;
use crate::arena::report::section::Section;
use crate::arena::report::tables;
use crate::text::printable;
use crate::web::{document, modules};

pub(crate) const STYLE: &str = include_str!("../../../viewer/report/report.css");

/// The cases of so many runs are in the page, and of fewer if they would have more than
/// `MOST_CASES`, so that it stays light.
const MOST_RUNS: usize = 20;
const MOST_CASES: usize = 30_000;

/// Shows `contents`, and only names the `others`. `path` is where the page will be written.
pub(crate) fn page(
    contents: &Contents,
    others: &[Contents],
    damaged: &[Damaged],
    path: &Path,
) -> String {
    let comparison = &contents.comparison;
    let largest = comparison.runs.iter().map(|run| run.cases.len()).max().unwrap_or(0);
    let detailed = (MOST_CASES / largest.max(1)).clamp(2, MOST_RUNS);
    let runs = &comparison.runs[..detailed.min(comparison.runs.len())];
    let pairs = &comparison.pairs[..(detailed - 1).min(comparison.pairs.len())];
    let links = Links::from_file(path, runs.iter().map(|run| &*run.totals.name).collect());
    let title = printable(&comparison.subject.title);
    let left_out: Vec<&str> = others.iter().map(|it| &*it.comparison.subject.title).collect();
    let body = html! {
        header.masthead { div.brand { (brand()) } div {} }
        main {
            h1 { (title) }
            (conclusions(contents, pairs.len()))
            (damaged_runs(damaged))
            @if !left_out.is_empty() {
                p #left-out .hint {
                    "The runs of other problems are left out: " (printable(&left_out.join(", "))) "."
                }
            }
            (overview(contents, &links))
            @for (number, section) in (1..).zip(contents.topic_sections().into_iter().chain(tables::by_size(comparison))) {
                (section_table(&section, &links, &format!("table-{number}")))
            }
            @for (number, pair) in (1..).zip(pairs) {
                details.part id={ "pair-" (number) } open[number == 1] {
                    summary { (printable(pair.run)) span.parent { " against baseline " } (printable(pair.baseline)) }
                    div.stack {
                        (pair_figures(comparison, pair))
                        (pair_table(comparison, pair, &links, &format!("seeds-{number}")))
                    }
                }
            }
            @for (number, run) in (1..).zip(runs) {
                details.part id={ "run-" (number) } open[comparison.runs.len() == 1] {
                    summary {
                        (printable(&run.totals.name))
                        @if let Some(note) = &run.totals.note { span.hint { (printable(note)) } }
                    }
                    div.stack {
                        (run_facts(run.run))
                        (run_figures(comparison, run, &links))
                        (unfinished(run, &links))
                        (case_table(comparison, run, &links, &format!("cases-{number}")))
                    }
                }
            }
            p.hint {
                @if runs.len() < comparison.runs.len() {
                    "This page has the cases of the first " (runs.len()) " runs. "
                }
                code { "gridwright serve" } " shows every run, and replays its cases."
            }
        }
        (modules::inline(&["report/masthead.js", "report/start.js"]))
    };
    document::document(&format!("{title}: run report"), STYLE, body)
}

/// The first `linked` pairs have a section in the page.
fn conclusions(contents: &Contents, linked: usize) -> Markup {
    let comparison = &contents.comparison;
    let sentences = if comparison.pairs.is_empty() {
        contents.conclusions()
    } else {
        contents.ranking.iter().map(|ranking| ranking.conclusion.clone()).collect()
    };
    let fails = |run: &Summary| run.totals.failed() > 0;
    let is_failing = contents.ranking.is_none() && comparison.runs.iter().any(fails);
    let other = |at: usize| match contents.history {
        Some((_, standing)) => role_in(standing, standing.places()[at + 1]),
        None => comparison.pairs[at].baseline,
    };
    html! {
        div.conclusions {
            @for sentence in sentences {
                section.banner.conclusion.(if is_failing { "bad" } else { "plain" }) {
                    h2 { strong { (printable(&sentence)) } }
                }
            }
            @for (at, pair) in comparison.pairs.iter().enumerate() {
                (conclusion(pair, other(at), (at < linked).then(|| format!("#pair-{}", at + 1))))
            }
        }
    }
}

fn overview(contents: &Contents, links: &Links) -> Markup {
    let comparison = &contents.comparison;
    match contents.history {
        Some((history, _)) => history_table(history, links),
        None if comparison.runs.len() == 1 => html! {},
        None => {
            let runs: Vec<(usize, &Totals)> =
                (1..).zip(comparison.runs.iter().map(|run| &run.totals)).collect();
            let objective = comparison.subject.objective;
            runs_table(&runs, objective, comparison.has_relative_scores, false, links)
        }
    }
}

/// A table that the terminal shows too.
fn section_table(section: &Section, links: &Links, id: &str) -> Markup {
    let Some((heading, rows)) = section.rows.split_first() else { return html! {} };
    let mut table = TableOf::new("row", rows);
    for (column, name) in heading.iter().enumerate() {
        let kind = match column {
            0 => Kind::Name,
            _ if section.is_numeric(column) => Kind::Figure,
            _ => Kind::Category,
        };
        table.column(if name.is_empty() { "place" } else { name }, kind, |row| {
            let first_figure = row[column].split([' ', '/']).next().unwrap_or_default();
            let link = links.run(&row[column]).filter(|_| name == "run");
            Cell::text(&row[column]).valued(first_figure.parse().ok()).linked(link)
        });
    }
    let is_ranking = heading[0].is_empty();
    let title = format!("{}{}", if is_ranking { "Ranking: " } else { "" }, section.title);
    html! {
        (table.markup(id, &title, true))
        @for note in &section.notes { p.hint { (note) } }
    }
}
