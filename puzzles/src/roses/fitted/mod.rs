//! The full search, for gardens where `EvenBound` is too low to prove a route optimal.
//!
//! Any weighted mean of the four facings gives a lower bound, and the search first fits the weights
//! that make this bound highest. Then it tests one limit (a maximum number of roses) after another:
//! does any route stay within the limit? Each test drops the cells that the bound rules out, and
//! searches the rest. If that does not decide the test, the routes are split into parts, and each
//! part gets its own weights.

mod attempt;
mod branch;
mod labels;
mod network;
mod part;
mod paths;
mod progress;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;
mod weights;

use self::attempt::Attempt;
use self::labels::{COARSEST_TOLERANCE, LabelSearch, Outcome, SearchParams};
use self::network::Network;
use self::part::Part;
use self::progress::Progress;
use self::weights::Weights;
use super::Route;
use super::budget::{Budget, Resource};
use super::terrain::Terrain;

/// The minimum memory that the search needs for each cell.
pub(super) const BYTES_PER_CELL: usize = attempt::BYTES_PER_NODE;

/// The work that one limit gets before the search tries another, in units of `Progress::work` per
/// cell.
const TURN: usize = 60;
/// If deciding a limit took less than this much work per node, the step to the next limit doubles.
const CHEAP: usize = 10;
/// While the lowest limit is undecided, the search also tries limits up to this many roses above
/// it.
const SLACK: usize = 2;
/// The first search for a good route uses only one node in this many.
const SCOUTED_ONE_IN: usize = 8;

/// Raises the lower bound `at_least` and improves the route `best` until they meet. The garden must
/// have no route of cost 0.
pub(super) fn close_range(
    terrain: &Terrain,
    at_least: &mut usize,
    best: &mut Route,
    budget: Budget,
) -> Result<(), Resource> {
    let mut progress = Progress::new(*at_least, best.trampled());
    progress.ring = symmetry::thick_ring(terrain, best);
    let ended = fit_whole(terrain, &mut progress, budget).and_then(|whole| {
        let budget = budget.less(whole.network.bytes() + progress.paths.bytes())?;
        // If there is not enough memory for this search, pruning alone may still solve the garden.
        _ = scout(&whole, &mut progress, budget);
        settle_limits(terrain, &whole, &mut progress, budget)
    });
    *at_least = progress.at_least;
    if let Some(cells) = progress.best {
        *best = terrain.shortest_route_over(&cells);
    }
    ended
}

/// Builds the `Part` that holds all routes that may beat the best known. If the first way to break the
/// symmetry gives a weak bound, it also tries the second way, and keeps the higher bound.
fn fit_whole(terrain: &Terrain, progress: &mut Progress, budget: Budget) -> Result<Part, Resource> {
    let fit = |network: Network, progress: &mut Progress| {
        let mut part = Part::new(network, progress.at_most - 1, Weights::EQUAL);
        let pruned = part.prune(progress, budget);
        progress.raise_at_least(part.at_least());
        pruned.map(|()| part)
    };
    let bytes = terrain.masks.len() * BYTES_PER_CELL;
    budget.check_clock()?;
    budget.less(bytes)?;
    let even_bound = progress.at_least;
    let first = fit(symmetry::by_last_rose(terrain), progress)?;

    // A weak bound suggests that walking around the garden's edge is cheap. Restricting the last
    // rose then has little effect.
    let range_left = progress.at_most - progress.at_least;
    let is_weak = range_left > SLACK && range_left > progress.at_least - even_bound;
    if !is_weak || budget.less(first.network.bytes() + 2 * bytes).is_err() {
        return Ok(first);
    }
    let second = fit(symmetry::by_ring(terrain, progress.ring), progress)?;
    Ok(std::cmp::max_by_key(second, first, Part::at_least))
}

/// Looks for a good route early, with one approximate search of the nodes with the lowest bounds.
fn scout(whole: &Part, progress: &mut Progress, budget: Budget) -> Result<(), Resource> {
    if progress.at_most <= progress.at_least + SLACK {
        return Ok(());
    }
    let network = whole.core(whole.nodes_left / SCOUTED_ONE_IN);
    let budget = budget.less(network.bytes())?;
    let mut search = LabelSearch::new(&network, whole.weights, &mut progress.paths, budget)?;
    let params = SearchParams {
        limit: progress.at_most - 1,
        facings: 0b1111,
        tolerance: COARSEST_TOLERANCE,
        max_work: 4 * search.work,
    };
    if let Outcome::Found(path) = search.run(&params, budget)? {
        progress.offer(&network, &path);
    }
    Ok(())
}

/// Tries limits from the lowest up, because a low limit leaves few nodes to search. The step
/// between limits grows after a limit is decided, and shrinks after one is not. An undecided
/// attempt is kept, and continues when its limit is tried again.
fn settle_limits(
    terrain: &Terrain,
    whole: &Part,
    progress: &mut Progress,
    budget: Budget,
) -> Result<(), Resource> {
    let mut attempts: Vec<Attempt> = Vec::new();
    let mut stride = 0;
    let mut turns_without_memory = 0;
    while !progress.is_proven() {
        budget.check_clock()?;
        let highest = progress.at_most - 1;
        let limit = highest.min(progress.at_least + stride);
        // An attempt that ran out of memory may fit once a better route has lowered its limit.
        attempts.retain(|attempt| {
            attempt.limit >= progress.at_least
                && (attempt.limit <= highest || !attempt.is_out_of_memory)
        });
        let kept = attempts.iter().position(|attempt| attempt.limit.min(highest) == limit);
        let kept = kept.map(|index| attempts.swap_remove(index));
        let budget = budget.less(attempts.iter().map(Attempt::bytes).sum())?;
        let mut attempt = kept.unwrap_or_else(|| Attempt::new(whole, limit));

        let began = progress.work;
        attempt.advance(TURN * terrain.masks.len(), terrain, progress, budget)?;
        turns_without_memory = if attempt.is_out_of_memory { turns_without_memory + 1 } else { 0 };
        if attempt.is_settled() {
            progress.raise_at_least(limit + 1);
            let was_cheap = progress.work - began < CHEAP * whole.nodes_left;
            stride = if was_cheap { 2 * stride + 1 } else { stride + 1 };
            continue;
        }
        if limit == progress.at_least && turns_without_memory > SLACK {
            return Err(Resource::Memory);
        }
        stride = if limit > progress.at_least { (limit - progress.at_least) / 2 } else { SLACK };
        attempts.push(attempt);
    }
    Ok(())
}
