//! The garden as a graph. Pruning shrinks it to the cells that a good route may still use.

use crate::roses::terrain::{OUTSIDE, Terrain};

/// The node of the plinth.
pub(super) const START: usize = 0;
/// The node of everything off the map.
pub(super) const EXIT: usize = 1;
/// Marks a node that a renumbering leaves out.
const ABSENT: u32 = u32::MAX;

/// The memory for a node with four links.
pub(super) const BYTES_PER_NODE: usize = 29;

/// An undirected graph in which every walk from `START` to `EXIT` stands for a route.
///
/// A node is either one cell that has a rose in some facing, or a patch: a connected area of cells
/// that have no rose in any facing.
pub(super) struct Network {
    /// For each node, its cell, or some cell of its patch.
    pub cells: Vec<u32>,
    pub masks: Vec<u8>,
    /// For each node, a lower bound on the cost of any route through it. One rose is `UNIT`.
    pub bounds: Vec<u32>,
    /// For each node, where its neighbours start in `links`. A last entry marks the end.
    starts: Vec<u32>,
    links: Vec<u32>,
}

impl Network {
    fn with_capacity(nodes: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self {
            cells: Vec::with_capacity(nodes),
            masks: Vec::with_capacity(nodes),
            bounds: Vec::with_capacity(nodes),
            starts,
            links: Vec::with_capacity(4 * nodes),
        }
    }

    /// Builds the network of a garden in which every route tramples a rose. A route may enter
    /// `EXIT`, which includes the patches that touch the map's edge, only from a cell for which
    /// `is_exit` is true.
    pub fn of(terrain: &Terrain, is_exit: impl Fn(usize) -> bool) -> Self {
        let (node_of, members) = number_nodes(terrain);
        let count = node_of[members[members.len() - 1] as usize] as usize + 1;
        let mut network = Self::with_capacity(count);
        let mut last_linked_from = vec![ABSENT; count];
        let mut neighbours = Vec::new();
        for group in members.chunk_by(|&a, &b| node_of[a as usize] == node_of[b as usize]) {
            let node = node_of[group[0] as usize];
            for next in group.iter().flat_map(|&cell| terrain.neighbours(cell as usize)) {
                let Some(&other) = node_of.get(next) else { continue };
                let is_open = match (node as usize, other as usize) {
                    _ if node == other => false,
                    (EXIT, _) => is_exit(next),
                    (_, EXIT) => is_exit(group[0] as usize),
                    _ => true,
                };
                if is_open && last_linked_from[other as usize] != node {
                    last_linked_from[other as usize] = node;
                    neighbours.push(other);
                }
            }
            let mask = terrain.masks[group[0] as usize] & !OUTSIDE;
            network.push(group[0], mask, 0, neighbours.drain(..));
        }
        network
    }

    fn push(&mut self, cell: u32, mask: u8, bound: u32, neighbours: impl Iterator<Item = u32>) {
        self.cells.push(cell);
        self.masks.push(mask);
        self.bounds.push(bound);
        self.links.extend(neighbours.filter(|&node| node != ABSENT));
        self.starts.push(self.links.len() as u32);
    }

