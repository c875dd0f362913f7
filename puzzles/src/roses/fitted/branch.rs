//! One step of the branch and bound: prune a part, search it, and split it if that is not enough.

use super::labels::{COARSEST_TOLERANCE, LabelSearch, Outcome, SearchParams};
use super::network::Network;
use super::part::Part;
use super::progress::Progress;
use super::split::{Crossing, Fork};
use crate::roses::budget::{Budget, Resource};
use crate::roses::terrain::Terrain;

/// A branch is split before any label search if it has a crossing whose gap is at least this fraction
/// of the garden's side.
const WIDE_CROSSING: f64 = 0.15;
/// A branch that results from this many splits is always searched before it is split again.
const MAX_EARLY_SPLITS: usize = 2;
/// If a fork's gap is below this fraction of the garden's side, more label search works better than
/// a split.
const NARROW_FORK: f64 = 0.05;

pub(super) struct Branch {
    pub part: Part,
    /// The tolerance of the next label search, in roses. It never rises and `allowance` never
    /// falls, which guarantees that the attempt ends.
    tolerance: usize,
    /// The work that the label searches may do in the next call of `explore`.
    pub allowance: usize,
    splits: usize,
}

impl Branch {
    pub fn new(part: Part) -> Self {
        Self { part, tolerance: COARSEST_TOLERANCE, allowance: 0, splits: 0 }
    }

    /// Prunes and searches the branch. Returns the branches that are still undecided.
    pub fn explore(
        mut self,
        terrain: &Terrain,
        progress: &mut Progress,
        budget: Budget,
    ) -> Result<Vec<Self>, Resource> {
        let began = progress.work;
        self.part.prune(progress, budget)?;
        if self.splits < MAX_EARLY_SPLITS
            && self.part.is_open(progress)
            && let Some(crossing) = self.crossing(terrain, progress.ring)
        {
            return self.split(|network| crossing.split(terrain, network), budget);
        }
        self.part.prune_by_fan(progress, budget)?;
        if !self.part.is_open(progress) {
            return Ok(Vec::new());
        }
        self.part.compact();
        self.allowance = self.allowance.max(3 * (progress.work - began));
        match self.search(progress, budget)? {
            Outcome::Impossible => Ok(Vec::new()),
            // The new route lowers the limit, so another round can prune more.
            Outcome::Found(_) => Ok(vec![self]),
            Outcome::TooCoarse | Outcome::OutOfWork => {
                if let Some(fork) = self.fork(terrain) {
                    self.allowance = self.allowance.saturating_mul(2);
                    return self.split(|network| fork.split(terrain, network), budget);
                }
                self.allowance = self.allowance.saturating_mul(4);
                Ok(vec![self])
            }
        }
    }

    /// Searches with a smaller and smaller tolerance, until it finds a route within the limit,
    /// proves that there is none, or has used its allowance.
    pub fn search(&mut self, progress: &mut Progress, budget: Budget) -> Result<Outcome, Resource> {
        let Part { network, weights, .. } = &self.part;
        let mut search = LabelSearch::new(network, *weights, &mut progress.paths, budget)?;
        // Fewer facings need far fewer labels. So a facing with little weight is ignored until a
        // path exceeds the limit in it.
        let mut facings = weights.weighty_facings();
        let outcome = loop {
            let highest = progress.at_most - 1;
            // A search with a tolerance is unlikely to find a route within the part's limit, but a
            // slightly worse route is still useful.
            let limit = highest.min(self.part.limit + self.tolerance);
            let params = SearchParams {
                limit,
                facings,
                tolerance: self.tolerance,
                max_work: self.allowance,
            };
            match search.run(&params, budget)? {
                Outcome::Found(path) => {
                    progress.offer(network, &path);
                    if path.trampled() <= limit.min(self.part.limit) {
                        break Outcome::Found(path);
                    } else if path.trampled() <= limit {
                        self.tolerance /= 2;
                    }
                    facings |= path.facings_above(limit);
                }
                Outcome::TooCoarse => self.tolerance /= 2,
                outcome => break outcome,
            }
        };
        progress.work += search.work;
        Ok(outcome)
    }

    fn crossing(&self, terrain: &Terrain, ring: usize) -> Option<Crossing> {
        Crossing::widest(terrain, &self.part.network, &self.part.mixture(), ring)
            .filter(|crossing| crossing.gap as f64 >= WIDE_CROSSING * terrain.width as f64)
    }

    fn fork(&self, terrain: &Terrain) -> Option<Fork> {
        Fork::widest(terrain, &self.part.network, &self.part.mixture())
            .filter(|fork| fork.gap as f64 >= NARROW_FORK * terrain.width as f64)
    }

    fn split(
        mut self,
        divide: impl FnOnce(&Network) -> [Network; 2],
        budget: Budget,
    ) -> Result<Vec<Self>, Resource> {
        self.part.compact();
        let Part { network, weights, limit, .. } = &self.part;
        budget.less(3 * network.bytes())?;
        let branch = |network| Self {
            part: Part::new(network, *limit, *weights),
            tolerance: self.tolerance,
            allowance: self.allowance,
            splits: self.splits + 1,
        };
        Ok(divide(network).map(branch).into())
    }
}
