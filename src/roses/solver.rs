//! Closes the range between a proven bound and the best route known.

use std::fmt;

use super::bounds::{Bounds, UNEVEN_BYTES_PER_CELL};
use super::search::{BYTES_PER_LABEL, Decision, Question, Search};
use super::terrain::{Counts, Terrain};
use super::{Garden, Route, Step};
use crate::Options;

const DEFAULT_MEMORY: u64 = 1 << 30;
/// The garden, the terrain, the even bound, the fronts and the scratch of sharpening.
const BYTES_PER_CELL: usize = 24;

/// A search that ended before it had proved a route the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unproven {
    at_least: usize,
    best: Route,
    ran_out_of: &'static str,
}

impl Unproven {
    /// No route tramples fewer roses than this.
    pub fn at_least(&self) -> usize {
        self.at_least
    }

    /// The best route found, whose cost is the other end of the range.
    pub fn best_route(&self) -> &Route {
        &self.best
    }
}

impl fmt::Display for Unproven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (low, high) = (self.at_least, self.best.trampled());
        write!(f, "out of {}: the answer is proven to lie from {low} to {high}", self.ran_out_of)
    }
}

impl std::error::Error for Unproven {}

/// Finds a route that is proven to trample the fewest roses, on one thread.
///
/// Of `options` it uses the time limits, the stop flag and the memory cap. By default there is
/// no time limit, and the cap is 1 GiB.
///
/// # Errors
/// The time or the memory ran out first. The error holds the proven range and the best route.
pub fn solve(garden: &Garden, options: &Options) -> Result<Route, Unproven> {
    Solver::default().solve(garden, options)
}

/// Keeps its memory from one garden to the next.
#[derive(Default)]
pub(crate) struct Solver {
    terrain: Terrain,
    bounds: Bounds,
    search: Search,
}

impl Solver {
    pub fn solve(&mut self, garden: &Garden, options: &Options) -> Result<Route, Unproven> {
        let clock = &options.start_clock();
        let Self { terrain, bounds, search } = self;
        terrain.lay_out(garden);
        bounds.reset(terrain);
        let cells = terrain.masks.len();
        let memory =
            usize::try_from(options.memory.unwrap_or(DEFAULT_MEMORY)).unwrap_or(usize::MAX);
        let mut spare = memory.saturating_sub(cells * BYTES_PER_CELL);

        let mut at_least = bounds.summed_way_out(terrain.plinth()).div_ceil(4);
        let mut best = straight_route(terrain);
        // Most gardens are settled with fewer labels than sharper bounds would cost.
        let mut allowance = cells.max(512);
        while at_least < best.trampled() {
            if clock.is_over() {
                return Err(Unproven { at_least, best, ran_out_of: "time" });
            }
            let room = (spare / BYTES_PER_LABEL).min(u32::MAX as usize / 2);
            let most_labels = allowance.min(room);
            let mut decide = |limit: usize| {
                search.decide(&Question { terrain, bounds, limit, most_labels, clock })
            };
            match decide(at_least) {
                Decision::Found(route) => best = route,
                Decision::Impossible => at_least += 1,
                Decision::Open => {
                    // Looser limits are easier to meet, and narrow the range from above.
                    let mut open = at_least;
                    while open + 1 < best.trampled() && !clock.is_over() {
                        let limit = open + ((best.trampled() - open) / 2).min(2);
                        match decide(limit) {
                            Decision::Found(route) => best = route,
                            Decision::Impossible => (at_least, open) = (limit + 1, limit),
                            Decision::Open => open = limit,
                        }
                    }
                    if at_least == best.trampled() || clock.is_over() {
                        continue;
                    } else if !bounds.is_sharp() && spare > 2 * cells * UNEVEN_BYTES_PER_CELL {
                        spare -= cells * UNEVEN_BYTES_PER_CELL;
                        bounds.sharpen(terrain, clock);
                    } else if most_labels == room {
                        return Err(Unproven { at_least, best, ran_out_of: "memory" });
                    }
                    allowance = allowance.saturating_mul(4);
                }
            }
        }
        debug_assert_eq!(garden.walk(&best.steps), Some(best.by_facing));
        Ok(best)
    }
}

fn straight_route(terrain: &Terrain) -> Route {
    let steps = vec![Step::Up; terrain.width / 2];
    let cells = (1..steps.len()).map(|up| terrain.masks[terrain.plinth() - up * terrain.width]);
    let by_facing = cells.fold(Counts::default(), Counts::plus).each().map(usize::from);
    Route { steps, by_facing }
}
