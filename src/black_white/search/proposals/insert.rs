//! Insert a shift at the cursor that flips one of the targets.

use super::super::energy::Energy;
use super::Editor;
use crate::black_white::bitboard::layout::CellId;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_insertions(&mut self) {
        for _ in 0..self.aims {
            let bits = self.rng.bits() as usize;
            let (shift, along) = self.targets.aim(bits, self.timeline.side);
            let change = self.timeline.change(shift);
            if !along.map_or(change.of_hand, |along| change.cells.get(along)) {
                continue;
            }
            let limit = self.threshold(bits >> 20) - Energy::<W>::SHIFT;
            if self.attempt([(shift, change)], limit) {
                self.timeline.past.push(shift);
                self.keep_if_best();
            }
        }
    }
}
