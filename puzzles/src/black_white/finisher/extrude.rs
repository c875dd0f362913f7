//! Crosses a wide gap by sliding one line out of a thick group, at one shift per cell. Before the
//! line separates from the group, the black cells behind it are filled from the neighbouring lines,
//! at one more shift per cell.

use super::canvas::{GapFinder, Place};
use super::limit::Limit;
use super::play::{Play, axis};
use crate::black_white::{Board, Direction, Shift};
use crate::random::Rng;

/// The maximum number of shifts to spend per cell of gap closed.
const PRICE: f64 = 3.0;
/// Gaps of fewer cells are left to `mend`.
const NARROW: usize = 4;
/// The construction stops after this many consecutive gaps that it cannot cross.
const PATIENCE: usize = 4;
/// How many random nearby lines are tried, in addition to the line through the tile at a gap's end.
const OTHER_LINES: usize = 3;

pub(super) fn extrude(board: &Board, limit: Limit, rng: &mut Rng) -> Vec<Shift> {
    let mut finder = GapFinder::new(board.side);
    let mut play = Play::new(board);
    while !limit.is_reached(play.shifts.len()) {
        let gaps = finder.gaps(&play.canvas).len();
        let groups = play.canvas.groups();
        let mut links = finder.links();
        links.retain(|[one, other]| one[0].abs_diff(other[0]) + one[1].abs_diff(other[1]) > NARROW);
        let first = rng.below(links.len().min(PATIENCE));
        links.rotate_left(first);
        let mut best_for = |link: &[Place; 2]| {
            let before = play.shifts.len();
            let tries = pulls(*link, board.side, rng)
                .into_iter()
                .take_while(|_| limit.allows(board.white.len()))
                .filter_map(|(pull, tip, count)| {
                    pull_out(&mut play, pull, tip, count);
                    let cost = (play.shifts.len() - before) as f64;
                    let gain =
                        (cost > 0.0).then(|| gaps as f64 - finder.gaps(&play.canvas).len() as f64);
                    let joined = f64::from(groups - play.canvas.groups());
                    play.rewind(before);
                    Some(((gain? + joined) * PRICE - cost, pull, tip, count))
                });
            tries.filter(|(profit, ..)| *profit > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let Some((_, pull, tip, count)) = links.iter().take(PATIENCE).find_map(&mut best_for)
        else {
            break;
        };
        pull_out(&mut play, pull, tip, count);
        // Equally short spanning trees can have different cell counts, so confirm the gain.
        if finder.gaps(&play.canvas).len() >= gaps {
            break;
        }
    }
    play.shifts
}

/// Candidate shifts that move one end of a gap towards the other. Each comes with the tile at that
/// end, and the number of cells to move.
fn pulls([one, other]: [Place; 2], side: usize, rng: &mut Rng) -> Vec<(Shift, Place, usize)> {
    let mut pulls = Vec::new();
    for (from, to, axis) in [(one, other, 0), (one, other, 1), (other, one, 0), (other, one, 1)] {
        let direction = Direction::ALL[2 * axis + usize::from(to[1 - axis] < from[1 - axis])];
        let distance = from[1 - axis].abs_diff(to[1 - axis]);
        for choice in (0..=OTHER_LINES).filter(|_| distance > 0) {
            let spread = choice * choice * side.div_ceil(100);
            let line = (from[axis] + rng.between(0, 2 * spread)).wrapping_sub(spread);
            // Away from the nearest tiles, the gap may be wider.
            let count = distance + rng.between(0, line.abs_diff(from[axis]).min(side));
            pulls.extend((line < side).then_some((Shift { direction, line }, from, count)));
        }
    }
    pulls
}

/// Repeats `pull` until it joins two groups, or has gone `count` cells, or would break something.
fn pull_out(play: &mut Play, pull: Shift, tip: Place, count: usize) {
    let groups = play.canvas.groups();
    let start = play.along(pull, tip[1 - axis(pull)]);
    let mut sound = play.shifts.len();
    for done in 0..count {
        if !pull_once(play, pull) {
            // The cells to fill begin behind the run of tiles that is being moved.
            let behind = (0..=(start + done).min(play.canvas.side - 1))
                .rev()
                .skip_while(|&index| !play.is_white(pull, index));
            let wake: Vec<usize> = behind.skip_while(|&index| play.is_white(pull, index)).collect();
            let fed =
                wake.into_iter().take(count - done).take_while(|&index| play.feed(pull, index));
            if fed.count() == 0 || !pull_once(play, pull) {
                break;
            }
        }
        sound = play.shifts.len();
        if play.canvas.groups() < groups {
            break;
        }
    }
    play.rewind(sound);
}

/// Makes the shift, unless it adds a group or leaves a white tile in the hand.
fn pull_once(play: &mut Play, pull: Shift) -> bool {
    let groups = play.canvas.groups();
    play.repeat(pull, 1);
    let is_harmless = play.canvas.groups() <= groups && !play.holds_white;
    if !is_harmless {
        play.rewind(play.shifts.len() - 1);
    }
    is_harmless
}
