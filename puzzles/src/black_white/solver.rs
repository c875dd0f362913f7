//! The solver's entry points, and its answer.

use std::fmt;
use std::time::{Duration, Instant};

use super::answer::Answer;
use super::bound::Bound;
use super::judge::{Loss, judge, score};
use super::search::{Budget, Incumbent};
use super::{Board, Shift, finisher, portfolio};
use crate::Options;

/// The contest's ten seconds, minus time for start-up, input and output.
const DEFAULT_TIME: Duration = Duration::from_millis(9_850);

/// A winning answer. It displays in the contest's format: the count, then `row col` lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(super) side: usize,
    pub(super) shifts: Vec<Shift>,
    pub(super) lower_bound: usize,
}

impl Solution {
    /// The shifts, which the judge has accepted.
    pub fn shifts(&self) -> &[Shift] {
        &self.shifts
    }

    /// The contest's score, from 0 to 100.
    pub fn score(&self) -> f64 {
        score(self.side, self.shifts.len())
    }

    /// No answer has fewer shifts than this.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// Whether it is proven that no answer is shorter.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound == self.shifts.len()
    }

    pub(super) fn into_entries(self) -> impl Iterator<Item = (i64, i64)> {
        self.shifts.into_iter().map(move |shift| shift.entry(self.side))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Answer { side: self.side, shifts: &self.shifts }.fmt(f)
    }
}

/// Finds a short answer. Every board gets a winning one, however little time there is.
///
/// The solver uses every option except the memory limit. With no limit on time or iterations, it
/// takes just under the contest's ten seconds. It returns early if it proves its answer optimal.
pub fn solve(board: &Board, options: &Options) -> Solution {
    solve_with(board, options, |_| {})
}

/// Like [`solve`], and hands each better solution to `on_better` as it is found. The calls come
/// from the calling thread, and their time counts against the budget.
///
/// ```
/// use gridwright::{Options, black_white};
///
/// let mut lengths = Vec::new();
/// let options = Options::new().iterations(20_000);
/// let best = black_white::solve_with(&black_white::generate(1), &options, |better| {
///     lengths.push(better.shifts().len());
/// });
/// assert_eq!(lengths.last(), Some(&best.shifts().len()));
/// ```
pub fn solve_with(
    board: &Board,
    options: &Options,
    mut on_better: impl FnMut(&Solution),
) -> Solution {
    solve_from(board, None, options, &mut on_better)
}

/// Like [`solve`], but starts from a winning answer, and never returns a longer one.
///
/// # Errors
/// `start` does not win.
pub fn improve(board: &Board, start: &[Shift], options: &Options) -> Result<Solution, Loss> {
    judge(board, start)?;
    Ok(solve_from(board, Some(start), options, &mut |_| {}))
}

fn solve_from(
    board: &Board,
    start: Option<&[Shift]>,
    options: &Options,
    on_better: &mut dyn FnMut(&Solution),
) -> Solution {
    let began = Instant::now();
    let mut clock = options.start_clock();
    if clock.deadline.is_none() && options.iterations.is_none() {
        clock.deadline = Some(began + DEFAULT_TIME);
    }
    let bound = Bound::of(board);
    let packed = finisher::pack(board);
    let start = start.filter(|start| start.len() <= packed.len());
    let side = board.side;
    let mut announce = |shifts: &[Shift], lower_bound: usize| {
        on_better(&Solution { side, shifts: shifts.to_vec(), lower_bound });
    };
    let first = start.map_or(packed, <[Shift]>::to_vec);
    // Reserve time for the last step of the search and for judging its answer. Each takes about as
    // long as the set-up above.
    let reserve = began.elapsed() * 2;
    let mut incumbent = Incumbent::new(board, first, bound.shifts, options, &mut announce);
    let budget = Budget::new(clock, options.iterations).less(reserve);
    portfolio::spend(&mut incumbent, start.is_some(), &bound, budget);
    options.report_tick(1.0);
    Solution { side, shifts: incumbent.shifts().to_vec(), lower_bound: incumbent.lower_bound }
}
