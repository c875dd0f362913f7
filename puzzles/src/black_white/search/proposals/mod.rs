//! Proposes edits at the cursor, and makes the first one that the annealing accepts.

mod batch;
mod edits;

use std::ops::Range;

use self::batch::Batch;
use self::edits::LineChange;
use super::bridges::Bridges;
use super::energy::Energy;
use super::guesses::Guesses;
use super::targets::Targets;
use super::timeline::Timeline;
use super::trial::Trial;
use super::tuning::Tuning;
use crate::black_white::Board;
use crate::black_white::bitboard::cells::Flips;
use crate::black_white::bitboard::instructions::Instructions;
use crate::black_white::bitboard::layout::{CellId, Move};
use crate::black_white::bitboard::outcome::{Outcome, is_lone};
use crate::random::Rng;

const THRESHOLDS: usize = 1024;
/// The edits of one step: a swap, a deletion, and then insertions.
const EDITS: usize = 5;
const SWAP: usize = 0;
const DELETION: usize = 1;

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
    batch: Batch<I>,
    /// In units of 1/256 of an energy unit.
    temperature: i32,
    /// Evenly spaced quantiles of the exponential distribution, times 256.
    thresholds: [i16; THRESHOLDS],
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
            batch: Batch::new(),
            temperature: 0,
            thresholds: std::array::from_fn(|index| (-256.0 * quantile(index).ln()) as i16),
            new_bridges: Flips::new(),
            trial: Trial::new(),
        }
    }

    /// `temperature` is in shifts: one shift costs 1.
    pub fn set_temperature(&mut self, temperature: f64) {
        self.temperature = (temperature * f64::from(Energy::<W>::SHIFT << 8)) as i32;
    }

    /// Proposes every kind of edit at the cursor. An edit is made if both its estimated and its exact
    /// energy increase are within its limit. The remaining edits are then out of date.
    #[inline(always)]
    pub fn propose(&mut self, cpu: Instructions) {
        let bits = self.rng.bits() as usize;
        let (mut shifts, mut limits) = ([Move::numbered(0); EDITS], [0; EDITS]);
        // Where the cells of each edit start in the batch.
        let mut starts = [0; EDITS + 1];
        let swapped;
        (swapped, limits[SWAP]) = self.swap(bits >> 16);
        let length = self.batch.append(0, swapped[0], cpu);
        starts[DELETION] = self.batch.append(length, swapped[1], cpu);
        for edit in DELETION..EDITS {
            let (line, limit) = if edit == DELETION {
                self.deletion(bits)
            } else {
                let bits = self.rng.bits() as usize;
                self.insertion(bits)
            };
            (shifts[edit], limits[edit]) = (line.0, limit);
            starts[edit + 1] = self.batch.append(starts[edit], line, cpu);
        }

        self.batch.estimate(starts[EDITS], &self.timeline, &self.guesses.costs);
        let part = |edit: usize| starts[edit]..starts[edit + 1];
        let mut promising = 0u32;
        for (edit, &limit) in limits.iter().enumerate() {
            promising |= u32::from(self.batch.guess(part(edit)) <= limit) << edit;
        }
        while promising != 0 {
            let edit = promising.trailing_zeros() as usize;
            promising &= promising - 1;
            if self.attempt(part(edit), limits[edit]) {
                let line = [(shifts[edit], self.timeline.change(shifts[edit]))];
                return self.make(edit, if edit == SWAP { &swapped } else { &line }, cpu);
            }
        }
    }

    /// Makes an edit in the list, once `attempt` has made it on the final board.
    #[inline(always)]
    fn make(&mut self, edit: usize, lines: &[LineChange<W>], cpu: Instructions) {
        for &(shift, change) in lines {
            self.timeline.apply(shift, change, cpu);
        }
        let past = &mut self.timeline.past;
        let length = past.len();
        match edit {
            SWAP => past.swap(length - 2, length - 1),
            DELETION => past.truncate(length - 1),
            _ => past.push(lines[0].0),
        }
        if self.outcome.is_won() && self.timeline.len() < self.shortest {
            self.keep();
        }
    }

    /// Turns random bits into the largest energy increase to accept. Drawing this threshold first
    /// lets an attempt stop early.
    #[inline(always)]
    fn threshold(&self, bits: usize) -> i32 {
        (i32::from(self.thresholds[bits % THRESHOLDS]) * self.temperature) >> 16
    }

    /// Flips the final cells for a part of the batch, if the exact energy increase is at most `limit`.
    #[inline(never)]
    fn attempt(&mut self, part: Range<usize>, limit: i32) -> bool {
        let Self { timeline, outcome, energy, trial, new_bridges, batch, .. } = self;
        let mut left = limit;
        let finals = batch.cells(part).iter().map(|&cell| timeline.destination(cell));
        let finals = finals.inspect(|&cell| left -= energy.signed_pull(outcome.state(cell), cell));
        trial.prepare(outcome, &energy.prices, finals);
        let groups = outcome.groups;
        let Some(cost) = trial.attempt(outcome, &energy.prices, left) else { return false };
        if let Some(bridges) = &mut self.bridges {
            let limit = ((left - cost) as f32 / energy.bridge_share) as i32;
            if !bridges.attempt(trial.flipped(), &energy.prices, limit, new_bridges) {
                trial.take_back(outcome);
                return false;
            }
            new_bridges.iter().for_each(|cell| energy.reward_bridge(cell));
        }
        for cell in trial.flipped() {
            outcome.commit(cell);
            if outcome.groups > groups && is_lone(outcome.state(cell)) {
                self.new_strays.push(cell as u32);
            }
            self.guesses.renew_around(outcome, energy, cell, outcome.groups > groups);
        }
        true
    }

    /// Keeps the list as the new best answer.
    #[cold]
    fn keep(&mut self) {
        self.shortest = self.timeline.len();
        self.win = Some(self.timeline.moves().collect());
    }
}
