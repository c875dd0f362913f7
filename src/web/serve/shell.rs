//! The head and the navigation bar that every page of the app has.

use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::assets;
use crate::text::printable;
use crate::web::pages::brand;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    Runs,
    Puzzles,
    Neither,
}

pub(super) struct Page {
    title: String,
    tab: Tab,
    content: Markup,
    /// The paths of the modules that the page runs, in order.
    modules: Vec<String>,
    version: Option<String>,
}

impl Page {
    pub fn new(title: &str, tab: Tab, content: Markup) -> Self {
        let modules = vec!["report/masthead.js".into()];
        Self { title: printable(title), tab, content, modules, version: None }
    }

    pub fn with_modules(mut self, paths: &[&str]) -> Self {
        self.modules.extend(paths.iter().map(ToString::to_string));
        self
    }

    /// Makes the page update itself when the recorded runs no longer match `version`. A
    /// top-level element that may come or go needs an id.
    pub fn live(self, version: String) -> Self {
        Self { version: Some(version), ..self }.with_modules(&["report/start.js", "app/live.js"])
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let current = |tab| (self.tab == tab).then_some("page");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Gridwright" }
                    link rel="icon" href=(assets::address("icon.svg"));
                    link rel="stylesheet" href=(assets::address("style.css"));
                    // Rendering waits for the script, so that the page first appears in the chosen
                    // theme and with its plot or player.
                    script defer blocking="render" src=(assets::script_address(&self.modules)) {}
                }
                body {
                    header.masthead {
                        a.brand href="/" aria-label="Gridwright" { (brand()) }
                        div {
                            nav.tabs {
                                a href="/" aria-current=[current(Tab::Runs)] { "Runs" }
                                a href="/puzzles" aria-current=[current(Tab::Puzzles)] { "Puzzles" }
                            }
                        }
                    }
                    @if self.version.is_some() {
                        p #offline .banner.unsure role="status" hidden {
                            strong { "The server does not answer." } " This page may be out of date."
                        }
                    }
                    main data-version=[&self.version] { (self.content) }
                    noscript { p { "Plots, sorting and replays need JavaScript." } }
                }
            }
        };
        Html(page.into_string()).into_response()
    }
}
