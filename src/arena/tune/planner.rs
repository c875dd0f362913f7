//! Plans the next blocks: how large they are, and whether the model chooses their settings.

use gridwright_numerics::model::{Block, Model, Sizes};

use super::design;
use super::space::{Parameter, Point, axes};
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
/// Many jobs are kept busy with several such blocks, and not with a large one.
const MAX_BLOCKS_AT_ONCE: usize = 16;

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
    /// The settings of each block, and its number of inputs.
    pub blocks: Vec<(Vec<Point>, usize)>,
    pub model: Option<Model>,
}

impl Planner {
    pub fn plan(self) -> Planned {
        let Self { parameters, sizes, seed, blocks, mut model, slots } = self;
        let Some((_, after_probes)) = blocks.split_first() else {
            let points = design::one_at_a_time(&parameters);
            return Planned { blocks: vec![(points, PROBE_INPUTS)], model };
        };
        // Blocks get larger, so the model's size grows only with the logarithm of the budget, and
        // fitting takes an ever smaller fraction of the time.
        let planned: usize = after_probes.iter().map(|it| it.points.len() * it.rows.len()).sum();
        let (share, most_blocks) = match sizes.0.len() {
            1 => (BLOCK_SHARE, 1),
            _ => (BLOCK_SHARE_BY_SIZE, MAX_BLOCKS_AT_ONCE),
        };
        let cases = (planned / share).max(BLOCK_SETTINGS);
        let count = (2 * slots).div_ceil(cases).min(most_blocks);
        let cases = cases.max((2 * slots).div_ceil(count));
        let is_spread_out = planned >= SPREAD_SETTINGS;
        if is_spread_out {
            model = Model::fit(&axes(&parameters), &sizes, &blocks, model.as_ref());
        }
        let block = |number: usize| {
            let mut rng = Rng::new(seed ^ Rng::new(number as u64).bits());
            let points = match model.as_ref().filter(|_| is_spread_out) {
                Some(model) => {
                    let (band, inputs) = (sizes.band_of_block(number), cases / BLOCK_SETTINGS);
                    let model = model.within(band..band + 1);
                    design::promising(&parameters, &model, BLOCK_SETTINGS, inputs, &mut rng)
                }
                None => design::spread(&parameters, cases.min(SPREAD_SETTINGS), &mut rng),
            };
            let inputs = (cases + points.len() / 2) / points.len();
            (points, inputs)
        };
        Planned { blocks: (blocks.len()..).take(count).map(block).collect(), model }
    }
}
