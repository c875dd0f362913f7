//! Insert a shift at the cursor, through a stray or a cell beside one.

use super::super::energy::{Flips, SHIFT};
use super::super::layout::CellId;
use super::Editor;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_insertions(&mut self, flips: &mut [Flips; 2]) {
        if self.survey.strays.is_empty() {
            return;
        }
        for _ in 0..self.tries(self.tuning.insertions) {
            let stray = self.rng.pick(&self.survey.strays);
            let Some((shift, change)) = self.aim_at(stray as usize) else { continue };
            let limit = self.threshold() - SHIFT;
            if self.attempt(shift, change, limit, &mut flips[0]).is_some() {
                self.timeline.apply(shift, change);
                self.timeline.past.push(shift);
                self.commit(&flips[..1]);
            } else if self.timeline.picks_up_white(change)
                && self.rng.chance(self.tuning.insertion_pairing)
                && let Some(partner) = self.try_with_partner(shift, limit - SHIFT, flips)
            {
                self.timeline.past.extend([shift, partner]);
                self.commit(flips);
            }
        }
    }
}
