//! Prints a board in the contest's format. It copies a blank printout, and writes an `X` for each
//! site.

/// The cells that a printout marks, as (x, y).
#[cfg(feature = "judge")]
pub(super) type Cells = std::collections::BTreeSet<(usize, usize)>;

/// The number of digits in a row or column label: two, or three if the side is above 100.
pub(super) fn label_width(side: usize) -> usize {
    if side > 100 { 3 } else { 2 }
}

/// The digits of the header, line by line.
pub(super) fn header_digits(side: usize) -> impl Iterator<Item = impl Iterator<Item = u8>> {
    let places = (0..label_width(side) as u32).rev().map(|power| 10usize.pow(power));
    places.map(move |place| (0..side).map(move |x| b'0' + (x / place % 10) as u8))
}

#[derive(Default)]
pub(super) struct Printer {
    side: usize,
    blank: Vec<u8>,
}

impl Printer {
    pub fn print(
        &mut self,
        side: usize,
        sites: impl Iterator<Item = (usize, usize)>,
        out: &mut Vec<u8>,
    ) {
        if self.side != side {
            *self = Self { side, blank: blank_page(side) };
        }
        let start = out.len();
        out.extend_from_slice(&self.blank);
        // The header has as many lines as a label has digits.
        let label = label_width(side);
        let line_length = label + 2 * side + 1;
        for (x, y) in sites {
            out[start + (label + side - 1 - y) * line_length + label + 2 * x + 1] = b'X';
        }
    }
}

fn blank_page(side: usize) -> Vec<u8> {
    let width = label_width(side);
    let mut page = Vec::new();
    for digits in header_digits(side) {
        page.extend(" ".repeat(width).bytes());
        page.extend(digits.flat_map(|digit| [b' ', digit]));
        page.push(b'\n');
    }
    let cells = " .".repeat(side);
    for y in (0..side).rev() {
        page.extend_from_slice(format!("{y:0width$}{cells}\n").as_bytes());
    }
    page.push(b'\n');
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_get_a_third_digit_only_when_they_need_it() {
        assert_eq!([1, 100, 101, 1000].map(label_width), [2, 2, 3, 3]);
        let last_column: Vec<u8> = header_digits(124).filter_map(Iterator::last).collect();
        assert_eq!(last_column, b"123");
    }

    #[test]
    fn a_page_keeps_nothing_of_the_one_before() {
        let mut printer = Printer::default();
        let mut out = Vec::new();
        printer.print(2, [(1, 0)].into_iter(), &mut out);
        printer.print(2, [(0, 1)].into_iter(), &mut out);
        printer.print(1, [].into_iter(), &mut out);
        let pages = [
            "   0 0\n   0 1\n01 . .\n00 . X\n\n",
            "   0 0\n   0 1\n01 X .\n00 . .\n\n",
            "   0\n   0\n00 .\n\n",
        ];
        assert_eq!(String::from_utf8(out).unwrap(), pages.concat());
    }
}
