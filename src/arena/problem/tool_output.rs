//! Reads the messages and the pictures that a problem's tools produce.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::time::SystemTime;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use regex::Regex;

use super::file_values::picture_ending;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::{Log, Score, Termination, is_backtrace};
use crate::arena::store::paths::CaseFiles;
use crate::arena::store::recorded::without_copy_prefix;

pub(super) const PICTURE_ENDINGS: [&str; 6] = ["html", "svg", "png", "gif", "jpg", "jpeg"];
/// Copies get this modification time, so that a file that a tool writes can be recognised.
pub(super) const COPY_TIME: SystemTime = SystemTime::UNIX_EPOCH;
/// A smaller file takes one block of the disk, compressed or not.
const MIN_COMPRESSED_BYTES: u64 = 4096;

/// The error for a tool that did not end well. `time` was its limit.
pub(super) fn failure(tool: &str, termination: Termination, log: &Log, time: Duration) -> Error {
    let what = match termination {
        Termination::TooSlow { .. } => {
            format!("did not finish within {}", humantime::format_duration(time))
        }
        _ => format!("failed ({termination})"),
    };
    fault(tool, &what, log)
}

pub(super) fn fault(tool: &str, what: &str, log: &Log) -> Error {
    let said = without_copy_prefix(&last_lines(log, None));
    Error::of_problem(format!("{tool} {what}{}{said}", if said.is_empty() { "" } else { ": " }))
}

/// Returns the tool's last few lines, without the score, joined into one line.
pub(super) fn last_lines(log: &Log, score_pattern: Option<&str>) -> String {
    const MAX_LINES: usize = 3;
    const MAX_LINE_LENGTH: usize = 200;
    let has_several_lines = log.text.trim().contains('\n');
    let pattern = score_pattern.filter(|_| has_several_lines).and_then(|it| Regex::new(it).ok());
    let is_score = |line: &str| match (&log.score, &pattern) {
        (Score::Missing, _) => false,
        (_, Some(pattern)) => pattern.is_match(line),
        _ => !has_several_lines || line.starts_with("Score"),
    };
    let lines = log.text.lines().filter(|line| !is_backtrace(line)).map(str::trim).rev();
    let mut last: Vec<String> = lines
        .filter(|line| !line.is_empty() && !line.starts_with("[DATA]") && !is_score(line))
        .take(MAX_LINES)
        .map(|line| line.chars().take(MAX_LINE_LENGTH).collect())
        .collect();
    last.reverse();
    last.join("; ")
}

/// Stores a picture beside the case's files, and returns its extension. The picture is the file
/// `named`, if given. Otherwise it is the first picture in `left`, the files that the tools wrote.
pub(super) fn keep_picture(
    named: Option<PathBuf>,
    left: Vec<PathBuf>,
    files: &CaseFiles,
) -> Result<Option<Box<str>>, Error> {
    let describe = |path: PathBuf| {
        let file = path
            .metadata()
            .ok()
            .filter(|file| file.is_file() && file.modified().ok() != Some(COPY_TIME))?;
        Some((picture_ending(&path)?, file.len(), path))
    };
    let is_picture = |(ending, ..): &(String, _, _)| PICTURE_ENDINGS.contains(&ending.as_str());
    let found = match named {
        Some(path) => describe(path),
        None => {
            left.into_iter().filter_map(describe).filter(is_picture).min_by(|a, b| a.2.cmp(&b.2))
        }
    };
    let Some((ending, bytes, picture)) = found else { return Ok(None) };
    if bytes < MIN_COMPRESSED_BYTES || ["png", "gif", "jpg", "jpeg", "webp"].contains(&&*ending) {
        let kept = files.with_ending(&ending);
        return fs::copy(picture, &kept).at(&kept).map(|_| Some(ending.into()));
    }
    let ending = ending + ".gz";
    let kept = files.with_ending(&ending);
    let mut compressed = GzEncoder::new(File::create(&kept).at(&kept)?, Compression::default());
    io::copy(&mut File::open(&picture).at(&picture)?, &mut compressed).at(&kept)?;
    compressed.finish().at(&kept).map(|_| Some(ending.into()))
}

/// Returns a reader for a stored picture, which decompresses it if needed. `file` is `path`,
/// opened.
pub(crate) fn read_picture(path: &Path, file: File) -> Box<dyn Read> {
    if path.extension().is_some_and(|ending| ending == "gz") {
        Box::new(GzDecoder::new(file))
    } else {
        Box::new(file)
    }
}

#[test]
fn a_panic_is_told_by_its_message() {
    let text = "thread 'main' panicked at src/lib.rs:4:5:\nillegal move\nstack backtrace:\n   0: rust_begin_unwind\n             \
                at /rustc/library/std/src/panicking.rs:697:5\n  12: vis::main\nnote: Some details are omitted, run with `RUST_BACKTRACE=full`\n";
    let log = Log { text: text.into(), ..Log::default() };
    assert_eq!(last_lines(&log, None), "thread 'main' panicked at src/lib.rs:4:5:; illegal move");
}
