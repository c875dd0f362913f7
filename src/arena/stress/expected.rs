//! Our own answer to a failing input, to show beside the solver's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::worker::KEPT_OUTPUT;
use crate::Options;
use crate::puzzle::{Puzzle, Request};

const TIME_TO_PROVE: Duration = Duration::from_secs(10);
/// The time for our own solver if the answer need not be optimal, or if the user has asked to stop.
const BRIEF_TIME: Duration = Duration::from_millis(200);

/// Returns the start of our answer, cut to the same limit as the solver's. Returns `None` if
/// solving takes too long.
pub(super) fn expected<P: Puzzle>(cases: &[P::Case], stop: &Arc<AtomicBool>) -> Option<Vec<u8>> {
    let options = if P::PROFILE.is_exact() && !stop.load(Ordering::Relaxed) {
        Options::new().deadline(Instant::now() + TIME_TO_PROVE).stop_when(Arc::clone(stop))
    } else {
        Options::new().deadline(Instant::now() + BRIEF_TIME)
    };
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
