//! The final board, and how flipping a cell changes its number of groups.
//!
//! Each cell stores which of its eight neighbours, its *ring*, are white. A *side* is a run of
//! white cells in the ring that shares an edge with the cell. With one side or none, a flip's
//! effect is known at once. With more, a *walker* starts from each side and follows the group's
//! boundary, as in the wall-following method for mazes. A walker that returns through its own side
//! has gone around a separate group. The walkers advance in turn and the last need not finish, so
//! the time depends only on the smallest piece or the shortest loop.

use super::bits::Bits;
use super::cells::Cells;
use super::layout::Layout;
use crate::black_white::Board;

/// The bit of a cell's state that holds its own colour. Bits 0-3 are the north, east, south and
/// west neighbours. Bits 4-7 are the north-east, south-east, south-west and north-west neighbours.
pub const WHITE: u16 = 256;

/// For each ring, a mask with one bit per side: the side's first neighbour in clockwise order.
const FIRST_OF_SIDES: [u8; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < 4 * 256 {
        let (ring, heading) = (index / 4, index % 4);
        let before = (heading + 3) % 4;
        let continues_a_side = ring >> before & 1 == 1 && ring >> (4 + before) & 1 == 1;
        table[ring] |= ((ring >> heading & 1 == 1 && !continues_a_side) as u8) << heading;
        index += 1;
    }
    table
};

/// For each ring, the number of sides.
const SIDES: [u8; 256] = {
    let (mut table, mut ring) = ([0; 256], 0);
    while ring < 256 {
        table[ring] = if ring == 255 { 1 } else { FIRST_OF_SIDES[ring].count_ones() as u8 };
        ring += 1;
    }
    table
};

#[inline(always)]
pub fn sides(state: u16) -> i32 {
    i32::from(SIDES[usize::from(state as u8)])
}

/// Whether a cell is white, and has no white neighbour.
#[inline(always)]
pub fn is_lone(state: u16) -> bool {
    state & (WHITE | 15) == WHITE
}

/// Follows a group's boundary, keeping it on the left. `heading` is stored times 16, so that it can
/// index `TURNS` directly.
#[derive(Clone, Copy)]
struct Walker {
    cell: usize,
    heading: u8,
}

#[derive(Clone)]
pub struct Outcome<const W: usize> {
    states: Cells<u16, W>,
    /// A white tile in the hand counts as a group.
    pub groups: i32,
    /// The board by rows, as of the last `commit` of each cell.
    pub rows: Vec<Bits<W>>,
}

impl<const W: usize> Outcome<W> {
    /// For each heading and set of white neighbours, a walker's next cell offset and heading. A
    /// left turn is tried first.
    const TURNS: [(i16, u8); 64] = {
        let (mut table, mut index) = ([(0, 0); 64], 0);
        while index < 64 {
            let mut heading = (index / 16 + 3) % 4;
            while index % 16 != 0 && (index % 16) >> heading & 1 == 0 {
                heading = (heading + 1) % 4;
            }
            table[index] = (Layout::<W>::AROUND[heading] as i16, 16 * heading as u8);
            index += 1;
        }
        table
    };

    #[inline(never)]
    pub fn new(board: &Board) -> Self {
        let side = board.side;
        let groups = board.groups().len() as i32;
        let mut outcome = Self { states: Cells::new(side), groups, rows: vec![Bits::NONE; side] };
        for index in (0..side * side).filter(|&index| board.white[index]) {
            let cell = Layout::<W>::cell(index / side, index % side);
            outcome.flip(cell);
            outcome.commit(cell);
        }
        outcome
    }

