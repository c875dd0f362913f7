//! Keeps the other users of the machine out of the app. As in Jupyter, the printed address has a
//! secret token, and the browser then keeps that token in a cookie.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{COOKIE, HOST, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::app::App;
use super::refusal::Refusal;
use super::secret::is_secret;

pub(super) async fn require_token(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    let cookie_name = cookie_name(request.headers());
    let has_token = |pair: &str, name: &str| {
        pair.trim().split_once('=').is_some_and(|it| it.0 == name && is_secret(it.1, &app.token))
    };
    let query = request.uri().query().unwrap_or_default().split('&');
    let (tokens, others): (Vec<_>, Vec<_>) = query.partition(|pair| has_token(pair, "token"));
    if !tokens.is_empty() {
        // The redirect takes the token out of the address bar, from which links are copied.
        let separator = if others.is_empty() { "" } else { "?" };
        let address = format!("{}{separator}{}", request.uri().path(), others.join("&"));
        let cookie = format!("{cookie_name}={}; Path=/; HttpOnly; SameSite=Lax", app.token);
        return ([(SET_COOKIE, cookie)], Redirect::temporary(&address)).into_response();
    }
    let cookies = request.headers().get_all(COOKIE).iter().map(|line| line.as_bytes());
    let cookies: Vec<_> = cookies.map(String::from_utf8_lossy).collect();
    if cookies.iter().flat_map(|line| line.split(';')).any(|pair| has_token(pair, &cookie_name)) {
        return next.run(request).await;
    }
    let refusal = Refusal::new(
        StatusCode::FORBIDDEN,
        "Open the whole address that gridwright serve printed, with its token. \
         The token changes each time the server starts.",
    );
    if request.method() == Method::POST { refusal.into_json() } else { refusal.into_response() }
}

/// Browsers share cookies between the ports of a host, so the name includes the port.
fn cookie_name(headers: &HeaderMap) -> String {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let port = host.rsplit(':').next().and_then(|port| port.parse::<u16>().ok());
    format!("gridwright-{}", port.unwrap_or(80))
}
