//! Implements the `Puzzle` interface for Centipede Collisions.

mod generating;
mod judging;
mod replaying;
mod solving;
mod validating;

use std::time::Duration;

use super::{Set, Solver, adversary, read};
use crate::Options;
use crate::puzzle::shrink::Edit;
use crate::puzzle::{
    Fault, Generated, Profile, Puzzle, Recipe, RecipeField, Replayed, Request, Score, Unsolved,
};
use crate::random::Rng;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner};

pub(crate) struct Centipedes;

impl Puzzle for Centipedes {
    const PROFILE: Profile = Profile {
        name: "centipedes",
        title: "Centipede Collisions",
        noun: "set",
        cost_noun: None,
        input_end: "",
        takes_size: true,
        contest_time: Duration::from_secs(3),
        contest_memory: 1024 << 20,
        styles: &["random", "crowded", "meetings"],
        recipe_fields: &[RecipeField::Cases, RecipeField::Density, RecipeField::Count],
        example_seed: 2,
    };

    type Case = Set;
    type Solver = Solver;

    fn read(scanner: Scanner<'_>, side: Option<usize>) -> Cases<'_, Set> {
        read::scan(scanner, side.unwrap_or(Set::CONTEST_SIZE))
    }

    fn side(set: &Set) -> usize {
        set.side
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Set>, InputError> {
        generating::generate(seed, recipe, &Self::PROFILE)
    }

    fn solve(
        solver: &mut Solver,
        set: &Set,
        request: &Request,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, Unsolved> {
        solving::solve(solver, set, request, out)
    }

    fn judge(
        solver: &mut Solver,
        set: &Set,
        answer: &mut Scanner,
        _budget: &Options,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Score>, Fault> {
        judging::judge(solver, set, answer, layout)
    }

    fn validate(lines: &mut ExactLines) {
        validating::validate(lines);
    }

    fn adversary(rng: &mut Rng, scale: f64, side: Option<usize>) -> Set {
        adversary::draw(rng, scale, side.unwrap_or(Set::CONTEST_SIZE))
    }

    fn shrink(set: &Set) -> Vec<Edit<'_, Set>> {
        adversary::simpler_sets(set)
    }

    fn replay(set: &Set, answer: Option<&mut Scanner>, _options: &Options) -> Replayed {
        replaying::replay(set, answer)
    }

    fn skip_answer(set: &Set, answer: &mut Scanner) -> Result<(), InputError> {
        replaying::skip_answer(set, answer)
    }
}
