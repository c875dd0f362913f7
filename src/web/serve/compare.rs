//! The page that compares two runs: the verdict, the results by seed and by group, and the source
//! diff.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;

use super::app::App;
use super::catalog::Catalog;
use super::context::Context;
use super::refusal::Refusal;
use super::runs::{live, pair_form, place_of};
use super::shell::{Page, Tab};
use crate::arena::Recorded;
use crate::arena::analysis::reading::narrowed;
use crate::arena::analysis::{Archive, Comparison, Filter, Split};
use crate::arena::report::table::{Medium, Table};
use crate::arena::report::views;
use crate::arena::store::diff::{diff, sameness};
use crate::text::{counted, printable};
use crate::web::pages::{self, Links, run_address};

const MAX_DIFF_LINES: usize = 2000;

#[derive(Deserialize)]
pub(super) struct Choice {
    run: String,
    baseline: String,
    /// The variable to group by.
    #[serde(default)]
    by: String,
    /// The filter of the table of seeds. The verdict covers only the inputs that match.
    #[serde(default)]
    filter: String,
}

pub(super) async fn page(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    choice: Result<Query<Choice>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Query(choice) = choice.map_err(|rejection| {
        let usage = "A comparison needs two runs: /compare?run=RUN&baseline=RUN.";
        Refusal::new(rejection.status(), usage)
    })?;
    let query = format!("{} {}", choice.by, choice.filter);
    live(app, headers, query, move |catalog, archive| compare(catalog, archive, &choice)).await
}

fn runs_of(catalog: &Catalog, [run, baseline]: [&str; 2]) -> Result<[Arc<Recorded>; 2], Refusal> {
    let runs = [catalog.run(run)?, catalog.run(baseline)?];
    if !runs[0].manifest.is_same_problem(&runs[1].manifest) {
        return Err(Refusal::unusable(format!("{run} and {baseline} are of different problems.")));
    }
    Ok(runs)
}

/// The table of seeds of the page that compares a run with a baseline.
pub(super) fn seed_table(
    catalog: &Catalog,
    archive: &Archive,
    names: [&str; 2],
) -> Result<Table, Refusal> {
    let runs = runs_of(catalog, names)?;
    let whole = Comparison::of_first(&[&runs[0], &runs[1]], place_of(archive, names[0])?.0);
    Ok(views::seed_by_seed(&whole, &whole.pairs[0]))
}

fn compare(catalog: &Catalog, archive: &Archive, choice: &Choice) -> Result<Page, Refusal> {
    let Choice { run, baseline, .. } = choice;
    let runs = runs_of(catalog, [run, baseline])?;
    let (history, place) = place_of(archive, run)?;
    let (_, baseline_place) = place_of(archive, baseline)?;
    let whole = Comparison::of_first(&[&runs[0], &runs[1]], history);
    let seeds = views::seed_by_seed(&whole, &whole.pairs[0]);
    let matches = seeds.matches(&choice.filter);
    let is_mistaken = matches.is_none() && !choice.filter.trim().is_empty();
    let matches = matches.filter(|matches| matches.contains(&false));
    let has_no_match = matches.as_ref().is_some_and(|matches| !matches.contains(&true));
    let filtered = matches.map(|matches| Filtered::new(catalog, &whole, &matches));
    let part = filtered.as_ref().map(Filtered::comparison).transpose()?;
    let comparison = part.as_ref().unwrap_or(&whole);
    let pair = &comparison.pairs[0];
    let varies = |name: &&String| {
        let mut values = whole.pairs[0].cases.iter().map(|both| both.own.variable(name));
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    let by = whole.variables.iter().find(|name| **name == choice.by);
    let by = by.or_else(|| whole.variables.iter().find(varies));
    let split = by.filter(|_| !has_no_match).and_then(|name| Split::of(comparison, name).ok());
    let is_about_inputs = is_about_inputs(&choice.filter, &whole.variables);
    // A run's own table has the variables too, but not this table's other columns.
    let context =
        Context::default().with("filter", if is_about_inputs { &choice.filter } else { "" });
    let link = |run: &str, other: &str| context.with("baseline", other).link(&run_address(run));
    let content = html! {
        div #heading .heading {
            h1 {
                a.name href=(link(run, baseline)) { (pages::numbered(&history.runs[place])) }
                span.parent { " against baseline " }
                a.name href=(link(baseline, run)) { (pages::numbered(&history.runs[baseline_place])) }
            }
            nav.contents aria-label="On this page" {
                @if split.is_some() { a href="#grouping" { "Groups" } }
                @if !seeds.rows.is_empty() { a href="#seeds" { "Seeds" } }
                a href="#sources" { "Source diff" }
            }
        }
        div #unfinished .stack { @for run in &whole.runs { (pages::unfinished(run, &Links::App)) } }
        @if is_mistaken {
            p #filtered .banner.unsure {
                strong { "Not filtered. " } code { (printable(&choice.filter)) } " has a mistake, which "
                a href="#seeds" { "the table of seeds" } " names. The verdict covers all inputs."
            }
        }
        @if has_no_match {
            p #filtered .banner.unsure { strong { "No input matches " } code { (printable(&choice.filter)) } "." }
        } @else {
            @if part.is_some() {
                p #filtered .banner.unsure {
                    strong { "Filtered. " } "The verdict, the figures and the groups cover only the "
                    (counted(pair.common, "input")) " matching " code { (printable(&choice.filter)) } "."
                    @if !is_about_inputs { " Inputs that are picked by their results cannot show which run is better." }
                }
            }
            div #conclusions .conclusions { (pages::conclusion(pair, baseline, None)) }
            div #figures { (pages::pair_figures(comparison.subject, pair)) }
        }
        div #caveats .stack {
            @for run in &whole.runs { (pages::caveats(&run.totals, history.subject.objective)) }
        }
        (pair_form(history, place, baseline_place))
        @if let Some(split) = &split {
            div #grouping {
                label { span { "Group by" } select name="by" autocomplete="off" {
                    @for name in whole.variables.iter().take(100) {
                        option value=(name) selected[Some(name) == by] { (printable(name)) }
                    }
                } }
                (pages::side_table(&views::split(split, comparison, Medium::Page), "groups", &Links::App))
            }
        }
        (pages::main_table(&seeds, "seeds", &Links::App))
        (source_diff(&runs[1], &runs[0]))
    };
    let page = Page::new(&format!("{run} against {baseline}"), Tab::Runs, content);
    Ok(page.with_modules(&["app/compare.js"]))
}

