//! How numbers and times are written for people.

use std::fmt::Display;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::arena::store::format::Objective;

/// A dash stands for no value.
pub(crate) fn figure(value: Option<impl Display>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

/// A score or a mean of scores. Those of a user's problem may be of any magnitude.
pub(crate) fn score(value: Option<f64>, objective: Objective) -> String {
    figure(value, score_decimals(value, objective))
}

pub(crate) fn score_decimals(value: Option<f64>, objective: Objective) -> usize {
    match (value, objective) {
        (Some(value), Objective::Min | Objective::Max) if value.fract() == 0.0 => 0,
        (Some(value), Objective::Min | Objective::Max) => {
            (5.0 - value.abs().log10().floor()).clamp(1.0, 12.0) as usize
        }
        _ => 3,
    }
}

pub(crate) fn score_change(change: f64, objective: Objective) -> String {
    format!("{}{}", if change < 0.0 { '-' } else { '+' }, score(Some(change.abs()), objective))
}

/// What a case achieved: its cost, or else its score.
pub(crate) fn measure(value: Option<f64>, objective: Objective) -> String {
    if objective == Objective::Cost { figure(value, 0) } else { score(value, objective) }
}

/// How far a ratio is from 1, to two digits at least.
pub(crate) fn percent_from_one(ratio: f64) -> String {
    let percent = 100.0 * (ratio - 1.0).abs();
    let decimals = if percent == 0.0 { 1.0 } else { 1.0 - percent.log10().floor() };
    format!("{percent:.*}%", decimals.clamp(1.0, 6.0) as usize)
}

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / f64::from(1 << 20))
}

/// To the minute, in the local time zone.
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
}
