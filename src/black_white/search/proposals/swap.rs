//! Exchange the two shifts before the cursor. Most swaps leave the final board as it
//! is, and let shifts drift to where they can do a second job.

use super::super::energy::Flips;
use super::super::layout::CellId;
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
}
