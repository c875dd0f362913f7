//! A subset of the routes, with the weights that bound it best and the nodes that are ruled out.

use super::network::Network;
use super::paths::Path;
use super::progress::Progress;
use super::weights::{Equilibrium, UNIT, Weights};
use crate::roses::budget::{Budget, Resource};

/// Fitting the weights ends when the bound cannot rise by more than a tolerance. This is the fixed
/// part of that tolerance, in roses.
const TOLERANCE: f64 = 0.03;
/// The rest of the tolerance, as a fraction of the gap between the bound and the limit.
const TOLERATED_SHARE: f64 = 0.1;
/// The maximum number of steps in one fit.
const MAX_STEPS: usize = 40;
/// A round of pruning is repeated if it left less than this percentage of the nodes.
const REPEAT_BELOW: usize = 90;

pub(super) struct Part {
    pub network: Network,
    /// Routes that trample more roses than this are ignored.
    pub limit: usize,
    pub weights: Weights,
    /// How many nodes have a bound within the limit. The others are dropped from time to time.
    pub nodes_left: usize,
    /// The cost of the cheapest path under `weights`. One rose is `UNIT`.
    bound: u32,
    /// The cheapest paths under the weights tried so far. A path is dropped when one of its nodes
    /// is ruled out.
    paths: Vec<Path>,
}

impl Part {
    pub fn new(network: Network, limit: usize, weights: Weights) -> Self {
        Self { nodes_left: network.len(), network, limit, weights, bound: 0, paths: Vec::new() }
    }

    /// A lower bound on the cost of this part's routes, in roses.
    pub fn at_least(&self) -> usize {
        self.bound.div_ceil(UNIT) as usize
    }

    /// Whether this part may still hold a route that is within the limit and beats the best known.
    pub fn is_open(&self, progress: &Progress) -> bool {
        self.at_least() <= self.limit && self.at_least() < progress.at_most && !progress.is_proven()
    }

    /// Fits the weights, and rules out the paths that keep the bound low, for as long as that
    /// helps.
    pub fn prune(&mut self, progress: &mut Progress, budget: Budget) -> Result<(), Resource> {
        self.fit(progress, budget)?;
        while self.is_open(progress) {
            let before = self.nodes_left;
            let leaning: Vec<_> = self.mixture().iter().map(|(path, _)| path.by_facing).collect();
            for by_facing in leaning {
                self.rule_out(by_facing, progress, budget)?;
            }
            self.fit(progress, budget)?;
            if 100 * self.nodes_left >= REPEAT_BELOW * before {
                break;
            }
        }
        Ok(())
    }

    /// Prunes with each set of weights in the fan. Then calls `prune`, because each dropped node
    /// can raise the bounds of other nodes.
    pub fn prune_by_fan(
        &mut self,
        progress: &mut Progress,
        budget: Budget,
    ) -> Result<(), Resource> {
        for weights in self.weights.fan() {
            self.try_weights(weights, progress, budget)?;
        }
        self.prune(progress, budget)
    }

    /// The paths of `Equilibrium::mixture`, with their shares. They keep the bound from rising.
    pub fn mixture(&self) -> Vec<(&Path, f64)> {
        let mixture = self.equilibrium().into_iter().flat_map(|game| game.mixture);
        mixture.map(|(index, share)| (&self.paths[index], share)).collect()
    }

    /// Returns a network of about `count` nodes with the lowest bounds. It also has the nodes of
    /// the mixture's paths, so that some path exists.
    pub fn core(&self, count: usize) -> Network {
        let bounds = &self.network.bounds;
        let highest = *bounds.clone().select_nth_unstable(count).1;
        let mut is_kept: Vec<bool> = bounds.iter().map(|&bound| bound < highest).collect();
        for (path, _) in self.mixture() {
            path.nodes.iter().for_each(|&node| is_kept[node as usize] = true);
        }
        self.network.filtered(|node| is_kept[node]).0
    }

