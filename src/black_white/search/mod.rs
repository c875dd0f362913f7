//! Simulated annealing over the whole list of shifts. `docs/search.md` tells it at length.
//!
//! A cursor sweeps along the list (`timeline`). The board at the cursor is kept as bit masks, with
//! the final cell to which the later shifts carry each cell. An edit at the cursor changes the
//! colour of a handful of cells, so its exact effect on the final board is known without a replay.
//!
//! The final board (`outcome`) counts its groups exactly, by walking along walls. The `energy` is
//! the shifts, plus a price for each group, plus a pull on far tiles that a `survey` renews now and
//! then, or the length of the `bridges` that would join all groups. Prices start below the cost of
//! a shift, so only shifts that do several jobs survive, and they rise where strays linger. The
//! `proposals` aim at `targets`, and a `checkpoint` takes back what a stale survey let through.
//! Several such chains form a `population`, in which copies of the best replace the worst.

mod bridges;
mod budget;
mod chain;
mod checkpoint;
mod energy;
mod evaluation;
mod exhaustive;
mod guesses;
mod incumbent;
mod instructions;
mod population;
mod proposals;
mod survey;
mod targets;
mod timeline;
mod trial;
mod tuning;

pub(super) use budget::Budget;
pub(super) use incumbent::Incumbent;
pub(super) use tuning::Strategy;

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

/// Is shown the most promising list of shifts every few hundredths of a second.
type OnDraft<'a> = &'a mut dyn FnMut(&mut Incumbent, &[Shift]);

/// Anneals from `start`, offers the incumbent each list that wins, and returns the most promising
/// list, which may not win.
pub(super) fn anneal(
    incumbent: &mut Incumbent,
    start: &[Shift],
    strategy: Strategy,
    budget: Budget,
    on_draft: OnDraft,
) -> Vec<Shift> {
    let board = incumbent.board;
    let tuning = strategy.tuning(board.side).fitted(
        budget.expected_steps(),
        board.side,
        board.groups().len(),
    );
    for_side!(board.side, population::anneal(incumbent, start, &tuning, budget, on_draft))
}

/// Tries every list of shifts, shortest first, as far as that is within reach.
pub(super) fn exhaust(incumbent: &mut Incumbent, bound: &Bound, budget: Budget) {
    if !incumbent.is_optimal() && !budget.is_spent() {
        for_side!(incumbent.board.side, exhaustive::exhaust(incumbent, bound, budget));
    }
}
