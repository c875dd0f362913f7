//! Reads the files of a recorded case. A record may have come from anyone, so a file must lie in
//! its run's folder whatever links lead to it, and is never trusted as a page.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::limits::{MAX_FILE_BYTES, past_limit};
use super::refusal::Refusal;
use crate::arena::Recorded;

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";

/// A scorer's page may run its own scripts, but as a site of its own that can fetch nothing.
const SANDBOX: &str = "sandbox allow-scripts; default-src 'none'; \
    script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
    img-src data: blob:; font-src data:; form-action 'none'; frame-ancestors 'self'";

/// The start of a file.
pub(super) struct Excerpt {
    pub bytes: Vec<u8>,
    pub whole_length: u64,
}

impl Excerpt {
    pub fn read(run: &Recorded, path: &Path, most_bytes: usize) -> Result<Self, Refusal> {
        let read = || {
            let file = open_within(run, path)?;
            let whole_length = file.metadata()?.len();
            let mut bytes = Vec::new();
            file.take(most_bytes as u64).read_to_end(&mut bytes)?;
            Ok(Self { bytes, whole_length })
        };
        read().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Refusal::not_found(format!("{} is missing", path.display())),
            _ => Refusal::not_found(format!("{}: {error}", path.display())),
        })
    }

    pub fn is_whole(&self) -> bool {
        self.bytes.len() as u64 >= self.whole_length
    }
}

pub(super) fn read_whole(
    run: &Recorded,
    path: &Path,
    most_bytes: usize,
) -> Result<Vec<u8>, Refusal> {
    let excerpt = Excerpt::read(run, path, most_bytes)?;
    if !excerpt.is_whole() {
        return Err(Refusal::unusable(past_limit(&path.to_string_lossy(), most_bytes)));
    }
    Ok(excerpt.bytes)
}

fn open_within(run: &Recorded, path: &Path) -> io::Result<File> {
    let real = path.canonicalize()?;
    let mut folders = run.folders.iter().filter_map(|folder| folder.canonicalize().ok());
    if !folders.any(|folder| real.starts_with(folder)) {
        return Err(io::Error::other("it leads out of the run's folder"));
    }
    // Opening a pipe would wait for ever.
    if !real.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    File::open(real)
}

/// The type of a scorer's picture. Anything unknown is text, and so harmless.
pub(super) fn media_type(path: &Path) -> &'static str {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "html" | "htm" => HTML,
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "gif" => "image/gif",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        _ => PLAIN_TEXT,
    }
}

pub(super) fn send(run: &Recorded, path: &Path) -> Result<Response, Refusal> {
    let headers = [(CONTENT_TYPE, media_type(path)), (CONTENT_SECURITY_POLICY, SANDBOX)];
    Ok((headers, read_whole(run, path, MAX_FILE_BYTES)?).into_response())
}
