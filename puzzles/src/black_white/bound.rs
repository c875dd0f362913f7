//! A proven lower bound on the number of shifts: the larger of two bounds.

use std::collections::VecDeque;

use super::Board;
use super::sorting::sort_by_ranks;

pub(super) struct Bound {
    pub shifts: usize,
    /// The number of groups that `lines_to_touch` picked. Each needs a separate shift.
    pub picked: usize,
    /// For each row (`[0]`) and column (`[1]`), the picked group that the line crosses or touches.
    pub owners: [Vec<Option<usize>>; 2],
}

impl Bound {
    pub fn of(board: &Board) -> Self {
        let mut groups = board.cells_by_group();
        if groups.len() == 1 {
            groups.clear();
        }
        let lines = lines_to_touch(board, &groups);
        Self { shifts: lines.shifts.max(widest_gap(board, &groups)), ..lines }
    }
}

/// A group stays separate unless a shift moves a line through it or next to it. So groups that
/// share no such line each need a separate shift. This function picks such groups greedily.
fn lines_to_touch(board: &Board, groups: &[Vec<usize>]) -> Bound {
    let side = board.side;
    let reach = |cells: &Vec<usize>| {
        [|cell: usize, side: usize| cell / side, |cell: usize, side: usize| cell % side].map(
            |line_of| {
                let lines = cells.iter().map(|&cell| line_of(cell, side));
                let (first, last) =
                    lines.fold((side, 0), |(first, last), line| (line.min(first), line.max(last)));
                first.saturating_sub(1)..side.min(last + 2)
            },
        )
    };
    let reaches: Vec<_> = groups.iter().map(reach).collect();
    // Pick first the groups that share lines with few others, because they exclude the fewest.
    let mut demand = [vec![0usize; side], vec![0usize; side]];
    for lines in &reaches {
        (0..2).for_each(|axis| {
            demand[axis][lines[axis].clone()].iter_mut().for_each(|count| *count += 1)
        });
    }
    let mut order: Vec<_> = reaches.iter().collect();
    sort_by_ranks(&mut order, |lines| {
        [(0..2).flat_map(|axis| &demand[axis][lines[axis].clone()]).sum(), 0]
    });

    let mut owners = [vec![None; side], vec![None; side]];
    let mut picked = 0;
    for lines in order {
        if (0..2).all(|axis| owners[axis][lines[axis].clone()].iter().all(Option::is_none)) {
            (0..2).for_each(|axis| owners[axis][lines[axis].clone()].fill(Some(picked)));
            picked += 1;
        }
    }
    Bound { shifts: picked, picked, owners }
}

/// Count the hand as a cell beside every edge cell. A shift then brings two tiles at most one step
/// closer, so a group with a gap of k cells to every other white tile needs k shifts.
fn widest_gap(board: &Board, groups: &[Vec<usize>]) -> usize {
    let side = board.side;
    let hand = board.white.len();
    let is_edge =
        |cell: usize| [cell / side, cell % side].iter().any(|&line| line == 0 || line == side - 1);
    // For each cell, the nearest group and the steps to it.
    let mut nearest: Vec<Option<(usize, usize)>> = vec![None; hand + 1];
    let mut queue = VecDeque::new();
    for (group, cells) in groups.iter().enumerate() {
        cells.iter().for_each(|&cell| nearest[cell] = Some((group, 0)));
        queue.extend(cells.iter().map(|&cell| (cell, group, 0)));
    }
    let mut gaps = vec![usize::MAX; groups.len()];
    while let Some((cell, group, steps)) = queue.pop_front() {
        let mut reach = |next: usize| match nearest[next] {
            None => {
                nearest[next] = Some((group, steps + 1));
                queue.push_back((next, group, steps + 1));
            }
            Some((other, their_steps)) if other != group => {
                gaps[group] = gaps[group].min(steps + their_steps)
            }
            Some(_) => {}
        };
        if cell == hand {
            (0..hand).filter(|&cell| is_edge(cell)).for_each(reach);
        } else {
            board.neighbours(cell).chain(is_edge(cell).then_some(hand)).for_each(&mut reach);
        }
    }
    gaps.into_iter().fold(0, usize::max)
}
