//! Times and sizes as people write them, on the command line and in a problem file.

use std::time::Duration;

/// Parses a time such as `10s`, `500ms` or `1m 30s`. A bare number means seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    Some(duration_or_zero(text)?)
        .filter(|time| !time.is_zero())
        .ok_or("the time must be more than 0")
}

pub(crate) fn duration_or_zero(text: &str) -> Result<Duration, &'static str> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let parsed = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    parsed.map(|time| time.min(YEAR)).ok_or("expected a time such as 10s or 500ms")
}

/// Parses a size such as `256MB` or `1G`. Units are powers of 1024, as judges count them. A bare
/// number means megabytes.
pub(crate) fn bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 256MB or 1GB";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "b" => 0,
        "k" | "kb" | "kib" => 10,
        "" | "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return Err(EXPECTED),
    };
    let number: f64 = number.trim().parse().map_err(|_| EXPECTED)?;
    Some((number * f64::from(1 << shift)) as u64).filter(|&bytes| bytes > 0).ok_or(EXPECTED)
}

pub(crate) fn tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    tolerance.ok_or("expected a number from 0, such as 1e-6")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_numbers_are_seconds_and_megabytes() {
        assert_eq!(duration("1.5"), duration("1s 500ms"));
        assert_eq!((bytes("2"), bytes("0.5 GiB")), (Ok(2 << 20), Ok(1 << 29)));
        assert!(duration("-1").is_err() && bytes("0").is_err() && bytes("1TB").is_err());
    }
}
