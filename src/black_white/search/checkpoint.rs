//! Takes back the stretches between surveys that turn out worst.
//!
//! Under a stale map some ruinous edits look free, such as widening the gap to an arm of the body.
//! The next survey shows the ruin, and going back costs less than mending it. The tolerance adapts
//! so that a fixed share of stretches is taken back; a fixed one would stall some boards.

use super::layout::CellId;
use super::outcome::Outcome;
use super::proposals::Editor;
use super::standing::Standing;
use super::timeline::Timeline;

const FIRST_TOLERANCE: f64 = 4.0;
const LEAST_TOLERANCE: f64 = 0.04;
/// How fast the tolerance follows.
const ADAPTATION: f64 = 0.05;

pub(super) struct Checkpoint<const W: usize, I> {
    kept: Option<(Timeline<W, I>, Outcome<W>, Standing)>,
    /// The rise in disorder that is let stand.
    tolerance: f64,
}

impl<const W: usize, I: CellId> Checkpoint<W, I> {
    pub fn new() -> Self {
        Self { kept: None, tolerance: FIRST_TOLERANCE }
    }

    pub fn forget(&mut self) {
        self.kept = None;
    }

    /// Keeps the editor's list, or returns the editor to the one kept before. True if it went back.
    pub fn keep_or_restore(&mut self, editor: &mut Editor<W, I>, now: Standing, used: f64) -> bool {
        let disorder = |standing: Standing| standing.disorder(&editor.tuning, used);
        let share = editor.tuning.undone_share;
        match &self.kept {
            Some((timeline, outcome, then))
                if share > 0.0 && disorder(now) > disorder(*then) + self.tolerance =>
            {
                self.tolerance *= 1.0 + ADAPTATION * (1.0 - share);
                (editor.timeline, editor.outcome) = (timeline.clone(), outcome.clone());
                true
            }
            _ => {
                self.tolerance = LEAST_TOLERANCE.max(self.tolerance * (1.0 - ADAPTATION * share));
                self.kept = Some((editor.timeline.clone(), editor.outcome.clone(), now));
                false
            }
        }
    }
}
