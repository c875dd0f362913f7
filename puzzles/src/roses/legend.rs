//! The letters of a garden, and the sides that it may have.

use crate::text::grid::GridFormat;

pub(super) const MAX_SIDE: usize = 1001;

pub(super) const LEGEND: GridFormat = GridFormat {
    marked: b'R',
    centre: Some((b'P', "plinth")),
    unknown: "not one of R, P and .",
    key: "R for a rose, P for the plinth and . for an empty cell",
    check_side,
};

fn check_side(side: i64) -> Result<usize, String> {
    match side {
        ..=0 => Err("the side must be positive".into()),
        _ if side > MAX_SIDE as i64 => Err("the side is past the limit of 1,001".into()),
        _ if side % 2 == 0 => Err("the side must be odd".into()),
        _ => Ok(side as usize),
    }
}
