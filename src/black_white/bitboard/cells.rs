//! An array over the cells of a layout, and a list of cells to flip.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::layout::Layout;

/// An array with one entry per cell. Its capacity is a power of two, so that a bit mask replaces
/// each bounds check. It dereferences to only the part that the board uses.
pub struct Cells<T, const W: usize> {
    room: Vec<T>,
    used: usize,
}

impl<T: Copy + Default, const W: usize> Cells<T, W> {
    #[inline(never)]
    pub fn new(side: usize) -> Self {
        Self { room: vec![T::default(); Layout::<W>::ROOM], used: Layout::<W>::cells(side) }
    }
}

impl<T: Copy + Default, const W: usize> Clone for Cells<T, W> {
    #[inline(never)]
    fn clone(&self) -> Self {
        let mut copy = Self { room: vec![T::default(); Layout::<W>::ROOM], used: self.used };
        copy.copy_from_slice(self);
        copy
    }
}

impl<T, const W: usize> Index<usize> for Cells<T, W> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: usize) -> &T {
        &self.room[..Layout::<W>::ROOM][cell % Layout::<W>::ROOM]
    }
}

impl<T, const W: usize> IndexMut<usize> for Cells<T, W> {
    #[inline(always)]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.room[..Layout::<W>::ROOM][cell % Layout::<W>::ROOM]
    }
}

impl<T, const W: usize> Deref for Cells<T, W> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.room[..self.used]
    }
}

impl<T, const W: usize> DerefMut for Cells<T, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.used]
    }
}

/// Final cells to flip. There is room for two whole lines of the largest board.
#[derive(Clone)]
pub struct Flips {
    cells: Box<[u32; Self::ROOM]>,
    count: usize,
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

    /// Adds a cell if `wanted`, without a branch.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, cell: usize) {
        self.cells[self.count % Self::ROOM] = cell as u32;
        self.count += usize::from(wanted);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.cells[..self.count].iter().map(|&cell| cell as usize)
    }
}
