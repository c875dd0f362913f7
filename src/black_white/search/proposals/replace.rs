//! Delete the shift before the cursor; if that costs too much, look for a substitute.

use super::super::energy::{Flips, SHIFT};
use super::super::layout::{CellId, Move};
use super::super::outcome::{WHITE, sides};
use super::Editor;

impl<const W: usize, I: CellId> Editor<W, I> {
    #[inline(always)]
    pub(super) fn try_replacement(&mut self, flips: &mut [Flips; 2]) {
        let Some(&old) = self.timeline.past.last() else { return };
        let (undo, threshold) = (old.inverse(), self.threshold());
        let change = self.timeline.change(undo);
        let substitute = if self.timeline.picks_up_white(change)
            && self.rng.chance(self.tuning.deletion_pairing)
        {
            self.try_with_partner(undo, threshold, flips)
        } else {
            let Some(trial) =
                self.attempt(undo, change, threshold + SHIFT + self.repairable, &mut flips[0])
            else {
                return;
            };
            self.timeline.apply(undo, change);
            if trial.cost <= threshold + SHIFT {
                self.timeline.past.pop();
                return self.commit(&flips[..1]);
            }
            let substitute = self.try_repairs(old, trial.cost, flips);
            if substitute.is_none() {
                self.timeline.apply(undo, change);
                self.take_back(&flips[0], trial);
            }
            substitute
        };
        if let Some(substitute) = substitute {
            self.timeline.past.pop();
            self.timeline.past.push(substitute);
            self.commit(flips);
        }
    }

    /// Looks for a shift that makes good what the deletion of `old` has cost, and applies it.
    #[inline(always)]
    fn try_repairs(
        &mut self,
        old: Move,
        cost: i32,
        [deletion, repair]: &mut [Flips; 2],
    ) -> Option<Move> {
        // The damage shows as a lone tile, or as a gap between two sides.
        self.damage.clear();
        for cell in deletion.cells().iter().map(|&cell| cell as usize) {
            let state = self.outcome.state(cell);
            self.damage.push_if(
                if state & WHITE == 0 { sides(state) > 1 } else { sides(state) == 0 },
                cell,
            );
        }
        if self.damage.cells().is_empty() {
            self.damage.push_if(true, self.rng.pick(deletion.cells()) as usize);
        }
        for _ in 0..self.tries(self.tuning.repairs) {
            let target = self.rng.pick(self.damage.cells());
            let candidate = self.aim_at(target as usize);
            if let Some((shift, change)) = candidate.filter(|&(shift, _)| shift != old) {
                let limit = self.threshold() - cost;
                if self.attempt(shift, change, limit, repair).is_some() {
                    self.timeline.apply(shift, change);
                    return Some(shift);
                }
            }
        }
        None
    }
}
