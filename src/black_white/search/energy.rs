//! What flipping final cells costs: a price for each group, and a pull on tiles far from the body.
//!
//! Both rise where strays linger, and cool off slowly. A stray that no cheap shift reaches thus
//! becomes worth a dear one, while the list is still fluid enough to make room for it.

use super::layout::Layout;
use super::outcome::{Outcome, WHITE, sides};
use super::survey::Survey;
use super::tuning::{Phase, Tuning};

/// The energy of one shift.
pub(super) const SHIFT: i32 = 128;
/// Heat is kept this many bits finer than energy, so that it can decay in small steps.
const HEAT_BITS: u32 = 3;
const MOST_HEAT: f64 = 24_000.0;

/// Final cells to flip. There is room for two whole lines of the largest board.
pub(super) struct Flips {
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
    pub fn cells(&self) -> &[u32] {
        &self.cells[..self.count]
    }
}

/// Flips that have been made on the final board, and can still be taken back.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub cost: i32,
    pub groups_before: i32,
}

pub(super) struct Energy<const W: usize> {
    /// By cell: what a white tile costs there, and what a group costs that forms or ends there.
    pulls: Vec<i16>,
    prices: Vec<i16>,
    pull_heat: Vec<u16>,
    price_heat: Vec<u16>,
    /// By cell, the shifts that take a tile from there into the hand.
    ways_out: Vec<u8>,
    /// By state, in sixteenths: the likely change in groups if the cell flips.
    likely_groups: [i8; 512],
    whitened: Flips,
    blackened: Flips,
}

