//! Solving a board, and the formats of its answer.

use crate::black_white::read::scan_answer;
use crate::black_white::replay::in_words;
use crate::black_white::{self, Board, Solution, improve};
use crate::puzzle::{Format, Request, Unsolved, push_json_line};
use crate::text::{InputError, Scanner, counted, rounded_score};

pub(super) fn solve(
    board: &Board,
    request: &Request,
    out: &mut Vec<u8>,
) -> Result<Option<String>, Unsolved> {
    let solution = match &request.start {
        None => black_white::solve_with(board, &request.options, |better| {
            if let Some(on_better) = &request.on_better {
                on_better(better.to_string(), better.shifts().len() as u64);
            }
        }),
        Some(text) => {
            let (start, error) = scan_answer(&mut Scanner::new(&text[..]), board.side);
            error.map_or(Ok(()), Err).map_err(Unsolved::BadStart)?;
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
    let shifts = counted(solution.shifts().len(), "shift");
    format!("{shifts}, score {}, {bound}", rounded_score(solution.score()))
}

fn explain(board: &Board, solution: &Solution) -> String {
    let mut text = format!("{}\n", summary(solution));
    let mut last = board.clone();
    let mut holds_white = false;
    for (number, &shift) in solution.shifts().iter().enumerate() {
        holds_white = last.shift(shift, holds_white);
        let held = if holds_white { ", holding white" } else { "" };
        text += &format!("{:>5}. {}{held}\n", number + 1, in_words(shift));
    }
    format!("{text}The board at the end:\n{last}")
}
