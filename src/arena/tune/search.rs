//! The search, with an ask-and-tell interface and no I/O.
//!
//! Scores vary far more between inputs than between settings. So settings are compared in blocks:
//! groups of settings that all run on the same few inputs. Every block takes the next inputs, so no
//! setting can overfit a few lucky ones.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

use gridwright_numerics::model::{Block, Model, Row, Sizes};
use serde::{Deserialize, Serialize};

use super::planner::{PROBE_INPUTS, Planned, Planner};
use super::space::{Parameter, Point, axes};
use crate::arena::run::no_effect;

/// One case to run: a block's setting on one of the block's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub block: usize,
    pub row: usize,
    pub setting: usize,
}

pub(crate) struct Search {
    parameters: Vec<Parameter>,
    pub sizes: Sizes,
    seed: u64,
    blocks: Vec<Block>,
    /// The trials that are planned and not yet given out.
    waiting: VecDeque<Trial>,
    model: Option<Model>,
    is_model_stale: bool,
    planning: Option<JoinHandle<Planned>>,
}

impl Search {
    pub fn new(parameters: Vec<Parameter>, seed: u64) -> Self {
        let (blocks, waiting, model, is_model_stale, planning) = Default::default();
        let sizes = Sizes::new(&[1]);
        Self { parameters, sizes, seed, blocks, waiting, model, is_model_stale, planning }
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Returns the next trial. `slots` trials can run at a time, and `running` have no result yet.
    ///
    /// A new block is added only when a slot would be idle. Otherwise an executor that takes every
    /// available task would get the whole budget planned before any result could guide the search.
    pub fn ask(&mut self, slots: usize, running: usize) -> Option<Trial> {
        // Plan the next block in the background during the last trials, so that no slot has to
        // wait.
        let is_ending = (1..2 * slots - 1).contains(&(self.waiting.len() + running));
        if is_ending && self.planning.is_none() {
            let planner = self.planner(slots);
            self.planning = thread::Builder::new().spawn(|| planner.plan()).ok();
        }
        loop {
            match self.waiting.pop_front() {
                Some(trial) if self.is_needed(trial) => return Some(trial),
                Some(_) => {}
                None if running < slots => self.add_planned_blocks(slots),
                None => return None,
            }
        }
    }

    fn is_needed(&self, Trial { block, row, setting }: Trial) -> bool {
        let is_suspect = |axis| self.inputs_unchanged_by(axis).is_some();
        let is_of_use = block > 0
            || match setting.checked_sub(1) {
                Some(axis) => row == 0 || is_suspect(axis),
                None => (0..self.parameters.len()).any(is_suspect),
            };
        is_of_use && self.blocks[block].rows[row][setting].is_none()
    }

    /// Returns the number of inputs on which the first block has changed this parameter, or `None`
    /// if that changed a score or met a failure.
    fn inputs_unchanged_by(&self, axis: usize) -> Option<usize> {
        let Block { points, rows, .. } = self.blocks.first()?;
        no_effect::inputs_unchanged_by(axis, points, rows, |a, b| a == b && !a.failed)
    }

    /// Tells whether this parameter has left every score of the first block exactly as it was.
    pub fn seems_unread(&self, axis: usize) -> bool {
        self.inputs_unchanged_by(axis) == Some(PROBE_INPUTS)
    }

    /// Tells whether any two settings have had different results on one input.
    pub fn has_seen_difference(&self) -> bool {
        let differs = |row: &Row| {
            let mut results = row.iter().flatten();
            results.next().is_some_and(|first| results.any(|other| other != first))
        };
        self.blocks.iter().flat_map(|block| &block.rows).any(differs)
    }

    /// Replaces all results on one input. Under relative or rank scoring, a new result can change
    /// the scores of the earlier results.
    pub fn tell(&mut self, block: usize, row: usize, results: Row) {
        self.blocks[block].rows[row] = results;
        self.is_model_stale = true;
    }

    /// Adds a block. To resume a search, add its stored blocks and pass their results to `tell`.
    pub fn add_block(&mut self, points: Vec<Point>, inputs: usize) {
        let (block, count) = (self.blocks.len(), points.len());
        let trials = |row| (0..count).map(move |setting| Trial { block, row, setting });
        self.waiting.extend((0..inputs).flat_map(trials));
        let band = self.sizes.band_of_block(block);
        self.blocks.push(Block { points, rows: vec![vec![None; count]; inputs], band });
    }

    /// Returns the model of all results, or `None` if there is no valid answer yet.
    pub fn fit(&mut self) -> Option<&mut Model> {
        if std::mem::take(&mut self.is_model_stale) {
            self.model =
                Model::fit(&axes(&self.parameters), &self.sizes, &self.blocks, self.model.as_ref());
        }
        self.model.as_mut()
    }

    /// Returns the model as it was last fitted.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    fn planner(&self, slots: usize) -> Planner {
        let Self { parameters, seed, blocks, model, .. } = self;
        let (parameters, blocks, model) = (parameters.clone(), blocks.clone(), model.clone());
        Planner { parameters, sizes: self.sizes.clone(), seed: *seed, blocks, model, slots }
    }

    fn add_planned_blocks(&mut self, slots: usize) {
        let planned = self.planning.take().and_then(|thread| thread.join().ok());
        let Planned { blocks, model } = planned.unwrap_or_else(|| self.planner(slots).plan());
        self.model = model;
        blocks.into_iter().for_each(|(points, inputs)| self.add_block(points, inputs));
    }
}
