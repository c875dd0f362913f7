//! Figures as a page shows them. Contest scores often have ten digits, which nobody can count.

const MOST_UNGROUPED: usize = 4;

/// Puts commas between the thousands of every long number in a text.
pub(super) fn grouped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive(|sign: char| !sign.is_ascii_digit()) {
        let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
        let is_grouped = digits > MOST_UNGROUPED && !result.ends_with('.');
        for (at, sign) in piece.char_indices() {
            if is_grouped && (1..digits).contains(&at) && (digits - at) % 3 == 0 {
                result.push(',');
            }
            result.push(sign);
        }
    }
    result
}

/// A change with its sign, unless it shows as none. `spell` is given its size.
pub(super) fn signed(change: f64, spell: impl Fn(f64) -> String) -> String {
    let size = spell(change.abs());
    let is_none = !size.contains(|sign| matches!(sign, '1'..='9'));
    match (is_none, change < 0.0) {
        (true, _) => size,
        (false, true) => format!("-{size}"),
        (false, false) => format!("+{size}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_part_of_a_long_number_is_grouped() {
        assert_eq!(grouped("-1234567.1234567 to 123456"), "-1,234,567.1234567 to 123,456");
        assert_eq!(grouped("9999 → 10000"), "9999 → 10,000");
    }

    #[test]
    fn a_change_that_shows_as_none_has_no_sign() {
        let shown = [0.0, -0.04, 0.06, -2.0].map(|change| signed(change, |it| format!("{it:.1}")));
        assert_eq!(shown, ["0.0", "0.0", "+0.1", "-2.0"]);
    }
}
