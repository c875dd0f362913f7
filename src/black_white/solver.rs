//! Spends a budget on a board: construct an answer, try to prove a short one, then anneal.

use std::fmt;
use std::time::{Duration, Instant};

use super::bound::Bound;
use super::finisher::finish;
use super::judge::{Loss, judge, score};
use super::search::{self, Budget, Progress};
use super::{Board, Shift};
use crate::Options;

/// The contest's ten seconds, less room to start, read and write.
const DEFAULT_TIME: Duration = Duration::from_millis(9_850);
/// Below this bound a proof may be within reach, and a short run looks for the answer to prove.
const SHORT_ANSWER: usize = 12;
const SCOUTING_STEPS: u64 = 20_000;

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
        write_answer(f, self.side, &self.shifts)
    }
}

pub(super) fn write_answer(
    out: &mut impl fmt::Write,
    side: usize,
    shifts: &[Shift],
) -> fmt::Result {
    writeln!(out, "{}", shifts.len())?;
    shifts
        .iter()
        .map(|shift| shift.entry(side))
        .try_for_each(|(row, column)| writeln!(out, "{row} {column}"))
}

/// Finds a short answer. Every board gets a winning one, however little time there is.
///
/// It uses all of `options` but the memory cap. Given neither time nor iterations, it takes just
/// under the contest's ten seconds. It returns early when it has proved its answer optimal.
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
    let deadline = clock.deadline;
    let share = |part: u32| deadline.map(|end| began + end.saturating_duration_since(began) / part);

    let bound = Bound::of(board);
    let constructed = finish(board, Vec::new(), share(4));
    let start = start.filter(|start| start.len() <= constructed.len());
    let mut announce = |shifts: &[Shift], lower_bound: usize| {
        on_better(&Solution { side: board.side, shifts: shifts.to_vec(), lower_bound });
    };
    let mut progress =
        Progress::new(board, start.map_or(constructed, <[Shift]>::to_vec), bound.shifts, options);
    announce(progress.best(), bound.shifts);
    let first_length = progress.best_length();
    // Finishing and judging will take about as long again.
    let reserve = began.elapsed() * 3 / 2;
    clock.deadline = deadline.map(|end| end.checked_sub(reserve).unwrap_or(began));

    let budget = Budget::new(clock, options.iterations);
    let steps = budget.expected_steps();
    if bound.shifts < SHORT_ANSWER {
        search::anneal(
            &mut progress,
            &[],
            Budget::new(clock, Some(SCOUTING_STEPS.min(steps / 100))),
            1,
        );
        search::exhaust(&mut progress, &bound, budget);
    }
    let threads = options.threads.max(1);
    if let Some(nearly) =
        search::anneal(&mut progress, start.unwrap_or_default(), budget.rest(), threads)
    {
        progress.offer(finish(board, nearly, deadline));
    }
    if progress.best_length() < first_length {
        announce(progress.best(), progress.lower_bound);
    }
    Solution { side: board.side, lower_bound: progress.lower_bound, shifts: progress.into_best() }
}
