//! A sample of final cells that are worth flipping, traced back to their positions at the cursor.
//!
//! A map from every final cell back to the cursor would cost a scattered write for each cell of a
//! line at each step. A small sample can be updated with a few vector instructions.

use std::hint::select_unpredictable;

use crate::black_white::bitboard::layout::{Layout, Move};

const COUNT: usize = 64;
/// Both coordinates of a target that is in the hand.
const IN_HAND: i16 = -2;

#[derive(Clone)]
pub(super) struct Targets {
    /// The rows, and then the columns.
    places: [[i16; COUNT]; 2],
}

impl Targets {
    pub fn new() -> Self {
        Self { places: [[0; COUNT]; 2] }
    }

    /// Takes new targets from `draw`. Their positions are those on the final board, so the caller
    /// must trace them back to the cursor.
    #[inline(always)]
    pub fn renew<const W: usize>(&mut self, mut draw: impl FnMut() -> usize) {
        for index in 0..COUNT {
            let cell = draw();
            [self.places[0][index], self.places[1][index]] = if cell == Layout::<W>::HAND {
                [IN_HAND; 2]
            } else {
                let (row, column) = Layout::<W>::place(cell);
                [row as i16, column as i16]
            };
        }
    }

    /// Moves the targets as a shift moves tiles.
    #[inline(always)]
    pub fn follow(&mut self, shift: Move, side: usize) {
        let [rows, columns] = &mut self.places;
        let (lines, alongs) = if shift.axis() == 0 { (rows, columns) } else { (columns, rows) };
        let last = side as i16 - 1;
        let (step, entry, exit) = if shift.is_backward() { (-1, last, 0) } else { (1, 0, last) };
        let shifted = shift.line() as i16;
        for (line, along) in lines.iter_mut().zip(alongs) {
            let moves = *line == shifted;
            let enters = *line == IN_HAND;
            let leaves = moves & (*along == exit);
            let moved = *along + if moves { step } else { 0 };
            *along = if leaves {
                IN_HAND
            } else if enters {
                entry
            } else {
                moved
            };
            *line = if leaves {
                IN_HAND
            } else if enters {
                shifted
            } else {
                *line
            };
        }
    }

    /// Uses random bits to choose a target and a shift that moves it. Also returns the target's
    /// index along the line, and whether it is in the hand instead. A target in the hand gets a
    /// random line, because every shift moves the held tile.
    #[inline(always)]
    pub fn aim(&self, bits: usize, side: usize) -> (Move, usize, bool) {
        let direction = bits % 4;
        let index = bits / 4 % COUNT;
        let line = self.places[direction / 2][index];
        let along = self.places[1 - direction / 2][index];
        let any_line = ((bits >> 8 & 0xfff) * side) >> 12;
        let is_held = line == IN_HAND;
        let line = select_unpredictable(is_held, any_line, line as usize);
        (Move::numbered(4 * line + direction), along as usize, is_held)
    }
}
