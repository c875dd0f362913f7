//! Runs Gridwright's solver for a page, and streams its progress as lines of JSON.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::app::{App, StopOnDrop};
use super::limits::{MAX_SOLVE_TIME, MAX_SOLVES, SEARCH_MEMORY};
use super::refusal::{Refusal, on_own_thread};
use super::served::SearchResult;
use super::upload::Upload;
use crate::Options;
use crate::puzzle::{Request, push_json_line};

const UPDATE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
pub(super) struct SolveRequest {
    input: Upload,
    size: Option<usize>,
    seconds: f64,
}

enum Event {
    Better(Better),
    End(SearchResult),
}

#[derive(Serialize)]
struct Better {
    answer: String,
    cost: u64,
    seconds: f64,
}

/// One line of the response. It says what has happened since the previous line.
#[derive(Default, Serialize)]
struct Update {
    /// The fraction of the allowed time that has passed.
    share: f64,
    better: Option<Better>,
    end: Option<SearchResult>,
}

/// The response's handle on a search. When the connection closes, the handle is dropped and the
/// search stops.
struct Search {
    events: UnboundedReceiver<Event>,
    began: Instant,
    time: Duration,
    _stop: StopOnDrop,
}

pub(super) async fn solve(
    State(app): State<Arc<App>>,
    Path(puzzle): Path<String>,
    asked: Result<Json<SolveRequest>, JsonRejection>,
) -> Response {
    let started = async { start(&app, &puzzle, asked?.0).await };
    match started.await {
        Ok(search) => {
            let lines = futures_util::stream::unfold(search, Search::next_line);
            ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
        }
        Err(refusal) => refusal.into_json(),
    }
}

async fn start(app: &App, puzzle: &str, asked: SolveRequest) -> Result<Search, Refusal> {
    let puzzle = app.puzzle(puzzle)?;
    let time = Duration::try_from_secs_f64(asked.seconds).ok();
    let Some(time) = time.filter(|time| !time.is_zero() && *time <= MAX_SOLVE_TIME) else {
        let most = MAX_SOLVE_TIME.as_secs();
        return Err(Refusal::unusable(format!("The time must be above 0 and at most {most} s.")));
    };
    // A search that was just stopped needs a moment to release its permit.
    let permit = Arc::clone(&app.solves).acquire_owned();
    let Ok(Ok(permit)) = tokio::time::timeout(Duration::from_secs(1), permit).await else {
        let message = format!("{MAX_SOLVES} searches are running already. Stop one, or wait.");
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
    };
    let asked = on_own_thread(move || {
        (puzzle.survey)(&asked.input.0, asked.size)?;
        Ok(asked)
    })
    .await?;

    let stop = StopOnDrop::default();
    let began = Instant::now();
    let (sender, events) = unbounded_channel();
    let improvements = sender.clone();
    let request = Request {
        options: Options::new()
            .time(time)
            .deadline(began + time)
            .threads(app.threads)
            .memory(SEARCH_MEMORY)
            .stop_when(stop.flag()),
        on_better: Some(Arc::new(move |answer, cost| {
            let seconds = began.elapsed().as_secs_f64();
            _ = improvements.send(Event::Better(Better { answer, cost, seconds }));
        })),
        ..Request::default()
    };
    tokio::task::spawn_blocking(move || {
        let ending = (puzzle.solve)(&asked.input.0, asked.size, &request);
        drop(permit);
        _ = sender.send(Event::End(ending));
    });
    Ok(Search { events, began, time, _stop: stop })
}

impl Search {
    async fn next_line(mut self) -> Option<(Result<Vec<u8>, Infallible>, Self)> {
        if self.events.is_closed() && self.events.is_empty() {
            return None;
        }
        tokio::time::sleep(UPDATE_INTERVAL).await;
        let share = self.began.elapsed().div_duration_f64(self.time).min(1.0);
        let mut update = Update { share, ..Update::default() };
        while let Ok(event) = self.events.try_recv() {
            match event {
                Event::Better(better) => update.better = Some(better),
                Event::End(ending) => update.end = Some(ending),
            }
        }
        let mut line = Vec::new();
        push_json_line(&update, &mut line);
        Some((Ok(line), self))
    }
}
