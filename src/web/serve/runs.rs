//! The history page and the page of one run. Both update themselves when the recorded runs change.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::header::IF_NONE_MATCH;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::app::App;
use super::catalog::Catalog;
use super::context::Context;
use super::refusal::{Refusal, on_own_thread};
use super::shell::{Page, Tab};
use crate::arena::analysis::{Archive, Comparison, History, Ranking, Standing};
use crate::arena::report::table::Medium;
use crate::arena::report::{views, words};
use crate::arena::{Recorded, quoted};
use crate::text::printable;
use crate::web::pages::{self, Links, encoded};

#[derive(Deserialize)]
pub(super) struct ProblemChoice {
    problem: Option<String>,
}

/// Makes the page, unless the browser already has the current version. `query` is the part of the
/// address that changes the page's content.
pub(super) async fn live(
    app: Arc<App>,
    headers: HeaderMap,
    query: String,
    page: impl FnOnce(&Catalog, &Archive) -> Result<Page, Refusal> + Send + 'static,
) -> Result<Response, Refusal> {
    on_own_thread(move || {
        let listing = app.catalog.listing();
        let version = format!("{}{}", listing.version, encoded(&query));
        if headers.get(IF_NONE_MATCH).is_some_and(|tag| *tag == format!("\"{version}\"")) {
            return Ok(StatusCode::NOT_MODIFIED.into_response());
        }
        let archive = app.catalog.archive(&listing);
        Ok(page(&app.catalog, &archive)?.live(version).into_response())
    })
    .await
}

/// Returns the history that contains the run `name`, and the run's index in that history.
pub(super) fn place_of<'a>(
    archive: &'a Archive,
    name: &str,
) -> Result<(&'a History, usize), Refusal> {
    let found =
        archive.histories.iter().find_map(|history| Some((history, history.place_of(name)?)));
    found.ok_or_else(|| Refusal::not_found(format!("{name} has only just begun. Try again.")))
}

/// Returns the key that identifies a problem in a URL. The name alone may not be enough: two
/// problems can share it if their objectives differ, or if only one is built in.
fn problem_key(archive: &Archive, history: &History) -> String {
    let name = &history.subject.puzzle;
    let namesakes = archive.histories.iter().filter(|other| other.subject.puzzle == *name);
    if namesakes.count() > 1 { format!("{name}:{}", history.runs[0].name) } else { name.clone() }
}

fn history_address(archive: &Archive, history: &History) -> String {
    format!("/?problem={}", encoded(&problem_key(archive, history)))
}

pub(super) async fn history(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    choice: Result<Query<ProblemChoice>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Query(choice) = choice?;
    live(app, headers, String::new(), move |catalog, archive| {
        let is_chosen = |history: &&History| {
            choice.problem.as_ref().is_none_or(|key| *key == problem_key(archive, history))
        };
        let Some(history) = archive.histories.iter().find(is_chosen) else {
            if let Some(problem) = &choice.problem {
                return Err(Refusal::not_found(format!("There are no runs of {problem}.")));
            }
            let content = html! { (pages::damaged_runs(&archive.damaged)) (welcome(catalog)) };
            return Ok(Page::new("Runs", Tab::Runs, content));
        };
        let standing = history.standing(history.current());
        let runs = runs_of(catalog, history, &standing.places())?;
        let comparison = Comparison::of_first(&borrowed(&runs), history);
        let sweep = history.sweep_with(standing.run);
        let ranking = (!sweep.is_empty()).then(|| Ranking::of(history, &sweep));
        let other_run = || (0..history.runs.len()).rfind(|&other| other != standing.run);
        let content = html! {
            div #heading .heading {
                h1 { (printable(&history.subject.title)) }
                @if archive.histories.len() > 1 {
                    nav.tabs aria-label="Problems" {
                        @for other in by_title(archive) {
                            a href=(history_address(archive, other)) aria-current=[std::ptr::eq(other, history).then_some("page")] {
                                (printable(&other.subject.title))
                            }
                        }
                    }
                }
            }
            div #damages .stack { (pages::damaged_runs(&archive.damaged)) }
            div #figures { (pages::history_figures(history, &Links::App)) }
            div #unfinished .stack {
                (pages::caveats(&comparison.runs[0].totals, history.subject.objective))
                (pages::unfinished(&comparison.runs[0], &Links::App))
            }
            div #sweep .stack {
                @if let Some(ranking) = &ranking {
                    p.banner.plain { strong { "The latest sweep. " } (printable(&words::ranking::lines(ranking, history).join(" ").replace('`', ""))) }
                }
            }
            (standings(&comparison, &standing))
            @if let Some(baseline) = standing.places().get(1).copied().or_else(other_run) {
                (pair_form(history, standing.run, baseline))
            }
            (pages::main_table(&views::history(history, standing.run, Medium::Page), "runs", &Links::App))
        };
        Ok(Page::new(&history.subject.title, Tab::Runs, content))
    })
    .await
}

