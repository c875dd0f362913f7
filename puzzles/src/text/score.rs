//! Formats scores for display.

/// Formats a score with two decimals, and rounds halves up. This matches the pages, which use
/// JavaScript's `Math.round(score * 100) / 100`. `format!` alone would round 96.125 down to even.
pub fn rounded_score(score: f64) -> String {
    let hundredths = score * 100.0;
    format!(
        "{:.2}",
        if hundredths.abs() < 1e15 { (hundredths + 0.5).floor() / 100.0 } else { score }
    )
}

#[cfg(test)]
mod tests {
    use super::rounded_score;

    #[test]
    fn halves_go_up_and_zero_has_no_sign() {
        let scores = [96.125, 700.0 / 9.0, 75.0, -0.001, 1e18].map(rounded_score);
        assert_eq!(scores, ["96.13", "77.78", "75.00", "0.00", "1000000000000000000.00"]);
    }
}
