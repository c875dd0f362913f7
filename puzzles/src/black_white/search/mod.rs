//! Simulated annealing over the whole list of shifts. `docs/search.md` has the details.
//!
//! A cursor sweeps along the list (`timeline`). The board at the cursor is kept as bit masks, with
//! the final cell to which the later shifts carry each cell. An edit at the cursor changes the
//! colour of a handful of cells, so its exact effect on the final board is known without a replay.
//!
//! Terms used in this module:
//!
//! - The *final board* (`outcome`) is the board after all shifts. Its group count is exact.
//! - The *hand* is the place of the held tile. To *flip* a cell is to change its colour.
//! - The *body* is the largest group, plus some groups one cell away from it (see `survey`).
//! - A *stray* is a white tile outside the body.
//! - A *survey* is a periodic scan of the final board. It finds the body and the distances to it.
//! - The `energy` is the number of shifts, plus a *price* for each group, plus a *pull* for each
//!   tile that grows with its distance from the body. Some strategies replace the pull by the
//!   length of the `bridges` that would join all groups.
//! - A *penalty* raises the price and the pull where a stray stays for a long time.
//! - A *chain* is one annealed list. A *step* moves its cursor once and tries a few edits.
//!
//! The price starts below the cost of a shift, so only shifts that help several groups survive. The
//! `proposals` are edits that try to flip `targets`. A `checkpoint` undoes bad edits that were
//! accepted because the last survey was out of date. Several chains form a `population`, in which
//! copies of the best replace the worst.

mod bridges;
mod budget;
mod chain;
mod checkpoint;
mod energy;
mod evaluation;
mod exhaustive;
mod guesses;
mod incumbent;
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

/// Calls a generic function with the smallest parameters that fit the board's side: `W`, the 64-bit
/// words in a line's mask, and `I`, the integer type of a cell index.
macro_rules! for_side {
    ($side:expr, $module:ident::$function:ident $arguments:tt) => {
        match $side {
            ..=64 => $module::$function::<1, u16> $arguments,
            ..=128 => $module::$function::<2, u16> $arguments,
            ..=256 => $module::$function::<4, u32> $arguments,
            _ => $module::$function::<8, u32> $arguments,
        }
    };
}

/// A callback that receives the most promising list of shifts every few hundredths of a second.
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

/// Tries every list of shifts, shortest first, to the depth that the budget allows.
pub(super) fn exhaust(incumbent: &mut Incumbent, bound: &Bound, budget: Budget) {
    if !incumbent.is_optimal() && !budget.is_spent() {
        for_side!(incumbent.board.side, exhaustive::exhaust(incumbent, bound, budget));
    }
}
