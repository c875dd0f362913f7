//! The annealer's lists do not win until late in a run. A *preview* completes the best list with a
//! construction, so that a user who watches or stops the run gets a better answer meanwhile.

use std::time::{Duration, Instant};

use super::recipes::finish_quickly;
use crate::black_white::Shift;
use crate::black_white::search::{Budget, Incumbent};

const MIN_PAUSE: Duration = Duration::from_millis(200);
/// The pause after a preview, as a multiple of the time that the preview took.
const PAUSE: u32 = 100;

pub(super) struct Previews<'a> {
    budget: Budget<'a>,
    next: Instant,
    /// The fractions of the run at which a preview gets extra time, in case the final list cannot
    /// be completed.
    safeguards: &'static [f64],
}

impl<'a> Previews<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self { budget, next: Instant::now() + MIN_PAUSE, safeguards: &[0.7, 0.9] }
    }

    pub fn offer(&mut self, incumbent: &mut Incumbent, draft: &[Shift]) {
        // A run that is counted in steps must repeat exactly, whatever the clock says.
        if self.budget.steps().is_some() {
            return;
        }
        let began = Instant::now();
        if let [due, later @ ..] = self.safeguards
            && self.budget.used(0) >= *due
            && 4 * incumbent.len() > 5 * draft.len()
        {
            self.safeguards = later;
            finish_quickly(incumbent, draft, self.budget.take(0.25));
        } else if began >= self.next {
            finish_quickly(incumbent, draft, self.budget.take(0.01));
            self.next = Instant::now() + MIN_PAUSE.max(began.elapsed() * PAUSE);
        }
    }
}
