//! Our own answer to a failing input, to show beside the solver's.

use std::time::{Duration, Instant};

use super::worker::KEPT_OUTPUT;
use crate::Options;
use crate::puzzle::{Puzzle, Request};

const TIME_FOR_THE_EXACT_ANSWER: Duration = Duration::from_secs(10);
const TIME_FOR_ANY_ANSWER: Duration = Duration::from_millis(200);

/// As much of its start as is kept of the solver's. `None` if it takes too long to work out.
pub(super) fn expected<P: Puzzle>(cases: &[P::Case]) -> Option<Vec<u8>> {
    let time = if P::PROFILE.is_exact() { TIME_FOR_THE_EXACT_ANSWER } else { TIME_FOR_ANY_ANSWER };
    let options = Options::new().deadline(Instant::now() + time);
    let request = Request { options, ..Request::default() };
    let mut solver = P::Solver::default();
    let mut answer = Vec::new();
    for case in cases {
        P::solve(&mut solver, case, &request, &mut answer).ok()?;
        if answer.len() >= KEPT_OUTPUT {
            break;
        }
    }
    answer.truncate(KEPT_OUTPUT);
    Some(answer)
}