    /// Adds a copy of a node of `source`, with these neighbours.
    fn push_copy(&mut self, source: &Self, node: usize, neighbours: impl Iterator<Item = u32>) {
        self.push(source.cells[node], source.masks[node], source.bounds[node], neighbours);
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * BYTES_PER_NODE
    }

    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        let range = self.starts[node] as usize..self.starts[node + 1] as usize;
        self.links[range].iter().map(|&next| next as usize)
    }

    /// Like `filtered`, and keeps the nodes whose bound is at most `ceiling`.
    pub fn within(&self, ceiling: u32) -> (Self, Vec<u32>) {
        self.filtered(|node| self.bounds[node] <= ceiling)
    }

    /// Returns a copy with only `START`, `EXIT` and the nodes for which `keep` is true. Also
    /// returns each old node's number in the copy, or `ABSENT`.
    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> (Self, Vec<u32>) {
        let kept = (0..self.len()).filter(|&node| node <= EXIT || keep(node));
        let mut numbers = vec![ABSENT; self.len()];
        let mut count = 0;
        for node in kept.clone() {
            numbers[node] = count;
            count += 1;
        }
        let mut smaller = Self::with_capacity(count as usize);
        for node in kept {
            smaller.push_copy(self, node, self.neighbours(node).map(|next| numbers[next]));
        }
        (smaller, numbers)
    }

    /// Builds the network of the routes that stay on `is_before` nodes until they enter an
    /// `is_gate` node.
    ///
    /// Each `is_before` node appears twice, once before the gate and once after it, because a route
    /// may come back. `START` always counts as before the gate, and `EXIT` never does.
    pub fn gated(
        &self,
        is_before: impl Fn(usize) -> bool,
        is_gate: impl Fn(usize) -> bool,
    ) -> Self {
        // The original numbers are for the nodes after the gate. The copies get the next numbers.
        let copied: Vec<usize> = (EXIT + 1..self.len()).filter(|&node| is_before(node)).collect();
        let mut before = vec![ABSENT; self.len()];
        before[START] = START as u32;
        for (number, &node) in (self.len() as u32..).zip(&copied) {
            before[node] = number;
        }
        let is_gate = |node: usize| before[node] == ABSENT && is_gate(node);
        let towards_gates = |node: usize| {
            self.neighbours(node).map(|next| if is_gate(next) { next as u32 } else { before[next] })
        };

        let mut gated = Self::with_capacity(self.len() + copied.len());
        gated.push_copy(self, START, towards_gates(START));
        for node in EXIT..self.len() {
            let on = self.neighbours(node).filter(|&next| next != START).map(|next| next as u32);
            let back = is_gate(node).then(|| self.neighbours(node).map(|next| before[next]));
            gated.push_copy(self, node, on.chain(back.into_iter().flatten()));
        }
        copied.into_iter().for_each(|node| gated.push_copy(self, node, towards_gates(node)));
        gated
    }

    /// Builds the network of the routes whose first rose on or beyond `ring` is an `is_gate` node.
    /// For a route that meets no such rose, `EXIT` decides.
    pub fn gated_at_ring(
        &self,
        terrain: &Terrain,
        ring: usize,
        is_gate: impl Fn(usize) -> bool,
    ) -> Self {
        self.gated(|node| !self.is_rose_from_ring(terrain, ring, node), is_gate)
    }

    pub fn is_rose_from_ring(&self, terrain: &Terrain, ring: usize, node: usize) -> bool {
        self.masks[node] != 0 && terrain.ring(self.cells[node] as usize) >= ring
    }
}

/// Returns the node of each cell, and a list of all cells sorted by node.
fn number_nodes(terrain: &Terrain) -> (Vec<u32>, Vec<u32>) {
    let is_bare = |cell: usize| terrain.masks.get(cell).is_some_and(|mask| mask & !OUTSIDE == 0);
    let mut node_of = vec![ABSENT; terrain.masks.len()];
    let mut members = Vec::with_capacity(node_of.len());
    let mut node = 0;
    // Cell 0 is a corner of the rim, so the first two nodes are `START` and `EXIT`.
    for first in std::iter::once(terrain.plinth()).chain(0..node_of.len()) {
        if node_of[first] != ABSENT {
            continue;
        }
        node_of[first] = node;
        let mut flooded = members.len();
        members.push(first as u32);
        while is_bare(first) && flooded < members.len() {
            for next in terrain.neighbours(members[flooded] as usize) {
                if is_bare(next) && node_of[next] == ABSENT {
                    node_of[next] = node;
                    members.push(next as u32);
                }
            }
            flooded += 1;
        }
        node += 1;
    }
    (node_of, members)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_patches_are_one_node_and_only_exits_lead_out() {
        // The rotations of these two roses make a ring around the plinth.
        let terrain = Terrain::of(&"5\n.....\n.RR..\n..P..\n.....\n.....".parse().unwrap());
        let network = Network::of(&terrain, |cell| terrain.is_in_top_triangle(cell));
        assert_eq!(network.len(), 2 + 8);
        assert_eq!(network.neighbours(START).count(), 4);
        let offset = |node: usize| terrain.offset(network.cells[node] as usize);
        assert_eq!(network.neighbours(EXIT).map(offset).collect::<Vec<_>>(), [(-1, 0), (-1, 1)]);
    }
}
