//! How the search numbers cells and encodes shifts.

use std::hint::select_unpredictable;
use std::ops::{Add, Mul};

use crate::black_white::{Direction, Shift};

/// The numbering of the cells of a board whose lines fit in `W` words, with a border of black
/// cells. The row length is a constant, so that a cell's neighbours are at fixed offsets. The hand
/// (the held tile) is an extra cell above the border, and touches no cell of the board.
pub struct Layout<const W: usize>;

impl<const W: usize> Layout<W> {
    pub const STRIDE: usize = 64 * W + 2;
    pub const HAND: usize = 2 * Self::STRIDE + 8;
    const ORIGIN: usize = 4 * Self::STRIDE + 1;
    /// North, east, south and west.
    pub const AROUND: [isize; 4] = [-(Self::STRIDE as isize), 1, Self::STRIDE as isize, -1];

    /// The length of an array over the cells.
    pub const fn cells(side: usize) -> usize {
        (side + 7) * Self::STRIDE
    }

    #[inline(always)]
    pub const fn cell(row: usize, column: usize) -> usize {
        Self::ORIGIN + row * Self::STRIDE + column
    }

    /// The first cell of a shift's line, and the distance between its cells.
    #[inline(always)]
    pub fn line(shift: Move) -> (usize, usize) {
        let along = select_unpredictable(shift.axis() == 0, 1, Self::STRIDE);
        (Self::ORIGIN + shift.line() * (Self::STRIDE + 1 - along), along)
    }

    /// Whether a cell is on a board of this side, and so is neither in the border nor the hand.
    #[inline(always)]
    pub const fn is_on_board(cell: usize, side: usize) -> bool {
        cell >= Self::ORIGIN && Self::place(cell).0 < side && Self::place(cell).1 < side
    }

    /// The row and column of a cell on the board.
    #[inline(always)]
    pub const fn place(cell: usize) -> (usize, usize) {
        let offset = (cell - Self::ORIGIN) as u32;
        ((offset / Self::STRIDE as u32) as usize, (offset % Self::STRIDE as u32) as usize)
    }
}

/// A stored cell number. Two bytes, where they suffice, keep the maps in the first-level cache.
pub trait CellId:
    Copy + Default + Send + From<u8> + Add<Output = Self> + Mul<Output = Self>
{
    fn from_cell(cell: usize) -> Self;
    fn cell(self) -> usize;
}

macro_rules! cell_ids {
    ($($id:ty),*) => {$(
        impl CellId for $id {
            #[inline(always)]
            fn from_cell(cell: usize) -> Self {
                cell as Self
            }

            #[inline(always)]
            fn cell(self) -> usize {
                self as usize
            }
        }
    )*};
}
cell_ids!(u16, u32);

/// A shift in two bytes: four times its line, plus its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u16);

impl Move {
    /// `number` must be less than four times the side.
    #[inline(always)]
    pub const fn numbered(number: usize) -> Self {
        Self(number as u16)
    }

    #[inline(always)]
    pub fn line(self) -> usize {
        usize::from(self.0 >> 2)
    }

    /// 0 for a row, 1 for a column.
    #[inline(always)]
    pub fn axis(self) -> usize {
        usize::from(self.0 >> 1 & 1)
    }

    /// Whether the line moves towards its cell 0.
    #[inline(always)]
    pub fn is_backward(self) -> bool {
        self.0 & 1 == 1
    }

    /// A number for the line that is unique over both axes.
    #[inline(always)]
    pub fn track(self) -> usize {
        usize::from(self.0 >> 1)
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<Shift> for Move {
    fn from(shift: Shift) -> Self {
        Self::numbered(4 * shift.line + shift.direction as usize)
    }
}

impl From<Move> for Shift {
    fn from(code: Move) -> Self {
        Self { direction: Direction::ALL[usize::from(code.0 & 3)], line: code.line() }
    }
}