    /// Removes the nodes that are ruled out from the network.
    pub fn compact(&mut self) {
        let (network, numbers) = self.network.within(self.ceiling());
        self.network = network;
        for node in self.paths.iter_mut().flat_map(|path| &mut path.nodes) {
            *node = numbers[*node as usize];
        }
    }

    fn ceiling(&self) -> u32 {
        self.limit as u32 * UNIT
    }

    fn equilibrium(&self) -> Option<Equilibrium> {
        let counts: Vec<_> = self.paths.iter().map(|path| path.by_facing).collect();
        (!counts.is_empty()).then(|| Equilibrium::of(&counts))
    }

    /// Finds the weights that maximise the bound, by Kelley's cutting-plane method. Each known path
    /// limits the bound that any weights can give. Each step moves towards the weights for which
    /// that upper limit is highest.
    fn fit(&mut self, progress: &mut Progress, budget: Budget) -> Result<(), Resource> {
        if self.paths.is_empty() {
            self.try_weights(self.weights, progress, budget)?;
        }
        let mut last = self.weights;
        for _ in 0..MAX_STEPS {
            let Some(game) = self.equilibrium() else { break };
            let bound = f64::from(self.bound) / f64::from(UNIT);
            let tolerance = TOLERANCE + TOLERATED_SHARE * (self.limit as f64 - bound);
            // Moving only half the way keeps the method from oscillating.
            let next = self.weights.towards(game.weights, 0.5);
            if game.value < bound + tolerance || next == last {
                break;
            }
            self.try_weights(next, progress, budget)?;
            last = next;
        }
        Ok(())
    }

    /// Moves the weights further and further towards the facings in which a path exceeds the limit,
    /// until one of the path's nodes is ruled out. `by_facing` has the path's counts.
    fn rule_out(
        &mut self,
        by_facing: [usize; 4],
        progress: &mut Progress,
        budget: Budget,
    ) -> Result<(), Resource> {
        let excess = by_facing.map(|count| count.saturating_sub(self.limit) as f64);
        if excess == [0.0; 4] {
            return Ok(());
        }
        let target = Weights::in_proportion(excess);
        let cost = self.weights.mean(by_facing);
        // After about this fraction of the move to `target`, the path's weighted cost exceeds the
        // limit.
        let needed = (self.limit as f64 - cost).max(0.5) / (target.mean(by_facing) - cost).max(1.0);
        let mut share = needed.clamp(0.01, 0.5);
        while share < 1.0 && self.paths.iter().any(|path| path.by_facing == by_facing) {
            share = (3.0 * share).min(1.0);
            self.try_weights(self.weights.towards(target, share), progress, budget)?;
        }
        Ok(())
    }

    /// Runs one shortest-path search from each end under `weights`. This gives a route, a lower
    /// bound, and nodes to drop.
    fn try_weights(
        &mut self,
        weights: Weights,
        progress: &mut Progress,
        budget: Budget,
    ) -> Result<(), Resource> {
        if !self.is_open(progress) {
            return Ok(());
        }
        budget.check_clock()?;
        self.limit = self.limit.min(progress.at_most - 1);
        let ceiling = self.ceiling();
        progress.work += 2 * self.network.len();
        let Some((path, cost)) = progress.paths.raise_bounds(&mut self.network, weights, ceiling)
        else {
            self.bound = ceiling + 1;
            self.paths.clear();
            return Ok(());
        };
        progress.offer(&self.network, &path);
        if cost > self.bound {
            self.bound = cost;
            self.weights = weights;
        }
        let bounds = &self.network.bounds;
        let is_whole =
            |path: &Path| path.nodes.iter().all(|&node| bounds[node as usize] <= ceiling);
        self.paths.retain(|old| old.by_facing != path.by_facing && is_whole(old));
        self.paths.push(path);
        self.nodes_left = bounds.iter().filter(|&&bound| bound <= ceiling).count();
        if 3 * self.nodes_left < 2 * self.network.len() {
            self.compact();
        }
        Ok(())
    }
}