impl<const W: usize> Energy<W> {
    pub fn new(side: usize, tuning: &Tuning) -> Self {
        let cells = Layout::<W>::cells(side);
        let mut ways_out = vec![0; cells];
        for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
            let steps = row.min(column).min(side - 1 - row.max(column)) + 1;
            ways_out[Layout::<W>::cell(row, column)] = steps.min(255) as u8;
        }
        let likely_groups = std::array::from_fn(|state| {
            let extra_sides = f64::from(sides(state as u16) - 1);
            let change = match (state as u16 & WHITE != 0, extra_sides < 0.0) {
                (false, true) => 1.0,
                (true, true) => -1.0,
                (false, false) => -extra_sides * tuning.hoped_join,
                (true, false) => extra_sides * tuning.feared_cut,
            };
            (16.0 * change) as i8
        });
        Self {
            pulls: vec![0; cells],
            prices: vec![0; cells],
            pull_heat: vec![0; cells],
            price_heat: vec![0; cells],
            ways_out,
            likely_groups,
            whitened: Flips::new(),
            blackened: Flips::new(),
        }
    }

    /// A guess at the cost of flipping one cell, from its ring alone. Sums of guesses turn away
    /// most proposals before anything is written.
    #[inline(always)]
    pub fn guess(&self, outcome: &Outcome<W>, cell: usize) -> i32 {
        let state = outcome.state(cell);
        let groups = i32::from(self.likely_groups[usize::from(state) % 512]);
        ((groups * i32::from(self.prices[cell])) >> 4) + self.signed_pull(state, cell)
    }

    #[inline(always)]
    fn signed_pull(&self, state: u16, cell: usize) -> i32 {
        i32::from(self.pulls[cell]) * (1 - i32::from(state & WHITE) / 128)
    }

    /// Makes the flips if their exact cost is within `limit`. Cells turn white first, so that a
    /// link that merely moves is never seen broken.
    pub fn attempt(
        &mut self,
        outcome: &mut Outcome<W>,
        flips: &Flips,
        limit: i32,
    ) -> Option<Trial> {
        // `hope` is what removing lone tiles may yet save.
        let (mut cost, mut hope, mut groups) = (0, 0, outcome.groups);
        self.whitened.clear();
        self.blackened.clear();
        for cell in flips.cells().iter().map(|&cell| cell as usize) {
            let state = outcome.state(cell);
            self.whitened.push_if(state & WHITE == 0, cell);
            self.blackened.push_if(state & WHITE != 0, cell);
            cost += self.signed_pull(state, cell);
            hope += i32::from(state & (WHITE | 15) == WHITE) * i32::from(self.prices[cell]);
        }
        for cell in self.whitened.cells().iter().map(|&cell| cell as usize) {
            outcome.flip(cell);
            if groups == 1 && outcome.state(cell) & 15 != 0 {
                continue;
            }
            let around = outcome.groups_around(cell);
            groups += 1 - around;
            cost += (1 - around) * i32::from(self.prices[cell]);
        }
        let mut done = 0;
        for cell in self.blackened.cells().iter().map(|&cell| cell as usize) {
            if cost - hope > limit {
                break;
            }
            let (around, price) = (outcome.groups_around(cell), i32::from(self.prices[cell]));
            outcome.flip(cell);
            groups += around - 1;
            cost += (around - 1) * price;
            hope = (hope - i32::from(around == 0) * price).max(0);
            done += 1;
        }
        if done == self.blackened.count && cost <= limit {
            return Some(Trial {
                cost,
                groups_before: std::mem::replace(&mut outcome.groups, groups),
            });
        }
        self.whitened.cells().iter().for_each(|&cell| outcome.flip(cell as usize));
        self.blackened.cells()[..done].iter().for_each(|&cell| outcome.flip(cell as usize));
        None
    }

    /// The steps from a cell to the body: straight there, or out through the hand for a `toll`.
    #[inline(always)]
    pub fn distance(&self, survey: &Survey<W>, cell: usize, toll: u8) -> u8 {
        survey.distances[cell]
            .min(self.ways_out[cell].saturating_add(survey.edge_distance).saturating_add(toll))
    }

    /// Heats the cells of the strays, and sets every pull and price anew.
    #[inline(always)]
    pub fn renew(&mut self, survey: &Survey<W>, phase: &Phase, tuning: &Tuning) {
        let heat = |shifts: f64| (shifts * f64::from(SHIFT << HEAT_BITS)).min(MOST_HEAT) as u16;
        let (pull_gain, price_gain, most_price) =
            (heat(phase.pull_heating), heat(phase.price_heating), heat(tuning.most_price_heat));
        for stray in survey.strays.iter().map(|&cell| cell as usize) {
            self.pull_heat[stray] = (self.pull_heat[stray] + pull_gain).min(MOST_HEAT as u16);
            for row in [stray - Layout::<W>::STRIDE, stray, stray + Layout::<W>::STRIDE] {
                self.price_heat[row - 1..=row + 1]
                    .iter_mut()
                    .for_each(|heat| *heat = (*heat + price_gain).min(most_price));
            }
        }
        let cooled = |heat: u16, kept: u16| ((u32::from(heat) * u32::from(kept)) >> 16) as u16;
        let kept = |cooling: f64| ((1.0 - cooling) * 65536.0) as u16;
        let energy = |shifts: f64| (shifts * f64::from(SHIFT)) as i16;

        let (price, price_kept) = (energy(phase.price), kept(tuning.price_cooling));
        for (own, heat) in self.prices.iter_mut().zip(&mut self.price_heat) {
            *heat = cooled(*heat, price_kept);
            *own = price + (*heat >> HEAT_BITS) as i16;
        }

        // The group's price covers a gap of one cell; the pull is for the cells beyond that.
        let (near, far, knee) =
            (energy(phase.pull), energy(phase.pull * tuning.far_pull), tuning.near_gap as i16);
        let longest = 28_000 / near.max(far).max(1);
        let pull = |distance: u8| {
            let gap = i16::from(distance.saturating_sub(2)).min(longest);
            gap.min(knee) * near + (gap - knee).max(0) * far
        };
        let (detour, pull_kept) =
            (survey.edge_distance.saturating_add(phase.toll as u8), kept(tuning.pull_cooling));
        let inputs = survey.distances.iter().zip(&self.ways_out);
        for ((own, heat), (&straight, &way_out)) in
            self.pulls.iter_mut().zip(&mut self.pull_heat).zip(inputs)
        {
            let distance = straight.min(way_out.saturating_add(detour));
            *heat = cooled(*heat, pull_kept);
            *own = pull(distance) + if distance > 2 { (*heat >> HEAT_BITS) as i16 } else { 0 };
        }
        let hand = Layout::<W>::HAND;
        self.pulls[hand] = pull(survey.edge_distance)
            + energy(tuning.hand_pull)
            + (self.pull_heat[hand] >> HEAT_BITS) as i16;
    }
}
