//! Why a request is refused, as a page for people and as JSON for the scripts.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::html;
use serde::Serialize;

use super::limits::{MAX_TEXT_BYTES, past_limit};
use super::shell::{Page, Tab};
use crate::InputError;
use crate::text::printable;

#[derive(Serialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    pub message: String,
    line: Option<u64>,
    column: Option<u64>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        Self { status, message: printable(message.as_ref()), line: None, column: None }
    }

    pub fn not_found(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    /// The request is well formed, but its content cannot be used.
    pub fn unusable(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn into_json(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let title = match self.status {
            StatusCode::NOT_FOUND => "Not found",
            StatusCode::FORBIDDEN => "This app is private",
            _ => "This page cannot be shown",
        };
        let content = html! {
            section.card.welcome {
                h1 { (title) }
                p { (self.message) }
                @if self.status != StatusCode::FORBIDDEN { p { a href="/" { "Back to the runs" } } }
            }
        };
        (self.status, Page::new(title, Tab::Neither, content)).into_response()
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self {
            status: StatusCode::UNPROCESSABLE_ENTITY,
            message: error.annotated("input"),
            line: error.line(),
            column: error.column(),
        }
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Self::new(status, past_limit("The request", MAX_TEXT_BYTES))
            }
            status => Self::new(status, rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

/// Runs slow work on a separate thread, so that other requests are not blocked.
pub(super) async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
}
