//! A shift that picks up a white tile, judged together with a partner that puts it down.
//!
//! Alone, such a shift looks terrible, because the next one drops the tile at a random edge.

use super::super::energy::{Flips, SHIFT};
use super::super::layout::{CellId, Move};
use super::super::timeline::Change;
use super::Editor;

impl<const W: usize, I: CellId> Editor<W, I> {
    /// Applies `first` and a partner, if the two cost at most `limit`. The list is the caller's to edit.
    #[inline(always)]
    pub(super) fn try_with_partner(
        &mut self,
        first: Move,
        limit: i32,
        [pick_up, put_down]: &mut [Flips; 2],
    ) -> Option<Move> {
        // The hand ends black, as it began, so neither half counts it.
        let on_board = |change: Change<W>| Change { of_hand: false, ..change };
        let change = self.timeline.change(first);
        let slack = (self.tuning.partner_slack * f64::from(SHIFT)) as i32;
        let trial = self.attempt(first, on_board(change), limit + slack, pick_up)?;
        self.timeline.apply(first, change);
        for _ in 0..self.tries(self.tuning.partners) {
            let partner = self.any_move();
            let theirs = self.timeline.change(partner);
            if theirs.of_hand
                && partner != first.inverse()
                && self.attempt(partner, on_board(theirs), limit - trial.cost, put_down).is_some()
            {
                self.timeline.apply(partner, theirs);
                return Some(partner);
            }
        }
        self.timeline.apply(first, change);
        self.take_back(pick_up, trial);
        None
    }
}
