//! The edits that are tried at the cursor. Each kind has its own file, and the shared code is here.

mod delete;
mod insert;
mod swap;

use super::bridges::Bridges;
use super::energy::Energy;
use super::guesses::Guesses;
use super::targets::Targets;
use super::timeline::{Change, Timeline};
use super::trial::Trial;
use super::tuning::Tuning;
use crate::black_white::Board;
use crate::black_white::bitboard::cells::Flips;
use crate::black_white::bitboard::layout::{CellId, Move};
use crate::black_white::bitboard::outcome::{Outcome, is_lone};
use crate::random::Rng;

const THRESHOLDS: usize = 1024;

#[derive(Clone)]
pub(super) struct Editor<const W: usize, I: CellId> {
    pub timeline: Timeline<W, I>,
    pub outcome: Outcome<W>,
    pub energy: Energy<W>,
    pub guesses: Guesses<W>,
    /// `None` unless the strategy uses bridges.
    pub bridges: Option<Bridges<W>>,
    pub targets: Targets,
    pub rng: Rng,
    /// The length of the shortest known answer.
    pub shortest: usize,
    /// The last winning list that lowered `shortest`.
    pub win: Option<Vec<Move>>,
    /// Tiles that edits have isolated since the targets were last chosen.
    pub new_strays: Vec<u32>,
    aims: usize,
    /// In units of 1/256 of an energy unit.
    temperature: i32,
    /// Evenly spaced quantiles of the exponential distribution, times 256.
    thresholds: [i16; THRESHOLDS],
    /// The final cells that the edit being tried flips.
    flips: Flips,
    new_bridges: Flips,
    trial: Trial,
}

impl<const W: usize, I: CellId> Editor<W, I> {
    pub fn new(board: &Board, tuning: &Tuning, rng: Rng) -> Self {
        let outcome = Outcome::new(board);
        let quantile = |index: usize| (index as f64 + 0.5) / THRESHOLDS as f64;
        Self {
            timeline: Timeline::new(board),
            energy: Energy::new(board.side, tuning),
            guesses: Guesses::new(board.side, tuning),
            bridges: (tuning.bridge_share > 0.0).then(|| Bridges::new(&outcome)),
            outcome,
            targets: Targets::new(),
            rng,
            shortest: usize::MAX,
            win: None,
            new_strays: Vec::new(),
            aims: tuning.aims as usize,
            temperature: 0,
            thresholds: std::array::from_fn(|index| (-256.0 * quantile(index).ln()) as i16),
            flips: Flips::new(),
            new_bridges: Flips::new(),
            trial: Trial::new(),
        }
    }

    /// `temperature` is in shifts: one shift costs 1.
    pub fn set_temperature(&mut self, temperature: f64) {
        self.temperature = (temperature * f64::from(Energy::<W>::SHIFT << 8)) as i32;
    }

    /// Tries every kind of edit at the cursor's current position.
    #[inline(always)]
    pub fn propose(&mut self) {
        let bits = self.rng.bits() as usize;
        self.try_swap(bits >> 16);
        self.try_deletion(bits);
        self.try_insertions();
    }

    /// Turns random bits into the largest energy increase to accept. Drawing this threshold first
    /// lets an attempt stop early.
    #[inline(always)]
    fn threshold(&self, bits: usize) -> i32 {
        (i32::from(self.thresholds[bits % THRESHOLDS]) * self.temperature) >> 16
    }

    /// Estimates a change's energy from the neighbours of the final cells that it flips.
    #[inline(always)]
    fn guess(&self, shift: Move, change: Change<W>) -> i32 {
        let mut guess = 0;
        self.timeline.each_flip(shift, change, |cell| guess += i32::from(self.guesses.costs[cell]));
        guess
    }

    /// Applies the changes if both the estimated and the exact energy increase are at most `limit`.
    #[inline(always)]
    fn attempt<const N: usize>(&mut self, changes: [(Move, Change<W>); N], limit: i32) -> bool {
        let mut guess = 0;
        for (shift, change) in changes {
            guess += self.guess(shift, change);
        }
        guess <= limit && self.attempt_exactly(&changes, limit)
    }

    #[inline(never)]
    fn attempt_exactly(&mut self, changes: &[(Move, Change<W>)], limit: i32) -> bool {
        let Self { timeline, outcome, energy, flips, trial, new_bridges, .. } = self;
        let mut left = limit;
        flips.clear();
        for &(shift, change) in changes {
            timeline.each_flip(shift, change, |cell| {
                flips.push_if(true, cell);
                left -= energy.signed_pull(outcome.state(cell), cell);
            });
        }
        let groups = outcome.groups;
        let Some(cost) = trial.attempt(outcome, &energy.prices, flips, left) else { return false };
        if let Some(bridges) = &mut self.bridges {
            let limit = ((left - cost) as f32 / energy.bridge_share) as i32;
            if !bridges.attempt(flips, &energy.prices, limit, new_bridges) {
                trial.take_back(outcome);
                return false;
            }
            new_bridges.iter().for_each(|cell| energy.reward_bridge(cell));
        }
        for cell in flips.iter() {
            outcome.commit(cell);
            if outcome.groups > groups && is_lone(outcome.state(cell)) {
                self.new_strays.push(cell as u32);
            }
            self.guesses.renew_around(outcome, energy, cell, outcome.groups > groups);
        }
        changes.iter().for_each(|&(shift, change)| timeline.apply(shift, change));
        true
    }

    /// Keeps the list if it is a new best answer.
    #[inline(always)]
    fn keep_if_best(&mut self) {
        if self.outcome.is_won() && self.timeline.len() < self.shortest {
            self.keep();
        }
    }

    #[cold]
    fn keep(&mut self) {
        self.shortest = self.timeline.len();
        self.win = Some(self.timeline.moves().collect());
    }
}
