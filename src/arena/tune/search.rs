//! The search, as an ask-and-tell type with no I/O.
//!
//! Inputs differ far more than settings do, so settings are compared in blocks: some settings, all
//! on the same few inputs. Every block has new inputs, so no setting can fit a few lucky ones.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::design;
use super::model::{Block, Model, Row};
use super::space::{Parameter, Point};
use crate::random::Rng;

/// The first block changes one parameter at a time, to find those that the solver does not read.
/// A parameter leaves it as soon as it changes a score.
pub(super) const PROBE_INPUTS: usize = 5;
pub(super) const BLOCK_SETTINGS: usize = 16;
/// So many settings are spread evenly over the ranges before the model is asked.
const SPREAD_SETTINGS: usize = 3 * BLOCK_SETTINGS;
/// A block has a seventh of the cases of all the blocks before it.
const BLOCK_SHARE: usize = 7;

/// One case to run: a block's setting on one of the block's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub block: usize,
    pub row: usize,
    pub setting: usize,
}

pub(crate) struct Search {
    parameters: Vec<Parameter>,
    seed: u64,
    blocks: Vec<Block>,
    /// The trials that are planned and not yet given out.
    waiting: VecDeque<Trial>,
    model: Option<Model>,
    is_model_stale: bool,
}

impl Search {
    pub fn new(parameters: Vec<Parameter>, seed: u64) -> Self {
        let waiting = VecDeque::new();
        Self { parameters, seed, blocks: Vec::new(), waiting, model: None, is_model_stale: false }
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Returns the next trial. `slots` trials can run at a time, and `running` have no result yet.
    ///
    /// A new block is planned only when a slot would be idle, from the results that have arrived.
    /// An executor that takes every task on offer would otherwise get the whole budget unguided.
    pub fn ask(&mut self, slots: usize, running: usize) -> Option<Trial> {
        loop {
            match self.waiting.pop_front() {
                Some(trial) if self.is_needed(trial) => return Some(trial),
                Some(_) => {}
                None if running < slots => self.plan(slots),
                None => return None,
            }
        }
    }

    fn is_needed(&self, Trial { block, row, setting }: Trial) -> bool {
        let is_suspect = |axis| self.probes(axis).all(|is_equal| is_equal);
        let is_of_use = block > 0
            || match setting.checked_sub(1) {
                Some(axis) => row == 0 || is_suspect(axis),
                None => (0..self.parameters.len()).any(is_suspect),
            };
        is_of_use && self.blocks[block].rows[row][setting].is_none()
    }

    /// For each input that has both results: whether changing this parameter kept a valid score.
    fn probes(&self, axis: usize) -> impl Iterator<Item = bool> {
        let rows = self.blocks.first().into_iter().flat_map(|block| &block.rows);
        rows.filter_map(move |row| row[0].zip(row[axis + 1])).map(|(a, b)| a == b && !a.failed)
    }

    /// Tells whether this parameter has left every score of the first block exactly as it was.
    pub fn seems_unread(&self, axis: usize) -> bool {
        self.probes(axis).filter(|is_equal| *is_equal).count() == PROBE_INPUTS
    }

    /// Tells whether any two settings have had different results on one input.
    pub fn has_seen_difference(&self) -> bool {
        let differs = |row: &Row| {
            let mut results = row.iter().flatten();
            results.next().is_some_and(|first| results.any(|other| other != first))
        };
        self.blocks.iter().flat_map(|block| &block.rows).any(differs)
    }

    /// Takes all the results so far on one input, since a new one can change the others' values.
    pub fn tell(&mut self, block: usize, row: usize, results: Row) {
        self.blocks[block].rows[row] = results;
        self.is_model_stale = true;
    }

    /// Adds a block. A search is resumed by adding its blocks and telling their results.
    pub fn add_block(&mut self, points: Vec<Point>, inputs: usize) {
        let (block, count) = (self.blocks.len(), points.len());
        let trials = |row| (0..count).map(move |setting| Trial { block, row, setting });
        self.waiting.extend((0..inputs).flat_map(trials));
        self.blocks.push(Block { points, rows: vec![vec![None; count]; inputs] });
    }

    /// Returns the model of all results, or `None` if there is no valid answer yet.
    pub fn fit(&mut self) -> Option<&mut Model> {
        if std::mem::take(&mut self.is_model_stale) {
            self.model = Model::fit(&self.parameters, &self.blocks, self.model.as_ref());
        }
        self.model.as_mut()
    }

    /// Returns the model as it was last fitted.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    fn plan(&mut self, slots: usize) {
        if self.blocks.is_empty() {
            return self.add_block(design::one_at_a_time(&self.parameters), PROBE_INPUTS);
        }
        // Blocks grow, so the model grows only with the logarithm of the budget, and fitting it
        // takes a falling share of the time.
        let planned: usize =
            self.blocks[1..].iter().map(|it| it.points.len() * it.rows.len()).sum();
        let cases = (planned / BLOCK_SHARE).max(2 * slots).max(BLOCK_SETTINGS);
        let mut rng = Rng::new(self.seed ^ Rng::new(self.blocks.len() as u64).bits());
        let has_model = planned >= SPREAD_SETTINGS && self.fit().is_some();
        let points = match self.model.as_ref().filter(|_| has_model) {
            Some(model) => {
                let inputs = cases / BLOCK_SETTINGS;
                design::promising(&self.parameters, model, BLOCK_SETTINGS, inputs, &mut rng)
            }
            None => design::spread(&self.parameters, cases.min(SPREAD_SETTINGS), &mut rng),
        };
        let inputs = (cases + points.len() / 2) / points.len();
        self.add_block(points, inputs);
    }
}
