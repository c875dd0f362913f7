//! The app: runs, cases and puzzles as pages on the loopback interface. It writes no file and
//! starts no process.

mod app;
mod assets;
mod case;
mod catalog;
mod compare;
mod context;
mod cover;
mod files;
mod guard;
mod limits;
mod login;
mod puzzles;
mod refusal;
mod runs;
mod secret;
mod served;
mod shell;
mod short_names;
mod solving;
mod upload;
mod visualizer;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

pub(crate) use app::App;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::response::Redirect;
use axum::routing::{get, post};
use refusal::Refusal;
pub(crate) use served::Served;

/// Answers requests until the process ends.
pub(crate) fn serve(listener: TcpListener, app: App) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // One thread is enough for the sockets, since all slow work runs on other threads.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes(app)).await
    })
}

fn routes(app: App) -> Router {
    let app = Arc::new(app);
    Router::new()
        .route("/", get(runs::history))
        .route("/runs", get(async || Redirect::to("/")))
        .route("/runs/", get(async || Redirect::to("/")))
        .route("/compare", get(compare::page))
        .route("/runs/{run}", get(runs::run))
        // A run name copied from a shell's tab completion ends with a slash.
        .route("/runs/{run}/", get(runs::run))
        .route("/runs/{run}/cases/{case}", get(case::page))
        .route("/runs/{run}/cases/{case}/replay", post(case::replay::json))
        .route("/runs/{run}/cases/{case}/{file}", get(case::texts::file))
        .route("/puzzles", get(puzzles::index))
        .route("/puzzles/{puzzle}", get(puzzles::page))
        .route("/puzzles/{puzzle}/replay", post(puzzles::replay))
        .route("/puzzles/{puzzle}/solve", post(solving::solve))
        .fallback(async || Refusal::not_found("There is no page at this address."))
        .layer(axum::middleware::from_fn_with_state(Arc::clone(&app), short_names::redirect))
        .layer(axum::middleware::from_fn_with_state(Arc::clone(&app), login::require_token))
        // The routes below need no token.
        .route("/visualizer/{key}/{run}/{*name}", get(visualizer::file))
        .with_state(app)
        .merge(assets::routes())
        .layer(DefaultBodyLimit::max(limits::MAX_TEXT_BYTES))
        .layer(axum::middleware::from_fn(guard::guard))
}
