//! The generator's flags.

use crate::black_white::Board;
use crate::black_white::generator::generate_sized;
use crate::puzzle::{Generated, Recipe};
use crate::text::InputError;

pub(super) fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Board>, InputError> {
    match recipe.size {
        Some(..3) => {
            Err(InputError::new("the generator needs a size of at least 3 to scatter tiles"))
        }
        Some(side) if side > Board::MAX_SIDE => {
            Err(InputError::new("the size is past the limit of 512"))
        }
        side => Ok(Box::new(std::iter::once_with(move || generate_sized(seed, side)))),
    }
}
