//! The interface that every puzzle implements. The arena, the renderers and the commands use only
//! this.

pub mod judge;
pub mod list;
pub mod replay;
pub mod scene;
pub mod shrink;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::Options;
use crate::puzzle::scene::Replay;
use crate::puzzle::shrink::Edit;
use crate::random::Rng;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner};

pub trait Puzzle: 'static {
    const PROFILE: Profile;
    /// Set this if the contest's judge parses an answer. `None` means that the judge compares
    /// bytes.
    const CONTEST_READER: Option<ContestReader> = None;
    /// Whether the solver obeys [`Options::memory`].
    const SUPPORTS_MEMORY_LIMIT: bool = false;

    /// One case. It displays in the contest's input format.
    type Case: Clone + Display + Send + Sync;
    /// The solver's state, which is reused from one case to the next.
    type Solver: Default;

    /// Reads an input. `side` is for a puzzle whose input does not state it.
    fn read(scanner: Scanner<'_>, side: Option<usize>) -> Cases<'_, Self::Case>;

    /// The side of the case's board.
    fn side(case: &Self::Case) -> usize;

    /// The cases of one generated input.
    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Self::Case>, InputError>;

    /// Appends the answer to `out`. It may return a one-line summary for the user.
    fn solve(
        solver: &mut Self::Solver,
        case: &Self::Case,
        request: &Request,
        out: &mut Vec<u8>,
    ) -> Result<Option<String>, Unsolved>;

    /// Judges the next answer in `answer`. If that answer is accepted, appends it to `layout`,
    /// rewritten in the contest's exact format.
    fn judge(
        solver: &mut Self::Solver,
        case: &Self::Case,
        answer: &mut Scanner,
        budget: &Options,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Score>, Fault>;

    /// Reports each violation of the contest's format and limits.
    fn validate(lines: &mut ExactLines);

    /// Generates a tricky case within the contest's limits. `scale` sets its size, from 0 to 1.
    /// `side` is as for `read`.
    fn adversary(rng: &mut Rng, scale: f64, side: Option<usize>) -> Self::Case;

    /// Lists ways to simplify a case, the largest change first. All keep it within the contest's
    /// limits.
    fn shrink(case: &Self::Case) -> Vec<Edit<'_, Self::Case>>;

    /// Replays a case with the next answer in `answer`, whether that answer is right or wrong. If
    /// `answer` is `None`, it solves the case.
    fn replay(case: &Self::Case, answer: Option<&mut Scanner>, options: &Options) -> Replayed;

    /// Reads past the next answer without judging it.
    fn skip_answer(case: &Self::Case, answer: &mut Scanner) -> Result<(), InputError>;

    /// Cases with the lowest cost known for each, for reports.
    fn best_known() -> Vec<(Self::Case, u64)> {
        Vec::new()
    }
}

/// Models how a contest's judge parses an answer. Returns `None` if the judge reads `given` the
/// same as `wanted`, and otherwise the reason why it does not.
pub(crate) type ContestReader = fn(given: &[u8], wanted: &[u8]) -> Option<String>;

pub(crate) type Generated<Case> = Box<dyn Iterator<Item = Case>>;

/// A puzzle's names, limits and generator options.
pub struct Profile {
    pub name: &'static str,
    pub title: &'static str,
    /// What one case is called.
    pub noun: &'static str,
    /// For an optimisation puzzle, the name of one unit of an answer's cost. The input of such a
    /// puzzle is a single case, and its solver uses all the time and threads that it is given. An
    /// exact puzzle, where each case has one right answer, has `None`.
    pub cost_noun: Option<&'static str>,
    /// The text that follows the last case of an input.
    pub input_end: &'static str,
    /// Whether the input leaves out the board's side, so that the caller must supply it.
    pub takes_size: bool,
    pub contest_time: Duration,
    pub contest_memory: u64,
    /// The names of the generator's styles.
    pub styles: &'static [&'static str],
    /// The fields of a [`Recipe`] that the generator uses, besides `size` and `style`.
    pub recipe_fields: &'static [RecipeField],
    /// A seed whose first case is a good introduction to the puzzle.
    pub example_seed: u64,
}

impl Profile {
    pub fn is_exact(&self) -> bool {
        self.cost_noun.is_none()
    }
}

/// The generator's settings. A field that is `None` gets the puzzle's default.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    /// The side of the board.
    pub size: Option<usize>,
    /// The number of cases in one input.
    pub cases: Option<usize>,
    /// How full the board is, from 0 to 1.
    pub density: Option<f64>,
    /// The number of centipedes in a set.
    pub count: Option<usize>,
    /// One of the puzzle's styles.
    pub style: Option<String>,
}

/// A field of [`Recipe`] that only some puzzles use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecipeField {
    Cases,
    Density,
    Count,
}

impl Recipe {
    /// The number of cases in a generated input of an exact puzzle.
    pub fn cases_or_default(&self) -> usize {
        self.cases.unwrap_or(10)
    }

    /// Looks up the chosen style. `styles` must be in the same order as `profile.styles`.
    pub(crate) fn style_among<T: Copy>(&self, profile: &Profile, styles: &[T]) -> Option<T> {
        let chosen = self.style.as_deref()?;
        profile
            .styles
            .iter()
            .zip(styles)
            .find(|(name, _)| **name == chosen)
            .map(|(_, &style)| style)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The format that the contest's judge reads.
    #[default]
    Contest,
    Json,
    Explained,
}

#[derive(Clone, Default)]
pub struct Request {
    pub options: Options,
    pub format: Format,
    /// The text of an answer to start from.
    pub start: Option<Vec<u8>>,
    pub on_better: Option<Arc<OnBetter>>,
}

/// A callback that gets each improved answer, in the contest's format, and that answer's cost. A
/// search that starts from a given answer does not call it.
pub(crate) type OnBetter = dyn Fn(String, u64) + Send + Sync;

pub enum Unsolved {
    /// An exact search ran out of time or memory. The text says what it has proved.
    OutOfBudget(String),
    /// The answer to start from cannot be used.
    BadStart(InputError),
}

/// The score and the cost of an accepted answer to an optimisation puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub value: f64,
    pub cost: u64,
}

pub struct Replayed {
    pub replay: Box<dyn Replay>,
    /// The same result that [`Puzzle::judge`] would give.
    pub result: Result<Accepted, Fault>,
}

/// An accepted answer to one case.
pub struct Accepted {
    /// The answer in a few words.
    pub summary: String,
    pub score: Option<Score>,
    /// The answer in the contest's exact format. It may be empty if the user gave no answer.
    pub layout: Vec<u8>,
}

/// Why an answer is not accepted.
#[derive(Clone)]
pub enum Fault {
    Malformed(InputError),
    Wrong(String),
    /// The right answer could not be worked out.
    Undecided(String),
}

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        Self::Malformed(error)
    }
}

/// Writes cases as one input in the contest's format.
pub fn write_input<P: Puzzle>(
    cases: impl IntoIterator<Item = impl Display>,
    out: &mut impl Write,
) -> io::Result<()> {
    for case in cases {
        write!(out, "{case}")?;
    }
    out.write_all(P::PROFILE.input_end.as_bytes())
}

/// Appends a value as one line of JSON.
pub fn push_json_line(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, value).expect("plain data serialises into memory");
    out.push(b'\n');
}
