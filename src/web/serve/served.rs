//! A built-in puzzle as a table of functions on text, so that the app's handlers are not generic.

use std::io;

use maud::Markup;
use serde::Serialize;
use serde_json::Value;

use super::cover::cover;
use super::limits::{MAX_TEXT_BYTES, past_limit};
use crate::puzzle::judge::{self, Survey};
use crate::puzzle::list::{self, Visitor};
use crate::puzzle::replay::{self, Settings};
use crate::puzzle::{Profile, Puzzle, Recipe, Request, Unsolved, write_input};
use crate::text::{InputError, Scanner, counted};

type Read<T> = Result<T, InputError>;
type MakeReplay = fn(input: &[u8], answer: Option<&[u8]>, &Settings) -> Read<Value>;

#[derive(Clone, Copy)]
pub(crate) struct Served {
    pub(super) profile: &'static Profile,
    pub(super) cover: fn() -> Markup,
    pub(super) generate: fn(seed: u64, &Recipe) -> Read<String>,
    /// Reads a whole input, and fails if it is bad.
    pub(super) survey: fn(input: &[u8], side: Option<usize>) -> Read<Survey>,
    pub(super) replay: MakeReplay,
    pub(super) solve: fn(input: &[u8], side: Option<usize>, &Request) -> SearchResult,
}

/// The result of a search.
#[derive(Serialize)]
pub(super) struct SearchResult {
    /// The answer, if every case was solved.
    answer: Option<String>,
    /// The answer's cost, for an optimisation puzzle.
    cost: Option<u64>,
    summary: String,
}

impl Served {
    pub fn all() -> Vec<Self> {
        list::PROFILES.iter().filter_map(|profile| list::visit(profile.name, &Serve)).collect()
    }
}

struct Serve;

impl Visitor for Serve {
    type Output = Served;

    fn visit<P: Puzzle>(&self) -> Served {
        Served {
            profile: &P::PROFILE,
            cover: cover::<P>,
            generate: generate::<P>,
            survey: survey::<P>,
            replay: replay::page_data::<P>,
            solve: solve::<P>,
        }
    }
}

fn generate<P: Puzzle>(seed: u64, recipe: &Recipe) -> Read<String> {
    let cases = P::generate(seed, recipe)?;
    // Writing stops at the buffer's end, and no further case is made.
    let mut buffer = io::Cursor::new(vec![0; MAX_TEXT_BYTES].into_boxed_slice());
    write_input::<P>(cases, &mut buffer)
        .map_err(|_| InputError::new(past_limit("This input", MAX_TEXT_BYTES)))?;
    Ok(String::from_utf8_lossy(&buffer.get_ref()[..buffer.position() as usize]).into_owned())
}

fn survey<P: Puzzle>(input: &[u8], side: Option<usize>) -> Read<Survey> {
    judge::survey::<P>(&mut P::read(Scanner::new(input), side))
}

fn solve<P: Puzzle>(input: &[u8], side: Option<usize>, request: &Request) -> SearchResult {
    let noun = P::PROFILE.noun;
    let failure = |summary| SearchResult { answer: None, cost: None, summary };
    let clock = request.options.start_clock();
    let mut solver = P::Solver::default();
    let mut answer = Vec::new();
    let mut remark = None;
    let mut solved = 0;
    let mut cost = None;
    for case in P::read(Scanner::new(input), side) {
        if solved > 0 && clock.is_over() {
            return failure(format!("The time ran out after {}.", counted(solved, noun)));
        }
        let case = match case {
            Ok(case) => case,
            Err(error) => return failure(error.to_string()),
        };
        solved += 1;
        match P::solve(&mut solver, &case, request, &mut answer) {
            Ok(said) => remark = said,
            Err(Unsolved::BadStart(error)) => return failure(error.to_string()),
            Err(Unsolved::OutOfBudget(proven)) => {
                return failure(format!("No proof for {noun} {solved}: {proven}"));
            }
        }
        if answer.len() > MAX_TEXT_BYTES {
            return failure(past_limit("The answer", MAX_TEXT_BYTES));
        }
        if !P::PROFILE.is_exact() {
            let text = &mut Scanner::new(&answer[..]);
            let score = P::judge(&mut solver, &case, text, &request.options, &mut Vec::new());
            cost = score.ok().flatten().map(|score| score.cost);
        }
    }
    let remark = remark.filter(|_| !P::PROFILE.is_exact());
    let summary = remark.unwrap_or_else(|| format!("Solved {} exactly", counted(solved, noun)));
    let answer = Some(String::from_utf8_lossy(&answer).into_owned());
    SearchResult { answer, cost, summary: summary + "." }
}
