//! An array over the cells of a layout, and a list of cells to flip.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::Zeroable;

use super::layout::Layout;

/// An array with one entry per cell. Its capacity is a constant, so that a bit mask replaces each
/// bounds check. It dereferences to only the part that the board uses.
pub struct Cells<T, const W: usize> {
    /// An eighth more than `Layout::ROOM`, so that a `window` fits wherever it starts. The arrays
    /// are nested because a length cannot be computed from `W`.
    room: Box<[[[T; 9216]; W]; W]>,
    used: usize,
}

impl<T: Copy + Zeroable, const W: usize> Cells<T, W> {
    #[inline(never)]
    pub fn new(side: usize) -> Self {
        Self { room: bytemuck::zeroed_box(), used: Layout::<W>::cells(side) }
    }
}

impl<T, const W: usize> Cells<T, W> {
    /// The entries from `first` on. The compiler knows that they fill at least three rows.
    #[inline(always)]
    pub fn window(&self, first: usize) -> &[T] {
        &self.room.as_flattened().as_flattened()[first % Layout::<W>::ROOM..]
    }

    #[inline(always)]
    pub fn window_mut(&mut self, first: usize) -> &mut [T] {
        &mut self.room.as_flattened_mut().as_flattened_mut()[first % Layout::<W>::ROOM..]
    }
}

impl<T: Copy + Zeroable, const W: usize> Clone for Cells<T, W> {
    #[inline(never)]
    fn clone(&self) -> Self {
        let mut copy = Self { room: bytemuck::zeroed_box(), used: self.used };
        copy.copy_from_slice(self);
        copy
    }
}

impl<T, const W: usize> Index<usize> for Cells<T, W> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: usize) -> &T {
        &self.window(cell)[0]
    }
}

impl<T, const W: usize> IndexMut<usize> for Cells<T, W> {
    #[inline(always)]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.window_mut(cell)[0]
    }
}

impl<T, const W: usize> Deref for Cells<T, W> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.window(0)[..self.used]
    }
}

impl<T, const W: usize> DerefMut for Cells<T, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let used = self.used;
        &mut self.window_mut(0)[..used]
    }
}

/// Final cells to flip. There is room for two whole lines of the largest board.
#[derive(Clone)]
pub struct Flips {
    cells: Box<[u32; Self::ROOM]>,
    pub count: usize,
}

impl Flips {
    const ROOM: usize = 2048;

    pub fn new() -> Self {
        Self { cells: Box::new([0; Self::ROOM]), count: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: usize) {
        self.cells[index % Self::ROOM] = cell as u32;
    }

    #[inline(always)]
    pub fn push(&mut self, cell: usize) {
        self.set(self.count, cell);
        self.count += 1;
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.cells[..self.count].iter().map(|&cell| cell as usize)
    }
}
