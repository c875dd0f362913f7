//! What the Python package needs beyond the public library: generator flags, verdicts and pictures.
//! This module is no part of the library's interface, and may change in any release.

use std::io;
use std::time::Duration;

use crate::black_white::tool::BlackWhite;
use crate::centipedes::tool::Centipedes;
pub use crate::puzzle::Recipe;
use crate::puzzle::judge::{Judge, Strictness};
use crate::puzzle::scene::{Cell, Replay};
use crate::puzzle::{Puzzle, write_input};
use crate::roses::replay::Walk;
use crate::roses::tool::Roses;
use crate::text::{Scanner, printable};
use crate::{Cases, InputError, Options, black_white, centipedes, render, roses};

/// The cases of one generated input.
pub type Generated<C> = Box<dyn Iterator<Item = C>>;

/// A case of a built-in puzzle.
pub trait Case: Sized + Send + Sync {
    /// Reads a whole input. `side` is the side of a centipede board.
    fn read(text: &[u8], side: Option<usize>) -> Cases<'_, Self>;

    /// Makes the cases that `gridwright gen` makes.
    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Self>, InputError>;

    /// Judges an answer as `gridwright check` does. All the cases must have the same `side`.
    fn check(cases: &[&Self], answer: &[u8], judging: &Judging) -> Result<Judgement, InputError>;

    /// Draws the case without an answer, as SVG.
    fn svg(&self, caption: String) -> String;
}

/// How an answer is judged.
pub struct Judging {
    /// The side of a centipede board.
    pub side: Option<usize>,
    /// Whether the answer must have the contest's exact bytes.
    pub is_strict: bool,
    /// The time limit and the stop flag for judging the whole answer.
    pub budget: Options,
}

/// What the judge says of an answer.
pub struct Judgement {
    /// The verdict, spelled as in `check --json`.
    pub verdict: String,
    /// The line that `check` prints.
    pub message: String,
    /// The score of an accepted answer to Black and White.
    pub score: Option<f64>,
    /// Places where the answer's text may have been misread.
    pub warnings: Vec<InputError>,
}

macro_rules! impl_case {
    ($($case:ty => $puzzle:ty,)*) => {$(
        impl Case for $case {
            fn read(text: &[u8], side: Option<usize>) -> Cases<'_, Self> {
                <$puzzle>::read(Scanner::new(text), side)
            }

            fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Self>, InputError> {
                generate::<$puzzle>(seed, recipe)
            }

            fn check(cases: &[&Self], answer: &[u8], judging: &Judging) -> Result<Judgement, InputError> {
                check::<$puzzle>(cases, answer, judging)
            }

            fn svg(&self, caption: String) -> String {
                case_svg::<$puzzle>(self, caption)
            }
        }
    )*};
}

impl_case! {
    black_white::Board => BlackWhite,
    roses::Garden => Roses,
    centipedes::Set => Centipedes,
}

fn generate<P: Puzzle>(seed: u64, recipe: &Recipe) -> Result<Generated<P::Case>, InputError> {
    let styles = P::PROFILE.styles;
    if let Some(style) = recipe.style.as_deref().filter(|style| !styles.contains(style)) {
        let cause = format!("the style {} is not one of {}", printable(style), styles.join(", "));
        return Err(InputError::new(cause));
    }
    P::generate(seed, recipe)
}

fn check<P: Puzzle>(
    cases: &[&P::Case],
    answer: &[u8],
    judging: &Judging,
) -> Result<Judgement, InputError> {
    let mut input = Vec::new();
    write_input::<P>(cases, &mut input).expect("writing into memory cannot fail");
    let strictness = if judging.is_strict { Strictness::Bytes } else { Strictness::Content };
    let judge = Judge { budget: judging.budget.clone(), ..Judge::new(strictness) };
    let found = judge.answer::<P>(&mut P::read(Scanner::new(&input[..]), judging.side), answer)?;
    Ok(Judgement {
        verdict: serde_json::json!(found.verdict).as_str().unwrap_or_default().to_owned(),
        message: found.describe::<P>(),
        score: found.score.map(|score| score.value),
        warnings: found.answer_warnings,
    })
}

/// Takes the first frame of a replay, and removes everything that describes an answer.
fn case_svg<P: Puzzle>(case: &P::Case, caption: String) -> String {
    let no_search = Options::new().time(Duration::ZERO);
    let no_answer = &mut Scanner::new(io::empty());
    let mut frame = P::replay(case, Some(no_answer), &no_search).replay.frame(0);
    frame.caption = vec![caption];
    frame.panels.truncate(1);
    let panel = &mut frame.panels[0];
    panel.title.clear();
    let is_shown = |kind: &Cell| {
        panel.cells.iter().any(|cell| cell.glyph == kind.glyph && cell.is_lit >= kind.is_lit)
    };
    frame.legend.retain(|(kind, _)| is_shown(kind));
    render::svg(&frame)
}

/// A case with an answer, which can be drawn at any step.
pub struct Steps(Box<dyn Replay>);

impl Steps {
    /// The steps of an answer to Black and White, given in the contest's format.
    pub fn of_shifts(board: &black_white::Board, answer: &str) -> Self {
        let answer = &mut Scanner::new(answer.as_bytes());
        Self(BlackWhite::replay(board, Some(answer), &Options::new()).replay)
    }

    /// The steps of a route. `at_least` is the proven lower bound on the number of trampled roses.
    pub fn of_route(garden: &roses::Garden, route: &roses::Route, at_least: usize) -> Self {
        Self(Box::new(Walk { garden: garden.clone(), route: route.clone(), at_least, given: None }))
    }

    /// The turns of a simulation.
    pub fn of_set(set: &centipedes::Set) -> Self {
        Self(Centipedes::replay(set, None, &Options::new()).replay)
    }

    /// Draws a step, or the last one, as SVG.
    pub fn svg(mut self, step: Option<usize>) -> Result<String, InputError> {
        let last = self.0.last_step();
        match step.unwrap_or(last) {
            step if step <= last => Ok(render::svg(&self.0.frame(step))),
            step => Err(InputError::new(format!(
                "there is no step {step}: the steps run from 0 to {last}"
            ))),
        }
    }
}
