//! The three kinds of edit at the cursor. Each function gives the changes that an edit would make,
//! and the largest energy increase at which to accept it.
//!
//! Random bits decide most choices here, so the code selects values where it could branch.

use std::hint::select_unpredictable;

use super::super::energy::Energy;
use super::super::timeline::Change;
use super::Editor;
use crate::black_white::bitboard::layout::{CellId, Move};

/// The limit of an edit that is not proposed after all.
const NEVER: i32 = i32::MIN;

pub type LineChange<const W: usize> = (Move, Change<W>);

impl<const W: usize, I: CellId> Editor<W, I> {
    const NOTHING: LineChange<W> = (Move::numbered(0), Change::NONE);

    /// Exchanges the two shifts before the cursor, which lets shifts drift to where they can do a
    /// second job. A swap that leaves the final board as it is, is made at once.
    #[inline(always)]
    pub(super) fn swap(&mut self, bits: usize) -> ([LineChange<W>; 2], i32) {
        let &[.., first, second] = &self.timeline.past[..] else {
            return ([Self::NOTHING; 2], NEVER);
        };
        // Skip one swap in 16. Swapping at every step would only carry one shift along with the
        // cursor, and back again.
        if first.track() == second.track() || bits.is_multiple_of(16) {
            return ([Self::NOTHING; 2], NEVER);
        }
        let [one, two] = self.timeline.change_of_swap(first, second);
        let has_effect = (one.cells | two.cells).any() | two.of_hand;
        let length = self.timeline.past.len();
        self.timeline.past[length - 2] = select_unpredictable(has_effect, first, second);
        self.timeline.past[length - 1] = select_unpredictable(has_effect, second, first);
        let limit = select_unpredictable(has_effect, self.threshold(bits / 16), NEVER);
        ([(first, one), (second, two)], limit)
    }

    /// Deletes the shift before the cursor.
    #[inline(always)]
    pub(super) fn deletion(&self, bits: usize) -> (LineChange<W>, i32) {
        let Some(last) = self.timeline.past.last() else { return (Self::NOTHING, NEVER) };
        let undo = last.inverse();
        ((undo, self.timeline.change(undo)), self.threshold(bits) + Energy::<W>::SHIFT)
    }

    /// Inserts a shift that moves a random target, if that flips the target.
    #[inline(always)]
    pub(super) fn insertion(&self, bits: usize) -> (LineChange<W>, i32) {
        let (shift, along, is_held) = self.targets.aim(bits, self.timeline.side);
        let mut change = self.timeline.change(shift);
        let flips = select_unpredictable(is_held, change.of_hand, change.cells.get(along));
        change.cells = change.cells.only_if(flips);
        let limit = self.threshold(bits >> 20) - Energy::<W>::SHIFT;
        ((shift, change), select_unpredictable(flips, limit, NEVER))
    }
}
