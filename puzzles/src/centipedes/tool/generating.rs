//! Turns a `Recipe` into the generator's settings.

use crate::centipedes::Set;
use crate::centipedes::generator::{self, Style};
use crate::puzzle::{Generated, Profile, Recipe};
use crate::random::Rng;
use crate::text::InputError;

pub(super) fn generate(
    seed: u64,
    recipe: &Recipe,
    profile: &Profile,
) -> Result<Generated<Set>, InputError> {
    let sets = generator::Recipe {
        side: recipe.size.unwrap_or(Set::CONTEST_SIZE),
        count: recipe.count,
        density: recipe.density,
        style: recipe.style_among(profile, &[Style::Random, Style::Crowded, Style::Meetings]),
    };
    Ok(Box::new(sets.sets(Rng::new(seed))?.take(recipe.cases_or_default())))
}
