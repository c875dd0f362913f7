//! Constructions that connect a board without any search.

mod align;
mod canvas;
mod carry;
mod collect;
mod comb;
mod extrude;
mod hand;
mod limit;
mod mend;
mod pack;
mod play;
mod spine;
mod stairs;

pub(super) use hand::after_emptying_hand;
pub(super) use limit::Limit;

use super::{Board, Shift};
use crate::random::Rng;

/// One construction that brings the board closer to a single group. Each has its own file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    Align,
    Collect,
    Extrude,
    Mend,
    /// A spine must cost fewer shifts than this value per cell of gap closed.
    Spines(f64),
    Stairs,
    Comb,
}

pub(super) type Recipe = &'static [Stage];

/// A long but winning answer, which is quick to build for any board.
pub(super) fn pack(board: &Board) -> Vec<Shift> {
    if board.groups().len() < 2 { Vec::new() } else { pack::pack(board) }
}

/// Extends `shifts` by each stage in turn. `None` unless that wins within the limit.
pub(super) fn finish(
    board: &Board,
    shifts: &[Shift],
    recipe: Recipe,
    mut limit: Limit,
    rng: &mut Rng,
) -> Option<Vec<Shift>> {
    let mut shifts = shifts.to_vec();
    let (mut rest, mut holds_white) = board.after(&shifts);
    let most = limit.shifts;
    let mut stages = recipe.iter();
    loop {
        if holds_white {
            shifts.extend(hand::empty_hand(&mut rest));
        }
        if rest.groups().len() < 2 {
            return (shifts.len() < most).then_some(shifts);
        }
        limit.shifts = most.saturating_sub(shifts.len());
        if limit.is_reached(0) {
            return None;
        }
        let more = match *stages.next()? {
            Stage::Align => align::align(&rest, limit),
            Stage::Collect => collect::collect(&rest, limit),
            Stage::Extrude => extrude::extrude(&rest, limit, rng),
            Stage::Mend => mend::mend(&rest, limit),
            Stage::Spines(price) => spine::lay_spines(&rest, price, limit),
            Stage::Stairs => stairs::build_stairs(&rest, limit, rng),
            Stage::Comb => comb::comb(&rest, limit),
        };
        (rest, holds_white) = rest.after(&more);
        shifts.extend(more);
    }
}

/// The number of black cells that must turn white to join all groups after `shifts`.
pub(super) fn gaps_after(board: &Board, shifts: &[Shift]) -> usize {
    let canvas = canvas::Canvas::new(&after_emptying_hand(board, shifts));
    canvas::GapFinder::new(board.side).gaps(&canvas).len()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::Options;
    use crate::black_white::judge;

    fn finished(board: &Board, start: &[Shift], recipe: Recipe, most: usize) -> Option<Vec<Shift>> {
        let options = Options::new();
        let limit =
            Limit { shifts: most, clock: options.start_clock(), steps: &Cell::new(200_000) };
        finish(board, start, recipe, limit, &mut Rng::new(0))
    }

    #[test]
    fn whatever_a_stage_leaves_is_finished_to_a_win_or_not_at_all() {
        let recipes: [Recipe; 7] = [
            &[Stage::Stairs, Stage::Mend],
            &[Stage::Collect, Stage::Mend],
            &[Stage::Mend],
            &[Stage::Align, Stage::Mend],
            &[Stage::Comb, Stage::Mend],
            &[Stage::Extrude, Stage::Mend],
            &[Stage::Spines(f64::INFINITY), Stage::Mend],
        ];
        let mut rng = Rng::new(1);
        for recipe in recipes {
            let mut wins = 0;
            for _ in 0..40 {
                let side = rng.between(1, 24);
                let density = rng.unit();
                let board = Board::painted(side, |_, _| rng.chance(density));
                let shifts: Vec<Shift> = Shift::all(side).collect();
                let start = [rng.pick(&shifts), rng.pick(&shifts)];
                if let Some(answer) = finished(&board, &start, recipe, usize::MAX) {
                    assert!(
                        answer.starts_with(&start) && judge(&board, &answer).is_ok(),
                        "{board}"
                    );
                    wins += 1;
                }
            }
            assert!(wins >= 20, "{recipe:?} won {wins}");
        }
    }

    #[test]
    fn one_tile_bridges_a_gap_in_four_shifts_unless_that_is_too_many() {
        let board =
            Board::painted(15, |r, c| (3..9).contains(&r) && (3..12).contains(&c) && c != 7);
        let length = |most| finished(&board, &[], &[Stage::Mend], most).map(|shifts| shifts.len());
        assert_eq!([length(5), length(4)], [Some(4), None]);
    }
}
