//! The contest's exact input format and limits.

use crate::centipedes::generator::{JUDGE_CENTIPEDES, JUDGE_SEGMENTS};
use crate::centipedes::set::Occupancy;
use crate::centipedes::{Centipede, Direction, Set};
use crate::text::exact::ExactLines;

pub(super) fn validate(lines: &mut ExactLines) {
    let mut occupancy =
        Occupancy::new(Set::CONTEST_SIZE).expect("the contest's side is within the limits");
    let mut is_empty = true;
    while let Some(fields) = lines.next() {
        is_empty = false;
        let Some(count) = lines.header(&fields, "the count", 1..=JUDGE_CENTIPEDES as i64) else {
            return;
        };
        occupancy.start_set();
        let mut segments = 0;
        for read in 0..count {
            let Some(fields) = lines.next() else {
                return lines
                    .report(format!("the set ends after {read} of its {count} centipedes"));
            };
            let Some(centipede) = centipede(lines, &fields) else {
                occupancy.skip();
                continue;
            };
            segments += centipede.length;
            if let Err(cause) = occupancy.lay(&centipede) {
                lines.report(cause);
                occupancy.skip();
            }
        }
        if segments > JUDGE_SEGMENTS {
            lines.report(format!(
                "{segments} segments in the set, where {JUDGE_SEGMENTS} is the most"
            ));
        }
    }
    if is_empty {
        lines.report("no set of centipedes");
    }
}

/// Parses the centipede on a line. Returns `None` if any field is missing or out of range.
fn centipede(lines: &mut ExactLines, fields: &[Vec<u8>]) -> Option<Centipede> {
    let [letter, length, x, y] = fields else {
        lines.report("expected the four fields DIRECTION LENGTH X Y");
        return None;
    };
    let direction =
        Direction::ALL.into_iter().find(|direction| **letter == [direction.letter() as u8]);
    if direction.is_none() {
        lines.report("the direction must be one of U, D, L, R");
    }
    let side = Set::CONTEST_SIZE as i64;
    let [length, x, y] =
        [(length, "the length", 1..=side), (x, "x", 0..=side - 1), (y, "y", 0..=side - 1)].map(
            |(field, what, range)| {
                lines.number(field, what, range.clone()).filter(|value| range.contains(value))
            },
        );
    Some(Centipede {
        direction: direction?,
        length: length? as usize,
        x: x? as usize,
        y: y? as usize,
    })
}
