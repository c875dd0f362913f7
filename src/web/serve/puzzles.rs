//! The puzzles' pages, and the replay of an input and an answer that a page sends.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::app::App;
use super::limits::{LONGEST_SOLVE, MAX_CASES, MAX_TEXT_BYTES};
use super::refusal::{Refusal, on_own_thread};
use super::served::Served;
use super::shell::{Page, Tab};
use crate::puzzle::replay::Settings;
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
    /// If present, the page's script brings the input.
    pasted: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shown {
    input: String,
    #[serde(default)]
    name: String,
    size: Option<usize>,
    answer: Option<String>,
    #[serde(default)]
    is_ours: bool,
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
        choice.seed = "1".into();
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
                p.banner.bad role="alert" { strong { "No input: " } (cause) }
            }
            (editor(profile, &choice, input.as_deref().unwrap_or_default(), has_input))
            (solver_bar(profile))
            p #warnings .banner.unsure hidden {}
            div #player aria-busy=(has_input) data-name={ "seed " (choice.seed) } {}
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
        let seed = number("seed", &self.seed)?.unwrap_or(1);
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
        form #seed .row action={ "/puzzles/" (profile.name) } {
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
                    button id={ (id) "-choose" } type="button" { "Open a file…" }
                    input id={ (id) "-file" } type="file" hidden;
                }
                textarea id=(id) placeholder=(placeholder) spellcheck="false" autocomplete="off" { (text) }
            }
        }
    };
    html! {
        form #editor .card data-most-bytes=(MAX_TEXT_BYTES) hidden[is_folded] {
            div.texts {
                (text_box("input", "Input", "Paste it, or drop its file.", input))
                (text_box("answer", "Your answer", "Optional: one to judge.", ""))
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
        div #solver data-cost-noun=[profile.cost_noun] hidden {
            button #solve .primary { "Solve" }
            select #seconds aria-label="Time allowed" {
                @for seconds in [1, 3, DEFAULT_SOLVE_SECONDS, 30, LONGEST_SOLVE.as_secs()] {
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
            div #whose .tabs hidden {
                button #theirs { "Your answer" }
                button #ours { "Gridwright’s" }
            }
            button #save-answer hidden { "Download" }
        }
    }
}

pub(super) async fn replay(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    shown: Result<Json<Shown>, JsonRejection>,
) -> Response {
    let made = async {
        let puzzle = app.puzzle(&name)?;
        let Json(Shown { input, name, size, answer, is_ours }) = shown?;
        let work = move |options| {
            let warnings = (puzzle.survey)(input.as_bytes(), size)?;
            let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
            let is_ours = is_ours || answer.is_none();
            // A search starts only when the user asks for it.
            let answer = answer.or_else(|| (!puzzle.profile.is_exact()).then(String::new));
            let settings = Settings {
                side: size,
                options,
                is_ours,
                input_name: name,
                answer_name: "your answer".into(),
                ..Settings::default()
            };
            let answer = answer.as_ref().map(String::as_bytes);
            let replay = (puzzle.replay)(input.as_bytes(), answer, &settings)?;
            Ok(Json(serde_json::json!({ "replay": replay, "warnings": warnings })).into_response())
        };
        app.replay(work).await
    };
    made.await.unwrap_or_else(Refusal::into_json)
}
