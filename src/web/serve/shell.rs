//! What surrounds every page of the app.

use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::assets::{self, Script};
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
    script: Script,
    version: Option<String>,
}

impl Page {
    pub fn new(title: &str, tab: Tab, content: Markup) -> Self {
        Self { title: printable(title), tab, content, script: Script::Plain, version: None }
    }

    pub fn with_script(self, script: Script) -> Self {
        Self { script, ..self }
    }

    /// Makes the page follow the records, of which it shows this version. Each part of its
    /// content needs an id.
    pub fn live(self, version: String) -> Self {
        Self { version: Some(version), script: Script::Records, ..self }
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
                    // The page is drawn once, in the chosen theme and with its plot or player.
                    script type="module" blocking="render" src=(assets::address(self.script.name())) {}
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