    /// Becomes a copy of another board of the same side, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.states.copy_from_slice(&other.states);
        self.groups = other.groups;
        self.rows.copy_from_slice(&other.rows);
    }

    #[inline(always)]
    pub fn state(&self, cell: usize) -> u16 {
        self.states[cell]
    }

    #[inline(always)]
    pub fn states(&self) -> &[u16] {
        &self.states
    }

    pub fn holds_white(&self) -> bool {
        self.state(Layout::<W>::HAND) & WHITE != 0
    }

    #[inline(always)]
    pub fn is_won(&self) -> bool {
        self.groups <= 1 && !self.holds_white()
    }

    /// Changes a cell's colour. The caller must update `groups`.
    #[inline(always)]
    pub fn flip(&mut self, cell: usize) {
        let stride = Layout::<W>::STRIDE;
        let block = &mut self.states[cell - stride - 1..][..2 * stride + 3];
        for (row, bits) in [[32, 4, 64], [2, WHITE, 8], [16, 1, 128]].into_iter().enumerate() {
            for (column, bit) in bits.into_iter().enumerate() {
                block[row * stride + column] ^= bit;
            }
        }
    }

    /// Changes a cell's colour, and updates `groups`.
    #[inline(never)]
    pub fn flip_and_count(&mut self, cell: usize) {
        let was_white = self.state(cell) & WHITE != 0;
        if !was_white {
            self.flip(cell);
        }
        let around = self.groups_around(cell);
        self.groups += if was_white { around - 1 } else { 1 - around };
        if was_white {
            self.flip(cell);
        }
    }

    /// Records an accepted flip in `rows`.
    #[inline(always)]
    pub fn commit(&mut self, cell: usize) {
        if cell != Layout::<W>::HAND {
            let (row, column) = Layout::<W>::place(cell);
            self.rows[row].toggle(column);
        }
    }

    /// The number of groups that a white cell's neighbours would form if the cell were black.
    #[inline(always)]
    pub fn groups_around(&self, cell: usize) -> i32 {
        let state = self.state(cell);
        let starts = u32::from(FIRST_OF_SIDES[usize::from(state as u8)]);
        match sides(state) {
            groups @ ..2 => groups,
            2 => self.walk_two_sides(cell, starts),
            _ => self.walk_many_sides(cell, starts),
        }
    }

    #[inline(always)]
    fn set_out(cell: usize, heading: u32) -> Walker {
        Walker {
            cell: cell.wrapping_add_signed(Layout::<W>::AROUND[heading as usize % 4]),
            heading: 16 * heading as u8,
        }
    }

    #[inline(always)]
    fn advance(&self, walker: &mut Walker) {
        let turns = &Self::TURNS[usize::from(walker.heading & 48)..];
        let (step, heading) = turns[usize::from(self.states[walker.cell] & 15)];
        *walker = Walker { cell: walker.cell.wrapping_add_signed(step.into()), heading };
    }

    /// For a walker that is back at its starting cell, the side through which it would leave next.
    #[inline(always)]
    fn next_side(walker: Walker, starts: u32) -> u32 {
        let left = (u32::from(walker.heading / 16) + 3) % 4;
        (left + ((starts | starts << 4) >> left).trailing_zeros()) % 4
    }

    #[inline(always)]
    fn walk_two_sides(&self, home: usize, starts: u32) -> i32 {
        let headings = [starts.trailing_zeros(), starts.ilog2()];
        let (mut one, mut two) =
            (Self::set_out(home, headings[0]), Self::set_out(home, headings[1]));
        while (one.cell != home) & (two.cell != home) {
            self.advance(&mut one);
            self.advance(&mut two);
        }
        let (walker, heading) =
            if one.cell == home { (one, headings[0]) } else { (two, headings[1]) };
        // If the walker would leave by its own side again, it returned through the other side. The
        // two sides then form a loop, and stay connected without this cell.
        let is_cut = Self::next_side(walker, starts) != heading;
        1 + i32::from(is_cut)
    }

    /// `groups_around` for three or four sides. Each boundary through the cell is a cycle of the
    /// permutation `next`, which maps a side to the following side. Every cycle after the first is
    /// a loop that joins two sides, and so means one group less.
    fn walk_many_sides(&self, home: usize, starts: u32) -> i32 {
        let mut walkers = [0, 1, 2, 3].map(|heading| Self::set_out(home, heading));
        let (mut walking, mut unreached, mut next) = (starts, starts, [0; 4]);
        while !walking.is_power_of_two() {
            let mut this_round = walking;
            while this_round != 0 && !walking.is_power_of_two() {
                let side = this_round.trailing_zeros() as usize % 4;
                this_round &= this_round - 1;
                self.advance(&mut walkers[side]);
                if walkers[side].cell == home {
                    next[side] = Self::next_side(walkers[side], starts);
                    walking &= !(1 << side);
                    unreached &= !(1 << next[side]);
                }
            }
        }
        next[walking.trailing_zeros() as usize % 4] = unreached.trailing_zeros();
        let (mut groups, mut unvisited) = (starts.count_ones() as i32 + 1, starts);
        while unvisited != 0 {
            groups -= 1;
            let mut side = unvisited.trailing_zeros();
            while unvisited >> side & 1 == 1 {
                unvisited &= !(1 << side);
                side = next[side as usize % 4];
            }
        }
        groups
    }
}
