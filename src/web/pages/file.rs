//! The report as one self-contained page: the conclusions, the runs, and then case by case.

use maud::{Markup, html};

use super::history::damaged_runs;
use super::links::Links;
use super::pair::{conclusion, pair_figures};
use super::parts::{brand, brief, numbered};
use super::run::{caveats, run_facts, run_figures, unfinished};
use super::table::side_table;
use crate::arena::analysis::archive::Damaged;
use crate::arena::analysis::summary::Summary;
use crate::arena::analysis::{Comparison, Reading};
use crate::arena::report::table::Medium;
use crate::arena::report::{Contents, views};
use crate::arena::{Error, Recorded};
use crate::text::printable;
use crate::web::{document, modules};

pub(crate) const STYLE: &str = include_str!("../../../viewer/report/report.css");

/// The maximum number of runs whose cases the page includes.
const MAX_RUNS: usize = 20;
/// The page includes fewer runs, but at least two, if their cases would exceed this total.
const MAX_CASES: usize = 30_000;

/// Reads the latest of the history's runs that the report's verdicts are not about.
fn further_runs(
    contents: &Contents,
    count: usize,
    reading: &Reading,
) -> Result<Vec<Recorded>, Error> {
    let Contents { history, comparison, standing, .. } = contents;
    let is_further = |place: &&usize| comparison.runs.iter().all(|run| run.place != **place);
    let places = history.listed.iter().rev().filter(is_further).filter(|_| standing.is_some());
    let mut runs = Vec::new();
    for &place in places.take(count) {
        runs.extend(reading.load(&history.runs[place].folders)?.into_iter().next());
    }
    Ok(runs)
}

/// Returns the report on the problem in `contents`. For `others`, it lists only the titles.
pub(crate) fn page(
    contents: &Contents,
    others: &[Contents],
    damaged: &[Damaged],
    reading: &Reading,
) -> Result<String, Error> {
    let Contents { comparison, history, .. } = contents;
    let (all_runs, largest) = match contents.standing {
        Some(_) => (
            history.listed.len(),
            history.listed.iter().map(|&run| history.runs[run].recorded).max(),
        ),
        None => (comparison.runs.len(), comparison.runs.iter().map(|run| run.cases.len()).max()),
    };
    let detailed = (MAX_CASES / largest.unwrap_or(0).max(1)).clamp(2, MAX_RUNS);
    let further = further_runs(contents, detailed.saturating_sub(comparison.runs.len()), reading)?;
    let further = Comparison::unpaired(&Vec::from_iter(&further), history);
    let runs =
        [comparison, &further].into_iter().flat_map(|of| of.runs.iter().map(move |run| (run, of)));
    let runs = Vec::from_iter(runs.take(detailed));
    let pairs = &comparison.pairs[..(detailed - 1).min(comparison.pairs.len())];
    let links = Links::File(runs.iter().map(|(run, _)| &*run.totals.name).collect());
    let title = printable(&comparison.subject.title);
    let left_out: Vec<&str> = others.iter().map(|it| &*it.comparison.subject.title).collect();
    let body = html! {
        header.masthead { div.brand { (brand()) } div {} }
        main {
            h1 { (title) }
            @if let Some(note) = contents.filter_note() { p.banner.unsure { (printable(&note.replace('`', ""))) } }
            (conclusions(contents, pairs.len()))
            @if let Some(pair) = comparison.pairs.first() { (caveats(pair.totals.0, comparison.subject.objective)) }
            (damaged_runs(damaged))
            @if !left_out.is_empty() {
                p #left-out .hint {
                    "The runs of other problems are left out: " (printable(&left_out.join(", "))) "."
                }
            }
            (overview(contents, &links))
            @for (number, table) in (1..).zip(contents.topic_tables(Medium::Page).into_iter().chain(views::by_size(comparison, Medium::Page))) {
                (side_table(&table, &format!("table-{number}"), &links))
            }
            @for (number, pair) in (1..).zip(pairs) {
                details.part id={ "pair-" (number) } open[number == 1] {
                    summary { (printable(pair.run)) span.parent { " against baseline " } (printable(pair.baseline)) }
                    div.stack {
                        (pair_figures(comparison.subject, pair))
                        (side_table(&views::seed_by_seed(comparison, pair), &format!("seeds-{number}"), &links))
                    }
                }
            }
            @for (number, &(run, comparison)) in (1..).zip(&runs) {
                details.part id={ "run-" (number) } open[number == 1 && pairs.is_empty()] {
                    summary {
                        (numbered(&run.totals))
                        @if let Some(note) = &run.totals.note { span.hint { (brief(note)) } }
                    }
                    div.stack {
                        @if let Some(note) = run.totals.note.as_ref().filter(|note| brief(note) != printable(note)) {
                            p.note tabindex="0" { (printable(note)) }
                        }
                        (run_facts(run.run))
                        (run_figures(comparison, run, &links))
                        (caveats(&run.totals, comparison.subject.objective))
                        (unfinished(run, &links))
                        (side_table(&views::cases(run, comparison), &format!("cases-{number}"), &links))
                    }
                }
            }
            p #not-included .hint {
                "This page leaves out the inputs, outputs, pictures and sources"
                @if runs.len() < all_runs { ", and has the cases of only " (runs.len()) " of the " (all_runs) " runs" }
                ". Where the runs are kept, " code { "gridwright serve" } " shows everything."
            }
        }
        (modules::inline(&["report/masthead.js", "report/start.js"]))
    };
    Ok(document::document(&format!("{title}: run report"), STYLE, body))
}

/// The first `linked` pairs have a section in the page.
fn conclusions(contents: &Contents, linked: usize) -> Markup {
    let comparison = &contents.comparison;
    let pairs = if contents.is_only_ranked() { &[][..] } else { &comparison.pairs };
    let mut sentences =
        Vec::from_iter(contents.ranking.as_ref().map(|_| contents.ranking_lines().join(" ")));
    if pairs.is_empty() && !contents.is_only_ranked() {
        sentences.extend(contents.standing_lines());
    }
    let fails = |run: &Summary| run.totals.failed() > 0;
    let is_failing = contents.ranking.is_none() && comparison.runs.iter().any(fails);
    html! {
        div.conclusions {
            @for sentence in sentences {
                section.banner.conclusion.(if is_failing { "bad" } else { "plain" }) {
                    h2 { strong { (printable(&sentence.replace('`', ""))) } }
                }
            }
            @for (at, pair) in pairs.iter().enumerate() {
                (conclusion(pair, &contents.role(pair), (at < linked).then(|| format!("#pair-{}", at + 1))))
            }
        }
    }
}

fn overview(contents: &Contents, links: &Links) -> Markup {
    let table = match contents.standing {
        Some(standing) => views::history(contents.history, standing.run, Medium::Page),
        None if contents.comparison.runs.len() == 1 => return html! {},
        None => views::overview(&contents.comparison, Medium::Page),
    };
    side_table(&table, "runs", links)
}
