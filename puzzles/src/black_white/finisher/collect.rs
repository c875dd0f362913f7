//! Carries the tiles of small groups straight to the largest group. For distant groups, this takes
//! less time and fewer shifts than the bridges that `mend` would build.

use super::canvas::{Canvas, Place};
use super::carry::{Planner, Wish, carry};
use super::limit::Limit;
use crate::black_white::{Board, Shift};

/// The maximum number of tiles in a group that is moved.
const SMALL: usize = 4;
/// How many destinations each tile gets in the first pass: the nearest black cells that touch the
/// largest group.
const CHOICES: usize = 6;
/// The maximum number of passes. Each pass doubles the destinations for the tiles that are left.
const PASSES: usize = 4;

pub(super) fn collect(board: &Board, limit: Limit) -> Vec<Shift> {
    let side = board.side;
    let mut collector = Collector(Canvas::new(board));
    let mut shifts = Vec::new();
    for pass in 0..PASSES {
        let canvas = &collector.0;
        let groups = canvas.board().cells_by_group();
        let Some((largest, others)) = groups.split_first() else { break };
        let mut is_berth = vec![false; side * side];
        for cell in largest.iter().flat_map(|&tile| board.neighbours(tile)) {
            is_berth[cell] = !canvas.is_white([cell / side, cell % side]);
        }
        let strays = others.iter().filter(|group| group.len() <= SMALL).flatten();
        let mut wishes = Vec::new();
        for from in strays.map(|&tile| [tile / side, tile % side]) {
            let rings = (2..2 * side).take_while(|steps| limit.allows(4 * steps));
            let near = rings.flat_map(|steps| canvas.diamond(from, steps));
            let berths = near.filter(|&[row, column]: &Place| is_berth[row * side + column]);
            wishes.extend(berths.take(CHOICES << pass).map(|to| Wish { from, to, gain: 1 }));
        }
        if wishes.is_empty() || limit.is_reached(shifts.len()) {
            break;
        }
        carry(&mut collector, &wishes, 8.0 * side as f64, limit, &mut shifts);
    }
    debug_assert!(board.after(&shifts) == (collector.0.board(), false));
    shifts
}

struct Collector(Canvas);

impl Planner for Collector {
    fn canvas(&self) -> &Canvas {
        &self.0
    }

    fn grant(&mut self, Wish { from, to, .. }: Wish) -> bool {
        self.0.flip(to);
        self.0.flip(from);
        true
    }
}
