//! Black and White behind the puzzle interface.

use std::time::Duration;

use super::generator::{CONTEST_SIDES, generate_sized};
use super::read::{self, scan_answer};
use super::replay::Game;
use super::solver::write_answer;
use super::{Board, Solution, adversary, best_known, improve, judge, read_answer, solve};
use crate::Options;
use crate::puzzle::{
    Fault, Format, Generated, Marks, Profile, Puzzle, Recipe, Request, Unsolved, push_json_line,
};
use crate::random::Rng;
use crate::scene::Replay;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner, counted};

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
        styles: &[],
        recipe_flags: &[],
        scripts: &[
            include_str!("../../viewer/black-white-rules.js"),
            include_str!("../../viewer/black-white.js"),
        ],
    };

    type Case = Board;
    type Solver = ();

    fn read(scanner: Scanner<'_>, _size: Option<usize>) -> Cases<'_, Board> {
        read::scan(scanner)
    }

    fn side(board: &Board) -> usize {
        board.side
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Board>, InputError> {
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

    fn solve(
        (): &mut (),
        board: &Board,
        request: &Request,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, Unsolved> {
        let solution = match &request.start {
            None => solve(board, &request.options),
            Some(text) => {
                let start = read_answer(&text[..], board.side).map_err(Unsolved::BadStart)?;
                improve(board, &start, &request.options).map_err(|loss| {
                    Unsolved::BadStart(InputError::new(format!("this answer does not win: {loss}")))
                })?
            }
        };
        let summary = summary(&solution);
        match request.format {
            Format::Contest => out.extend(solution.to_string().bytes()),
            Format::Json => push_json_line(&Json::new(solution), out),
            Format::Explained => {
                out.extend(explain(board, &solution).bytes());
                return Ok(None);
            }
        }
        Ok(Some(summary))
    }

    fn judge(
        (): &mut (),
        board: &Board,
        answer: &mut Scanner,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Marks>, Fault> {
        let (shifts, error) = scan_answer(answer, board.side);
        error.map_or(Ok(()), Err)?;
        let score = judge(board, &shifts).map_err(|loss| Fault::Wrong(loss.to_string()))?;
        let mut text = String::new();
        _ = write_answer(&mut text, board.side, &shifts);
        layout.extend(text.bytes());
        Ok(Some(Marks { score, cost: shifts.len() as u64 }))
    }

    fn validate(lines: &mut ExactLines) {
        let Some(fields) = lines.next() else { return lines.breach("no board") };
        let (least, most) = CONTEST_SIDES.into_inner();
        if let Some(side) = lines.header(&fields, "the side", least as i64..=most as i64) {
            lines.grid(side, |_, _| "X.");
            lines.expect_end("the board");
        }
    }

    fn adversary(rng: &mut Rng, scale: f64) -> Board {
        adversary::draw(rng, scale)
    }

    fn shrink(board: &Board) -> Vec<Board> {
        adversary::simpler_boards(board)
    }

    fn replay(
        board: &Board,
        answer: Option<&mut Scanner>,
        options: &Options,
    ) -> Result<Box<dyn Replay>, InputError> {
        let Some(answer) = answer else {
            let shifts = solve(board, options).shifts().to_vec();
            return Ok(Box::new(Game::new(board, shifts, None, true)));
        };
        // An answer that goes wrong half way is worth watching up to there.
        match scan_answer(answer, board.side) {
            (shifts, Some(error)) if shifts.is_empty() => Err(error),
            (shifts, error) => Ok(Box::new(Game::new(board, shifts, error, false))),
        }
    }

    fn best_known() -> Vec<(Board, u64)> {
        best_known::answers().map(|(board, shifts)| (board, shifts.len() as u64)).collect()
    }
}

#[derive(serde::Serialize)]
struct Json {
    shifts: Vec<(i64, i64)>,
    score: f64,
    lower_bound: usize,
    optimal: bool,
}

impl Json {
    fn new(solution: Solution) -> Self {
        let (score, lower_bound, optimal) =
            (solution.score(), solution.lower_bound(), solution.is_optimal());
        Self { shifts: solution.into_entries().collect(), score, lower_bound, optimal }
    }
}

fn summary(solution: &Solution) -> String {
    let bound = if solution.is_optimal() {
        "proven optimal".into()
    } else {
        format!("lower bound {}", solution.lower_bound())
    };
    format!("{}, score {:.2}, {bound}", counted(solution.shifts().len(), "shift"), solution.score())
}

fn explain(board: &Board, solution: &Solution) -> String {
    let mut text = format!("{}\n", summary(solution));
    let (mut last, mut holds_white) = (board.clone(), false);
    for (number, &shift) in solution.shifts().iter().enumerate() {
        holds_white = last.shift(shift, holds_white);
        let held = if holds_white { ", holding white" } else { "" };
        text += &format!("{:>5}. {}{held}\n", number + 1, super::replay::in_words(shift));
    }
    format!("{text}The board at the end:\n{last}")
}
