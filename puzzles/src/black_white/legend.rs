//! The text format of a board, and the allowed board sizes.

use crate::text::grid::GridFormat;

pub(super) const MAX_SIDE: usize = 512;

pub(super) const LEGEND: GridFormat = GridFormat {
    marked: b'X',
    centre: None,
    unknown: "neither X nor .",
    key: "X for a white tile and . for a black one",
    check_side,
};

fn check_side(side: i64) -> Result<usize, String> {
    match side {
        ..=0 => Err("the side must be positive".into()),
        _ if side > MAX_SIDE as i64 => Err("the side is past the limit of 512".into()),
        _ => Ok(side as usize),
    }
}
