//! A recorded case: its verdict, its replay or the scorer's picture, and its files.

use std::path::Path;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{self, Query, State};
use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;
use tokio::time::timeout;

use super::app::App;
use super::catalog::Catalog;
use super::files::{self, Excerpt};
use super::limits::{EXCERPT_BYTES, PROMPT_REPLAY};
use super::pictures::{self, Side};
use super::refusal::{Refusal, on_own_thread};
use super::replay::replay_data;
use super::runs::place_of;
use super::shell::{Page, Tab};
use super::visualizer;
use crate::arena::Recorded;
use crate::arena::analysis::{Comparison, Filter};
use crate::arena::report::views;
use crate::arena::store::format::Verdict;
use crate::text::{counted, printable};
use crate::web::document::json_script;
use crate::web::modules;
use crate::web::pages::{case_address, case_facts, encoded, run_address};

/// The browser lays out a text of more bytes than this only when it is scrolled into view.
const LONG_BYTES: usize = 4 << 10;

pub(super) type Address = extract::Path<(String, String)>;

/// The query parameters that carry over from the page that the user came from.
#[derive(Deserialize)]
pub(super) struct Context {
    /// The filter of the run's table, which Previous and Next follow.
    #[serde(default)]
    filter: String,
    /// The run to show beside this one. By default it is the pinned run, or the run before.
    baseline: Option<String>,
}

impl Context {
    fn query(&self) -> String {
        let filter = Some(&self.filter)
            .filter(|filter| !filter.is_empty())
            .map(|it| format!("filter={}", encoded(it)));
        let parts: Vec<String> = filter
            .into_iter()
            .chain(self.baseline.iter().map(|it| format!("baseline={}", encoded(it))))
            .collect();
        if parts.is_empty() { String::new() } else { format!("?{}", parts.join("&")) }
    }

    fn baseline(&self, catalog: &Catalog, run: &Recorded) -> Option<Arc<Recorded>> {
        if let Some(name) = &self.baseline {
            return catalog.run(name).ok().filter(|other| other.name != run.name);
        }
        let archive = catalog.archive(&catalog.listing());
        let (history, place) = place_of(&archive, &run.name).ok()?;
        let standing = history.standing(place);
        catalog.run(&history.runs[standing.pinned.or(standing.previous)?].name).ok()
    }

    /// Returns the indices of the cases that Previous and Next go through, in order.
    fn cases(&self, catalog: &Catalog, run: &Recorded) -> Vec<u64> {
        let mut indices: Vec<u64> =
            run.records.keys().chain(run.unjudged.keys()).copied().collect();
        if let Ok(filter) = self.filter.parse::<Filter>()
            && let Ok((history, _)) = place_of(&catalog.archive(&catalog.listing()), &run.name)
        {
            let comparison = Comparison::unpaired(&[run], history);
            let mut matches =
                views::cases(&comparison.runs[0], &comparison).matches(&filter).into_iter();
            indices.retain(|_| matches.next() == Some(true));
        }
        indices.sort_unstable();
        indices
    }
}

/// Returns the index of a case. Fails unless the case has a verdict or is recorded as not judged.
pub(super) fn index_of(run: &Recorded, case: &str) -> Result<u64, Refusal> {
    let index = run.manifest.cases.index_of(case);
    let index =
        index.ok_or_else(|| Refusal::not_found(format!("{} has no case {case}.", run.name)))?;
    if !run.records.contains_key(&index) && !run.unjudged.contains_key(&index) {
        return Err(Refusal::not_found(format!("Case {case} of {} has not been run.", run.name)));
    }
    Ok(index)
}

pub(super) async fn page(
    State(app): State<Arc<App>>,
    extract::Path((run, case)): Address,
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
        let record = run.records.get(&index);
        let has_replay = record.is_some() && run.manifest.is_built_in();
        let own = record.map(|record| Side { run: &run, record });
        let other_run = own.and_then(|_| context.baseline(&app.catalog, &run));
        let baseline = other_run.as_deref().zip(record).and_then(|(other, own)| {
            let record = other.records.values().find(|record| record.input_sha1 == own.input_sha1)?;
            Some(Side { run: other, record })
        });
        let has_output = run.files(&case).output.is_file();
        let visualizer = own.filter(|_| has_output).and_then(|_| visualizer::address(&run));
        let picture = html! {
            @if has_replay { div #player aria-busy="true" {} }
            @if let Some(own) = own {
                @match &visualizer {
                    Some(Ok(address)) => (pictures::visualizer(own, address)),
                    Some(Err(cause)) => p.banner.unsure { strong { "No visualiser. " } (printable(cause)) },
                    None => {},
                }
                (pictures::pictures(own, baseline))
                (pictures::curves(own, baseline))
            }
        };
        // After a crash or an exceeded limit, standard error explains more than the answer does.
        let broke_off = record.is_some_and(|record| {
            !matches!(record.verdict, Verdict::Accepted | Verdict::Wrong | Verdict::Malformed)
        });
        let content = html! {
            (heading(&run, index, &context.cases(&app.catalog, &run), &context.query()))
            @if let Some(record) = record {
                (case_facts(&run, record))
                @if let Some(baseline) = baseline.filter(|_| record.picture.is_none()) {
                    p #baseline .hint { "On the same input, " (baseline.caption()) }
                }
                @if !record.detail.is_empty() {
                    p #recorded .banner.bad {
                        strong { (title_of(record.verdict)) ". " } (printable(&record.detail))
                    }
                }
            } @else if let Some(unjudged) = run.unjudged.get(&index) {
                p.banner.unsure { strong { "Not judged. " } (printable(&unjudged.reason)) }
            }
            @if !broke_off { (picture) }
            (files_and_command(&run, &case, broke_off))
            @if broke_off { (picture) }
            @if let Some(replay) = &replay { (json_script("replay", replay)) }
        };
        let page = Page::new(&format!("Case {case} of {}", run.name), Tab::Runs, content);
        Ok(match app.puzzle(&run.manifest.puzzle).ok().filter(|_| has_replay) {
            Some(it) => page.with_modules(&[&modules::of_puzzle(it.profile.name), "app/case.js"]),
            None if visualizer.is_some() => page.with_modules(&["app/visualizer.js"]),
            None => page,
        })
    })
    .await
}

