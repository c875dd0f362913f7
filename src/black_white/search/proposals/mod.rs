//! The edits that are tried at the cursor, one kind a file, and what they share.

mod insert;
mod pair;
mod replace;
mod swap;

use super::energy::{Energy, Flips, Trial};
use super::layout::{CellId, Layout, Move};
use super::outcome::Outcome;
use super::survey::Survey;
use super::timeline::{Change, Timeline};
use super::tuning::Tuning;
use crate::random::Rng;

pub(super) struct Editor<const W: usize, I> {
    pub timeline: Timeline<W, I>,
    pub outcome: Outcome<W>,
    pub energy: Energy<W>,
    pub survey: Survey<W>,
    pub tuning: Tuning,
    pub rng: Rng,
    /// In 256ths of the energy's unit.
    pub temperature: i32,
    /// The most damage from a deletion for which a substitute is sought.
    pub repairable: i32,
    /// Evenly spaced draws from the exponential distribution, in 256ths.
    pub thresholds: [i16; 1024],
    /// The length to beat, and the list that last beat it.
    pub shortest: usize,
    pub win: Option<Vec<Move>>,
    /// The cells at which the deletion being tried has broken something.
    pub damage: Flips,
    /// How many edits have been priced.
    pub proposals: u64,
}

impl<const W: usize, I: CellId> Editor<W, I> {
    pub fn thresholds() -> [i16; 1024] {
        std::array::from_fn(|index| (-256.0 * ((index as f64 + 0.5) / 1024.0).ln()) as i16)
    }

    /// Everything that is tried at one position of the cursor.
    #[inline(always)]
    pub fn propose(&mut self, flips: &mut [Flips; 2]) {
        if self.rng.chance(self.tuning.swaps) {
            self.try_swap(&mut flips[0]);
        }
        self.try_replacement(flips);
        self.try_insertions(flips);
    }

    /// The most that the energy may rise. Drawing it first lets an attempt stop early.
    #[inline(always)]
    fn threshold(&mut self) -> i32 {
        (i32::from(self.thresholds[self.rng.bits() as usize % 1024]) * self.temperature) >> 16
    }

    /// A whole number of tries whose mean is `rate`.
    #[inline(always)]
    fn tries(&mut self, rate: f64) -> u32 {
        (rate + self.rng.unit()) as u32
    }

    #[inline(always)]
    fn any_move(&mut self) -> Move {
        Move::numbered(self.rng.below(4 * self.timeline.side))
    }

    /// A shift that flips a final cell or one beside it, unless the one drawn does not.
    #[inline(always)]
    fn aim_at(&mut self, target: usize) -> Option<(Move, Change<W>)> {
        let draw = self.rng.bits() as usize;
        let is_direct = ((draw >> 8 & 0xffff) as f64) < self.tuning.direct_aim * 65536.0;
        let offset = if is_direct { 0 } else { Layout::<W>::AROUND[draw >> 2 & 3] };
        let source = self.timeline.source(target.wrapping_add_signed(offset))?;
        if source == Layout::<W>::HAND {
            let shift = self.any_move();
            return Some((shift, self.timeline.change(shift)));
        }
        let (row, column) = Layout::<W>::place(source);
        let (line, along) = if draw & 2 == 0 { (row, column) } else { (column, row) };
        let shift = Move::numbered(4 * line + (draw & 3));
        let change = self.timeline.change(shift);
        change.cells.get(along).then_some((shift, change))
    }

    /// Adds the final cells that a change flips to `flips`, and guesses their cost.
    #[inline(always)]
    fn gather(&self, shift: Move, change: Change<W>, flips: &mut Flips) -> i32 {
        let mut guess = 0;
        self.timeline.each_flip(shift, change, |cell| {
            flips.push_if(true, cell);
            guess += self.energy.guess(&self.outcome, cell);
        });
        guess
    }

    /// Makes a change's flips on the final board, if both the guess and the cost are within `limit`.
    #[inline(always)]
    fn attempt(
        &mut self,
        shift: Move,
        change: Change<W>,
        limit: i32,
        flips: &mut Flips,
    ) -> Option<Trial> {
        self.proposals += 1;
        flips.clear();
        if self.gather(shift, change, flips) > limit {
            return None;
        }
        self.energy.attempt(&mut self.outcome, flips, limit)
    }

    #[inline(always)]
    fn take_back(&mut self, flips: &Flips, trial: Trial) {
        flips.cells().iter().for_each(|&cell| self.outcome.flip(cell as usize));
        self.outcome.groups = trial.groups_before;
    }

    /// Makes flips final, once the list has been edited to match, and keeps a new best answer.
    fn commit(&mut self, all_flips: &[Flips]) {
        all_flips
            .iter()
            .flat_map(Flips::cells)
            .for_each(|&cell| self.outcome.commit(cell as usize));
        if self.outcome.is_won() && self.timeline.len() < self.shortest {
            self.shortest = self.timeline.len();
            self.win = Some(self.timeline.moves().collect());
        }
    }
}
