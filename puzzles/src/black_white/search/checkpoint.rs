//! Rolls a chain back to the previous survey if the edits since then made its list much worse.
//!
//! Distances go out of date between surveys, so some very bad edits seem to cost nothing, such as
//! widening the gap to a cut-off branch of the body. The next survey shows the damage, and a
//! rollback is cheaper than a repair. The tolerance adapts so that a fixed fraction of surveys ends
//! in a rollback. A fixed tolerance would stop all progress on some boards.

use super::evaluation::Evaluation;
use super::proposals::Editor;
use super::timeline::Timeline;
use super::tuning::Tuning;
use crate::black_white::bitboard::layout::CellId;
use crate::black_white::bitboard::outcome::Outcome;

const FIRST_TOLERANCE: f64 = 4.0;
const MIN_TOLERANCE: f64 = 0.04;
/// The rate at which the tolerance adapts, as a relative change per survey.
const ADAPTATION: f64 = 0.05;

#[derive(Clone)]
pub(super) struct Checkpoint<const W: usize, I: CellId> {
    timeline: Timeline<W, I>,
    outcome: Outcome<W>,
    evaluation: Evaluation,
    /// The largest rise in the estimated length, in shifts, that causes no rollback.
    tolerance: f64,
    /// The number of consecutive rollbacks. After several, the tolerance grows faster.
    setbacks: i32,
    /// The editor was just rolled back, so its next survey sees the saved list.
    is_restored: bool,
}

impl<const W: usize, I: CellId> Checkpoint<W, I> {
    pub fn new(editor: &Editor<W, I>) -> Self {
        Self {
            timeline: editor.timeline.clone(),
            outcome: editor.outcome.clone(),
            evaluation: Evaluation::UNKNOWN,
            tolerance: FIRST_TOLERANCE,
            setbacks: 0,
            is_restored: false,
        }
    }

    pub fn forget(&mut self) {
        self.evaluation = Evaluation::UNKNOWN;
        self.is_restored = false;
    }

    /// Saves the editor's list, or rolls the editor back to the list saved before. Returns `true`
    /// after a rollback.
    #[inline(never)]
    pub fn keep_or_restore(
        &mut self,
        editor: &mut Editor<W, I>,
        now: Evaluation,
        tuning: &Tuning,
        used: f64,
    ) -> bool {
        let share = tuning.undone_share;
        if share == 0.0 || std::mem::take(&mut self.is_restored) {
            return false;
        }
        let rise = now.estimate(tuning, used) - self.evaluation.estimate(tuning, used);
        let goes_back = rise > self.tolerance;
        if goes_back {
            self.setbacks += 1;
            self.is_restored = true;
            self.tolerance *= (1.0 + ADAPTATION * (1.0 - share)).powi(1.max(self.setbacks - 2));
            editor.timeline.copy_from(&self.timeline);
            editor.outcome.copy_from(&self.outcome);
        } else {
            self.tolerance = MIN_TOLERANCE.max(self.tolerance * (1.0 - ADAPTATION * share));
            self.timeline.copy_from(&editor.timeline);
            self.outcome.copy_from(&editor.outcome);
            self.evaluation = now;
            self.setbacks = 0;
        }
        goes_back
    }
}
