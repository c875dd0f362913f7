//! Turns a `Recipe` into the generator's settings.

use crate::puzzle::{Generated, Profile, Recipe};
use crate::random::Rng;
use crate::roses::generator::{self, Style};
use crate::roses::{Garden, legend};
use crate::text::InputError;

pub(super) fn generate(
    seed: u64,
    recipe: &Recipe,
    profile: &Profile,
) -> Result<Generated<Garden>, InputError> {
    if let Some(side) = recipe.size {
        (legend::LEGEND.check_side)(side.try_into().unwrap_or(i64::MAX))
            .map_err(InputError::new)?;
    }
    let style = recipe.style_among(profile, &Style::ALL);
    let style = style.or(recipe.density.map(|_| Style::Random));
    let gardens = generator::Recipe { side: recipe.size, density: recipe.density, style };
    let mut rng = Rng::new(seed);
    Ok(Box::new((0..recipe.cases_or_default()).map(move |_| gardens.draw(&mut rng))))
}
