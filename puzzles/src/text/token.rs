//! Tokens, their separators, and the parsing of numbers.

static SEPARATORS: [bool; 256] = {
    let list = b" \t\n,;\"'`|{}[]()";
    let mut table = [false; 256];
    let mut index = 0;
    while index < list.len() {
        table[list[index] as usize] = true;
        index += 1;
    }
    table
};

#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    SEPARATORS[usize::from(byte)]
}

/// A run of characters between separators.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// `start` and `line_start` are byte offsets from the start of the decoded text.
    pub(super) start: u64,
    pub(super) line_start: u64,
    pub len: usize,
    pub line: u64,
    pub starts_line: bool,
}

impl Token {
    /// Returns the `len` bytes from `offset` on, so that an error can point at part of a token.
    pub fn part(self, offset: usize, len: usize) -> Self {
        Self { start: self.start + offset as u64, len, ..self }
    }

    /// Whether more than one character lies between `previous` and this token.
    #[inline]
    pub fn is_apart_from(self, previous: Self) -> bool {
        self.start > previous.end().start + 1
    }

    /// Returns the empty token just after this one, so that an error can point at missing text.
    pub fn end(self) -> Self {
        self.part(self.len, 0)
    }
}

/// A parsed number saturates at this value.
pub(super) const MAX_MAGNITUDE: i64 = 1 << 58;

#[inline]
pub(super) fn parse_number(bytes: &[u8]) -> Option<i64> {
    // One or two digits are read without a branch, because the processor cannot predict the length.
    if let (1..=2, Some(first), Some(last)) = (bytes.len(), bytes.first(), bytes.last())
        && first.is_ascii_digit() & last.is_ascii_digit()
    {
        return Some(i64::from((first - b'0') * 10 * (bytes.len() as u8 - 1) + (last - b'0')));
    }
    let (sign, digits) = match bytes {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] => (1, digits),
        digits => (1, digits),
    };
    let mut value: i64 = 0;
    for &digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        value = (value * 10 + i64::from(digit - b'0')).min(MAX_MAGNITUDE);
    }
    (!digits.is_empty()).then_some(sign * value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sign_and_digits_make_a_number() {
        let texts = ["7", "42", "+17", "017", "-1", "99999999999999999999", "", "-", "1.0", "4a"];
        let numbers: Vec<_> =
            texts.iter().filter_map(|text| parse_number(text.as_bytes())).collect();
        assert_eq!(numbers, [7, 42, 17, 17, -1, MAX_MAGNITUDE]);
    }
}
