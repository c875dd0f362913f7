//! A board stored twice: as a mask for each row, and as a mask for each column.

use super::bits::{Bits, from_fn};
use super::instructions::Instructions;
use super::layout::Move;

/// One word of each of 64 neighbouring lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([u64; 64]);

#[derive(Clone)]
pub struct Lines<const W: usize> {
    /// Indexed by the axis, by the word within a line, and by the line. The same word of
    /// neighbouring lines lies together, so that one vector instruction changes many lines.
    blocks: Box<[[[Block; W]; W]; 2]>,
}

impl<const W: usize> Lines<W> {
    /// A black board.
    pub fn new() -> Self {
        Self { blocks: Box::new([[[Block([0; 64]); W]; W]; 2]) }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.copy_from_slice(&other.blocks[..]);
    }

    /// The line that `shift` moves.
    #[inline(always)]
    pub fn get(&self, shift: Move) -> Bits<W> {
        let (axis, line) = (&self.blocks[shift.axis()], shift.line());
        Bits(from_fn(|word| axis[word][line / 64 % W].0[line % 64]))
    }

    /// Changes the colour of `cells` on the line that `shift` moves, and so in the crossing lines.
    #[inline(always)]
    pub fn flip(&mut self, shift: Move, cells: Bits<W>, cpu: Instructions) {
        let (word, bit) = (shift.line() / 64 % W, shift.line() % 64);
        for (blocks, flipped) in self.blocks[shift.axis()].iter_mut().zip(cells.0) {
            blocks[word].0[bit] ^= flipped;
        }
        let crossing = &mut self.blocks[1 - shift.axis()][word];
        if cpu.avx512().is_none() {
            return cells.each(|line| crossing[line / 64 % W].0[line % 64] ^= 1 << bit);
        }
        for (block, flipped) in crossing.iter_mut().zip(cells.0) {
            for (index, line) in block.0.iter_mut().enumerate() {
                *line ^= if flipped & 1 << index != 0 { 1 << bit } else { 0 };
            }
        }
    }
}
