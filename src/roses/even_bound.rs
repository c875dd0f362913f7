//! A lower bound that weights the four facings equally: the worst facing costs at least their mean.
//!
//! The route with the lowest mean is an ordinary shortest path. Its cost is the same from all four
//! rotations of a cell, so it is stored only for the twin (see `Terrain::twin`).

use super::terrain::{OUTSIDE, Terrain};

#[derive(Default)]
pub(super) struct EvenBound {
    /// For each twin cell, the fewest roses on the way out, summed over the facings.
    summed: Vec<u16>,
    /// For each twin cell, the next cell in its bucket.
    next: Vec<u32>,
}

impl EvenBound {
    /// Computes the distances from the outside by Dial's algorithm, with a circular array of
    /// buckets. A distance excludes the cell's own roses, so it is final when the cell is first
    /// reached.
    pub fn reset(&mut self, terrain: &Terrain) {
        const RING: usize = 8;
        const UNSEEN: u16 = u16::MAX;
        const ROSES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let Self { summed, next } = self;
        summed.clear();
        summed.extend(terrain.masks.iter().map(|&mask| if mask == OUTSIDE { 0 } else { UNSEEN }));
        next.resize(summed.len(), 0);

        // Cell 0 is a corner outside the map and is never queued, so 0 can mark the end of a list.
        let mut heads = [0u32; RING];
        let mut reach =
            |cell: usize, distance: usize, heads: &mut [u32; RING], next: &mut [u32]| {
                let twin = terrain.twin(cell).0;
                if summed[twin] == UNSEEN {
                    summed[twin] = distance as u16;
                    let own = usize::from(ROSES[usize::from(terrain.masks[twin] & 15)]);
                    next[twin] =
                        std::mem::replace(&mut heads[(distance + own) % RING], twin as u32);
                }
            };
        for column in 1..terrain.width - 1 {
            reach(terrain.width + column, 0, &mut heads, next);
        }
        let mut distance = 0;
        while heads != [0; RING] {
            while heads[distance % RING] != 0 {
                let cell = heads[distance % RING] as usize;
                heads[distance % RING] = next[cell];
                for neighbour in terrain.neighbours(cell) {
                    reach(neighbour, distance, &mut heads, next);
                }
            }
            distance += 1;
        }
    }

    /// The fewest roses, summed over the facings, from a cell with this twin to the outside.
    pub fn summed_way_out(&self, twin: usize) -> usize {
        usize::from(self.summed[twin])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_out_sums_the_roses_of_all_facings() {
        let terrain = Terrain::of(&"5\nRRRRR\nRRRRR\n..P..\n.....\n.....".parse().unwrap());
        let mut bound = EvenBound::default();
        bound.reset(&terrain);
        assert_eq!(bound.summed_way_out(terrain.plinth()), 2);
    }
}
