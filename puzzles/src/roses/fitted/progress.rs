//! The state that all parts of one search share.

use super::network::Network;
use super::paths::{Path, ShortestPaths};

pub(super) struct Progress {
    /// The proven lower bound on the cost of any route, in roses.
    pub at_least: usize,
    /// The cost of the best route known.
    pub at_most: usize,
    /// The cells of the best route known. It is `None` until the search beats its initial route.
    pub best: Option<Vec<u32>>,
    /// The work done, roughly in nodes visited. The search divides its effort by work and not by
    /// time, so it behaves the same on every machine.
    pub work: usize,
    /// The ring from `symmetry::thick_ring`, on which routes are told apart.
    pub ring: usize,
    pub paths: ShortestPaths,
}

impl Progress {
    pub fn new(at_least: usize, at_most: usize) -> Self {
        Self { at_least, at_most, best: None, work: 0, ring: 1, paths: ShortestPaths::default() }
    }

    pub fn is_proven(&self) -> bool {
        self.at_least >= self.at_most
    }

    /// Raises the lower bound to `count`, but not above the cost of the best route known.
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
