//! The contest's exact input format and limits.

use crate::black_white::generator::CONTEST_SIDES;
use crate::text::exact::ExactLines;

pub(super) fn validate(lines: &mut ExactLines) {
    let Some(fields) = lines.next() else { return lines.report("no board") };
    let (least, most) = CONTEST_SIDES.into_inner();
    if let Some(side) = lines.header(&fields, "the side", least as i64..=most as i64) {
        lines.grid(side, |_, _| "X.");
        lines.expect_end("the board");
    }
}
