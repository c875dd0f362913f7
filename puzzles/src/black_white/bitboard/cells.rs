//! An array over the cells of a layout, and a list of cells to flip.

use std::ops::{Deref, DerefMut};

use super::layout::Layout;

/// An array with one entry per cell.
#[derive(Clone)]
pub struct Cells<T, const W: usize>(Box<[T]>);

impl<T: Copy + Default, const W: usize> Cells<T, W> {
    #[inline(never)]
    pub fn new(side: usize) -> Self {
        Self(vec![T::default(); Layout::<W>::cells(side)].into())
    }
}

impl<T, const W: usize> Deref for Cells<T, W> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const W: usize> DerefMut for Cells<T, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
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
