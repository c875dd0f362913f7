//! Exchange the two shifts before the cursor. Most swaps leave the final board as it
//! is, and let shifts drift to where they can do a second job.

use super::Editor;
use crate::black_white::bitboard::layout::CellId;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_swap(&mut self, bits: usize) {
        let &[.., first, second] = &self.timeline.past[..] else { return };
        // Skip one swap in 16. Swapping at every step would only carry one shift along with the
        // cursor, and back again.
        if first.track() == second.track() || bits.is_multiple_of(16) {
            return;
        }
        let [one, two] = self.timeline.change_of_swap(first, second);
        let has_effect = (one.cells | two.cells).any() || two.of_hand;
        if has_effect {
            let limit = self.threshold(bits / 16);
            if !self.attempt([(first, one), (second, two)], limit) {
                return;
            }
        }
        let length = self.timeline.past.len();
        self.timeline.past.swap(length - 2, length - 1);
        if has_effect {
            self.keep_if_best();
        }
    }
}
