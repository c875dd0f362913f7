//! A case's input, output and standard error: their starts in the page, and each one whole.

use std::path::Path;
use std::sync::Arc;

use axum::extract::{self, State};
use axum::response::Response;
use maud::{Markup, html};

use crate::arena::Recorded;
use crate::arena::store::format::Verdict;
use crate::arena::store::recorded::without_colours;
use crate::text::{counted, printable};
use crate::web::pages::{case_address, grouped};
use crate::web::serve::app::App;
use crate::web::serve::catalog::index_of;
use crate::web::serve::files::{self, Excerpt};
use crate::web::serve::limits::EXCERPT_BYTES;
use crate::web::serve::refusal::{Refusal, on_own_thread};

/// The browser lays out a text of more bytes than this only when it is scrolled into view.
const LONG_BYTES: usize = 4 << 10;

/// After a crash or an exceeded limit, standard error explains more than the answer does.
pub(super) fn errors_come_first(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::Wrong | Verdict::Malformed)
}

/// `verdict` is `None` for a case that was not judged.
pub(super) fn texts(run: &Recorded, case: &str, verdict: Option<Verdict>) -> Markup {
    let paths = run.files(case);
    let expected = paths.answer();
    let read = |path: &Path| Excerpt::read(run, path, EXCERPT_BYTES);
    let link = |file: &str| format!("{}/{file}", case_address(&run.name, case));
    let output_cut = (verdict == Some(Verdict::TooMuchOutput))
        .then_some("The output passed its limit, so only its start was kept.");
    let errors = read(&paths.errors);
    let errors_cut = errors.as_ref().is_ok_and(has_gap);
    let errors_cut = errors_cut.then_some("It was too long, so its middle was cut at [...].");
    let errors = errors.map(|mut excerpt| {
        excerpt.bytes = without_colours(&String::from_utf8_lossy(&excerpt.bytes)).into();
        excerpt
    });
    let mut cards = vec![
        card("Input", read(&paths.input), &link("input"), None),
        card("Output", read(&paths.output), &link("output"), output_cut),
    ];
    if expected.exists() {
        cards.push(card("Expected output", read(&expected), &link("expected"), None));
    }
    cards.push(card("Standard error", errors, &link("stderr"), errors_cut));
    let errors_first = verdict.is_some_and(errors_come_first);
    if errors_first {
        cards.reverse();
    }
    html! {
        div.files.errors-first[errors_first] { @for card in cards { (card) } }
        @if paths.input.is_file() { (commands(run, case)) }
    }
}

fn commands(run: &Recorded, case: &str) -> Markup {
    html! {
        section #commands .card {
            h2 { "To run this case again" }
            pre.command { (printable(&run.replay_command(case))) }
            @if let Some(file) = run.changed_file() {
                p.cut { "The project has changed since, in " (printable(&file)) ", so that command may run another solver." }
                @if let Some(command) = run.frozen_replay_command(case) {
                    p.hint { "To run this run’s own version:" }
                    pre.command { (printable(&command)) }
                }
            }
        }
    }
}

/// A run keeps only the start and the end of a long log, with a mark between them.
fn has_gap(log: &Excerpt) -> bool {
    log.bytes.len() == EXCERPT_BYTES && String::from_utf8_lossy(&log.bytes).contains("\n[...]\n")
}

/// `cut` says what the run did not record of the text.
fn card(title: &str, excerpt: Result<Excerpt, Refusal>, link: &str, cut: Option<&str>) -> Markup {
    html! {
        section.card {
            div.heading {
                h2 { (title) }
                @if let Ok(Excerpt { whole_length: length @ 1.., .. }) = &excerpt {
                    a.hint href=(link) { "Open, " (grouped(&counted(*length, "byte"))) }
                }
            }
            @match &excerpt {
                Err(refusal) => p.hint { (refusal.message) },
                Ok(excerpt) if excerpt.whole_length == 0 => p.hint { "Empty." },
                Ok(excerpt) => {
                    @if let Some(cut) = cut { p.cut { (cut) } }
                    @if excerpt.whole_length > EXCERPT_BYTES as u64 {
                        p.cut { "These are the first " (EXCERPT_BYTES >> 10) " KB." }
                    }
                    // An HTML parser drops a line break right after `<pre>`, so add one.
                    pre.long[excerpt.bytes.len() > LONG_BYTES] tabindex="0" { "\n" (String::from_utf8_lossy(&excerpt.bytes)) }
                }
            }
        }
    }
}

pub(in crate::web::serve) async fn file(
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
            "expected" => Some(paths.answer()),
            "stderr" => Some(paths.errors),
            "picture" => run.records.get(&index).and_then(|record| run.picture(record)),
            _ => None,
        };
        let missing = || Refusal::not_found(format!("Case {case} has no {file}."));
        files::send(&run, &path.ok_or_else(missing)?)
    })
    .await
}
