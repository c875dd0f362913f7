//! Reads single values of a problem file. Each function returns `None` for a value that is wrong.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use toml::Value;

use crate::arena::seeds::Seeds;
use crate::arena::store::format::Objective;
use crate::arena::units;

/// Returns a string or a number as text.
pub(super) fn spelled(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.contains('\0')),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        _ => None,
    }
}

pub(super) fn name(value: &Value) -> Option<String> {
    Some(value.as_str()?.trim().to_owned()).filter(|name| (1..=200).contains(&name.len()))
}

pub(super) fn objective(value: &Value) -> Option<Objective> {
    match value.as_str()?.trim().to_lowercase().as_str() {
        "min" | "minimize" | "minimise" => Some(Objective::Min),
        "max" | "maximize" | "maximise" => Some(Objective::Max),
        "exact" => Some(Objective::Exact),
        _ => None,
    }
}

/// Accepts a list of seeds, or a text with a letter in it, which is the name of a file.
pub(super) fn seeds(value: &Value) -> Option<String> {
    spelled(value).filter(|it| it.parse::<Seeds>().is_ok() || it.contains(char::is_alphabetic))
}

pub(super) fn duration(value: &Value) -> Option<Duration> {
    units::duration(&spelled(value)?).ok()
}

pub(super) fn failure_score(value: &Value) -> Option<Option<f64>> {
    match spelled(value)?.as_str() {
        "none" => Some(None),
        number => number.parse().ok().filter(|score: &f64| score.is_finite()).map(Some),
    }
}

pub(super) fn pattern(value: &Value) -> Option<String> {
    let text = value.as_str()?;
    (regex::Regex::new(text).ok()?.captures_len() > 1).then(|| text.into())
}

pub(super) fn exit_codes(value: &Value) -> Option<Vec<i32>> {
    let code = |value: &Value| value.as_integer().filter(|code| (1..=255).contains(code));
    value.as_array()?.iter().map(|value| code(value).map(|code| code as i32)).collect()
}

pub(super) fn inner_path(value: &Value) -> Option<PathBuf> {
    let path = PathBuf::from(value.as_str()?);
    let is_inner =
        path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    (is_inner && path.file_name().is_some()).then_some(path)
}

/// Returns the file extension with which a picture is stored, or `None` if the extension is not
/// alphanumeric or is used by another file of the case.
pub(super) fn picture_ending(path: &Path) -> Option<String> {
    let ending = path.extension()?.to_str()?.to_lowercase();
    let is_plain = !ending.is_empty() && ending.chars().all(char::is_alphanumeric);
    (is_plain && !["in", "out", "err", "curves", "ans", "best"].contains(&ending.as_str()))
        .then_some(ending)
}
