//! An address may name a run as commands do: by its number, or as `latest`, `previous` or `best`.

use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::app::App;
use super::catalog::Catalog;
use super::context::Context;
use super::refusal::on_own_thread;
use crate::arena::analysis::names::resolve_all;
use crate::web::pages::run_address;

/// Redirects to the address with the runs' own names, which keeps its meaning as runs are added.
pub(super) async fn redirect(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    let uri = request.uri().clone();
    let response = next.run(request).await;
    if response.status() != StatusCode::NOT_FOUND {
        return response;
    }
    match on_own_thread(move || Ok(in_full(&app.catalog, &uri))).await {
        Ok(Some(address)) => Redirect::temporary(&address).into_response(),
        _ => response,
    }
}

/// Returns `None` if the address has no short name.
fn in_full(catalog: &Catalog, uri: &Uri) -> Option<String> {
    let Query(mut context) = Query::<Context>::try_from_uri(uri).ok()?;
    let mut path = uri.path().to_owned();
    let given = context.link(&path);
    if let Some(rest) = uri.path().strip_prefix("/runs/") {
        let (name, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        path = full_name(catalog, name).map_or(path, |name| run_address(&name) + rest);
    }
    for role in ["run", "baseline"] {
        if let Some(name) = context.get(role).and_then(|name| full_name(catalog, name)) {
            context = context.with(role, &name);
        }
    }
    Some(context.link(&path)).filter(|address| *address != given)
}

fn full_name(catalog: &Catalog, short: &str) -> Option<String> {
    // Only a plain word may become part of a path.
    if !short.bytes().all(|byte| byte.is_ascii_alphanumeric()) || catalog.run(short).is_ok() {
        return None;
    }
    let folders = resolve_all(&[catalog.root.join(short)]).ok()?;
    let archive = catalog.archive(&catalog.listing());
    let mut runs = archive.histories.iter().flat_map(|history| &history.runs);
    runs.find(|run| run.folders == folders).map(|run| run.name.clone()).filter(|name| name != short)
}
