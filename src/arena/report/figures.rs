//! How numbers and times are written for people.

use std::fmt::Display;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::arena::store::format::{Objective, Scoring};

pub(crate) const MEGABYTE: f64 = (1 << 20) as f64;

/// Formats a number, or a dash if there is none.
pub(crate) fn figure(value: Option<impl Display>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

/// Formats a score or a mean of scores. The scores of a problem file may have any magnitude.
pub(crate) fn score(value: Option<f64>, objective: Objective) -> String {
    figure(value, score_decimals(value, objective))
}

pub(crate) fn score_decimals(value: Option<f64>, objective: Objective) -> usize {
    match (value, objective) {
        (Some(value), Objective::Min | Objective::Max) if value.fract() == 0.0 => 0,
        (Some(value), Objective::Min | Objective::Max) => {
            (5.0 - value.abs().log10().floor()).clamp(1.0, 12.0) as usize
        }
        (None, _) => 0,
        _ => 3,
    }
}

/// Returns the number of decimals for a case's cost, or for its score if it has no cost.
pub(crate) fn measure_decimals(value: Option<f64>, objective: Objective) -> usize {
    if objective == Objective::Cost { 0 } else { score_decimals(value, objective) }
}

pub(crate) fn value_decimals(value: Option<f64>, scoring: Scoring, objective: Objective) -> usize {
    if scoring == Scoring::Absolute { score_decimals(value, objective) } else { 2 }
}

/// Returns a run's mean score, and whether that mean leaves out the failures. Failures are left out
/// if their score of 0 would make the run look better.
pub(crate) fn own_mean(
    valid_total: f64,
    valid: u64,
    judged: u64,
    objective: Objective,
) -> Option<(String, bool)> {
    let is_partial = valid < judged && (objective == Objective::Min || valid_total < 0.0);
    let mean = valid_total / if is_partial { valid } else { judged } as f64;
    (objective != Objective::Exact && mean.is_finite())
        .then(|| (score(Some(mean), objective), is_partial))
}

pub(crate) fn scoring_name(scoring: Scoring) -> &'static str {
    match scoring {
        Scoring::Absolute => "total score",
        Scoring::Relative => "relative score",
        Scoring::Rank => "rank score",
    }
}

/// Returns the name that users see for a mean under this scoring.
pub(crate) fn mean_name(scoring: Scoring, objective: Objective) -> &'static str {
    match (scoring, objective) {
        (_, Objective::Exact) => "percentage of passes",
        (Scoring::Absolute, _) => "mean score",
        _ => scoring_name(scoring),
    }
}

/// Writes a change with its sign, or without a sign if it rounds to zero.
pub(crate) fn signed(change: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", change.abs());
    match (size.contains(|digit| matches!(digit, '1'..='9')), change < 0.0) {
        (false, _) => size,
        (true, true) => format!("-{size}"),
        (true, false) => format!("+{size}"),
    }
}

/// Writes a positive number with at least two significant digits and `min_decimals` decimals, but
/// never more than 6 decimals.
pub(crate) fn two_digits(value: f64, min_decimals: usize) -> String {
    let needed = if value > 0.0 { 1.0 - value.log10().floor() } else { 0.0 };
    format!("{value:.*}", needed.clamp(min_decimals as f64, 6.0) as usize)
}

/// Writes an estimate with two significant digits.
pub(crate) fn roughly(value: f64) -> String {
    format!("{value:.1e}").parse().unwrap_or(value).to_string()
}

/// Writes how far a ratio is from 1.
pub(crate) fn percent_from_one(ratio: f64) -> String {
    two_digits(100.0 * (ratio - 1.0).abs(), 1) + "%"
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / MEGABYTE)
}

/// Formats milliseconds with their unit, such as "1.96 s" or "45 ms".
pub(crate) fn duration(ms: f64) -> String {
    if ms < 1000.0 { format!("{ms:.0} ms") } else { format!("{} s", (ms / 10.0).floor() / 100.0) }
}

/// Formats bytes with their unit, such as "980.5 MB".
pub(crate) fn memory(bytes: f64) -> String {
    format!("{} MB", (10.0 * bytes / MEGABYTE).round() / 10.0)
}

/// Formats a time to the minute, in the local time zone.
pub(crate) fn time(time: Option<Timestamp>) -> String {
    let local =
        |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).strftime("%F %R").to_string();
    time.map_or("-".into(), local)
}

#[test]
fn scores_of_any_magnitude_keep_their_digits() {
    let shown = [1_234_567_890.25, 12.0, 12.345_678, -0.000_012_345_678]
        .map(|value| score(Some(value), Objective::Min));
    assert_eq!(shown, ["1234567890.2", "12", "12.3457", "-0.0000123457"]);
    assert_eq!(score(Some(96.5), Objective::Cost), "96.500");
    assert_eq!([1.25, 0.9987, 1.0].map(percent_from_one), ["25.0%", "0.13%", "0.0%"]);
    assert_eq!([0.0, -0.04, 0.06, -2.0].map(|it| signed(it, 1)), ["0.0", "0.0", "+0.1", "-2.0"]);
}
