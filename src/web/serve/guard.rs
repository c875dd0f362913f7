//! Refuses requests from other sites, and stops the app's pages from loading other sites' content.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; \
    base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// Each header is sent unless the route has set its own.
const PROTECTIONS: [(HeaderName, &str); 5] = [
    (CONTENT_SECURITY_POLICY, POLICY),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    (CACHE_CONTROL, "no-cache"),
];

pub(super) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match objection(request.headers(), request.uri().path()) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in PROTECTIONS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn objection(headers: &HeaderMap, path: &str) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    // With DNS rebinding, another site's name can resolve to this machine. That site could then
    // read the app's pages.
    let Some(host) = text(HOST.as_str()).filter(|host| is_loopback(host)) else {
        return Some("This server answers only to 127.0.0.1 and localhost.\n");
    };
    let has_other_origin = text(ORIGIN.as_str())
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}")));
    // A request for an image or a script has no Origin header. A link from another site is allowed.
    let is_embedded_elsewhere = matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"))
        && text("sec-fetch-dest") != Some("document");
    // A contest's visualiser has a separate origin, so it is exempt. A secret in the path protects
    // its files.
    ((has_other_origin || is_embedded_elsewhere) && !path.starts_with(super::visualizer::PREFIX))
        .then_some("This server takes no requests from other sites.\n")
}

/// Whether the host is this machine. Any port is allowed, since a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    LOOPBACK_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_are_ours() {
        for host in ["127.0.0.1:80", "LocalHost:9000", "localhost", "[::1]", "[::1]:1"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["", "localhost.test", "127.0.0.1.test:80", "a@localhost", "localhost:1@a"] {
            assert!(!is_loopback(host), "{host}");
        }
    }
}