/// Both runs and their folder, with only the inputs that match. The folder is narrowed too, because
/// a verdict depends on which run is the best on those inputs.
struct Filtered {
    runs: [Recorded; 2],
    archive: Archive,
}

impl Filtered {
    fn new(catalog: &Catalog, whole: &Comparison, matches: &[bool]) -> Self {
        let shown = whole.pairs[0].cases.iter().zip(matches).filter(|(_, is_shown)| **is_shown);
        let inputs: HashSet<&str> =
            shown.map(|(both, _)| both.own.record.input_sha1.as_str()).collect();
        let narrow =
            |place: usize| narrowed(whole.runs[place].run.clone(), |it| inputs.contains(it));
        Self { runs: [0, 1].map(narrow), archive: catalog.archive_of_inputs(&inputs) }
    }

    fn comparison(&self) -> Result<Comparison<'_>, Refusal> {
        let [own, other] = &self.runs;
        // Either run may have been removed since the page began.
        place_of(&self.archive, &other.name)?;
        Ok(Comparison::of_first(&[own, other], place_of(&self.archive, &own.name)?.0))
    }
}

fn is_about_inputs(filter: &str, variables: &[String]) -> bool {
    let names = Vec::from_iter(variables.iter().map(String::as_str).chain(["case"]));
    filter.parse::<Filter>().is_ok_and(|it| !it.has_words() && it.check_names(&names).is_ok())
}

fn source_diff(from: &Recorded, to: &Recorded) -> Markup {
    let class = |line: &str| match line.as_bytes() {
        [b'@', b'@', ..] | [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => "plain",
        [b'+', ..] => "good",
        [b'-', ..] => "bad",
        _ => "",
    };
    html! {
        section #sources .card {
            h2 { "What changed in the source" }
            @match diff(from, to) {
                Err(error) => p.hint { (printable(&error.to_string())) },
                Ok(diff) if diff.is_empty() => p.hint { (sameness(from, to)) },
                Ok(diff) => {
                    pre.diff tabindex="0" {
                        @for line in diff.lines().take(MAX_DIFF_LINES) { span class=(class(line)) { (line) "\n" } }
                    }
                    @if diff.lines().nth(MAX_DIFF_LINES).is_some() {
                        p.hint { "These are the first " (MAX_DIFF_LINES) " lines. " code { "gridwright history diff" } " prints all." }
                    }
                }
            }
        }
    }
}
