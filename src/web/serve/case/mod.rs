//! A recorded case: its verdict, its replay or the scorer's picture, and its files.

mod pictures;
pub(super) mod replay;
mod side;
pub(super) mod texts;
mod walk;

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use tokio::time::timeout;

use self::replay::replay_data;
use self::side::{Side, title_of};
use super::app::App;
use super::catalog::{Catalog, index_of};
use super::context::Context;
use super::limits::PROMPT_REPLAY;
use super::refusal::{Refusal, on_own_thread};
use super::runs::place_of;
use super::shell::{Page, Tab};
use super::visualizer;
use crate::arena::Recorded;
use crate::arena::store::format::Verdict;
use crate::text::printable;
use crate::web::modules::{self, json_script};
use crate::web::pages::{brief, run_address};

pub(super) async fn page(
    State(app): State<Arc<App>>,
    Path((run, case)): Path<(String, String)>,
    context: Result<Query<Context>, QueryRejection>,
) -> Result<Page, Refusal> {
    let Query(context) = context?;
    // A replay that is ready in time is embedded in the page. Otherwise the script fetches it
    // later.
    let replay = timeout(PROMPT_REPLAY, replay_data(&app, run.clone(), case.clone())).await;
    let replay = replay.ok().and_then(Result::ok);
    on_own_thread(move || {
        let run = app.catalog.run(&run)?;
        let index = index_of(&run, &case)?;
        let case = run.manifest.cases.name(index);
        let own = run.records.get(&index).map(|record| Side::new(&run, record, &context));
        let puzzle = app.puzzle(&run.manifest.puzzle).ok();
        let puzzle = puzzle.filter(|_| own.is_some() && run.manifest.is_built_in());
        let visualizer = own.as_ref().and_then(|own| visualizer::address(&run, own.record));
        let content = html! {
            (heading(&app.catalog, &run, index, &context))
            @if let Some(own) = &own {
                (judged(&app.catalog, own, &context, html! {
                    @if puzzle.is_some() { div #player aria-busy="true" {} }
                    @if let Some(address) = &visualizer { (pictures::visualizer(own, address)) }
                }))
            } @else if let Some(unjudged) = run.unjudged.get(&index) {
                p.banner.unsure { strong { "Not judged. " } (printable(&unjudged.reason)) }
                (texts::texts(&run, &case, None))
            }
            @if let Some(replay) = &replay { (json_script("replay", replay)) }
        };
        let page = Page::new(&format!("Case {case} of {}", run.name), Tab::Runs, content);
        Ok(match puzzle {
            Some(it) => page.with_modules(&[&modules::of_puzzle(it.profile.name), "app/case.js"]),
            None if visualizer.is_some() => page.with_modules(&["app/visualizer.js"]),
            None => page,
        })
    })
    .await
}

/// The page of a case that has a verdict. `viewer` is its player or its visualiser.
fn judged(catalog: &Catalog, own: &Side, context: &Context, viewer: Markup) -> Markup {
    let Side { run, record, .. } = *own;
    let other = other_run(catalog, run, context);
    let baseline = other.as_ref().map(|other| match other {
        Ok(other) => own.beside(other, context),
        Err(refusal) => Err(refusal.message.clone()),
    });
    let beside = baseline.as_ref().and_then(|side| side.as_ref().ok());
    let graphics = html! {
        (viewer)
        (pictures::pictures(own, beside))
        (pictures::curves(own, beside))
    };
    let texts_first = texts::errors_come_first(record.verdict);
    html! {
        (own.facts())
        @if !record.detail.is_empty() {
            p #recorded .banner.bad { strong { (title_of(record.verdict)) ". " } (printable(&record.detail)) }
        }
        @match &baseline {
            Some(Ok(side)) => p #baseline .hint { "On the same input, " (side.caption()) (side.remarks()) },
            Some(Err(cause)) if context.other(&run.name).is_some() => {
                p #baseline .banner.unsure { strong { "No baseline. " } (printable(cause)) }
            },
            _ => {},
        }
        @if own.is_pruned() {
            p #pruned .banner.unsure {
                strong { "Pruned. " } "This case’s output, standard error, curves and picture have been deleted."
            }
        }
        @if !texts_first { (graphics) }
        (texts::texts(run, &record.case, Some(record.verdict)))
        @if texts_first { (graphics) }
    }
}

/// The run to show beside this one. By default it is the pinned run, or the run before.
fn other_run(
    catalog: &Catalog,
    run: &Recorded,
    context: &Context,
) -> Option<Result<Arc<Recorded>, Refusal>> {
    if let Some(name) = context.other(&run.name) {
        return (name != run.name).then(|| catalog.run(name));
    }
    let archive = catalog.archive(&catalog.listing());
    let (history, place) = place_of(&archive, &run.name).ok()?;
    let standing = history.standing(place);
    Some(catalog.run(&history.runs[standing.pinned.or(standing.previous)?].name))
}

fn heading(catalog: &Catalog, run: &Recorded, index: u64, context: &Context) -> Markup {
    let case = run.manifest.cases.name(index);
    // The filter and the order of a comparison do not apply to the run's own table.
    let of_run = match context.pair(&run.name).and(context.other(&run.name)) {
        Some(other) => &Context::default().with("baseline", other),
        None => context,
    };
    html! {
        div.heading.case-heading {
            h1 {
                span.parent { a href=(of_run.link(&run_address(&run.name))) { (printable(&run.name)) } " / " }
                (printable(&case))
                @match run.records.get(&index).map(|record| record.verdict) {
                    Some(Verdict::Accepted) => span.badge.good { "accepted" },
                    Some(verdict) => span.badge.bad { (verdict.words()) },
                    None => span.badge.unsure { "not judged" },
                }
                @if let Some(note) = &run.manifest.origin.note {
                    " " span.hint.wide { (brief(note)) }
                }
            }
            (walk::navigation(catalog, run, index, context))
        }
    }
}
