//! The puzzles' pages, and the replay of an input and an answer that a page sends.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::app::App;
use super::limits::{MAX_CASES, MAX_SOLVE_TIME, MAX_TEXT_BYTES, REPLAY_TIME};
use super::refusal::{Refusal, on_own_thread};
use super::served::Served;
use super::shell::{Page, Tab};
use super::upload::Upload;
use crate::Options;
use crate::puzzle::replay::{self, Settings};
use crate::puzzle::{Profile, Recipe};
use crate::web::modules;

const DEFAULT_SOLVE_SECONDS: u64 = 10;

/// The fields of the form that picks an input, as typed. An empty one means the default.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Choice {
    seed: String,
    size: String,
    cases: String,
    style: String,
    /// If this is present, the page's script supplies the input.
    pasted: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReplayRequest {
    input: Upload,
    size: Option<usize>,
    /// `None` asks for Gridwright's answer. An empty answer is judged like any other.
    answer: Option<Upload>,
    #[serde(default)]
    is_ours: bool,
    /// The time limit under which the page's search solved this input. The replay solves the input
    /// again, so it needs as much time.
    seconds: Option<u64>,
    /// The cases for Gridwright's answer to show, if the replay of the user's leaves some out.
    #[serde(default)]
    picked: BTreeSet<usize>,
}

pub(super) async fn index(State(app): State<Arc<App>>) -> Result<Page, Refusal> {
    on_own_thread(move || Ok(Page::new("Puzzles", Tab::Puzzles, cards(&app.puzzles)))).await
}

fn cards(puzzles: &[Served]) -> Markup {
    html! {
        div.heading { div {
            h1 { "Puzzles" }
            p { "Pick a seed or bring your own input. Watch the solver, or check your answer." }
        } }
        div.puzzles {
            @for puzzle in puzzles {
                a.card href={ "/puzzles/" (puzzle.profile.name) } { ((puzzle.cover)()) }
            }
        }
    }
}

pub(super) async fn page(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    choice: Result<Query<Choice>, QueryRejection>,
) -> Result<Page, Refusal> {
    let puzzle = app.puzzle(&name)?;
    let Query(mut choice) = choice?;
    if choice.seed.trim().is_empty() && choice.pasted.is_none() {
        choice.seed = puzzle.profile.example_seed.to_string();
    }
    on_own_thread(move || {
        let profile = puzzle.profile;
        let input = if choice.pasted.is_some() { Ok(String::new()) } else { choice.input(puzzle) };
        let has_input = input.as_ref().is_ok_and(|input| !input.is_empty());
        let content = html! {
            div.heading {
                h1 { (profile.title) }
                (seed_form(profile, &choice))
            }
            @if let Err(cause) = &input {
                p #no-input .banner.bad role="alert" { strong { "No input: " } (cause) }
            }
            (editor(profile, &choice, input.as_deref().unwrap_or_default(), has_input))
            (solver_bar(profile))
            div #player aria-busy=(has_input) {}
        };
        Ok(Page::new(profile.title, Tab::Puzzles, content)
            .with_modules(&[&modules::of_puzzle(profile.name), "app/puzzle.js"]))
    })
    .await
}

impl Choice {
    fn input(&self, puzzle: Served) -> Result<String, String> {
        fn number<T: std::str::FromStr>(name: &str, text: &str) -> Result<Option<T>, String> {
            let parsed = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse);
            parsed.transpose().map_err(|_| format!("the {name} must be a whole number from 0"))
        }
        let profile = puzzle.profile;
        let cases = number("number of cases", &self.cases)?;
        if cases.is_some_and(|cases| !(1..=MAX_CASES).contains(&cases)) {
            return Err(format!("the app makes 1 to {MAX_CASES} {}s at a time", profile.noun));
        }
        let style = Some(self.style.clone()).filter(|style| !style.is_empty());
        if style.as_deref().is_some_and(|style| !profile.styles.contains(&style)) {
            return Err(format!("the styles are {}", profile.styles.join(", ")));
        }
        let recipe =
            Recipe { size: number("size", &self.size)?, cases, style, ..Recipe::default() };
        let seed = number("seed", &self.seed)?.unwrap_or(profile.example_seed);
        (puzzle.generate)(seed, &recipe).map_err(|error| error.to_string())
    }
}

