//! Reading gardens.

use std::io::Read;
use std::str::FromStr;

use super::Garden;
use crate::text::grid::Legend;
use crate::text::{Cases, InputError, Scanner};

pub(super) const LEGEND: Legend = Legend {
    marked: b'R',
    centre: Some((b'P', "plinth")),
    unknown: "not one of R, P and .",
    check_side,
};

fn check_side(side: i64) -> Result<usize, String> {
    match side {
        ..=0 => Err("the side must be positive".into()),
        _ if side > Garden::MAX_SIDE as i64 => Err("the side is past the limit of 1,001".into()),
        _ if side % 2 == 0 => Err("the side must be odd".into()),
        _ => Ok(side as usize),
    }
}

/// The gardens of an input, up to its closing `0` or its end, in any form that the tool reads.
pub fn read<'a>(input: impl Read + 'a) -> Cases<'a, Garden> {
    scan(Scanner::live(input, || false))
}

pub(super) fn scan(scanner: Scanner<'_>) -> Cases<'_, Garden> {
    let mut has_size_lines = false;
    Cases::new(scanner, move |scanner, earlier| {
        if earlier == 0 {
            scanner.skip_title(|token| LEGEND.resembles_cells(token))?;
        }
        let Some(first) = scanner.next()? else {
            return if earlier == 0 {
                Err(scanner.error(scanner.last(), "no garden"))
            } else {
                Ok(None)
            };
        };
        match scanner.number(first) {
            Some(0) => return Ok(None),
            Some(_) => has_size_lines = true,
            None if has_size_lines && LEGEND.resembles_cells(scanner.bytes(first)) => {
                return Err(scanner.error(first, "more cells than the side of this garden allows"));
            }
            None => {}
        }
        let (side, roses) = LEGEND.read(scanner, first)?;
        Ok(Some(Garden { side, roses }))
    })
}

impl FromStr for Garden {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        scan(Scanner::new(text.as_bytes())).only("garden")
    }
}
