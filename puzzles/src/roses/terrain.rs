//! The four rotations of a garden, combined in one grid. The grid has a rim: a border, one cell
//! wide, of cells that are off the map.

use std::collections::VecDeque;

use super::quarter::{OFF_MAP, Quarter};
use super::route::Offset;
use super::{Route, Step};

/// The number of roses trampled in each facing. Each count has 16 bits, so that one addition
/// updates all four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Counts(u64);

impl Counts {
    pub const NONE: Self = Self(0);
    const LOW_BITS: u64 = 0x0001_0001_0001_0001;
    const HIGH_BITS: u64 = Self::LOW_BITS << 15;

    pub fn all(count: usize) -> Self {
        Self(Self::LOW_BITS * count as u64)
    }

    /// The counts after stepping on a cell with roses in the facings of `mask`.
    pub fn plus(self, mask: u8) -> Self {
        // The multiplication copies bit k of the mask to bit 16k. `LOW_BITS` removes the other
        // copies.
        Self(self.0 + ((u64::from(mask & 15) * 0x0000_2000_4000_8001) & Self::LOW_BITS))
    }

    /// The counts of the facings in `mask`, and 0 for the others.
    pub fn only(self, mask: u8) -> Self {
        Self(self.0 & (Self::default().plus(mask).0 * 0xffff))
    }

    pub fn plus_each(self, count: usize) -> Self {
        Self(self.0 + Self::all(count).0)
    }

    pub fn sum(self) -> usize {
        (self.0.wrapping_mul(Self::LOW_BITS) >> 48) as usize
    }

    pub fn each(self) -> [u16; 4] {
        [0, 16, 32, 48].map(|shift| (self.0 >> shift) as u16)
    }

    pub fn highest(self) -> usize {
        let count = |facing: u32| (self.0 >> (16 * facing)) as usize & 0xffff;
        count(0).max(count(1)).max(count(2).max(count(3)))
    }

    pub fn is_nowhere_above(self, other: Self) -> bool {
        ((other.0 | Self::HIGH_BITS) - self.0) & Self::HIGH_BITS == Self::HIGH_BITS
    }

    /// The counts of the same route, rotated anticlockwise by `quarters` quarter turns.
    pub fn turned_back(self, quarters: u32) -> Self {
        Self(self.0.rotate_left(16 * quarters))
    }
}

/// The mask of a cell off the map.
pub(super) const OUTSIDE: u8 = 16;

pub(super) struct Terrain {
    pub width: usize,
    /// For each cell, its mask from `Quarter::mask`.
    pub masks: Vec<u8>,
    /// For each cell, its twin in the `Quarter`.
    pub twins: Vec<u32>,
}

impl Terrain {
    #[cfg(test)]
    pub fn of(garden: &super::Garden) -> Self {
        Self::unfold(&Quarter::of(garden))
    }

    pub fn unfold(quarter: &Quarter) -> Self {
        let (width, rim) = (2 * quarter.half + 3, quarter.half as isize + 1);
        let (mut masks, mut twins) =
            (Vec::with_capacity(width * width), Vec::with_capacity(width * width));
        for down in -rim..=rim {
            for cell in (-rim..=rim).map(|right| quarter.fold((down, right))) {
                masks.push(if cell.twin() == OFF_MAP { OUTSIDE } else { quarter.mask(cell) });
                twins.push(cell.twin() as u32);
            }
        }
        Self { width, masks, twins }
    }

    pub fn plinth(&self) -> usize {
        self.width * self.width / 2
    }

    pub fn offset(&self, cell: usize) -> Offset {
        let half = (self.width / 2) as isize;
        ((cell / self.width) as isize - half, (cell % self.width) as isize - half)
    }

    /// The cell's Chebyshev distance from the plinth. The cells at one distance form a square ring.
    pub fn ring(&self, cell: usize) -> usize {
        let (down, right) = self.offset(cell);
        down.unsigned_abs().max(right.unsigned_abs())
    }

    /// This is true for exactly one of a cell's four rotations, except for the plinth.
    pub fn is_in_top_triangle(&self, cell: usize) -> bool {
        let (down, right) = self.offset(cell);
        down < right && right <= -down
    }

    /// Returns the neighbours of a cell, in the order of `Step::ALL`. For a cell of the rim, a
    /// neighbour that does not exist is another cell of the rim, or lies past the end of `masks`.
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell.wrapping_sub(self.width), cell + 1, cell + self.width, cell.wrapping_sub(1)]
    }

    /// The route to the cell `end` of the rim, given the step by which each cell was reached.
    pub fn trace_back(&self, end: usize, arrival: impl Fn(usize) -> Option<Step>) -> Route {
        let mut steps = Vec::new();
        let mut counts = Counts::default();
        let mut cell = end;
        while let Some(step) = arrival(cell).filter(|_| cell != self.plinth()) {
            steps.push(step);
            counts = counts.plus(self.masks[cell]);
            cell = self.neighbours(cell)[(step as usize + 2) % 4];
        }
        steps.reverse();
        Route { steps, by_facing: counts.each().map(usize::from) }
    }

    /// Finds the shortest route that meets roses only on the `allowed` cells. Such a route must
    /// exist.
    pub fn shortest_route_over(&self, allowed: &[u32]) -> Route {
        let mut is_open: Vec<bool> = self.masks.iter().map(|mask| mask & !OUTSIDE == 0).collect();
        allowed.iter().for_each(|&cell| is_open[cell as usize] = true);
        let mut arrivals = vec![None; is_open.len()];
        let mut queue = VecDeque::from([self.plinth()]);
        while let Some(cell) = queue.pop_front() {
            if self.masks[cell] == OUTSIDE {
                return self.trace_back(cell, |cell| arrivals[cell]);
            }
            for (step, next) in Step::ALL.into_iter().zip(self.neighbours(cell)) {
                if std::mem::take(&mut is_open[next]) {
                    arrivals[next] = Some(step);
                    queue.push_back(next);
                }
            }
        }
        unreachable!("the allowed cells lead out")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_compare_and_turn_facing_by_facing() {
        let counts = Counts::default().plus(0b0011).plus(0b1010).plus(OUTSIDE);
        assert_eq!(counts.each(), [1, 2, 0, 1]);
        assert_eq!(counts.sum(), 4);
        assert_eq!(counts.only(0b0110).each(), [0, 2, 0, 0]);
        assert_eq!(counts.turned_back(1).each(), [1, 1, 2, 0]);
        assert!(counts.is_nowhere_above(Counts::all(2)));
        assert!(!counts.is_nowhere_above(Counts::all(1)));
    }

    #[test]
    fn a_route_over_allowed_cells_drops_those_that_it_does_not_need() {
        let garden = "3\nRR.\n.P.\n...".parse().unwrap();
        let terrain = Terrain::of(&garden);
        let right = terrain.plinth() as u32 + 1;
        let route = terrain.shortest_route_over(&[right, right - 5]);
        assert_eq!(route.letters(), "RR");
        assert_eq!(garden.walk(route.steps()), Some(route.by_facing()));
    }
}
