//! Joins many groups at once with a *spine*: a row or column that is filled with white tiles. Spare
//! tiles reach it through the hand, at about two shifts per cell.

use super::canvas::GapFinder;
use super::limit::Limit;
use super::play::Play;
use crate::black_white::sorting::sort_by_ranks;
use crate::black_white::{Board, Direction, Shift};

/// How many lines are tried as the spine in each round. Each is tried from both ends.
const LINES: usize = 3;
/// How many source lines are evaluated exactly for each tile, cheapest first. More are tried only
/// if none of these can be used.
const SOURCES: usize = 40;
/// The estimated cost, in shifts, of each extra group that taking tiles from a line creates.
const HARM: f64 = 12.0;

/// Returns shifts that build spines, while a spine costs less than `price` shifts per cell of gap
/// that it closes.
pub(super) fn lay_spines(board: &Board, price: f64, limit: Limit) -> Vec<Shift> {
    let mut finder = GapFinder::new(board.side);
    let mut play = Play::new(board);
    let mut gaps = finder.gaps(&play.canvas).len();
    let mut may_lead_out = true;
    while gaps > 0 && !limit.is_reached(play.shifts.len() + play.canvas.groups() as usize / 2) {
        let (lines, groups_met) = promising_lines(&play.canvas.board());
        let pushes = lines.into_iter().flat_map(|push| [push, push.inverse()]);
        let outcomes = pushes.take_while(|_| limit.allows(2 * board.white.len())).map(|push| {
            let mut filled = play.clone();
            fill(&mut filled, push, groups_met > 1, limit);
            let left = finder.gaps(&filled.canvas).len();
            let cost = 1 + filled.shifts.len() - play.shifts.len();
            ((gaps as f64 - left as f64) / cost as f64, left, filled)
        });
        let Some((worth, left, filled)) = outcomes.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        // If no line touches two groups, allow one spine that gains nothing: the next can cross it.
        let leads_out = groups_met < 2 && may_lead_out;
        if worth <= 1.0 / price && !leads_out {
            break;
        }
        may_lead_out = groups_met > 1 && left < gaps;
        gaps = left;
        play = filled;
    }
    debug_assert!(board.after(&play.shifts) == (play.canvas.board(), false));
    play.shifts
}

/// For each row and then each column, the number of groups that the line crosses or touches.
pub(super) fn groups_met(board: &Board) -> Vec<usize> {
    let side = board.side;
    let mut met = vec![0; 2 * side];
    for group in board.cells_by_group() {
        for (axis, met) in met.chunks_mut(side).enumerate() {
            let lines = group.iter().map(|&cell| [cell / side, cell % side][axis]);
            let (first, last) =
                lines.fold((side, 0), |(first, last), line| (first.min(line), last.max(line)));
            met[first.saturating_sub(1)..side.min(last + 2)].iter_mut().for_each(|met| *met += 1);
        }
    }
    met
}

/// The lines that would join the most groups if they were white, and how many the best one meets.
fn promising_lines(board: &Board) -> (Vec<Shift>, usize) {
    let side = board.side;
    let met = groups_met(board);
    let mut whites = vec![0; 2 * side];
    for cell in (0..side * side).filter(|&cell| board.white[cell]) {
        whites[cell / side] += 1;
        whites[side + cell % side] += 1;
    }
    let mut lines: Vec<usize> = (0..2 * side).filter(|&line| whites[line] < side).collect();
    // Prefer a line on the edge: the crossing lines can push tiles into it without being cut.
    sort_by_ranks(&mut lines, |&line| {
        let is_edge = [0, side - 1].contains(&(line % side));
        [2 * met[line] + usize::from(is_edge), whites[line]].map(|merit| usize::MAX - merit)
    });
    let push =
        |&line: &usize| Shift { direction: Direction::ALL[line / side * 2], line: line % side };
    (lines.iter().take(LINES).map(push).collect(), lines.first().map_or(0, |&line| met[line]))
}

/// Pushes white tiles into a line until it is full. With `stops_early`, then undoes the shifts made
/// after the group count was lowest.
fn fill(play: &mut Play, push: Shift, stops_early: bool, limit: Limit) {
    let side = play.canvas.side;
    let mut best = (play.canvas.groups(), play.shifts.len());
    let mut source = None;
    let mut pushes_unfed = 0;
    while play.canvas.groups() > 1
        && play.line(push).any(|white| !white)
        && play.shifts.len() < limit.shifts
        && limit.allows(40 * side)
    {
        let Some((fetch, count)) = next_source(play, source, push) else { break };
        source = Some(fetch);
        play.repeat(fetch, count);
        let whites_at_exit = play.line(push).rev().take_while(|&white| white).count();
        if whites_at_exit == side {
            break;
        }
        play.repeat(push, whites_at_exit + 1);
        if pushes_unfed < 2 {
            let fed = (0..side).filter(|&index| play.canvas.groups() > 1 && play.feed(push, index));
            pushes_unfed = if fed.count() > 0 { 0 } else { pushes_unfed + 1 };
        }
        if play.canvas.groups() < best.0 || !stops_early {
            best = (play.canvas.groups(), play.shifts.len());
        }
    }
    play.rewind(best.1);
}

/// A shift, and how many times it must be made for a white tile to drop off.
type Fetch = (Shift, usize);

/// Chooses the line that supplies the next white tile. Keeps the `last` line if one more shift
/// drops a white tile and adds no group. Otherwise takes the line with the lowest cost per tile.
fn next_source(play: &mut Play, last: Option<Shift>, push: Shift) -> Option<Fetch> {
    let side = play.canvas.side;
    if let Some(fetch) = last
        && play.is_white(fetch, side - 1)
        && play.harm(fetch, 1, push).is_some_and(|harm| harm <= 0)
    {
        return Some((fetch, 1));
    }
    let supply = |fetch: Shift| {
        let blacks = play.line(fetch).rev().position(|white| white)?;
        let run = play.line(fetch).rev().skip(blacks).take_while(|&white| white).count() as f64;
        Some(((blacks as f64 + run) / run, run, (fetch, blacks + 1)))
    };
    let mut sources: Vec<(f64, f64, Fetch)> = Shift::all(side).filter_map(supply).collect();
    sort_by_ranks(&mut sources, |&(cost, run, _)| [(cost * 1e6) as usize, side - run as usize]);
    let mut best = (f64::INFINITY, None);
    for (rank, (cost, run, (fetch, count))) in sources.into_iter().enumerate() {
        if cost >= best.0 || (rank >= SOURCES && best.1.is_some()) {
            break;
        }
        let Some(harm) = play.harm(fetch, count, push) else { continue };
        let cost = cost + HARM * f64::from(harm.max(0)) / run;
        if cost < best.0 {
            best = (cost, Some((fetch, count)));
        }
    }
    best.1
}
