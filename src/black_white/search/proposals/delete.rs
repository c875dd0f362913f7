//! Delete the shift before the cursor.

use super::super::energy::Energy;
use super::Editor;
use crate::black_white::bitboard::layout::CellId;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_deletion(&mut self, bits: usize) {
        let Some(undo) = self.timeline.past.last().map(|last| last.inverse()) else { return };
        let limit = self.threshold(bits) + Energy::<W>::SHIFT;
        if self.attempt([(undo, self.timeline.change(undo))], limit) {
            self.timeline.past.pop();
            self.keep_if_best();
        }
    }
}
