//! Serves the local copy of a contest's web visualiser.
//!
//! The visualiser runs in a sandboxed frame, whose requests carry no cookie. So its URL contains a
//! separate secret, which gives access only to the visualiser's files. The case is sent to the
//! frame with `postMessage`.

mod saved;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use axum::extract::{self, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};

use super::app::App;
use super::refusal::{Refusal, on_own_thread};
use super::secret::{is_secret, random_hex};
use crate::arena::Recorded;
use crate::arena::analysis::reading::stated_in_file;
use crate::arena::store::format::{Record, Verdict};
use crate::web::pages::encoded;

pub(super) const PREFIX: &str = "/visualizer/";
static KEY: LazyLock<String> = LazyLock::new(random_hex);

fn page_of(run: &Recorded) -> Option<PathBuf> {
    stated_in_file(&run.manifest, &run.folders)?.web_visualizer
}

/// The address of the visualiser's folder.
fn root_of(run: &Recorded) -> String {
    format!("{PREFIX}{}/{}", *KEY, encoded(&run.name))
}

/// If the run's problem file names a visualiser, returns its address, or why it cannot show the case.
pub(super) fn address(run: &Recorded, record: &Record) -> Option<Result<String, String>> {
    let page = page_of(run)?;
    Some(if !page.is_file() {
        Err(format!("{} is missing.", page.display()))
    } else if !run.files(&record.case).output.is_file() {
        Err("It needs this case’s output, which is not kept.".into())
    } else if record.verdict == Verdict::TooMuchOutput {
        Err("It needs the whole output, of which only the start was kept.".into())
    } else {
        let name = encoded(&page.file_name().unwrap_or_default().to_string_lossy());
        Ok(format!("{}/{name}", root_of(run)))
    })
}

pub(super) async fn file(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    extract::Path((key, run, name)): extract::Path<(String, String, String)>,
) -> Result<Response, Refusal> {
    const MISSING: &str = "The visualiser has no such file.";
    if !is_secret(&key, &KEY) {
        return Err(Refusal::not_found(MISSING));
    }
    // `guard` has already checked that the Host header is a loopback name.
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let policy = format!(
        "sandbox allow-scripts allow-downloads; default-src http://{host}{PREFIX}{key}/ data: blob: \
         'unsafe-inline' 'unsafe-eval'; form-action 'none'; frame-ancestors 'self'"
    );
    on_own_thread(move || {
        let run = app.catalog.run(&run)?;
        let file =
            page_of(&run).and_then(|page| saved::read(page.parent()?, &name, &root_of(&run)));
        // A refusal has these headers too, so that the frame can tell which file is missing.
        let headers = [
            (CONTENT_SECURITY_POLICY, policy.as_str()),
            (ACCESS_CONTROL_ALLOW_ORIGIN, "null"),
            (HeaderName::from_static("cross-origin-resource-policy"), "cross-origin"),
        ];
        Ok(match file {
            Some((media_type, bytes)) => {
                (headers, [(CONTENT_TYPE, media_type)], bytes).into_response()
            }
            None => (StatusCode::NOT_FOUND, headers, MISSING).into_response(),
        })
    })
    .await
}
