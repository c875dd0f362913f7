//! Branching: two ways to divide the routes of a network.
//!
//! Two distant routes may be expensive in opposite facings, so that their mixture (a weighted
//! average of their counts) is cheap. The mixture is not a real route, but no weights can raise the
//! bound above its cost. A split separates the two routes, and each part gets its own weights.

use super::network::{EXIT, Network};
use super::paths::Path;
use crate::roses::route::Offset;
use crate::roses::terrain::Terrain;

/// A path is represented by about this many of its cells when distances are measured.
const SAMPLES: usize = 48;

/// The places where two paths meet their first rose on or beyond a ring. Dividing the routes by the
/// nearer place separates a route from its own rotation, which a `Fork` often fails to do.
pub(super) struct Crossing {
    ring: usize,
    places: [Offset; 2],
    /// The distance between the places, in cells.
    pub gap: usize,
}

impl Crossing {
    /// Finds the two paths of a mixture that cross furthest apart. Each squared gap is weighted by the
    /// smaller of the two paths' shares.
    pub fn widest(
        terrain: &Terrain,
        network: &Network,
        mixture: &[(&Path, f64)],
        ring: usize,
    ) -> Option<Self> {
        let place = |&(path, share): &(&Path, f64)| {
            let mut nodes = path.nodes.iter().map(|&node| node as usize);
            let first = nodes.find(|&node| network.is_rose_from_ring(terrain, ring, node))?;
            Some((terrain.offset(network.cells[first] as usize), share))
        };
        let places: Vec<_> = mixture.iter().filter_map(place).collect();
        let pairs = places.iter().flat_map(|one| places.iter().map(move |other| (one, other)));
        let (one, other) = pairs.max_by_key(|(one, other)| {
            (one.1.min(other.1) * squared_distance(one.0, other.0) as f64) as usize
        })?;
        Some(Self { ring, places: [one.0, other.0], gap: squared_distance(one.0, other.0).isqrt() })
    }

    /// Splits `network` in two: the routes that cross nearer to the first place or not at all, and
    /// the others.
    pub fn split(&self, terrain: &Terrain, network: &Network) -> [Network; 2] {
        let is_first = |node: usize| {
            let cell = terrain.offset(network.cells[node] as usize);
            let [first, second] = self.places.map(|place| squared_distance(cell, place));
            node == EXIT || first < second
        };
        [true, false].map(|wanted| {
            network.gated_at_ring(terrain, self.ring, |node| is_first(node) == wanted)
        })
    }
}

/// The place where one path is furthest from another path. The fork's region is the set of cells
/// that are nearer to that place than to the other path.
pub(super) struct Fork {
    stray: Offset,
    other: Vec<Offset>,
    /// The distance from `stray` to the other path, in cells.
    pub gap: usize,
}

impl Fork {
    /// Finds the widest fork between two paths of a mixture. Each squared gap is weighted by the
    /// smaller of the two paths' shares.
    pub fn widest(terrain: &Terrain, network: &Network, mixture: &[(&Path, f64)]) -> Option<Self> {
        let sample = |path: &Path| -> Vec<Offset> {
            // `EXIT` stands for the whole outside, and says nothing of where a path leaves.
            let nodes = &path.nodes[..path.nodes.len() - 1];
            let nodes = nodes.iter().rev().step_by(nodes.len().div_ceil(SAMPLES));
            nodes.map(|&node| terrain.offset(network.cells[node as usize] as usize)).collect()
        };
        let samples: Vec<_> = mixture.iter().map(|&(path, share)| (sample(path), share)).collect();
        let mut widest = None;
        let mut most = 0.0;
        for (path, share) in &samples {
            for (other, other_share) in &samples {
                for &stray in path {
                    let nearest = other.iter().map(|&cell| squared_distance(stray, cell)).min()?;
                    let spread = share.min(*other_share) * nearest as f64;
                    if spread > most {
                        most = spread;
                        widest = Some((stray, other, nearest.isqrt()));
                    }
                }
            }
        }
        widest.map(|(stray, other, gap)| Self { stray, other: other.clone(), gap })
    }

    /// Splits `network` in two: the routes that avoid the fork's region, and the routes that enter
    /// it.
    pub fn split(&self, terrain: &Terrain, network: &Network) -> [Network; 2] {
        let is_in_region = |node: usize| {
            let cell = terrain.offset(network.cells[node] as usize);
            let own = squared_distance(cell, self.stray);
            node > EXIT && self.other.iter().all(|&other| own < squared_distance(cell, other))
        };
        let region: Vec<bool> = (0..network.len()).map(is_in_region).collect();
        let avoiding = network.filtered(|node| !region[node]).0;
        [avoiding, network.gated(|node| !region[node], |node| region[node])]
    }
}

fn squared_distance(one: Offset, other: Offset) -> usize {
    one.0.abs_diff(other.0).pow(2) + one.1.abs_diff(other.1).pow(2)
}
