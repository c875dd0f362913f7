//! Reading gardens.

use std::io::Read;
use std::str::FromStr;

use super::Garden;
use super::legend::LEGEND;
use crate::text::{Cases, InputError, Scanner, Title};

/// Reads gardens until a side of `0` or the end of the input. It accepts every input format that
/// the command-line tool accepts.
pub fn read<'a>(input: impl Read + 'a) -> Cases<'a, Garden> {
    scan(Scanner::live(input, || false))
}

pub(super) fn scan(scanner: Scanner<'_>) -> Cases<'_, Garden> {
    let mut has_size_lines = false;
    Cases::new(scanner, "garden", move |scanner, earlier| {
        let title = if earlier == 0 { LEGEND.skip_title(scanner)? } else { Title::default() };
        let Some(first) = scanner.next()? else {
            return if earlier == 0 { Err(LEGEND.no_grid(scanner, "garden")) } else { Ok(None) };
        };
        match scanner.number(first) {
            Some(0) => return Ok(None),
            Some(_) => has_size_lines = true,
            None if has_size_lines && LEGEND.resembles_cells(scanner.bytes(first)) => {
                return Err(scanner.error(first, "more cells than the side of this garden allows"));
            }
            None => has_size_lines |= !title.stated.is_empty(),
        }
        let (side, roses) = LEGEND.read(scanner, &title, first)?;
        Ok(Some(Garden { side, roses }))
    })
}

impl FromStr for Garden {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        scan(Scanner::new(text.as_bytes())).only()
    }
}
