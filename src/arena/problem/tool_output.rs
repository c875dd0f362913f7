//! What can be learnt from the things that a problem's tools print and leave behind.

use std::path::PathBuf;

use super::file::picture_ending;
use crate::arena::process::Log;

const PICTURE_ENDINGS: [&str; 6] = ["html", "svg", "png", "gif", "jpg", "jpeg"];

/// The last few things that a tool said, beside its score, on one line.
pub(super) fn last_words(log: &Log) -> String {
    const MAX_LINES: usize = 3;
    const LONGEST_LINE: usize = 200;
    let is_score = |line: &str| log.score.is_some() && line.starts_with("Score");
    let lines = log.text.lines().map(str::trim).rev();
    let mut last: Vec<String> = lines
        .filter(|line| !line.is_empty() && !line.starts_with("[DATA]") && !is_score(line))
        .take(MAX_LINES)
        .map(|line| line.chars().take(LONGEST_LINE).collect())
        .collect();
    last.reverse();
    last.join("; ")
}

/// A picture with its ending: the one `named`, or else the first among what the tools have `left`.
pub(super) fn find_picture(
    named: Option<PathBuf>,
    left: Vec<PathBuf>,
) -> Option<(PathBuf, String)> {
    let with_ending = |path: PathBuf| {
        let ending = picture_ending(&path)?;
        path.is_file().then_some((path, ending))
    };
    if let Some(path) = named {
        return with_ending(path);
    }
    let files = left.into_iter().filter_map(with_ending);
    files.filter(|(_, ending)| PICTURE_ENDINGS.contains(&ending.as_str())).min()
}
