//! Takes back the stretches between surveys that turn out worst.
//!
//! Under a stale map some ruinous edits look free, such as widening the gap to an arm of the body.
//! The next survey shows the ruin, and going back costs less than mending it. The tolerance adapts
//! so that a fixed share of stretches is taken back; a fixed one would stall some boards.

use super::evaluation::Evaluation;
use super::proposals::Editor;
use super::timeline::Timeline;
use super::tuning::Tuning;
use crate::black_white::bitboard::layout::CellId;
use crate::black_white::bitboard::outcome::Outcome;

const FIRST_TOLERANCE: f64 = 4.0;
const MIN_TOLERANCE: f64 = 0.04;
/// How fast the tolerance follows.
const ADAPTATION: f64 = 0.05;

#[derive(Clone)]
pub(super) struct Checkpoint<const W: usize, I: CellId> {
    timeline: Timeline<W, I>,
    outcome: Outcome<W>,
    evaluation: Evaluation,
    /// The rise in the estimate that is let stand.
    tolerance: f64,
    /// How many stretches in a row were taken back. A long series hastens the tolerance.
    setbacks: i32,
    /// The editor has just gone back, and its next survey is of the kept list.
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

    /// Keeps the editor's list, or returns the editor to the one kept before. True if it went back.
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
        let rise =
            now.lenient_estimate(tuning, used) - self.evaluation.lenient_estimate(tuning, used);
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
