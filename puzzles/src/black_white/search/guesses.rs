//! A quick estimate of the energy change from flipping each final cell, based only on nearby cells.
//! Sums of these estimates reject most proposals before the board is changed. `outcome` defines the
//! *sides* of a cell.

use super::energy::Energy;
use super::tuning::Tuning;
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::layout::Layout;
use crate::black_white::bitboard::outcome::{Outcome, WHITE, is_lone};

/// One group in fixed point: estimates count sixteenths of a group.
const GROUP: i16 = 16;
/// How many cells of a row are updated around a flip. They fill one vector register.
const SPAN: usize = 8;

#[derive(Clone)]
pub(super) struct Guesses<const W: usize> {
    pub costs: Cells<i16, W>,
    /// For each cell, the groups that each side after the first is expected to remove if the cell
    /// turns white. Far from any stray, the sides usually belong to one group already.
    hopes: Cells<i16, W>,
    hoped_join: i16,
    hoped_loop: i16,
    feared_cut: i16,
}

impl<const W: usize> Guesses<W> {
    pub fn new(side: usize, tuning: &Tuning) -> Self {
        let sixteenths = |groups: f64| (groups * f64::from(GROUP)) as i16;
        Self {
            costs: Cells::new(side),
            hopes: Cells::new(side),
            hoped_join: sixteenths(tuning.hoped_join),
            hoped_loop: sixteenths(tuning.hoped_loop),
            feared_cut: sixteenths(tuning.feared_cut),
        }
    }

    /// Recomputes the estimates for the whole board.
    #[inline(always)]
    pub fn renew(&mut self, outcome: &Outcome<W>, energy: &Energy<W>, strays: &[u32]) {
        self.hopes.fill(self.hoped_loop);
        for &stray in strays {
            for step in Layout::<W>::AROUND {
                self.hopes[(stray as usize).wrapping_add_signed(step)] = self.hoped_join;
            }
        }
        let first = Layout::<W>::STRIDE;
        self.renew_span(outcome, energy, first, self.costs.len() - 2 * first);
    }

    /// Recomputes the estimates for a flipped cell and its 8 neighbours. If the flip may have split
    /// a group, flipping the cell back may join the parts again.
    #[inline(always)]
    pub fn renew_around(
        &mut self,
        outcome: &Outcome<W>,
        energy: &Energy<W>,
        cell: usize,
        may_have_cut: bool,
    ) {
        if may_have_cut {
            self.hopes[cell] = self.hoped_join;
        }
        for row in 0..3 {
            let middle = cell + row * Layout::<W>::STRIDE - Layout::<W>::STRIDE;
            self.renew_span(outcome, energy, middle - SPAN / 2, SPAN);
        }
    }

    #[inline(always)]
    fn renew_span(&mut self, outcome: &Outcome<W>, energy: &Energy<W>, first: usize, count: usize) {
        let states = |step: isize| &outcome.states()[first.wrapping_add_signed(step)..][..count];
        let [north, east, south, west] = Layout::<W>::AROUND;
        let (north, east, south, west) = (states(north), states(east), states(south), states(west));
        let (own, hopes) = (states(0), &self.hopes[first..][..count]);
        let prices = &energy.prices[first..][..count];
        let pulls = &energy.pulls[first..][..count];
        let weights = [self.hoped_join, self.feared_cut];
        let costs = &mut self.costs[first..][..count];
        guess_all::<W>(costs, own, north, east, south, west, hopes, prices, pulls, weights);
    }
}

/// Each slice is an argument of its own, so that the compiler knows that they do not overlap, and
/// uses vector instructions.
#[inline(always)]
#[expect(clippy::too_many_arguments)]
fn guess_all<const W: usize>(
    costs: &mut [i16],
    own: &[u16],
    north: &[u16],
    east: &[u16],
    south: &[u16],
    west: &[u16],
    hopes: &[i16],
    prices: &[i16],
    pulls: &[i16],
    [join, cut]: [i16; 2],
) {
    for index in 0..costs.len() {
        let state = own[index];
        let by_lone = is_lone(north[index])
            | is_lone(east[index])
            | is_lone(south[index])
            | is_lone(west[index]);
        // Count the sides with bit operations, because a table lookup would not be vectorised.
        let joined = state & state >> 4 & 15;
        let firsts = state & 15 & !(joined << 1 | joined >> 3);
        let pairs = firsts - (firsts >> 1 & 5);
        let sides = ((pairs & 3) + (pairs >> 2)) as i16;
        let extra_sides = (sides - 1).max(0);
        let alone = if state & 15 == 0 { GROUP } else { 0 };
        let hope = hopes[index].max(if by_lone { join } else { 0 });
        let (if_black, if_white) = (alone - extra_sides * hope, extra_sides * cut - alone);
        let is_black = state & WHITE == 0;
        let groups = if is_black { if_black } else { if_white };
        // The price is scaled down and capped, so that the product fits 16 bits.
        let spare_bits = Energy::<W>::SHIFT.ilog2() - 5;
        let of_groups = (groups * (prices[index] >> spare_bits).min(400)) >> (4 - spare_bits);
        let pull = pulls[index];
        costs[index] = of_groups.saturating_add(if is_black { pull } else { -pull });
    }
}
