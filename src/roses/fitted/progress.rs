//! What all the parts of one search share.

use super::network::Network;
use super::paths::{Path, ShortestPaths};

pub(super) struct Progress {
    /// No route tramples fewer roses.
    pub at_least: usize,
    /// The cost of the best route known.
    pub at_most: usize,
    /// The cells of that route, unless it is the one that the search began with.
    pub best: Option<Vec<u32>>,
    /// The number of nodes visited. It paces the search in the same way on every machine.
    pub work: usize,
    pub paths: ShortestPaths,
}

impl Progress {
    pub fn new(at_least: usize, at_most: usize) -> Self {
        Self { at_least, at_most, best: None, work: 0, paths: ShortestPaths::default() }
    }

    pub fn is_proven(&self) -> bool {
        self.at_least >= self.at_most
    }

    /// Records that no route better than the best known tramples fewer than `count`.
    pub fn raise_at_least(&mut self, count: usize) {
        self.at_least = self.at_least.max(count.min(self.at_most));
    }

    pub fn offer(&mut self, network: &Network, path: &Path) {
        if path.trampled() < self.at_most {
            self.at_most = path.trampled();
            self.best = Some(path.cells(network));
        }
    }
}
