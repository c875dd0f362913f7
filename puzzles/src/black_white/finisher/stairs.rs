//! Crosses many gaps at once where thick groups lie one after another. In a *band* of adjacent
//! lines, each line slides a little further than the previous one, so that every group grows a
//! staircase towards the next group. The other half of the band slides the opposite way, to meet
//! the staircases.

use super::canvas::{Canvas, GapFinder};
use super::limit::Limit;
use super::spine::groups_met;
use crate::black_white::{Board, Direction, Game, Shift};
use crate::random::Rng;

/// The maximum number of shifts to spend per cell of gap closed.
const PRICE: f64 = 2.5;
/// How many random positions are tried for each band.
const PLACES: usize = 6;
/// The maximum number of lines in half a band.
const MAX_LINES: usize = 5;
/// The maximum number of cells by which a line slides further than the previous line.
const MAX_RISE: usize = 6;

pub(super) fn build_stairs(board: &Board, limit: Limit, rng: &mut Rng) -> Vec<Shift> {
    let mut finder = GapFinder::new(board.side);
    let mut gaps_in = |game: &Game| finder.gaps(&Canvas::new(&game.board())).len();
    let mut game = Game::new(board);
    let mut shifts = Vec::new();
    let mut gaps = gaps_in(&game);
    while gaps > 0 && !limit.is_reached(shifts.len()) {
        let groups = game.group_count();
        let middles = middles(&game.board(), rng);
        let bands = middles.into_iter().flat_map(|middle| bands(middle, board.side));
        let useful = bands.filter(|band| band.len() as f64 <= PRICE * gaps as f64);
        let tries = useful.take_while(|_| limit.allows(board.white.len() / 4)).map(|band| {
            band.iter().for_each(|&shift| _ = game.shift(shift));
            let joined =
                groups as f64 - (game.group_count() + usize::from(game.holds_white())) as f64;
            band.iter().for_each(|_| _ = game.undo());
            (joined / (band.len() + board.side / 8) as f64, band)
        });
        let Some((_, band)) = tries.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        band.iter().for_each(|&shift| _ = game.shift(shift));
        let left = gaps_in(&game);
        if band.len() as f64 > PRICE * (gaps as f64 - left as f64) {
            break;
        }
        shifts.extend(band);
        gaps = left;
    }
    shifts
}

/// Random candidates for the middle of a band: shifts of lines that touch many groups.
fn middles(board: &Board, rng: &mut Rng) -> Vec<Shift> {
    let side = board.side;
    let met = groups_met(board);
    let most = met.iter().copied().max().unwrap_or(0);
    let lines: Vec<usize> = (0..2 * side).filter(|&line| 5 * met[line] >= 4 * most).collect();
    let mut draw = |_| {
        let line = rng.pick(&lines);
        Shift { direction: Direction::ALL[line / side * 2 + rng.below(2)], line: line % side }
    };
    (0..PLACES).map(&mut draw).collect()
}

/// The shifts of every band that has `middle` as its furthest slide, and fits the board.
fn bands(middle: Shift, side: usize) -> impl Iterator<Item = Vec<Shift>> {
    let halves = (1..=MAX_LINES).flat_map(|near| [(near, near - 1), (near, near)]);
    let fitting =
        halves.filter(move |&(near, far)| near <= middle.line + 1 && middle.line + far < side);
    fitting.flat_map(move |(near, far)| {
        (1..=MAX_RISE).map(move |rise| {
            let onward = (0..near)
                .map(|steps| (Shift { line: middle.line - steps, ..middle }, near - steps));
            let back = (0..far).map(|steps| {
                (Shift { line: middle.line + 1 + steps, ..middle.inverse() }, far - steps)
            });
            onward
                .chain(back)
                .flat_map(|(shift, height)| std::iter::repeat_n(shift, height * rise))
                .collect()
        })
    })
}
