//! Weights for the four facings. The worst facing costs at least any weighted mean of the four, so
//! each set of weights gives a lower bound.

/// One rose counts as this many units in a bound. Every set of weights sums to it.
pub(super) const UNIT: u32 = 3840;

/// How far the sets of weights in a fan (see `Weights::fan`) are from its centre. Each number is a
/// fraction of the way to the boundary of the simplex of all weights.
const FAN_REACHES: [f64; 4] = [0.12, 0.35, 0.04, 1.0];
/// A fan has its centre, and one set of weights for each pair of a distance and a direction. The 14
/// directions are the non-empty proper subsets of the facings.
pub(super) const FAN_SIZE: usize = 1 + 14 * FAN_REACHES.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Weights(pub [u32; 4]);

impl Weights {
    pub const EQUAL: Self = Self([UNIT / 4; 4]);

    /// Returns integer weights in about these proportions. Bounds need only that they sum to
    /// `UNIT`.
    pub fn in_proportion(shares: [f64; 4]) -> Self {
        let shares = shares.map(|share| share.max(0.0));
        let total: f64 = shares.iter().sum();
        let mut weights = shares.map(|share| (share / total * f64::from(UNIT)) as u32);
        let heaviest = (0..4).max_by_key(|&facing| weights[facing]).unwrap_or(0);
        weights[heaviest] += UNIT - weights.iter().sum::<u32>();
        Self(weights)
    }

    /// Interpolates from these weights to `other`. `share` runs from 0 to 1.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::in_proportion(std::array::from_fn(|facing| {
            f64::from(self.0[facing]) * (1.0 - share) + f64::from(other.0[facing]) * share
        }))
    }

    /// Returns a fan: these weights (its centre), followed by sets of weights around them in
    /// several directions and at several distances.
    pub fn fan(self) -> [Self; FAN_SIZE] {
        std::array::from_fn(|index| {
            let Some(index) = index.checked_sub(1) else { return self };
            let subset = 1 + index % 14;
            let edge = std::array::from_fn(|facing| (subset >> facing & 1) as f64);
            self.towards(Self::in_proportion(edge), FAN_REACHES[index / 14])
        })
    }

    /// The weighted mean of a route's counts, in roses.
    pub fn mean(self, by_facing: [usize; 4]) -> f64 {
        let terms =
            self.0.into_iter().zip(by_facing).map(|(weight, count)| weight as usize * count);
        terms.sum::<usize>() as f64 / f64::from(UNIT)
    }

    /// The mask of the facings whose weight is not negligible.
    pub fn weighty_facings(self) -> u8 {
        (0..4).map(|facing| u8::from(self.0[facing] > UNIT / 64) << facing).sum()
    }

    /// The weighted cost of a cell, for each of the 16 masks.
    pub fn costs(self) -> [u32; 16] {
        std::array::from_fn(|mask| {
            (0..4).filter(|facing| mask >> facing & 1 == 1).map(|facing| self.0[facing]).sum()
        })
    }
}

/// The solution of a zero-sum game: one player picks a route, and the other picks a facing.
pub(super) struct Equilibrium {
    /// The weights under which the cheapest of the routes costs most.
    pub weights: Weights,
    /// The cost of the cheapest route under `weights`, in roses. No weights give a higher bound
    /// until one of the routes is ruled out.
    pub value: f64,
    /// A weighted average of routes that costs at most `value` in every facing. Each entry is a
    /// route's index and its share of the average.
    pub mixture: Vec<(usize, f64)>,
}

impl Equilibrium {
    /// Solves the game by the simplex method. `routes` has each route's count in each facing, and
    /// must not be empty. The linear program gives each route a non-negative amount, and maximises
    /// the sum of the amounts such that no facing's total count exceeds 1.
    pub fn of(routes: &[[usize; 4]]) -> Self {
        const TINY: f64 = 1e-11;
        let count = routes.len();
        let total = count + 4;
        // Adding 1 to every count keeps the program bounded, and only shifts its value.
        let mut rows: [Vec<f64>; 4] = std::array::from_fn(|facing| {
            let slacks = (0..4).map(|slack| f64::from(slack == facing));
            routes
                .iter()
                .map(|route| route[facing] as f64 + 1.0)
                .chain(slacks)
                .chain([1.0])
                .collect()
        });
        let mut prices = vec![-1.0; count];
        prices.resize(total + 1, 0.0);
        let mut basis = [0, 1, 2, 3].map(|slack| count + slack);
        // The iteration limit guards against cycling. Stopping early only gives weaker weights.
        for _ in 0..100 {
            let improving = (0..total).filter(|&column| prices[column] < -TINY);
            let Some(column) = improving.min_by(|&a, &b| prices[a].total_cmp(&prices[b])) else {
                break;
            };
            let ratio = |row: usize| rows[row][total] / rows[row][column];
            let limiting = (0..4).filter(|&row| rows[row][column] > TINY);
            let Some(row) = limiting.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b))) else { break };
            let pivot: Vec<f64> = rows[row].iter().map(|entry| entry / rows[row][column]).collect();
            for other in rows.iter_mut().chain([&mut prices]) {
                let factor = other[column];
                other.iter_mut().zip(&pivot).for_each(|(entry, by)| *entry -= factor * by);
            }
            rows[row] = pivot;
            basis[row] = column;
        }
        let mixture = (0..4).map(|row| (basis[row], rows[row][total] / prices[total]));
        Self {
            weights: Weights::in_proportion([0, 1, 2, 3].map(|slack| prices[count + slack])),
            value: 1.0 / prices[total] - 1.0,
            mixture: mixture.filter(|&(column, share)| column < count && share > TINY).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_weights_sums_to_the_unit() {
        for centre in [Weights::EQUAL, Weights([UNIT, 0, 0, 0]), Weights([1, 7, 0, UNIT - 8])] {
            assert_eq!(centre.fan()[0], centre);
            assert!(centre.fan().iter().all(|weights| weights.costs()[15] == UNIT));
        }
    }

    #[test]
    fn a_lone_route_is_weighed_by_its_worst_facing() {
        let game = Equilibrium::of(&[[3, 9, 0, 4]]);
        assert_eq!(game.weights, Weights([0, UNIT, 0, 0]));
        assert!((game.value - 9.0).abs() < 1e-9);
    }

    #[test]
    fn routes_that_lean_opposite_ways_are_mixed() {
        let game = Equilibrium::of(&[[12, 0, 1, 1], [20, 20, 20, 20], [0, 4, 1, 1]]);
        assert!((game.value - 3.0).abs() < 1e-9);
        assert!(game.weights.0[0].abs_diff(UNIT / 4) <= 1);
        assert!(game.weights.0[1].abs_diff(3 * UNIT / 4) <= 1);
        let mut percents: Vec<_> =
            game.mixture.iter().map(|&(route, share)| (route, (100.0 * share).round())).collect();
        percents.sort_by_key(|&(route, _)| route);
        assert_eq!(percents, [(0, 25.0), (2, 75.0)]);
    }
}
