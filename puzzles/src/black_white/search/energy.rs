//! The energy of the final board: a price for each group, and a pull on tiles far from the body.
//!
//! As in guided local search, the price and the pull get a decaying penalty where a stray stays. If
//! no cheap edit reaches a stray, an expensive edit is then accepted early, while the rest of the
//! list can still adapt.

use super::bridges::Bridges;
use super::survey::Survey;
use super::tuning::{Phase, Tuning};
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::layout::Layout;
use crate::black_white::bitboard::outcome::WHITE;

/// The cost of one shift in penalty units. These are finer than energy units, so that a penalty can
/// decay in small steps.
const PENALTY_SHIFT: i32 = 1024;
const MAX_PENALTY: f64 = 24_000.0;

#[derive(Clone)]
pub(super) struct Energy<const W: usize> {
    /// For each cell, the energy of a white tile there.
    pub pulls: Cells<i16, W>,
    /// For each cell, the energy of a group that a flip there creates or removes.
    pub prices: Cells<i16, W>,
    pull_penalties: Cells<u16, W>,
    price_penalties: Cells<u16, W>,
    /// For each cell, the number of shifts that move a tile from there into the hand.
    ways_out: Cells<u8, W>,
    /// The energy of one bridge cell, as a fraction of a group's price.
    pub bridge_share: f32,
}

impl<const W: usize> Energy<W> {
    /// The energy of one shift. On large boards it is less, so that the longest pull fits 16 bits.
    pub const SHIFT: i32 = if W <= 2 { 128 } else { 32 };

    const PENALTY_BITS: u32 = (PENALTY_SHIFT / Self::SHIFT).ilog2();

    pub fn new(side: usize, tuning: &Tuning) -> Self {
        let mut ways_out = Cells::new(side);
        for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
            let steps = row.min(column).min(side - 1 - row.max(column)) + 1;
            ways_out[Layout::<W>::cell(row, column)] = steps.min(255) as u8;
        }
        Self {
            pulls: Cells::new(side),
            prices: Cells::new(side),
            pull_penalties: Cells::new(side),
            price_penalties: Cells::new(side),
            ways_out,
            bridge_share: tuning.bridge_share as f32,
        }
    }

    #[inline(always)]
    pub fn signed_pull(&self, state: u16, cell: usize) -> i32 {
        i32::from(self.pulls[cell]) * (1 - i32::from(state & WHITE) / 128)
    }

    /// The distance in cells from `cell` to the body: the shorter of the direct route and the route
    /// through the hand, to which `detour` is added.
    #[inline(always)]
    pub fn distance(&self, survey: &Survey<W>, cell: usize, detour: u8) -> u8 {
        survey.distances[cell]
            .min(self.ways_out[cell].saturating_add(survey.edge_distance).saturating_add(detour))
    }

    /// Adds penalties at the strays, and recomputes every pull and price.
    #[inline(always)]
    pub fn renew(&mut self, survey: &Survey<W>, phase: &Phase, tuning: &Tuning) {
        let penalty = |shifts: f64| (shifts * f64::from(PENALTY_SHIFT)).min(MAX_PENALTY) as u16;
        let (pull_gain, price_gain, max_price) = (
            penalty(phase.pull_penalty),
            penalty(phase.price_penalty),
            penalty(tuning.max_price_penalty),
        );
        for stray in survey.strays.iter().map(|&cell| cell as usize) {
            self.pull_penalties[stray] =
                (self.pull_penalties[stray] + pull_gain).min(MAX_PENALTY as u16);
            for row in [stray - Layout::<W>::STRIDE, stray, stray + Layout::<W>::STRIDE] {
                self.price_penalties[row - 1..=row + 1]
                    .iter_mut()
                    .for_each(|penalty| *penalty = (*penalty + price_gain).min(max_price));
            }
        }
        let kept = ((1.0 - tuning.decay) * 65536.0) as u16;
        let decayed = |penalty: u16| ((u32::from(penalty) * u32::from(kept)) >> 16) as u16;
        let energy = |shifts: f64| (shifts * f64::from(Self::SHIFT)) as i16;

        let price = energy(phase.price);
        for (own, penalty) in self.prices.iter_mut().zip(&mut *self.price_penalties) {
            *penalty = decayed(*penalty);
            *own = price + (*penalty >> Self::PENALTY_BITS) as i16;
        }

        // The group's price covers a gap of one cell; the pull is for the cells beyond that.
        let (near, far, knee) =
            (energy(phase.pull), energy(phase.pull * tuning.far_pull), tuning.near_gap as i16);
        let longest = 28_000 / near.max(far).max(1);
        let pull = |distance: u8| {
            let gap = i16::from(distance.saturating_sub(2)).min(longest);
            gap.min(knee) * near + (gap - knee).max(0) * far
        };
        let detour = survey.edge_distance.saturating_add(tuning.detour as u8);
        let inputs = survey.distances.iter().zip(&*self.ways_out);
        for ((own, penalty), (&straight, &way_out)) in
            self.pulls.iter_mut().zip(&mut *self.pull_penalties).zip(inputs)
        {
            let distance = straight.min(way_out.saturating_add(detour));
            *penalty = decayed(*penalty);
            *own = pull(distance)
                + if distance > 2 { (*penalty >> Self::PENALTY_BITS) as i16 } else { 0 };
        }
        let hand = Layout::<W>::HAND;
        self.pulls[hand] =
            pull(survey.edge_distance) + (self.pull_penalties[hand] >> Self::PENALTY_BITS) as i16;
    }

    /// The sum of both penalties over these cells, in shifts.
    pub fn penalties(&self, cells: &[u32]) -> f64 {
        let both = |cell: usize| self.price_penalties[cell] + self.pull_penalties[cell];
        let sum: f64 = cells.iter().map(|&cell| f64::from(both(cell as usize))).sum();
        sum / f64::from(PENALTY_SHIFT)
    }

    /// Gives each bridge cell a negative pull, so that filling it saves as much energy as a new
    /// bridge cell costs. Call this after `renew`, which overwrites the pulls.
    pub fn reward_bridges(&mut self, bridges: &Bridges<W>) {
        for cell in bridges.cells.iter().map(|&cell| cell as usize) {
            self.reward_bridge(cell);
        }
    }

    pub fn reward_bridge(&mut self, cell: usize) {
        self.pulls[cell] = (f32::from(-self.prices[cell]) * self.bridge_share) as i16;
    }
}
