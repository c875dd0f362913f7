//! The scripts and styles, which are part of the binary. They keep their places in `viewer/`, so
//! that their imports hold.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

use crate::arena::report::html;
use crate::puzzle::Profile;
use crate::render;

const APP_SCRIPTS: [(&str, &str); 8] = [
    ("app/case.js", include_str!("../../viewer/app/case.js")),
    ("app/editor.js", include_str!("../../viewer/app/editor.js")),
    ("app/live.js", include_str!("../../viewer/app/live.js")),
    ("app/pasted.js", include_str!("../../viewer/app/pasted.js")),
    ("app/puzzle.js", include_str!("../../viewer/app/puzzle.js")),
    ("app/replay.js", include_str!("../../viewer/app/replay.js")),
    ("app/server.js", include_str!("../../viewer/app/server.js")),
    ("app/solver.js", include_str!("../../viewer/app/solver.js")),
];
const APP_STYLE: &str = include_str!("../../viewer/app/app.css");

/// It differs with each start, so a browser may keep what it has fetched and never be out of date.
pub(super) fn address(name: &str) -> String {
    static START: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));
    format!("/assets/{:x}/{name}", *START)
}

pub(super) fn routes(profiles: &[&Profile]) -> Router {
    const SCRIPT: &str = "text/javascript; charset=utf-8";
    let style = [render::THEME_STYLE, html::STYLE, render::PLAYER_STYLE, APP_STYLE].concat();
    let assembled = [
        ("player.js", SCRIPT, render::player_script(profiles)),
        ("style.css", "text/css; charset=utf-8", style),
        ("icon.svg", "image/svg+xml", html::logo().into_string()),
    ];
    let scripts = html::SCRIPTS.iter().chain(&APP_SCRIPTS);
    let assets = scripts.map(|&(name, text)| (name, SCRIPT, text.to_owned())).chain(assembled);
    assets.fold(Router::new(), |router, (name, media_type, text)| {
        let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=86400, immutable")];
        router.route(&address(name), get((headers, text)))
    })
}
