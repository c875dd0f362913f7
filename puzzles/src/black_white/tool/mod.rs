//! Implements the `Puzzle` interface for Black and White.

mod generating;
mod judging;
mod replaying;
mod solving;
mod validating;

use std::time::Duration;

use super::{Board, adversary, best_known, read};
use crate::Options;
use crate::puzzle::shrink::Edit;
use crate::puzzle::{
    ContestReader, Fault, Generated, Profile, Puzzle, Recipe, RecipeField, Replayed, Request,
    Score, Unsolved,
};
use crate::random::Rng;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner};

pub(crate) struct BlackWhite;

impl Puzzle for BlackWhite {
    const PROFILE: Profile = Profile {
        name: "black-white",
        title: "Black and White",
        noun: "board",
        cost_noun: Some("shift"),
        input_end: "",
        takes_size: false,
        contest_time: Duration::from_secs(10),
        contest_memory: 1024 << 20,
        styles: &generating::STYLES,
        recipe_fields: &[RecipeField::Density],
        example_seed: 1,
    };
    const CONTEST_READER: Option<ContestReader> = Some(judging::testers_objection);

    type Case = Board;
    type Solver = ();

    fn read(scanner: Scanner<'_>, _side: Option<usize>) -> Cases<'_, Board> {
        read::scan(scanner)
    }

    fn side(board: &Board) -> usize {
        board.side
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Board>, InputError> {
        generating::generate(seed, recipe)
    }

    fn solve(
        (): &mut (),
        board: &Board,
        request: &Request,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, Unsolved> {
        solving::solve(board, request, out)
    }

    fn judge(
        (): &mut (),
        board: &Board,
        answer: &mut Scanner,
        _budget: &Options,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Score>, Fault> {
        judging::judge(board, answer, layout)
    }

    fn validate(lines: &mut ExactLines) {
        validating::validate(lines);
    }

    fn adversary(rng: &mut Rng, scale: f64, _side: Option<usize>) -> Board {
        adversary::draw(rng, scale)
    }

    fn shrink(board: &Board) -> Vec<Edit<'_, Board>> {
        adversary::simpler_boards(board)
    }

    fn replay(board: &Board, answer: Option<&mut Scanner>, options: &Options) -> Replayed {
        replaying::replay(board, answer, options)
    }

    fn skip_answer(board: &Board, answer: &mut Scanner) -> Result<(), InputError> {
        replaying::skip_answer(board, answer)
    }

    fn best_known() -> Vec<(Board, u64)> {
        best_known::answers().map(|(board, shifts)| (board, shifts.len() as u64)).collect()
    }
}
