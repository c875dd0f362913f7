//! The scripts and styles, which are part of the binary.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

use crate::puzzle::Profile;
use crate::web::document;
use crate::web::pages;

const REPLAY_MODULES: [&str; 4] = [
    pages::MASTHEAD_SCRIPT,
    pages::ADDRESS_SCRIPT,
    include_str!("../../../viewer/app/server.js"),
    include_str!("../../../viewer/app/replay.js"),
];
const PUZZLE_MODULES: [&str; 4] = [
    include_str!("../../../viewer/app/editor.js"),
    include_str!("../../../viewer/app/pasted.js"),
    include_str!("../../../viewer/app/solver.js"),
    include_str!("../../../viewer/app/puzzle.js"),
];
const APP_STYLE: &str = include_str!("../../../viewer/app/app.css");

/// All the modules that a kind of page needs, joined, so that none waits for another to be fetched.
#[derive(Clone, Copy)]
pub(super) enum Script {
    Plain,
    Records,
    Case,
    Puzzle,
}

impl Script {
    const ALL: [Self; 4] = [Self::Plain, Self::Records, Self::Case, Self::Puzzle];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain.js",
            Self::Records => "records.js",
            Self::Case => "case.js",
            Self::Puzzle => "puzzle.js",
        }
    }

    fn text(self, player: &str) -> String {
        let with_player = |own: &[&'static str]| [&[player], &REPLAY_MODULES[..], own].concat();
        document::join_modules(&match self {
            Self::Plain => {
                vec![document::DOM_SCRIPT, document::THEME_SCRIPT, pages::MASTHEAD_SCRIPT]
            }
            Self::Records => {
                [&pages::SCRIPTS[..], &[include_str!("../../../viewer/app/live.js")]].concat()
            }
            Self::Case => with_player(&[include_str!("../../../viewer/app/case.js")]),
            Self::Puzzle => with_player(&PUZZLE_MODULES),
        })
    }
}

/// It differs with each start, so a browser may keep what it has fetched and never be out of date.
pub(super) fn address(name: &str) -> String {
    static START: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));
    format!("/assets/{:x}/{name}", *START)
}

pub(super) fn routes(profiles: &[&Profile]) -> Router {
    const SCRIPT: &str = "text/javascript; charset=utf-8";
    let style = [document::THEME_STYLE, pages::STYLE, document::PLAYER_STYLE, APP_STYLE].concat();
    let others = [
        ("style.css", "text/css; charset=utf-8", style),
        ("icon.svg", "image/svg+xml", pages::logo().into_string()),
    ];
    let player = document::player_script(profiles);
    let scripts = Script::ALL.map(|script| (script.name(), SCRIPT, script.text(&player)));
    scripts.into_iter().chain(others).fold(Router::new(), |router, (name, media_type, text)| {
        let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=86400, immutable")];
        router.route(&address(name), get((headers, text)))
    })
}
