//! Serves the local copy of a contest's web visualiser.
//!
//! The visualiser runs in a sandboxed frame, whose requests carry no cookie. So its URL contains a
//! separate secret, which gives access only to the visualiser's files. The case is sent to the
//! frame with `postMessage`.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use axum::extract::{self, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST,
};
use axum::http::{HeaderMap, HeaderName};
use axum::response::{IntoResponse, Response};

use super::app::App;
use super::limits::MAX_FILE_BYTES;
use super::login::{is_secret, random_hex};
use super::refusal::{Refusal, on_own_thread};
use crate::arena::Recorded;
use crate::arena::analysis::reading::stated_in_file;
use crate::web::pages::encoded;

pub(super) const PREFIX: &str = "/visualizer/";
static KEY: LazyLock<String> = LazyLock::new(random_hex);
const BRIDGE: &str = include_str!("../../../viewer/app/visualizer-bridge.js");
const MEDIA_TYPES: [(&str, &str); 11] = [
    ("html", "text/html; charset=utf-8"),
    ("htm", "text/html; charset=utf-8"),
    ("js", "text/javascript"),
    ("mjs", "text/javascript"),
    ("wasm", "application/wasm"),
    ("css", "text/css"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("gif", "image/gif"),
    ("jpg", "image/jpeg"),
    ("woff2", "font/woff2"),
];

fn page_of(run: &Recorded) -> Option<PathBuf> {
    stated_in_file(&run.manifest, &run.folders)?.web_visualizer
}

/// Returns the address of the visualiser that the run's problem file names, or why it cannot open.
pub(super) fn address(run: &Recorded) -> Option<Result<String, String>> {
    let page = page_of(run)?;
    let name = encoded(&page.file_name().unwrap_or_default().to_string_lossy());
    let address = format!("{PREFIX}{}/{}/{name}", *KEY, encoded(&run.name));
    Some(if page.is_file() { Ok(address) } else { Err(format!("{} is missing.", page.display())) })
}

pub(super) async fn file(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    extract::Path((key, run, name)): extract::Path<(String, String, String)>,
) -> Result<Response, Refusal> {
    on_own_thread(move || {
        let missing = || Refusal::not_found("The visualiser has no such file.");
        let is_plain = |part: Component| matches!(part, Component::Normal(it) if !it.to_string_lossy().starts_with('.'));
        if !is_secret(&key, &KEY) || !Path::new(&name).components().all(is_plain) {
            return Err(missing());
        }
        let page = page_of(&*app.catalog.run(&run)?).ok_or_else(missing)?;
        let folder = page.parent().and_then(|folder| folder.canonicalize().ok()).ok_or_else(missing)?;
        let path = folder.join(&name).canonicalize().ok().filter(|path| path.starts_with(&folder)).ok_or_else(missing)?;
        let ending = path.extension().unwrap_or_default();
        let (_, media_type) = MEDIA_TYPES.into_iter().find(|(known, _)| ending == *known).ok_or_else(missing)?;
        let is_readable = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64);
        let mut bytes = is_readable.then(|| std::fs::read(&path).ok()).flatten().ok_or_else(missing)?;
        if media_type.starts_with("text/html") {
            bytes.extend(format!("\n<script>{BRIDGE}</script>").bytes());
        }
        // `guard` has already checked that the Host header is a loopback name.
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let policy = format!(
            "sandbox allow-scripts allow-downloads; default-src http://{host}{PREFIX}{key}/ data: blob: \
             'unsafe-inline' 'unsafe-eval'; form-action 'none'; frame-ancestors 'self'"
        );
        let headers = [
            (CONTENT_TYPE, media_type),
            (CONTENT_SECURITY_POLICY, &policy),
            (ACCESS_CONTROL_ALLOW_ORIGIN, "null"),
            (HeaderName::from_static("cross-origin-resource-policy"), "cross-origin"),
        ];
        Ok((headers, bytes).into_response())
    })
    .await
}
