//! What can be learnt from the things that a problem's tools print and leave behind.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::file::picture_ending;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::Log;
use crate::arena::variables::{Variable, Variables};

const PICTURE_ENDINGS: [&str; 6] = ["html", "svg", "png", "gif", "jpg", "jpeg"];
/// A longer first line is data, not parameters.
const MOST_UNNAMED_PARAMETERS: usize = 8;

/// The last few things that a tool said, beside its score, on one line.
pub(super) fn last_words(log: &Log) -> String {
    const MOST_LINES: usize = 3;
    const LONGEST_LINE: usize = 200;
    let is_score = |line: &str| log.score.is_some() && line.starts_with("Score");
    let lines = log.text.lines().map(str::trim).rev();
    let mut last: Vec<String> = lines
        .filter(|line| !line.is_empty() && !line.starts_with("[DATA]") && !is_score(line))
        .take(MOST_LINES)
        .map(|line| line.chars().take(LONGEST_LINE).collect())
        .collect();
    last.reverse();
    last.join("; ")
}

/// The words on an input's first line, under `names` or else as `p1`, `p2` and so on.
/// `None` if the input is blank.
pub(super) fn parameters(
    input: &Path,
    names: Option<&[String]>,
) -> Result<Option<Variables>, Error> {
    const LONGEST_LINE: u64 = 4096;
    let mut reader = BufReader::new(File::open(input).at(input)?);
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        if reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).at(input)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(name_words(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'), names)))
}

fn name_words(line: &str, names: Option<&[String]>) -> Variables {
    let values: Vec<Variable> = line.split_whitespace().map(Variable::parse).collect();
    let are_parameters = values.len() <= MOST_UNNAMED_PARAMETERS
        && values.iter().all(|value| matches!(value, Variable::Number(_)));
    let mut variables = Variables::default();
    for (place, value) in values.into_iter().enumerate() {
        match names.map(|names| names.get(place)) {
            Some(Some(name)) if name != "_" => variables.set(name, value),
            None if are_parameters => variables.set(&format!("p{}", place + 1), value),
            _ => {}
        }
    }
    variables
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_line_gives_parameters_if_it_is_named_or_short() {
        let json = |line, names| serde_json::to_string(&name_words(line, names)).unwrap();
        let names = ["N", "_", "kind"].map(String::from);
        assert_eq!(json("15 2 dense 9\r\n", Some(&names)), r#"{"N":15,"kind":"dense"}"#);
        assert_eq!(json("15 0.01", None), r#"{"p1":15,"p2":0.01}"#);
        assert_eq!(json("1 2 3 4 5 6 7 8 9", None), "{}");
        assert_eq!(json("#..#", None), "{}");
    }
}