fn seed_form(profile: &Profile, choice: &Choice) -> Markup {
    let field = |label: &str, name: &str, value: &str, placeholder: &str| {
        html! {
            label.option[name != "seed"] { (label) input name=(name) value=(value) placeholder=(placeholder) inputmode="numeric" autocomplete="off"; }
        }
    };
    html! {
        form #seed .row action={ "/puzzles/" (profile.name) } autocomplete="off" {
            (field("Seed", "seed", &choice.seed, ""))
            (field("Size", "size", &choice.size, "usual"))
            @if profile.recipe_fields.contains(&crate::puzzle::RecipeField::Cases) {
                (field("Cases", "cases", &choice.cases, &Recipe::default().cases_or_default().to_string()))
            }
            @if !profile.styles.is_empty() {
                select.option name="style" aria-label="Style" {
                    option value="" { "usual style" }
                    @for style in profile.styles {
                        option selected[*style == choice.style] { (style) }
                    }
                }
            }
            button { "Generate" }
            button #edit type="button" aria-controls="editor" {
                span.wide { "Paste or drop…" }
                span.narrow { "More…" }
            }
        }
    }
}

fn editor(profile: &Profile, choice: &Choice, input: &str, is_folded: bool) -> Markup {
    let text_box = |id: &str, label: &str, placeholder: &str, text: &str| {
        html! {
            div {
                div.heading {
                    label for=(id) { (label) }
                    @if id == "answer" { button #answer-clear type="button" hidden { "Clear" } }
                    button id={ (id) "-choose" } type="button" { "Open a file…" }
                    input id={ (id) "-file" } type="file" hidden;
                }
                textarea id=(id) placeholder=(placeholder) spellcheck="false" autocomplete="off" { (text) }
            }
        }
    };
    html! {
        form #editor .card data-max-bytes=(MAX_TEXT_BYTES) hidden[is_folded] {
            div.texts {
                (text_box("input", "Input", "Paste it, or drop its file.", input))
                (text_box("answer", "Your answer", "Optional: an answer to judge.", ""))
            }
            pre #fault role="alert" hidden {}
            div.row {
                button.primary { "Show" }
                @if profile.takes_size {
                    label { "Board size" input #size type="number" min="1" value=(choice.size) placeholder="usual"; }
                }
            }
        }
    }
}

fn solver_bar(profile: &Profile) -> Markup {
    html! {
        div #solver data-cost-noun=[profile.cost_noun] {
            button #solve .primary { "Solve" }
            select #seconds aria-label="Time allowed" {
                @for seconds in [1, 3, DEFAULT_SOLVE_SECONDS, 30, MAX_SOLVE_TIME.as_secs()] {
                    option value=(seconds) selected[seconds == DEFAULT_SOLVE_SECONDS] { (seconds) " s" }
                }
            }
            div.solving {
                span #solver-status role="status" {
                    @if profile.is_exact() {
                        "Solves every " (profile.noun) " exactly, to download."
                    } @else {
                        "Watch it search, then try to beat it."
                    }
                }
                progress #progress aria-label="Time spent" hidden {}
            }
            button #save-answer title="Download Gridwright’s answer" hidden { "Download" }
        }
    }
}

pub(super) async fn replay(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    request: Result<Json<ReplayRequest>, JsonRejection>,
) -> Response {
    let made = async {
        let puzzle = app.puzzle(&name)?;
        let Json(ReplayRequest { input, size, answer, is_ours, seconds, picked }) = request?;
        let time = Duration::from_secs(seconds.unwrap_or(0)).clamp(REPLAY_TIME, MAX_SOLVE_TIME);
        let work = move |options: Options| {
            // A replay may stop early, and would then miss an error later in the input.
            let survey = (puzzle.survey)(&input.0, size).map_err(|error| {
                let mut refusal = Refusal::from(error);
                if answer.as_ref().is_some_and(|text| (puzzle.survey)(&text.0, size).is_ok()) {
                    refusal.message += "\nThe answer reads as an input. Are the two swapped?";
                }
                refusal
            })?;
            let settings = Settings {
                side: size,
                options: options.time(time),
                is_ours: is_ours || answer.is_none(),
                picked: if answer.is_none() { picked } else { BTreeSet::new() },
                ..Settings::default()
            };
            let answer = match &answer {
                Some(answer) => Some(&answer.0[..]),
                None if puzzle.profile.is_exact() => None,
                // An optimising search starts only when the user asks for it.
                None => Some(&[][..]),
            };
            let mut data = (puzzle.replay)(&input.0, answer, &settings)?;
            if settings.is_ours {
                let warnings = survey.warnings.iter().map(|it| replay::warning_in("input", it));
                data["warnings"] = warnings.collect();
            }
            Ok(Json(data).into_response())
        };
        app.replay(work).await
    };
    made.await.unwrap_or_else(Refusal::into_json)
}
