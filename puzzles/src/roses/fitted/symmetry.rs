//! Symmetry breaking: keeps only one of each route's four rotations.
//!
//! A route costs the same in every rotation. The average of the four rotations has equal counts, so
//! without symmetry breaking no weights beat equal weights. Therefore one chosen rose of the route
//! must lie in the top triangle (the top quarter between the diagonals). This helps only if walking
//! around the plinth to that triangle is expensive, so the best rose to choose depends on the
//! garden.

use super::network::{EXIT, Network};
use crate::roses::Route;
use crate::roses::terrain::Terrain;

/// The routes whose last rose lies in the top triangle.
pub(super) fn by_last_rose(terrain: &Terrain) -> Network {
    Network::of(terrain, |cell| terrain.is_in_top_triangle(cell))
}

/// The routes whose first rose on or beyond `ring`, if they meet one, lies in the top triangle.
pub(super) fn by_ring(terrain: &Terrain, ring: usize) -> Network {
    let network = Network::of(terrain, |_| true);
    network.gated_at_ring(terrain, ring, |node| {
        node == EXIT || terrain.is_in_top_triangle(network.cells[node] as usize)
    })
}

/// The ring on which a route has met two thirds of its roses. Roses are likely to be dense there.
pub(super) fn thick_ring(terrain: &Terrain, route: &Route) -> usize {
    let cells = route.steps.iter().scan(terrain.plinth(), |cell, &step| {
        *cell = terrain.neighbours(*cell)[step as usize];
        Some(*cell)
    });
    let roses: Vec<usize> = cells
        .flat_map(|cell| {
            std::iter::repeat_n(cell, (terrain.masks[cell] & 15).count_ones() as usize)
        })
        .collect();
    roses.get(2 * roses.len() / 3).map_or(1, |&cell| terrain.ring(cell))
}