fn files_and_command(run: &Recorded, case: &str, errors_first: bool) -> Markup {
    let address = case_address(&run.name, case);
    let paths = run.files(case);
    let mut excerpts = [
        excerpt(run, "Input", &paths.input, &format!("{address}/input")),
        excerpt(run, "Output", &paths.output, &format!("{address}/output")),
        excerpt(run, "Standard error", &paths.errors, &format!("{address}/stderr")),
    ];
    if errors_first {
        excerpts.reverse();
    }
    html! {
        div.files.errors-first[errors_first] { @for excerpt in excerpts { (excerpt) } }
        @if paths.input.is_file() {
            section.card {
                h2 { "To run this case again" }
                pre.command { (printable(&run.replay_command(case))) }
            }
        }
    }
}

pub(super) fn title_of(verdict: Verdict) -> String {
    let (first, rest) = verdict.words().split_at(1);
    first.to_uppercase() + rest
}

fn heading(run: &Recorded, index: u64, cases: &[u64], query: &str) -> Markup {
    let address = |&other: &u64| case_address(&run.name, &run.manifest.cases.name(other)) + query;
    let previous = cases.iter().rfind(|&&other| other < index).map(address);
    let next = cases.iter().find(|&&other| other > index).map(address);
    html! {
        div.heading.case-heading {
            h1 {
                span.parent { a href={ (run_address(&run.name)) (query) } { (printable(&run.name)) } " / " }
                (printable(&run.manifest.cases.name(index)))
                @match run.records.get(&index).map(|record| record.verdict) {
                    Some(Verdict::Accepted) => span.badge.good { "accepted" },
                    Some(verdict) => span.badge.bad { (verdict.words()) },
                    None => span.badge.unsure { "not judged" },
                }
                @if let Some(note) = &run.manifest.origin.note {
                    " " span.hint.wide { (printable(note)) }
                }
            }
            nav.row aria-label="Cases" {
                a.button href=[previous] rel="prev" aria-label="Previous case" { "‹" span.wide { "\u{a0}Previous" } }
                a.button href=[next] rel="next" aria-label="Next case" { span.wide { "Next\u{a0}" } "›" }
            }
        }
    }
}

fn excerpt(run: &Recorded, title: &str, path: &Path, address: &str) -> Markup {
    let excerpt = Excerpt::read(run, path, EXCERPT_BYTES);
    html! {
        section.card {
            div.heading {
                h2 { (title) }
                @if let Ok(Excerpt { whole_length: length @ 1.., .. }) = &excerpt {
                    a.hint href=(address) { "Open, " (counted(*length, "byte")) }
                }
            }
            @match &excerpt {
                Err(refusal) => p.hint { (refusal.message) },
                Ok(excerpt) if excerpt.bytes.is_empty() => p.hint { "Empty." },
                Ok(excerpt) => {
                    // An HTML parser drops a line break right after `<pre>`, so add one.
                    pre.long[excerpt.bytes.len() > LONG_BYTES] tabindex="0" { "\n" (String::from_utf8_lossy(&excerpt.bytes)) }
                    @if !excerpt.is_whole() {
                        p.hint { "The first " (EXCERPT_BYTES >> 10) " KB." }
                    }
                }
            }
        }
    }
}

pub(super) async fn file(
    State(app): State<Arc<App>>,
    extract::Path((run, case, file)): extract::Path<(String, String, String)>,
) -> Result<Response, Refusal> {
    on_own_thread(move || {
        let run = app.catalog.run(&run)?;
        let index = index_of(&run, &case)?;
        let paths = run.files(&run.manifest.cases.name(index));
        let path = match file.as_str() {
            "input" => Some(paths.input),
            "output" => Some(paths.output),
            "stderr" => Some(paths.errors),
            "picture" => run.records.get(&index).and_then(|record| run.picture(record)),
            _ => None,
        };
        files::send(
            &run,
            &path.ok_or_else(|| Refusal::not_found(format!("Case {case} has no {file}.")))?,
        )
    })
    .await
}
