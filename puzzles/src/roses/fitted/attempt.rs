//! Branch and bound for one limit. It finds the best route within the limit, or proves that there
//! is no such route.

use std::collections::VecDeque;

use super::branch::Branch;
use super::part::Part;
use super::progress::Progress;
use super::weights::UNIT;
use super::{network, paths};
use crate::roses::budget::{Budget, Resource};
use crate::roses::terrain::Terrain;

/// The memory per node for a network, a pruned copy of it, the map between their node numbers, and
/// the shortest-path search.
pub(super) const BYTES_PER_NODE: usize = 2 * network::BYTES_PER_NODE + 4 + paths::BYTES_PER_NODE;

pub(super) struct Attempt {
    pub limit: usize,
    pub is_out_of_memory: bool,
    open: VecDeque<Branch>,
}

impl Attempt {
    pub fn new(whole: &Part, limit: usize) -> Self {
        let part = Part::new(whole.network.within(limit as u32 * UNIT).0, limit, whole.weights);
        Self { limit, is_out_of_memory: false, open: VecDeque::from([Branch::new(part)]) }
    }

    /// Whether the attempt has proved that no route within the limit beats the best known route.
    pub fn is_settled(&self) -> bool {
        self.open.is_empty() && !self.is_out_of_memory
    }

    pub fn bytes(&self) -> usize {
        self.open.iter().map(|branch| branch.part.network.bytes()).sum()
    }

    /// Explores branches, oldest first, until about `work` is spent. Running out of time is an
    /// error. Running out of memory is not, because another limit may need less.
    pub fn advance(
        &mut self,
        work: usize,
        terrain: &Terrain,
        progress: &mut Progress,
        budget: Budget,
    ) -> Result<(), Resource> {
        let end = progress.work + work;
        while progress.work < end {
            let Some(branch) = self.open.pop_front() else { break };
            let held = self.bytes() + branch.part.network.len() * BYTES_PER_NODE;
            match budget.less(held).and_then(|budget| branch.explore(terrain, progress, budget)) {
                Ok(rest) => self.open.extend(rest),
                Err(Resource::Time) => return Err(Resource::Time),
                Err(Resource::Memory) => {
                    self.is_out_of_memory = true;
                    self.open.clear();
                }
            }
        }
        Ok(())
    }
}
