//! Boards that trip solvers, and simpler versions of them, for `stress`.

use super::Board;
use super::generator::{CONTEST_SIDES, generate_sized};
use crate::random::Rng;

pub(super) fn draw(rng: &mut Rng, scale: f64) -> Board {
    let (least, most) = CONTEST_SIDES.into_inner();
    let side = rng.between(least, least + (scale * (most - least) as f64) as usize);
    loop {
        let shuffled = generate_sized(rng.bits(), Some(side));
        let on_edge = |line: usize| line == 0 || line == side - 1;
        let board = match rng.below(8) {
            0 => Board::painted(side, |r, c| shuffled.is_white(r, c) || (on_edge(r) && on_edge(c))),
            1 => Board::painted(side, |r, c| {
                shuffled.is_white(r, c) || ((on_edge(r) || on_edge(c)) && rng.chance(0.3))
            }),
            2 => Board::painted(side, |r, c| shuffled.is_white(r, c) && (r + c) % 2 == 0),
            3 => Board::painted(side, |_, _| rng.chance(0.06)),
            _ => shuffled,
        };
        if is_unsolved(&board) {
            return board;
        }
    }
}

pub(super) fn simpler_boards(board: &Board) -> Vec<Board> {
    let side = board.side;
    let spare = side.saturating_sub(*CONTEST_SIDES.start());
    let mut simpler = Vec::new();
    for cut in [spare, spare / 2, spare.min(1)].into_iter().filter(|&cut| cut > 0) {
        for (top, left) in [(0, 0), (0, cut), (cut, 0), (cut, cut)] {
            simpler.push(Board::painted(side - cut, |row, column| {
                board.is_white(row + top, column + left)
            }));
        }
    }
    let whites: Vec<usize> = (0..side * side).filter(|&cell| board.white[cell]).collect();
    for parts in [2, 4, 16, 128] {
        for cleared in whites.chunks(whites.len().div_ceil(parts).max(1)) {
            let mut sparser = board.clone();
            cleared.iter().for_each(|&cell| sparser.white[cell] = false);
            simpler.push(sparser);
        }
    }
    simpler.retain(is_unsolved);
    simpler
}

/// The contest never hands out a board that is already won.
fn is_unsolved(board: &Board) -> bool {
    board.groups().len() > 1
}
