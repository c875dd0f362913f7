//! For the `stress` command: boards that often make solvers fail, and simpler versions of a board.

use super::generator::{CONTEST_SIDES, generate_sized};
use super::{Board, Game};
use crate::puzzle::shrink::{Edit, clear, parts};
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
        if let Some(board) = unsolved(board) {
            return board;
        }
    }
}

/// Edits that simplify a board: first crops, down to the contest's minimum side, and then removals
/// of white tiles.
pub(super) fn simpler_boards(board: &Board) -> Vec<Edit<'_, Board>> {
    let mut edits: Vec<Edit<Board>> = Vec::new();
    let spare = board.side.saturating_sub(*CONTEST_SIDES.start());
    let cuts = std::iter::successors(Some(spare), |cut| Some(cut / 2)).take_while(|&cut| cut > 0);
    for cut in cuts {
        for (top, left) in [(0, 0), (0, cut), (cut, 0), (cut, cut)] {
            let is_white = move |row, column| board.is_white(row + top, column + left);
            edits.push(Box::new(move || unsolved(Board::painted(board.side - cut, is_white))));
        }
    }
    for part in parts(board.white.iter().filter(|&&is_white| is_white).count()) {
        edits.push(Box::new(move || {
            let mut sparser = board.clone();
            clear(&mut sparser.white, &part);
            unsolved(sparser)
        }));
    }
    edits
}

/// The contest never hands out a board that is already won.
fn unsolved(board: Board) -> Option<Board> {
    (!Game::new(&board).is_won()).then_some(board)
}
