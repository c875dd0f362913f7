//! Branching: divides the routes of a network into those that enter a region and those that do not.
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
