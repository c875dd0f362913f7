//! Plans the next block: how large it is, and whether the model chooses its settings.

use super::design;
use super::model::{Block, Model, Sizes};
use super::space::{Parameter, Point};
use crate::random::Rng;

/// The number of inputs in the first block. That block changes one parameter at a time, to find the
/// parameters that the solver does not read. A parameter is no longer probed once it changes a
/// score.
pub(super) const PROBE_INPUTS: usize = 5;
pub(super) const BLOCK_SETTINGS: usize = 16;
/// This many settings are spread evenly over the ranges before the model chooses any.
const SPREAD_SETTINGS: usize = 3 * BLOCK_SETTINGS;
/// A new block has about 1 / `BLOCK_SHARE` as many cases as all earlier blocks together.
const BLOCK_SHARE: usize = 7;
/// Each block runs on one band of sizes, so a search by size needs more and smaller blocks.
const BLOCK_SHARE_BY_SIZE: usize = 12;

/// A copy of the search's state, so that the next block can be planned on another thread.
pub(super) struct Planner {
    pub parameters: Vec<Parameter>,
    pub sizes: Sizes,
    pub seed: u64,
    pub blocks: Vec<Block>,
    pub model: Option<Model>,
    pub slots: usize,
}

pub(super) struct Planned {
    pub points: Vec<Point>,
    pub inputs: usize,
    pub model: Option<Model>,
}

impl Planner {
    pub fn plan(self) -> Planned {
        let Self { parameters, sizes, seed, blocks, mut model, slots } = self;
        let Some((_, after_probes)) = blocks.split_first() else {
            let points = design::one_at_a_time(&parameters);
            return Planned { points, inputs: PROBE_INPUTS, model };
        };
        // Blocks get larger, so the model's size grows only with the logarithm of the budget, and
        // fitting takes an ever smaller fraction of the time.
        let planned: usize = after_probes.iter().map(|it| it.points.len() * it.rows.len()).sum();
        let share = if sizes.0.len() > 1 { BLOCK_SHARE_BY_SIZE } else { BLOCK_SHARE };
        let cases = (planned / share).max(2 * slots).max(BLOCK_SETTINGS);
        let mut rng = Rng::new(seed ^ Rng::new(blocks.len() as u64).bits());
        let is_spread_out = planned >= SPREAD_SETTINGS;
        if is_spread_out {
            model = Model::fit(&parameters, &sizes, &blocks, model.as_ref());
        }
        let points = match model.as_ref().filter(|_| is_spread_out) {
            Some(model) => {
                let inputs = cases / BLOCK_SETTINGS;
                let band = sizes.band_of_block(blocks.len());
                let model = &model.within(band..band + 1);
                design::promising(&parameters, model, BLOCK_SETTINGS, inputs, &mut rng)
            }
            None => design::spread(&parameters, cases.min(SPREAD_SETTINGS), &mut rng),
        };
        let inputs = (cases + points.len() / 2) / points.len();
        Planned { points, inputs, model }
    }
}
