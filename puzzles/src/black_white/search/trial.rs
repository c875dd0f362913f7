//! Tentative flips of final cells. Computes the exact price of the change in groups, and stops
//! early once that price must exceed a limit.

use std::hint::select_unpredictable;

use crate::black_white::bitboard::cells::{Cells, Flips};
use crate::black_white::bitboard::outcome::{Outcome, WHITE, is_lone};

#[derive(Clone)]
pub(super) struct Trial {
    /// The cells that turn white. An attempt appends the others as it flips them.
    flipped: Flips,
    blackened: Flips,
    /// The most energy that removing isolated tiles can save.
    hope: i32,
    groups_before: i32,
}

impl Trial {
    pub fn new() -> Self {
        Self { flipped: Flips::new(), blackened: Flips::new(), hope: 0, groups_before: 0 }
    }

    /// Chooses the cells to flip in the next attempt.
    #[inline(always)]
    pub fn prepare<const W: usize>(
        &mut self,
        outcome: &Outcome<W>,
        prices: &Cells<i16, W>,
        cells: impl Iterator<Item = usize>,
    ) {
        let (mut whites, mut blacks, mut hope) = (0, 0, 0);
        for cell in cells {
            let state = outcome.state(cell);
            self.flipped.set(whites, cell);
            self.blackened.set(blacks, cell);
            whites += usize::from(state & WHITE == 0);
            blacks += usize::from(state & WHITE != 0);
            hope += select_unpredictable(is_lone(state), i32::from(prices[cell]), 0);
        }
        (self.flipped.count, self.blackened.count, self.hope) = (whites, blacks, hope);
    }

    /// Applies the flips if the price of the groups added, minus that of the groups removed, is at
    /// most `limit`, and returns that cost. Cells turn white first, so that a connection that only
    /// moves never counts as broken.
    #[inline(always)]
    pub fn attempt<const W: usize>(
        &mut self,
        outcome: &mut Outcome<W>,
        prices: &Cells<i16, W>,
        limit: i32,
    ) -> Option<i32> {
        let mut hope = self.hope;
        let mut cost = 0;
        let mut groups = outcome.groups;
        for cell in self.flipped.iter() {
            outcome.flip(cell);
            if groups == 1 && outcome.state(cell) & 15 != 0 {
                continue;
            }
            let around = outcome.groups_around(cell);
            groups += 1 - around;
            cost += (1 - around) * i32::from(prices[cell]);
        }
        for cell in self.blackened.iter() {
            if cost - hope > limit {
                break;
            }
            let around = outcome.groups_around(cell);
            let price = i32::from(prices[cell]);
            outcome.flip(cell);
            groups += around - 1;
            cost += (around - 1) * price;
            hope = (hope - select_unpredictable(around == 0, price, 0)).max(0);
            self.flipped.push(cell);
        }
        if cost <= limit {
            self.groups_before = std::mem::replace(&mut outcome.groups, groups);
            return Some(cost);
        }
        self.flipped.iter().for_each(|cell| outcome.flip(cell));
        None
    }

    /// Undoes the last attempt, which must have succeeded.
    pub fn take_back<const W: usize>(&self, outcome: &mut Outcome<W>) {
        self.flipped.iter().for_each(|cell| outcome.flip(cell));
        outcome.groups = self.groups_before;
    }

    /// All cells of the last attempt, which must have succeeded.
    #[inline(always)]
    pub fn flipped(&self) -> impl Iterator<Item = usize> {
        self.flipped.iter()
    }

    pub fn blackened(&self) -> impl Iterator<Item = usize> {
        self.blackened.iter()
    }
}
