//! The solver. It raises a proven lower bound and improves the best known route until the two meet.

use std::fmt;

use super::budget::{Budget, Resource};
use super::even_bound::EvenBound;
use super::quarter::{PLINTH, Quarter};
use super::quick::{BYTES_PER_LABEL, Decision, Search, SearchParams};
use super::terrain::{Counts, Terrain};
use super::{Garden, Route, Step, fitted, greedy};
use crate::Options;

const DEFAULT_MEMORY: u64 = 1 << 30;
/// The memory that the garden, `Quarter`, `Terrain`, `EvenBound`, the quick search's list heads and
/// tracing a route need together.
const BYTES_PER_CELL: usize = 15;
/// The quick search may make one label per this many cells. That takes about as long as fitting the
/// weights in `fitted`.
const CELLS_PER_LABEL: usize = 4;
/// On a small garden, the quick search may still make this many labels.
const MIN_LABELS: usize = 8192;

/// The result of a search that ended before it proved a route optimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unproven {
    at_least: usize,
    best: Route,
    ran_out_of: Resource,
}

impl Unproven {
    /// No route tramples fewer roses than this.
    pub fn at_least(&self) -> usize {
        self.at_least
    }

    /// The best route found. Its cost is an upper bound on the answer.
    pub fn best_route(&self) -> &Route {
        &self.best
    }

    /// The limit that ended the search. Raise that limit to search further.
    ///
    /// ```
    /// use std::time::Duration;
    /// use gridwright::{Options, roses};
    ///
    /// let garden = roses::Garden::from_fn(101, |row, _| row < 50)?;
    /// let unproven = roses::solve(&garden, &Options::new().time(Duration::ZERO)).unwrap_err();
    /// assert_eq!(unproven.ran_out_of(), roses::Resource::Time);
    /// # Ok::<(), gridwright::InputError>(())
    /// ```
    pub fn ran_out_of(&self) -> Resource {
        self.ran_out_of
    }
}

impl fmt::Display for Unproven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let low = self.at_least;
        let high = self.best.trampled();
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

/// A solver that reuses its allocations from one garden to the next.
#[derive(Default)]
pub(crate) struct Solver {
    quarter: Quarter,
    bound: EvenBound,
    search: Search,
}

impl Solver {
    pub fn solve(&mut self, garden: &Garden, options: &Options) -> Result<Route, Unproven> {
        let clock = options.start_clock();
        self.quarter.lay_out(garden);
        self.bound.reset(&self.quarter);
        let memory =
            usize::try_from(options.memory.unwrap_or(DEFAULT_MEMORY)).unwrap_or(usize::MAX);
        let cells = (garden.side + 2).pow(2);
        let bytes = memory.saturating_sub(cells * BYTES_PER_CELL);
        let budget = Budget { clock, bytes };

        let mut at_least = self.bound.summed_way_out(PLINTH).div_ceil(4);
        let mut best = straight_route(&self.quarter);
        self.search_quickly(cells, &mut at_least, &mut best, budget);
        let mut ended = Ok(());
        if at_least < best.trampled() {
            // The quick search's labels are freed, because they would count against the next
            // search's memory.
            self.search = Search::default();
            ended = search_fully(&Terrain::unfold(&self.quarter), &mut at_least, &mut best, budget);
        }
        debug_assert_eq!(garden.walk(&best.steps), Some(best.by_facing));
        match ended {
            Err(ran_out_of) if at_least < best.trampled() => {
                Err(Unproven { at_least, best, ran_out_of })
            }
            _ => Ok(best),
        }
    }

    /// Runs the quick search with the limit `at_least`, then with each higher limit. This solves
    /// most gardens.
    fn search_quickly(
        &mut self,
        cells: usize,
        at_least: &mut usize,
        best: &mut Route,
        budget: Budget,
    ) {
        let Self { quarter, bound, search } = self;
        let mut max_labels = (budget.bytes / BYTES_PER_LABEL).min(u32::MAX as usize / 2);
        if budget.less(cells * fitted::BYTES_PER_CELL).is_ok() {
            max_labels = max_labels.min(MIN_LABELS.max(cells / CELLS_PER_LABEL));
        }
        let clock = &budget.clock;
        while *at_least < best.trampled() && !clock.is_over() {
            match search.decide(&SearchParams {
                quarter,
                bound,
                limit: *at_least,
                max_labels,
                clock,
            }) {
                Decision::Found(route) => *best = route,
                Decision::Impossible => *at_least += 1,
                Decision::Open => break,
            }
            max_labels = max_labels.saturating_sub(search.labels_made());
        }
    }
}

/// Finds a greedy route even if the budget is used up, then an optimal route if the budget allows.
fn search_fully(
    terrain: &Terrain,
    at_least: &mut usize,
    best: &mut Route,
    budget: Budget,
) -> Result<(), Resource> {
    let try_greedy = |offset: usize, best: &mut Route| {
        let route = greedy::route(terrain, offset);
        if route.trampled() < best.trampled() {
            *best = route;
        }
    };
    try_greedy(8, best);
    if *at_least == best.trampled() {
        return Ok(());
    }
    let ended = fitted::close_range(terrain, at_least, best, budget);
    if ended == Err(Resource::Memory) {
        // No single offset suits all gardens, so several are tried while there is time.
        for times in [1, 2, 4, 8].into_iter().take_while(|_| !budget.clock.is_over()) {
            try_greedy(times * *at_least, best);
        }
    }
    ended
}

fn straight_route(quarter: &Quarter) -> Route {
    let steps = vec![Step::Up; quarter.half + 1];
    let cells = (1..steps.len()).map(|up| quarter.mask(quarter.fold((-(up as isize), 0))));
    let by_facing = cells.fold(Counts::default(), Counts::plus).each().map(usize::from);
    Route { steps, by_facing }
}