/// Returns the histories sorted by title, so that their order does not change as runs are added.
fn by_title(archive: &Archive) -> Vec<&History> {
    let mut histories: Vec<&History> = archive.histories.iter().collect();
    histories.sort_by_key(|history| &history.subject.title);
    histories
}

fn welcome(catalog: &Catalog) -> Markup {
    let root = printable(&catalog.root.to_string_lossy());
    let out = if root == "runs" {
        String::new()
    } else {
        format!(" --out {}", quoted(&format!("{root}/first")))
    };
    html! {
        section #welcome .card.welcome {
            h1 { "No runs yet" }
            p { "A run is a solver’s results on many inputs. Start one, and it appears here as it goes:" }
            pre { "gridwright run black-white --seeds 1-20 --time 1s" (out) }
            p { "That runs Gridwright’s own solver. For yours, add " code { "-- ./mine" } ". This page shows the runs in " code { (root) } "." }
            p { "Meanwhile, " a href="/puzzles" { "try the puzzles" } "." }
        }
    }
}

fn runs_of(
    catalog: &Catalog,
    history: &History,
    places: &[usize],
) -> Result<Vec<Arc<Recorded>>, Refusal> {
    places.iter().map(|&place| catalog.run(&history.runs[place].name)).collect()
}

fn borrowed(runs: &[Arc<Recorded>]) -> Vec<&Recorded> {
    runs.iter().map(Arc::as_ref).collect()
}

/// The verdict against each of the other runs in `comparison`.
fn standings(comparison: &Comparison, standing: &Standing) -> Markup {
    html! {
        div #conclusions .conclusions {
            @for (pair, other) in comparison.pairs.iter().zip(&comparison.runs[1..]) {
                (pages::conclusion(pair, &standing.role(other.place), Links::App.pair(pair.run, pair.baseline)))
            }
        }
    }
}

/// The form that picks two runs to compare.
pub(super) fn pair_form(history: &History, run: usize, baseline: usize) -> Markup {
    let choice = |name: &str, chosen: usize| {
        html! {
            select name=(name) {
                @for (place, run) in history.runs.iter().enumerate().rev() {
                    option value=(run.name) selected[place == chosen] {
                        @if let Some(number) = run.number { (number) " · " }
                        // The note goes first. Timestamp names differ only at the end, which a
                        // narrow screen cuts off.
                        @if let Some(note) = &run.note { (pages::brief(note)) " · " }
                        (printable(&run.name))
                    }
                }
            }
        }
    };
    html! {
        form #compare .row action="/compare" {
            label { span { "Run" } (choice("run", run)) }
            label { span { "Baseline" } (choice("baseline", baseline)) }
            button { "Compare" }
        }
    }
}

pub(super) async fn run(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Path(name): Path<String>,
    context: Result<Query<Context>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Query(context) = context?;
    live(app, headers, String::new(), move |catalog, archive| {
        let run = catalog.run(&name)?;
        let (history, place) = place_of(archive, &name)?;
        let standing = history.standing(place);
        let mut places = standing.places();
        let baseline = context.get("baseline");
        if let Some(chosen) = baseline.and_then(|it| history.place_of(it)).filter(|&it| it != place) {
            places.retain(|&other| other != chosen);
            places.insert(1, chosen);
        }
        let runs = runs_of(catalog, history, &places)?;
        let comparison = Comparison::of_first(&borrowed(&runs), history);
        let links = baseline.map_or(Links::App, Links::Beside);
        let summary = &comparison.runs[0];
        let content = html! {
            div #heading .heading { div {
                h1 {
                    span.parent { a href=(history_address(archive, history)) { (printable(&history.subject.title)) } " / " }
                    span.name { (pages::numbered(&history.runs[place])) }
                }
                @if let Some(note) = &run.manifest.origin.note { p.note tabindex="0" { (printable(note)) } }
            } }
            div #facts { (pages::run_facts(&run)) }
            @if let Some(tuning) = pages::tuning(&run) {
                (tuning)
            } @else {
                div #figures { (pages::run_figures(&comparison, summary, &links)) }
                div #unfinished .stack {
                    (pages::caveats(&summary.totals, history.subject.objective))
                    (pages::unfinished(summary, &Links::App))
                }
                (standings(&comparison, &standing))
                (pages::main_table(&views::cases(summary, &comparison), "cases", &Links::App))
            }
        };
        Ok(Page::new(&name, Tab::Runs, content))
    })
    .await
}
