//! Serves the scripts, the styles and the icon.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;

use super::secret::random_hex;
use crate::web::{document, modules, pages};

const APP_STYLE: &str = include_str!("../../../viewer/app/app.css");

/// The URL of an asset. It changes whenever the server starts, so a cached copy is never stale.
pub(super) fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(random_hex);
    format!("/assets/{}/{name}", &VERSION[..8])
}

/// The URL of the script that runs the modules in `entries`, in order.
pub(super) fn script_address(entries: &[String]) -> String {
    address(&format!("script/{}", entries.join("+")))
}

fn asset(media_type: &'static str, text: String) -> impl IntoResponse + Clone {
    ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=86400, immutable")], text)
}

pub(super) fn routes() -> Router {
    let style =
        [&document::theme_style(), pages::STYLE, document::PLAYER_STYLE, APP_STYLE].concat();
    let script = async |Path(entries): Path<String>| {
        let text = modules::bundle(&Vec::from_iter(entries.split('+')));
        text.map(|text| asset("text/javascript; charset=utf-8", text)).ok_or(StatusCode::NOT_FOUND)
    };
    Router::new()
        .route(&address("style.css"), get(asset("text/css; charset=utf-8", style)))
        .route(&address("icon.svg"), get(asset("image/svg+xml", pages::logo().into_string())))
        .route(&address("script/{*entries}"), get(script))
}
