//! Searches a network for a route within a limit. The lower bound is the highest that any set of
//! weights in a fan (see `Weights::fan`) gives.
//!
//! A label is a partial route: its last node, and its rose count in each facing. Labels are settled
//! (taken from the queue and expanded) in the order of their bounds. A label is dropped if an
//! earlier label on its node dominates it, by being no worse in any facing. With a tolerance, the
//! earlier label may be slightly worse. The search then needs few labels and finds good routes
//! fast, but it may miss a route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{EXIT, Network, START};
use super::paths::{Path, ShortestPaths};
use super::weights::{FAN_SIZE, UNIT, Weights};
use crate::roses::budget::{Budget, Resource};
use crate::roses::terrain::Counts;

/// One number (a lane) for each set of weights in the fan. Floats are used because they vectorise
/// on every processor. Costs near any limit are integers below 2^24, so they are exact.
type Lanes = [f32; LANES];
const LANES: usize = FAN_SIZE.next_multiple_of(8);

/// The memory for a node's distances to the exit, and for its list of settled counts.
const BYTES_PER_NODE: usize = size_of::<Lanes>() + size_of::<Vec<Counts>>() + 48;
/// The memory for a settled label's counts, node and parent. It is doubled because a `Vec` grows by
/// doubling.
const BYTES_PER_SETTLED: usize = 2 * (size_of::<Counts>() + size_of::<(u32, u32)>());
const BYTES_PER_QUEUED: usize = 2 * size_of::<Label>();

pub(super) const COARSEST_TOLERANCE: usize = 16;

pub(super) struct SearchParams {
    pub limit: usize,
    /// The mask of the facings that must stay within the limit. If no path satisfies these facings,
    /// then no path satisfies all four.
    pub facings: u8,
    /// An earlier label dominates a later one even if it is worse by this many roses in each
    /// facing.
    pub tolerance: usize,
    /// The search gives up when its `work` reaches this.
    pub max_work: usize,
}

pub(super) enum Outcome {
    Found(Path),
    Impossible,
    /// Nothing was found, but the tolerance dropped some labels, so nothing is proved.
    TooCoarse,
    OutOfWork,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    rank: u32,
    node: u32,
    /// The index of the settled label that this one extends.
    parent: u32,
    counts: Counts,
}

pub(super) struct LabelSearch<'a> {
    network: &'a Network,
    /// For each facing, its weight in each lane.
    weights: [Lanes; 4],
    /// For each node, its distance to the exit in each lane.
    ways_out: Vec<Lanes>,
    /// The work done. One unit is about the time that a shortest-path search spends on a node.
    pub work: usize,
}

impl<'a> LabelSearch<'a> {
    pub fn new(
        network: &'a Network,
        centre: Weights,
        paths: &mut ShortestPaths,
        budget: Budget,
    ) -> Result<Self, Resource> {
        budget.less(network.len() * BYTES_PER_NODE)?;
        // The unused lanes stay 0, which is a valid lower bound.
        let mut weights = [[0.0; LANES]; 4];
        let mut ways_out = vec![[0.0; LANES]; network.len()];
        for (lane, own) in centre.fan().into_iter().enumerate() {
            budget.check_clock()?;
            (0..4).for_each(|facing| weights[facing][lane] = own.0[facing] as f32);
            for (lanes, &cost) in ways_out.iter_mut().zip(paths.ways_out(network, own)) {
                lanes[lane] = cost as f32;
            }
        }
        Ok(Self { network, weights, ways_out, work: FAN_SIZE * network.len() })
    }

    pub fn run(&mut self, params: &SearchParams, budget: Budget) -> Result<Outcome, Resource> {
        let &SearchParams { limit, facings, tolerance, max_work } = params;
        let network = self.network;
        let budget = budget.less(network.len() * BYTES_PER_NODE)?;
        let mut is_exact = true;
        let mut is_wanted = |counts: Counts, front: &[Counts]| {
            let counts = counts.only(facings);
            if !is_dominated(counts.plus_each(tolerance), front) {
                return true;
            }
            is_exact = is_exact && (tolerance == 0 || is_dominated(counts, front));
            false
        };
        let mut fronts: Vec<Vec<Counts>> = vec![Vec::new(); network.len()];
        // The node and parent of each settled label.
        let mut settled: Vec<(u32, u32)> = Vec::new();
        let first = Label { rank: 0, node: START as u32, parent: 0, counts: Counts::default() };
        let mut queue = BinaryHeap::from([Reverse(first)]);
        for popped in 0usize.. {
            let Some(Reverse(Label { node, parent, counts, .. })) = queue.pop() else { break };
            if popped.is_multiple_of(256) {
                budget.check_clock()?;
                budget.less(
                    settled.len() * BYTES_PER_SETTLED + queue.capacity() * BYTES_PER_QUEUED,
                )?;
                if self.work >= max_work {
                    return Ok(Outcome::OutOfWork);
                }
            }
            let front = &mut fronts[node as usize];
            self.work += 16 + front.len() / 16;
            if !is_wanted(counts, front) {
                continue;
            }
            front.push(counts.only(facings));
            let index = settled.len() as u32;
            settled.push((node, parent));
            let came_from = settled[parent as usize].0 as usize;
            for next in network.neighbours(node as usize).filter(|&next| next != came_from) {
                if next == EXIT {
                    return Ok(Outcome::Found(self.path(&settled)));
                }
                let counts = counts.plus(network.masks[next]);
                let bound = self.bound(next, counts.only(facings));
                if bound <= limit as u32 * UNIT && is_wanted(counts, &fronts[next]) {
                    // The sum breaks ties, which also keeps the counts of the ignored facings low.
                    let rank = bound + counts.sum() as u32;
                    queue.push(Reverse(Label { rank, node: next as u32, parent: index, counts }));
                }
            }
        }
        Ok(if is_exact { Outcome::Impossible } else { Outcome::TooCoarse })
    }

    /// A lower bound on the cost of a route that has reached `node` with `counts`: the highest
    /// bound of any lane. One rose is `UNIT`.
    fn bound(&self, node: usize, counts: Counts) -> u32 {
        let mut lanes = self.ways_out[node];
        for (weights, count) in self.weights.iter().zip(counts.each()) {
            lanes.iter_mut().zip(weights).for_each(|(lane, by)| *lane += by * f32::from(count));
        }
        // Eight separate maxima can be vectorised. A single maximum cannot, because the compiler
        // may not reorder its comparisons.
        let mut highest = [0.0; 8];
        for chunk in lanes.as_chunks::<8>().0 {
            for (high, &lane) in highest.iter_mut().zip(chunk) {
                *high = if lane > *high { lane } else { *high };
            }
        }
        highest.into_iter().fold(0.0, f32::max) as u32
    }

    /// The path of the last settled label, with a step to the outside.
    fn path(&self, settled: &[(u32, u32)]) -> Path {
        let parent = |&index: &usize| (index > 0).then(|| settled[index].1 as usize);
        let labels = std::iter::successors(Some(settled.len() - 1), parent);
        let nodes = labels.map(|index| settled[index].0 as usize);
        Path::back_over(self.network, std::iter::once(EXIT).chain(nodes))
    }
}

fn is_dominated(counts: Counts, front: &[Counts]) -> bool {
    front.iter().rev().any(|rival| rival.is_nowhere_above(counts))
}
