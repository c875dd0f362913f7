//! Tentative flips of final cells. Computes the exact price of the change in groups, and stops
//! early once that price must exceed a limit.

use crate::black_white::bitboard::cells::{Cells, Flips};
use crate::black_white::bitboard::outcome::{Outcome, WHITE, is_lone};

#[derive(Clone)]
pub(super) struct Trial {
    whitened: Flips,
    blackened: Flips,
    groups_before: i32,
}

impl Trial {
    pub fn new() -> Self {
        Self { whitened: Flips::new(), blackened: Flips::new(), groups_before: 0 }
    }

    /// Applies the flips if the price of the groups added, minus that of the groups removed, is at
    /// most `limit`, and returns that cost. Cells turn white first, so that a connection that only
    /// moves never counts as broken.
    #[inline(always)]
    pub fn attempt<const W: usize>(
        &mut self,
        outcome: &mut Outcome<W>,
        prices: &Cells<i16, W>,
        flips: &Flips,
        limit: i32,
    ) -> Option<i32> {
        // The most energy that removing isolated tiles can still save.
        let mut hope = 0;
        self.whitened.clear();
        self.blackened.clear();
        for cell in flips.iter() {
            let state = outcome.state(cell);
            self.whitened.push_if(state & WHITE == 0, cell);
            self.blackened.push_if(state & WHITE != 0, cell);
            hope += i32::from(is_lone(state)) * i32::from(prices[cell]);
        }
        let mut cost = 0;
        let mut groups = outcome.groups;
        for cell in self.whitened.iter() {
            outcome.flip(cell);
            if groups == 1 && outcome.state(cell) & 15 != 0 {
                continue;
            }
            let around = outcome.groups_around(cell);
            groups += 1 - around;
            cost += (1 - around) * i32::from(prices[cell]);
        }
        let mut done = 0;
        for cell in self.blackened.iter() {
            if cost - hope > limit {
                break;
            }
            let around = outcome.groups_around(cell);
            let price = i32::from(prices[cell]);
            outcome.flip(cell);
            groups += around - 1;
            cost += (around - 1) * price;
            hope = (hope - i32::from(around == 0) * price).max(0);
            done += 1;
        }
        if cost <= limit {
            self.groups_before = std::mem::replace(&mut outcome.groups, groups);
            return Some(cost);
        }
        self.whitened.iter().for_each(|cell| outcome.flip(cell));
        self.blackened.iter().take(done).for_each(|cell| outcome.flip(cell));
        None
    }

    /// Undoes the last attempt, which must have succeeded.
    pub fn take_back<const W: usize>(&self, outcome: &mut Outcome<W>) {
        self.whitened.iter().chain(self.blackened.iter()).for_each(|cell| outcome.flip(cell));
        outcome.groups = self.groups_before;
    }

    pub fn blackened(&self) -> impl Iterator<Item = usize> {
        self.blackened.iter()
    }
}
