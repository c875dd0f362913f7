//! Shortest paths through a network under one set of weights.

use super::network::{EXIT, Network, START};
use super::weights::{UNIT, Weights};

/// The distance of an unreachable node. It is above every cost limit (`ceiling`), but adding a cost
/// to it cannot overflow.
const FAR: u32 = 1 << 29;
/// The memory for two distances, a parent and a link in the queue.
pub(super) const BYTES_PER_NODE: usize = 16;

/// A walk from the plinth to the outside.
pub(super) struct Path {
    pub nodes: Vec<u32>,
    pub by_facing: [usize; 4],
}

impl Path {
    /// The path over `nodes`, which run from `EXIT` back to `START`.
    pub fn back_over(network: &Network, nodes: impl Iterator<Item = usize>) -> Self {
        let mut path = Self { nodes: Vec::new(), by_facing: [0; 4] };
        for node in nodes {
            path.nodes.push(node as u32);
            for (facing, count) in path.by_facing.iter_mut().enumerate() {
                *count += usize::from(network.masks[node] >> facing & 1);
            }
        }
        path.nodes.reverse();
        path
    }

    pub fn cells(&self, network: &Network) -> Vec<u32> {
        self.nodes.iter().map(|&node| network.cells[node as usize]).collect()
    }

    /// The mask of the facings in which the path tramples more than `limit` roses.
    pub fn facings_above(&self, limit: usize) -> u8 {
        (0..4).map(|facing| u8::from(self.by_facing[facing] > limit) << facing).sum()
    }

    pub fn trampled(&self) -> usize {
        self.by_facing.into_iter().fold(0, usize::max)
    }
}

/// In a distance, one rose is `UNIT`. A distance excludes the node's own cost, so it is final when
/// the node is first reached.
#[derive(Default)]
pub(super) struct ShortestPaths {
    from_start: Vec<u32>,
    to_exit: Vec<u32>,
    parents: Vec<u32>,
    queue: BucketQueue,
}

impl ShortestPaths {
    pub fn bytes(&self) -> usize {
        self.to_exit.capacity() * BYTES_PER_NODE
    }

    /// Returns the cheapest path and its cost, or `None` if that cost is above `ceiling`. If there
    /// is such a path, also raises each node's bound to the cost of the cheapest path through that
    /// node.
    pub fn raise_bounds(
        &mut self,
        network: &mut Network,
        weights: Weights,
        ceiling: u32,
    ) -> Option<(Path, u32)> {
        let Self { from_start, to_exit, parents, queue } = self;
        let costs = weights.costs();
        parents.resize(network.len(), 0);
        queue.spread(network, &costs, START, from_start, |node, parent, cost| {
            parents[node] = parent as u32;
            cost <= ceiling && network.bounds[node] <= ceiling
        });
        if from_start[EXIT] >= FAR {
            return None;
        }
        queue.spread(network, &costs, EXIT, to_exit, |node, _, cost| {
            from_start[node] + cost <= ceiling
        });
        for (node, bound) in network.bounds.iter_mut().enumerate() {
            let own = costs[usize::from(network.masks[node] & 15)];
            *bound = (from_start[node] + own + to_exit[node]).max(*bound);
        }
        let parent = |&node: &usize| (node != START).then(|| parents[node] as usize);
        Some((
            Path::back_over(network, std::iter::successors(Some(EXIT), parent)),
            from_start[EXIT],
        ))
    }

    /// Returns each node's distance to `EXIT`. The distance is at least `FAR` if there is no path.
    pub fn ways_out(&mut self, network: &Network, weights: Weights) -> &[u32] {
        self.queue.spread(network, &weights.costs(), EXIT, &mut self.to_exit, |_, _, _| true);
        &self.to_exit
    }
}

const RING: usize = (UNIT as usize + 1).next_power_of_two();
const NONE: u32 = u32::MAX;

/// The queue of Dial's algorithm: a circular array of buckets, each a linked list of nodes. The
/// lists are first in, first out, so that paths stay short when some facing has weight 0.
struct BucketQueue {
    /// The first and last node of each bucket that is occupied.
    ends: Box<[(u32, u32); RING]>,
    occupied: [u64; RING / 64],
    next: Vec<u32>,
    len: usize,
}

impl Default for BucketQueue {
    fn default() -> Self {
        Self { ends: Box::new([(0, 0); RING]), occupied: [0; RING / 64], next: Vec::new(), len: 0 }
    }
}

impl BucketQueue {
    /// Computes the distances from `source`, which is `START` or `EXIT`. A path stops at the other
    /// of these two. A node is used only if `admits(node, parent, cost)` is true, where `cost`
    /// includes the node's own cost.
    fn spread(
        &mut self,
        network: &Network,
        costs: &[u32; 16],
        source: usize,
        distances: &mut Vec<u32>,
        mut admits: impl FnMut(usize, usize, u32) -> bool,
    ) {
        const UNSEEN: u32 = FAR + 1;
        distances.clear();
        distances.resize(network.len(), UNSEEN);
        self.next.resize(network.len(), NONE);
        distances[source] = 0;
        self.push(source, 0);
        let mut distance = 0;
        while let Some(node) = self.pop(&mut distance) {
            for next in network.neighbours(node) {
                if distances[next] == UNSEEN {
                    let cost = distance + costs[usize::from(network.masks[next] & 15)];
                    let is_admitted = admits(next, node, cost);
                    distances[next] = if is_admitted { distance } else { FAR };
                    if is_admitted && next > EXIT {
                        self.push(next, cost);
                    }
                }
            }
        }
    }

    #[inline]
    fn push(&mut self, node: usize, key: u32) {
        let bucket = key as usize % RING;
        let (first, last) = &mut self.ends[bucket];
        if self.occupied[bucket / 64] >> (bucket % 64) & 1 == 0 {
            self.occupied[bucket / 64] |= 1 << (bucket % 64);
            *first = node as u32;
        } else {
            self.next[*last as usize] = node as u32;
        }
        *last = node as u32;
        self.len += 1;
    }

    /// Removes a node with the smallest key, and raises `key` to that value.
    #[inline]
    fn pop(&mut self, key: &mut u32) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        loop {
            let ahead = self.occupied[*key as usize % RING / 64] >> (*key % 64);
            if ahead != 0 {
                *key += ahead.trailing_zeros();
                break;
            }
            *key += 64 - *key % 64;
        }
        let bucket = *key as usize % RING;
        let (node, last) = self.ends[bucket];
        if node == last {
            self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        } else {
            self.ends[bucket].0 = self.next[node as usize];
        }
        Some(node as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queue_gives_keys_in_order_around_the_ring_and_ties_in_turn() {
        let mut queue = BucketQueue { next: vec![NONE; 4], ..BucketQueue::default() };
        let mut key = 4000;
        for (node, ahead) in [UNIT, 70, 0, 70].into_iter().enumerate() {
            queue.push(node, key + ahead);
        }
        let popped: Vec<_> = std::iter::from_fn(|| Some((queue.pop(&mut key)?, key))).collect();
        assert_eq!(popped, [(2, 4000), (1, 4070), (3, 4070), (0, 4000 + UNIT)]);
    }
}
