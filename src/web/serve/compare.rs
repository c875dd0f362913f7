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
use super::refusal::Refusal;
use super::runs::{live, pair_form, place_of};
use super::shell::{Page, Tab};
use crate::arena::Recorded;
use crate::arena::analysis::{Archive, Comparison, Filter, Split};
use crate::arena::report::table::{Medium, Table};
use crate::arena::report::views;
use crate::arena::store::sources;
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

fn compare(catalog: &Catalog, archive: &Archive, choice: &Choice) -> Result<Page, Refusal> {
    let Choice { run, baseline, .. } = choice;
    let runs = [catalog.run(run)?, catalog.run(baseline)?];
    if !runs[0].manifest.is_same_problem(&runs[1].manifest) {
        return Err(Refusal::unusable(format!("{run} and {baseline} are of different problems.")));
    }
    let (history, place) = place_of(archive, run)?;
    let (_, baseline_place) = place_of(archive, baseline)?;
    let standing = history.standing(place);
    let whole = Comparison::of_standing(&[&runs[0], &runs[1]], history, &standing);
    let seeds = views::seed_by_seed(&whole, &whole.pairs[0]);
    let filtered = filtered_runs(&whole, &seeds, &choice.filter);
    let part = filtered
        .as_ref()
        .map(|[own, other]| Comparison::of_standing(&[own, other], history, &standing));
    let comparison = part.as_ref().unwrap_or(&whole);
    let pair = &comparison.pairs[0];
    let varies = |name: &&String| Split::of(&whole, name).is_ok_and(|split| split.groups.len() > 1);
    let by = whole.variables.iter().find(|name| **name == choice.by);
    let by = by.or_else(|| whole.variables.iter().take(8).find(varies));
    let split = by.and_then(|name| Split::of(comparison, name).ok());
    let grouping = html! {
        @if whole.variables.len() > 1 {
            label { span { "Group by" } select name="by" {
                @for name in whole.variables.iter().take(100) {
                    option value=(name) selected[Some(name) == by] { (printable(name)) }
                }
            } }
        }
    };
    let content = html! {
        div #heading .heading { h1 {
            a.name href=(run_address(run)) { (printable(run)) }
            span.parent { " against baseline " }
            a.name href=(run_address(baseline)) { (printable(baseline)) }
        } }
        div #filtered .stack {
            @if part.is_some() {
                p.banner.unsure {
                    strong { "Filtered. " } "The verdict and the figures cover only the "
                    (counted(pair.common, "input")) " that match " code { (printable(&choice.filter)) } "."
                }
            }
        }
        div #conclusions .conclusions { (pages::conclusion(pair, baseline, None)) }
        div #figures { (pages::pair_figures(comparison.subject, pair)) }
        (pair_form(history, place, baseline_place, grouping))
        (pages::main_table(&seeds, "seeds", &Links::App))
        div #groups-part .stack {
            @if let Some(split) = &split {
                (pages::side_table(&views::split(split, comparison, Medium::Page), "groups", &Links::App))
            }
        }
        (source_diff(&runs[1], &runs[0]))
    };
    Ok(Page::new(&format!("{run} against {baseline}"), Tab::Runs, content))
}

/// Returns both runs with only the inputs that match the filter. Returns `None` if all inputs
/// match, or if the filter is invalid.
fn filtered_runs(whole: &Comparison, seeds: &Table, filter: &str) -> Option<[Recorded; 2]> {
    let filter: Filter = filter.parse().ok()?;
    filter
        .check_names(&seeds.columns.iter().map(|it| it.name.as_str()).collect::<Vec<_>>())
        .ok()?;
    let matches = seeds.matches(&filter);
    let shown = whole.pairs[0].cases.iter().zip(&matches).filter(|(_, is_shown)| **is_shown);
    let inputs: HashSet<&str> =
        shown.map(|(both, _)| both.own.record.input_sha1.as_str()).collect();
    let part = |place: usize| {
        let mut run = whole.runs[place].run.clone();
        run.records.retain(|_, record| inputs.contains(record.input_sha1.as_str()));
        Recorded { all_variables: Some(whole.variables.clone()), ..run }
    };
    matches.contains(&false).then(|| [part(0), part(1)])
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
            @match sources::diff(from, to) {
                Err(error) => p.hint { (printable(&error.to_string())) },
                Ok(diff) if diff.is_empty() => p.hint { "The sources and the variables are the same." },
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
