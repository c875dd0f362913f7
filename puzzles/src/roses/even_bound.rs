//! A lower bound that weights the four facings equally: the worst facing costs at least their mean.
//!
//! The route with the lowest mean is an ordinary shortest path. Its cost is the same from all four
//! rotations of a cell, so it is stored only for the twin (see `Quarter`).

use super::quarter::{OFF_MAP, Quarter};

#[derive(Default)]
pub(super) struct EvenBound {
    /// For each twin cell, the fewest roses on the way out, summed over the facings.
    summed: Vec<u16>,
    /// The twins to expand, by their distance with their own roses, modulo `RING`.
    buckets: [Vec<u32>; RING],
    /// Starts with the twins that the last bucket has reached.
    reached: Vec<u32>,
}

const RING: usize = 8;

impl EvenBound {
    /// Computes the distances from the outside by Dial's algorithm. A distance excludes the cell's
    /// own roses, so it is final when the cell is first reached.
    pub fn reset(&mut self, quarter: &Quarter) {
        const UNSEEN: u16 = u16::MAX;
        const ROSES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let Self { summed, buckets, reached } = self;
        let twins = quarter.masks.len();
        summed.clear();
        summed.resize(twins, UNSEEN);
        reached.resize(twins, 0);
        buckets.iter_mut().for_each(Vec::clear);
        let (summed, reached) = (&mut summed[..], &mut reached[..]);

        let (mut distance, mut count) = (0, quarter.edge.len());
        reached[..count].copy_from_slice(&quarter.edge);
        summed[OFF_MAP] = 0;
        quarter.edge.iter().for_each(|&twin| summed[twin as usize] = 0);
        let mut unseen = twins - 1 - count;
        while unseen > 0 {
            for &twin in &reached[..count] {
                let own = ROSES[usize::from(quarter.masks[twin as usize] & 15)];
                buckets[(distance + usize::from(own)) % RING].push(twin);
            }
            while buckets[distance % RING].is_empty() {
                distance += 1;
            }
            count = 0;
            for twin in buckets[distance % RING].drain(..) {
                // The processor cannot predict which neighbours are new, so there is no branch.
                for next in quarter.neighbours[twin as usize] {
                    let known = summed[next.twin()];
                    summed[next.twin()] = known.min(distance as u16);
                    reached[count] = next.twin() as u32;
                    count += usize::from(known == UNSEEN);
                }
            }
            unseen -= count;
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
    use crate::roses::quarter::PLINTH;

    #[test]
    fn the_way_out_sums_the_roses_of_all_facings() {
        let quarter = Quarter::of(&"5\nRRRRR\nRRRRR\n..P..\n.....\n.....".parse().unwrap());
        let mut bound = EvenBound::default();
        bound.reset(&quarter);
        assert_eq!(bound.summed_way_out(PLINTH), 2);
    }
}
