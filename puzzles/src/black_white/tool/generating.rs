//! Turns a `Recipe` into the generator's settings.

use crate::black_white::Board;
use crate::black_white::drawings::{self, MIN_SIDE, PAINTERS};
use crate::black_white::generator::generate_sized;
use crate::puzzle::{Generated, Recipe};
use crate::text::InputError;

pub(super) const STYLES: [&str; PAINTERS.len() + 2] = {
    let mut styles = ["contest"; PAINTERS.len() + 2];
    let mut index = 0;
    while index < PAINTERS.len() {
        styles[index + 1] = PAINTERS[index].0;
        index += 1;
    }
    styles[index + 1] = "noise";
    styles
};

pub(super) fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Board>, InputError> {
    let Recipe { size: side, density, .. } = *recipe;
    let style = recipe.style.as_deref().unwrap_or("contest");
    let painter = PAINTERS.iter().find(|(name, _)| *name == style).map(|&(_, paint)| paint);
    let is_noise = style == "noise";
    let min_side = if painter.is_some() { MIN_SIDE } else { 3 };
    if side.is_some_and(|side| side < min_side) {
        return Err(InputError::new(format!(
            "the generator needs a size of at least {min_side} for the style {style}"
        )));
    }
    if side.is_some_and(|side| side > Board::MAX_SIDE) {
        return Err(InputError::new("the size is past the limit of 512"));
    }
    if density.is_some() && !is_noise {
        return Err(InputError::new("a density needs the style noise"));
    }
    if density.is_some_and(|density| !(0.0..=1.0).contains(&density)) {
        return Err(InputError::new("the density must be from 0 to 1"));
    }
    Ok(Box::new(std::iter::once_with(move || match painter {
        Some(paint) => drawings::draw(paint, seed, side),
        None if is_noise => drawings::noise(seed, side, density),
        None => generate_sized(seed, side),
    })))
}
