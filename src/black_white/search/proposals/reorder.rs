//! Change the order of the shifts before the cursor. Most such edits leave the final board as it
//! is, and let shifts drift to where they can do a second job.

use super::super::energy::Flips;
use super::super::layout::{CellId, Move};
use super::Editor;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_swap(&mut self, flips: &mut Flips) {
        let &[.., first, second] = &self.timeline.past[..] else { return };
        if first.track() == second.track() {
            return;
        }
        self.proposals += 1;
        let [one, two] = self.timeline.change_of_swap(first, second);
        let has_effect = (one.cells | two.cells).any() || two.of_hand;
        if has_effect {
            flips.clear();
            let (guess, limit) = (
                self.gather(first, one, flips) + self.gather(second, two, flips),
                self.threshold(),
            );
            if guess > limit || self.energy.attempt(&mut self.outcome, flips, limit).is_none() {
                return;
            }
            self.timeline.apply(first, one);
            self.timeline.apply(second, two);
        }
        let length = self.timeline.past.len();
        self.timeline.past.swap(length - 2, length - 1);
        if has_effect {
            self.commit(std::slice::from_ref(flips));
        }
    }

    /// Moves a shift past two that hand a white tile to each other, which swaps cannot part.
    #[inline(always)]
    pub(super) fn try_pair_jump(&mut self, [net, all]: &mut [Flips; 2]) {
        let &[.., a, b, c] = &self.timeline.past[..] else { return };
        let ends_pair = |shift: Move| self.timeline.change(shift.inverse()).of_hand;
        let order = match (self.timeline.holds_white, ends_pair(c), ends_pair(b)) {
            (false, true, _) => [b, c, a],
            (false, false, true) => [c, a, b],
            _ => return,
        };
        let edit = [c.inverse(), b.inverse(), a.inverse(), order[0], order[1], order[2]];
        all.clear();
        for shift in edit {
            let change = self.timeline.change(shift);
            self.timeline.each_flip(shift, change, |cell| all.push_if(true, cell));
            self.timeline.apply(shift, change);
        }
        all.cancel_pairs_into(net);
        let limit = self.threshold();
        let guess: i32 =
            net.cells().iter().map(|&cell| self.energy.guess(&self.outcome, cell as usize)).sum();
        if guess <= limit && self.energy.attempt(&mut self.outcome, net, limit).is_some() {
            let length = self.timeline.past.len();
            self.timeline.past[length - 3..].copy_from_slice(&order);
            self.commit(std::slice::from_ref(net));
        } else {
            edit.into_iter().rev().for_each(|shift| self.timeline.shift_board(shift.inverse()));
        }
    }
}
