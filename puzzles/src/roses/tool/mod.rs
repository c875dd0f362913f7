//! Implements the `Puzzle` interface for Be Wary of Roses.

mod generating;
mod judging;
mod replaying;
mod solving;
mod validating;

use std::time::Duration;

use super::solver::Solver;
use super::{Garden, adversary, read};
use crate::Options;
use crate::puzzle::shrink::Edit;
use crate::puzzle::{
    Fault, Generated, Profile, Puzzle, Recipe, RecipeField, Replayed, Request, Score, Unsolved,
};
use crate::random::Rng;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner};

pub(crate) struct Roses;

impl Puzzle for Roses {
    const PROFILE: Profile = Profile {
        name: "roses",
        title: "Be Wary of Roses",
        noun: "garden",
        cost_noun: None,
        input_end: "0\n",
        takes_size: false,
        contest_time: Duration::from_secs(3),
        contest_memory: 1024 << 20,
        styles: &["random", "maze", "winding", "halves", "slope", "quarter", "diagonal"],
        recipe_fields: &[RecipeField::Cases, RecipeField::Density],
        example_seed: 1,
    };
    const SUPPORTS_MEMORY_LIMIT: bool = true;

    type Case = Garden;
    type Solver = Solver;

    fn read(scanner: Scanner<'_>, _side: Option<usize>) -> Cases<'_, Garden> {
        read::scan(scanner)
    }

    fn side(garden: &Garden) -> usize {
        garden.side
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Garden>, InputError> {
        generating::generate(seed, recipe, &Self::PROFILE)
    }

    fn solve(
        solver: &mut Solver,
        garden: &Garden,
        request: &Request,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, Unsolved> {
        solving::solve(solver, garden, request, out)
    }

    fn judge(
        solver: &mut Solver,
        garden: &Garden,
        answer: &mut Scanner,
        budget: &Options,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Score>, Fault> {
        judging::judge(solver, garden, answer, budget, layout)
    }

    fn validate(lines: &mut ExactLines) {
        validating::validate(lines);
    }

    fn adversary(rng: &mut Rng, scale: f64, _side: Option<usize>) -> Garden {
        adversary::draw(rng, scale)
    }

    fn shrink(garden: &Garden) -> Vec<Edit<'_, Garden>> {
        adversary::simpler_gardens(garden)
    }

    fn replay(garden: &Garden, answer: Option<&mut Scanner>, options: &Options) -> Replayed {
        replaying::replay(garden, answer, options)
    }

    fn skip_answer(_garden: &Garden, answer: &mut Scanner) -> Result<(), InputError> {
        replaying::skip_answer(answer)
    }
}
