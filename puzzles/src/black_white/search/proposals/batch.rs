//! The cells that the edits of one step would flip, and the estimated energy of each edit.
//!
//! An edit flips a few cells, and the processor cannot predict how many. So the cells of all edits
//! go into one list, and a single loop adds up their estimates.

use std::ops::Range;

use super::super::timeline::{Change, Timeline};
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::instructions::Instructions;
use crate::black_white::bitboard::layout::{CellId, Layout, Move};

/// More than the cells that the edits of one step flip on the largest board.
const ROOM: usize = 4096;
/// The list is read in pieces of this length, so that the number of pieces seldom varies.
const PIECE: usize = 16;

/// Both arrays are written and read in whole pieces, which may reach 64 entries past the list.
#[derive(Clone)]
pub struct Batch<I> {
    /// The list of cells, by their places at the cursor.
    cells: Box<[I; ROOM + 64]>,
    /// For each entry of the list, the sum of the estimates before it.
    sums: Box<[i32; ROOM + 64]>,
}

impl<I: CellId> Batch<I> {
    pub fn new() -> Self {
        Self { cells: Box::new([I::default(); ROOM + 64]), sums: Box::new([0; ROOM + 64]) }
    }

    /// Appends the cells of a change on the line of `shift` to the first `length` cells of the
    /// list, and returns the new length.
    #[inline(always)]
    pub fn append<const W: usize>(
        &mut self,
        mut length: usize,
        (shift, change): (Move, Change<W>),
        cpu: Instructions,
    ) -> usize {
        self.cells[length % ROOM] = I::from_cell(Layout::<W>::HAND);
        length += usize::from(change.of_hand);
        let (first, stride) = Layout::<W>::line(shift);
        let Some(cpu) = cpu.avx512().filter(|_| W <= 2 || change.cells.any()) else {
            change.cells.each(|place| {
                self.cells[length % ROOM] = I::from_cell(first + place * stride);
                length += 1;
            });
            return length;
        };
        for (index, word) in change.cells.words().into_iter().enumerate() {
            let (places, count) = (cpu.places_of_bits(word), word.count_ones() as usize);
            let (first, stride) = (I::from_cell(first + 64 * index * stride), I::from_cell(stride));
            let cells = &mut self.cells[length % ROOM..][..64];
            let mut write = |half: Range<usize>| {
                half.for_each(|at| cells[at] = first + I::from(places[at]) * stride);
            };
            write(0..32);
            if count > 32 {
                write(32..64);
            }
            length += count;
        }
        length
    }

    /// Adds up the `costs` of the final cells for the first `length` cells of the list.
    #[inline(always)]
    pub fn estimate<const W: usize>(
        &mut self,
        length: usize,
        timeline: &Timeline<W, I>,
        costs: &Cells<i16, W>,
    ) {
        // The last piece must hold only valid cells.
        self.cells[length % ROOM..][..PIECE].fill(I::default());
        let (mut done, mut sum) = (0, 0);
        while done < length {
            let (cells, sums) = (&self.cells[done % ROOM..], &mut self.sums[done % ROOM + 1..]);
            for at in 0..PIECE {
                sum += i32::from(costs[timeline.destination(cells[at])]);
                sums[at] = sum;
            }
            done += PIECE;
        }
    }

    /// The estimated energy increase from flipping a part of the list.
    #[inline(always)]
    pub fn guess(&self, part: Range<usize>) -> i32 {
        self.sums[part.end % ROOM] - self.sums[part.start % ROOM]
    }

    pub fn cells(&self, part: Range<usize>) -> &[I] {
        &self.cells[part]
    }
}
