//! Serves the scripts, the styles and the icon.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use maud::{Markup, html};
use serde_json::json;

use super::secret::random_hex;
use crate::web::document;
use crate::web::modules::{self, MODULES, PACKAGE, json_for_script};
use crate::web::pages;

const APP_STYLE: &str = include_str!("../../../viewer/app/app.css");

/// Lets the import map, which must be inline, pass the pages' content security policy.
pub(super) static NONCE: LazyLock<String> = LazyLock::new(random_hex);

/// The URL of an asset. It changes whenever the server starts, so a cached copy is never stale.
pub(super) fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(random_hex);
    format!("/assets/{}/{name}", &VERSION[..8])
}

/// The elements that make a page of the app run the modules in `entries`, in order.
pub(super) fn scripts(entries: &[String]) -> Markup {
    let import_map = json!({ "imports": { PACKAGE: address("") } });
    html! {
        script type="importmap" nonce=(*NONCE) { (json_for_script(&import_map)) }
        // Without preloading, the browser would discover the imports one level at a time.
        @for module in modules::with_imports(entries) {
            link rel="modulepreload" href=(address(module.path));
        }
        // Rendering waits for the scripts, so that the page first appears in the chosen theme and
        // with its plot or player.
        @for path in entries { script type="module" blocking="render" src=(address(path)) {} }
    }
}

pub(super) fn routes() -> Router {
    let style =
        [&document::theme_style(), pages::STYLE, document::PLAYER_STYLE, APP_STYLE].concat();
    let others = [
        ("style.css", "text/css; charset=utf-8", style),
        ("icon.svg", "image/svg+xml", pages::logo().into_string()),
    ];
    let scripts = MODULES
        .iter()
        .map(|module| (module.path, "text/javascript; charset=utf-8", module.source.to_owned()));
    scripts.chain(others).fold(Router::new(), |router, (name, media_type, text)| {
        let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=86400, immutable")];
        router.route(&address(name), get((headers, text)))
    })
}
