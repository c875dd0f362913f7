//! Simulated annealing over the whole list of shifts. `docs/search.md` tells it at length.
//!
//! A cursor sweeps along the list (`timeline`). The board at the cursor is kept as bit masks, with
//! the final cell to which the later shifts carry each cell. An edit at the cursor changes the
//! colour of a handful of cells, so its exact effect on the final board is known without a replay.
//!
//! The final board (`outcome`) counts its groups exactly, by walking along walls. The `energy` is
//! the shifts, plus a price for each group, plus a pull on far tiles that a `survey` renews now and
//! then. Prices start below the cost of a shift, so only shifts that do several jobs survive, and
//! they rise where strays linger. The `proposals` aim at a stray or at fresh damage, and a
//! `checkpoint` takes back what a stale survey let through.

mod bits;
mod budget;
mod chain;
mod checkpoint;
mod energy;
mod exhaustive;
mod layout;
mod outcome;
mod progress;
mod proposals;
mod standing;
mod survey;
mod team;
mod timeline;
mod tuning;

pub(super) use budget::Budget;
pub(super) use progress::Progress;
#[cfg(feature = "tuning")]
pub use tuning::count_proposals;

use super::Shift;
use super::bound::Bound;

/// Calls a function that is generic over the words of a line's mask and the type of a cell's
/// number, with the smallest that fit the side.
macro_rules! for_side {
    ($side:expr, $module:ident::$function:ident $arguments:tt) => {
        match $side {
            ..=64 => $module::$function::<1, u16> $arguments,
            ..=128 => $module::$function::<2, u16> $arguments,
            _ => $module::$function::<8, u32> $arguments,
        }
    };
}

/// Anneals from `start`, and offers `progress` what it finds. If the most promising list of shifts
/// left strays, and finishing it might still pay, that list is returned.
pub(super) fn anneal(
    progress: &mut Progress,
    start: &[Shift],
    budget: Budget,
    threads: usize,
) -> Option<Vec<Shift>> {
    if progress.is_optimal() || budget.is_spent() {
        return None;
    }
    for_side!(progress.board.side, team::anneal(progress, start, budget, threads))
}

/// Tries every list of shifts, shortest first, as far as that is within reach.
pub(super) fn exhaust(progress: &mut Progress, bound: &Bound, budget: Budget) {
    if !progress.is_optimal() && !budget.is_spent() {
        for_side!(progress.board.side, exhaustive::exhaust(progress, bound, budget));
    }
}
