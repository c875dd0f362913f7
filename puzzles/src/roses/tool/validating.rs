//! The contest's exact input format and limits.

use crate::roses::generator::JUDGE_SIDE;
use crate::text::exact::ExactLines;

pub(super) fn validate(lines: &mut ExactLines) {
    let mut has_garden = false;
    while let Some(fields) = lines.next() {
        match lines.header(&fields, "the side", 0..=JUDGE_SIDE as i64) {
            None => return,
            Some(0) => {
                if !has_garden {
                    lines.report("no garden before the closing 0");
                }
                return lines.expect_end("the closing 0");
            }
            Some(side) => {
                has_garden = true;
                if side % 2 == 0 {
                    lines.report("the side must be odd");
                }
                let centre = |row: usize, column: usize| row == side / 2 && column == side / 2;
                lines.grid(side, |row, column| match side % 2 {
                    0 => "R.P",
                    _ if centre(row, column) => "P",
                    _ => "R.",
                });
            }
        }
    }
    lines.report("the closing 0 is missing");
}
