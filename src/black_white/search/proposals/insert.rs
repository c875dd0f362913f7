//! Insert a shift at the cursor, nearly always through a stray or a cell beside one.

use super::super::energy::{Flips, SHIFT};
use super::super::layout::CellId;
use super::Editor;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_insertions(&mut self, flips: &mut [Flips; 2]) {
        let blind = self.tries(self.tuning.blind_insertions);
        let aimed = if self.survey.strays.is_empty() {
            0
        } else {
            self.tries(self.tuning.aimed_insertions)
        };
        for index in 0..blind + aimed {
            let candidate = if index < aimed {
                let stray = self.rng.pick(&self.survey.strays);
                self.aim_at(stray as usize)
            } else {
                let shift = self.any_move();
                Some((shift, self.timeline.change(shift))).filter(|(_, change)| change.cells.any())
            };
            let Some((shift, change)) = candidate else { continue };
            let limit = self.threshold() - SHIFT;
            if self.attempt(shift, change, limit, &mut flips[0]).is_some() {
                self.timeline.apply(shift, change);
                self.timeline.past.push(shift);
                self.commit(&flips[..1]);
            } else if change.of_hand
                && !self.timeline.holds_white
                && self.rng.chance(self.tuning.insertion_pairing)
                && let Some(partner) = self.try_with_partner(shift, limit - SHIFT, flips)
            {
                self.timeline.past.extend([shift, partner]);
                self.commit(flips);
            }
        }
    }
}
