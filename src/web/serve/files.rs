//! Reads the files of a recorded case. A run's folder may come from an untrusted source. So a file
//! must be inside that folder after symlinks are resolved, and HTML is always sandboxed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::limits::{MAX_FILE_BYTES, past_limit};
use super::refusal::Refusal;
use crate::arena::Recorded;
use crate::arena::problem::read_picture;

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";
const SVG: &str = "image/svg+xml";
const FIT_SCRIPT: &str = include_str!("../../../viewer/app/fit-picture.js");

/// A scorer's HTML page may run its own scripts, but it gets a separate origin and can fetch
/// nothing.
const SANDBOX: &str = "sandbox allow-scripts; default-src 'none'; \
    script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
    img-src data: blob:; font-src data:; form-action 'none'; frame-ancestors 'self'";

/// The start of a file.
pub(super) struct Excerpt {
    pub bytes: Vec<u8>,
    pub whole_length: u64,
}

impl Excerpt {
    pub fn read(run: &Recorded, path: &Path, max_bytes: usize) -> Result<Self, Refusal> {
        let read = || {
            let file = open_within(run, path)?;
            let stored_length = file.metadata()?.len();
            let mut bytes = Vec::new();
            // Reading one extra byte shows whether a compressed file is longer than `max_bytes`.
            read_picture(path, file).take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
            let whole_length = stored_length.max(bytes.len() as u64);
            bytes.truncate(max_bytes);
            Ok(Self { bytes, whole_length })
        };
        read().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::NotFound if run.manifest.purpose.keeps_only_scores() => {
                Refusal::not_found("This run keeps only its scores.")
            }
            io::ErrorKind::NotFound if run.manifest.progress.pruned => {
                Refusal::not_found("This file has been pruned.")
            }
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
    max_bytes: usize,
) -> Result<Vec<u8>, Refusal> {
    let excerpt = Excerpt::read(run, path, max_bytes)?;
    if !excerpt.is_whole() {
        return Err(Refusal::unusable(past_limit(&path.to_string_lossy(), max_bytes)));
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

/// Returns the media type of a scorer's picture. An unknown type is served as harmless plain text.
pub(super) fn media_type(path: &Path) -> &'static str {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default() {
        "html" | "htm" => HTML,
        "svg" => SVG,
        "png" => "image/png",
        "gif" => "image/gif",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        _ => PLAIN_TEXT,
    }
}

pub(super) fn send(run: &Recorded, path: &Path) -> Result<Response, Refusal> {
    let headers = [(CONTENT_TYPE, media_type(path)), (CONTENT_SECURITY_POLICY, SANDBOX)];
    let mut bytes = read_whole(run, path, MAX_FILE_BYTES)?;
    match media_type(path) {
        HTML => bytes.extend(format!("\n<script>{FIT_SCRIPT}</script>").bytes()),
        SVG => add_namespace(&mut bytes),
        _ => {}
    }
    Ok((headers, bytes).into_response())
}

/// A browser draws an SVG file only if it declares its namespace, which many scorers leave out.
fn add_namespace(svg: &mut Vec<u8>) {
    let Some(start) = svg.windows(4).position(|window| window == b"<svg") else { return };
    let tag = svg[start..].split(|&byte| byte == b'>').next().unwrap_or_default();
    if !tag.windows(6).any(|window| window == b"xmlns=") {
        svg.splice(start + 4..start + 4, *br#" xmlns="http://www.w3.org/2000/svg""#);
    }
}
