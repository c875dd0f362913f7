//! The *tree energy*. A *bridge* is a path of black cells that would join two groups if it were
//! white. Each bridge cell adds to the energy.
//!
//! Each survey places bridges along a minimum spanning tree of the groups. Between surveys, a
//! second board holds the tiles and the bridges together. A tile that lands on a bridge, at either
//! end, saves the cost of one cell. An edit that splits the second board pays for one cell, which
//! becomes a bridge at once. So a gap costs more each time that it widens.

use super::trial::Trial;
use crate::black_white::bitboard::cells::{Cells, Flips};
use crate::black_white::bitboard::layout::Layout;
use crate::black_white::bitboard::outcome::{Outcome, WHITE};
use crate::black_white::bitboard::spanning::SpanningTree;
use crate::random::Rng;

#[derive(Clone)]
pub(super) struct Bridges<const W: usize> {
    /// A board on which both the tiles and the bridges are white. Its hand is always black.
    pub joined: Outcome<W>,
    /// The cells of the bridges, as of the last survey.
    pub cells: Vec<u32>,
    /// The bridge cells that touch a white tile, as of the last survey.
    pub ends: Vec<u32>,
    is_bridge: Cells<bool, W>,
    tree: SpanningTree<W>,
    trial: Trial,
}

impl<const W: usize> Bridges<W> {
    pub fn new(outcome: &Outcome<W>) -> Self {
        let side = outcome.rows.len();
        Self {
            joined: outcome.clone(),
            cells: Vec::new(),
            ends: Vec::new(),
            is_bridge: Cells::new(side),
            tree: SpanningTree::new(side),
            trial: Trial::new(),
        }
    }

    pub fn renew(&mut self, outcome: &Outcome<W>, rng: &mut Rng) {
        self.joined.copy_from(outcome);
        if outcome.holds_white() {
            self.joined.flip(Layout::<W>::HAND);
        }
        self.joined.groups = 1;
        self.is_bridge.fill(false);
        self.is_bridge[Layout::<W>::HAND] = true;
        self.cells.clear();
        self.ends.clear();
        self.tree.span(outcome, rng, |cell| {
            if std::mem::replace(&mut self.is_bridge[cell], true) {
                return;
            }
            self.joined.flip(cell);
            self.joined.commit(cell);
            self.cells.push(cell as u32);
            if outcome.state(cell) & 15 != 0 {
                self.ends.push(cell as u32);
            }
        });
    }

    /// Applies the flips to `joined` if the splits that they cause cost at most `limit`, and
    /// returns whether it did. `new_bridges` receives the cells that reconnect the parts.
    pub fn attempt(
        &mut self,
        flips: impl Iterator<Item = usize>,
        prices: &Cells<i16, W>,
        limit: i32,
        new_bridges: &mut Flips,
    ) -> bool {
        self.trial.prepare(&self.joined, prices, flips.filter(|&cell| !self.is_bridge[cell]));
        if self.trial.attempt(&mut self.joined, prices, limit).is_none() {
            return false;
        }
        new_bridges.clear();
        for cell in self.trial.blackened() {
            if self.joined.groups == 1 {
                break;
            }
            debug_assert!(self.joined.state(cell) & WHITE == 0);
            let groups = self.joined.groups;
            self.joined.flip_and_count(cell);
            if self.joined.groups < groups {
                self.is_bridge[cell] = true;
                new_bridges.push(cell);
            } else {
                self.joined.flip(cell);
                self.joined.groups = groups;
            }
        }
        true
    }
}
