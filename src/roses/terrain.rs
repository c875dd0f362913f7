//! The four rotations of a garden laid over each other, with a rim of outside cells.

use super::Garden;

/// The roses trampled in each facing, 16 bits apiece, so that one addition updates all four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts(u64);

impl Counts {
    const LOW_BITS: u64 = 0x0001_0001_0001_0001;
    const HIGH_BITS: u64 = Self::LOW_BITS << 15;

    pub fn all(count: usize) -> Self {
        Self(Self::LOW_BITS * count as u64)
    }

    /// The counts after stepping on a cell with roses in the facings of `mask`.
    pub fn plus(self, mask: u8) -> Self {
        // The product holds bit k of the mask at bit 16k, among copies that are masked off.
        Self(self.0 + ((u64::from(mask & 15) * 0x0000_2000_4000_8001) & Self::LOW_BITS))
    }

    pub fn sum(self) -> usize {
        (self.0.wrapping_mul(Self::LOW_BITS) >> 48) as usize
    }

    pub fn each(self) -> [u16; 4] {
        [0, 16, 32, 48].map(|shift| (self.0 >> shift) as u16)
    }

    pub fn is_nowhere_above(self, other: Self) -> bool {
        ((other.0 | Self::HIGH_BITS) - self.0) & Self::HIGH_BITS == Self::HIGH_BITS
    }

    /// The counts of the same route turned `quarters` anticlockwise.
    pub fn turned_back(self, quarters: u32) -> Self {
        Self(self.0.rotate_left(16 * quarters))
    }
}

/// The mask of a cell off the map.
pub(super) const OUTSIDE: u8 = 16;

#[derive(Default)]
pub(super) struct Terrain {
    pub width: usize,
    /// Bit k: someone who faces k quarters clockwise meets a rose on this cell of their route.
    pub masks: Vec<u8>,
    /// For each cell: its twin in the upper right quarter times 4, plus the turns from there.
    twins: Vec<u32>,
}

impl Terrain {
    pub fn lay_out(&mut self, garden: &Garden) {
        let (side, width) = (garden.side, garden.side + 2);
        if self.width != width {
            self.resize(width);
        }
        let roses = &garden.roses;
        let last = side - 1;
        for row in 0..side / 2 {
            for column in side / 2..side {
                let turns = [
                    (row, column),
                    (column, last - row),
                    (last - row, last - column),
                    (last - column, row),
                ];
                let mask = turns
                    .iter()
                    .rev()
                    .fold(0, |mask, (r, c)| mask << 1 | u8::from(roses[r * side + c]));
                for (turn, (r, c)) in turns.into_iter().enumerate() {
                    self.masks[(r + 1) * width + c + 1] = (mask * 17) >> turn & 15;
                }
            }
        }
    }

    fn resize(&mut self, width: usize) {
        self.width = width;
        self.masks.clear();
        self.masks.resize(width * width, OUTSIDE);
        let plinth = self.plinth();
        self.masks[plinth] = 0;
        self.twins.clear();
        self.twins.resize(width * width, 4 * plinth as u32);
        for row in 0..width / 2 {
            for column in width / 2..width {
                let twin = row * width + column;
                let mut cell = twin;
                for turn in 0..4 {
                    self.twins[cell] = (4 * twin + turn) as u32;
                    cell = self.turned(cell);
                }
            }
        }
    }

    pub fn plinth(&self) -> usize {
        self.width * self.width / 2
    }

    /// The cell a quarter clockwise about the plinth.
    pub fn turned(&self, cell: usize) -> usize {
        cell % self.width * self.width + (self.width - 1 - cell / self.width)
    }

    /// The cell's twin in the upper right quarter, and the turns that lead from there to it.
    pub fn twin(&self, cell: usize) -> (usize, u32) {
        let entry = self.twins[cell];
        (entry as usize / 4, entry % 4)
    }

    /// The neighbours of a cell on the map, in the order of `Step::ALL`.
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - self.width, cell + 1, cell + self.width, cell - 1]
    }
}
