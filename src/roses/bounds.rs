//! Lower bounds on what a route will cost, from shortest ways out under weighted facings.
//!
//! The worst facing costs at least any weighted mean of the four, and the cheapest weighted way
//! out of a cell is an ordinary shortest path. Equal weights are the best choice on the plinth and
//! cost a quarter of a map. Uneven ones catch routes that lean on some facings; they are built only
//! for gardens that need them, and each map serves four rotations of its weights.

use super::terrain::{Counts, OUTSIDE, Terrain};
use crate::options::Clock;

/// Bounds count in this fraction of a rose; it is the sum of every set of weights.
pub(super) const UNIT: usize = 24;

const UNEVEN: [[u16; 4]; 8] = [
    [24, 0, 0, 0],
    [12, 12, 0, 0],
    [12, 0, 12, 0],
    [8, 8, 8, 0],
    [12, 4, 4, 4],
    [8, 8, 4, 4],
    [8, 4, 8, 4],
    [7, 7, 7, 3],
];
const LANES: usize = 4 * UNEVEN.len();

/// For each facing, its weight in each lane. Lane 4m + t is map m turned t quarters.
const LANE_WEIGHTS: [[i16; LANES]; 4] = {
    let (mut weights, mut index) = ([[0; LANES]; 4], 0);
    while index < 4 * LANES {
        let (facing, lane) = (index / LANES, index % LANES);
        weights[facing][lane] = UNEVEN[lane / 4][(facing + 4 - lane % 4) % 4] as i16;
        index += 1;
    }
    weights
};

/// The memory per cell that the uneven bounds take.
pub(super) const UNEVEN_BYTES_PER_CELL: usize = 2 * LANES;

#[derive(Default)]
pub(super) struct Bounds {
    /// By twin cell: the fewest roses on the way out, summed over the facings.
    summed: Vec<u16>,
    /// By cell; empty until sharpened.
    uneven: Vec<[i16; LANES]>,
    queue: BucketQueue,
}

impl Bounds {
    pub fn reset(&mut self, terrain: &Terrain) {
        self.uneven.clear();
        self.queue.fill(terrain, [1; 4], |cell| terrain.twin(cell).0, &mut self.summed);
    }

    pub fn is_sharp(&self) -> bool {
        !self.uneven.is_empty()
    }

    /// Adds the uneven bounds, or as many as there is time for.
    pub fn sharpen(&mut self, terrain: &Terrain, clock: &Clock) {
        self.uneven.resize(terrain.masks.len(), [0; LANES]);
        let turned: Vec<u32> =
            (0..terrain.masks.len()).map(|cell| terrain.turned(cell) as u32).collect();
        let mut distances = Vec::new();
        for (map, weights) in UNEVEN.into_iter().enumerate().take_while(|_| !clock.is_over()) {
            self.queue.fill(terrain, weights, |cell| cell, &mut distances);
            for (mut cell, lanes) in self.uneven.iter_mut().enumerate() {
                for lane in &mut lanes[4 * map..4 * map + 4] {
                    *lane = distances[cell] as i16;
                    cell = turned[cell] as usize;
                }
            }
        }
    }

    /// The fewest roses, summed over the facings, from a cell with this twin to the outside.
    pub fn summed_way_out(&self, twin: usize) -> usize {
        usize::from(self.summed[twin])
    }

    /// The best uneven bound, in `UNIT`s, on a route that has reached `cell` with `counts`.
    pub fn uneven(&self, cell: usize, counts: Counts) -> usize {
        let Some(mut lanes) = self.uneven.get(cell).copied() else { return 0 };
        for (weights, count) in LANE_WEIGHTS.iter().zip(counts.each()) {
            for (lane, weight) in lanes.iter_mut().zip(weights) {
                *lane += weight * count as i16;
            }
        }
        lanes.into_iter().fold(0, i16::max) as usize
    }
}

/// Dial's shortest paths: a ring of buckets, each a linked list of cells.
#[derive(Default)]
struct BucketQueue {
    next: Vec<u32>,
}

impl BucketQueue {
    /// Sets each cell's distance to the outside, not counting the cell itself. Costs lie on cells,
    /// so a distance is final when first seen. Cells that `fold` maps together are visited once.
    fn fill(
        &mut self,
        terrain: &Terrain,
        weights: [u16; 4],
        fold: impl Fn(usize) -> usize,
        distances: &mut Vec<u16>,
    ) {
        const RING: usize = 32;
        const UNSEEN: u16 = u16::MAX;
        let cost: [usize; 16] = std::array::from_fn(|mask| {
            (0..4).map(|facing| (mask >> facing & 1) * usize::from(weights[facing])).sum()
        });
        distances.clear();
        distances
            .extend(terrain.masks.iter().map(|&mask| if mask == OUTSIDE { 0 } else { UNSEEN }));
        self.next.resize(distances.len(), 0);

        // Cell 0 is a corner of the rim, so it can stand for the end of a list.
        let mut heads = [0u32; RING];
        let mut reach =
            |cell: usize, distance: usize, heads: &mut [u32; RING], next: &mut [u32]| {
                let cell = fold(cell);
                if distances[cell] == UNSEEN {
                    distances[cell] = distance as u16;
                    let bucket = (distance + cost[usize::from(terrain.masks[cell] & 15)]) % RING;
                    next[cell] = std::mem::replace(&mut heads[bucket], cell as u32);
                }
            };
        let (width, last) = (terrain.width, terrain.width - 2);
        for along in 1..=last {
            for cell in
                [width + along, last * width + along, along * width + 1, along * width + last]
            {
                reach(cell, 0, &mut heads, &mut self.next);
            }
        }
        let mut distance = 0;
        while heads != [0; RING] {
            while heads[distance % RING] != 0 {
                let cell = heads[distance % RING] as usize;
                heads[distance % RING] = self.next[cell];
                for neighbour in terrain.neighbours(cell) {
                    reach(neighbour, distance, &mut heads, &mut self.next);
                }
            }
            distance += 1;
        }
    }
}
