//! The construction that works on every board: pass white tiles through the hand into whole rows.
//!
//! Every third row is filled, from the top. The two rows between full rows get a white first cell,
//! which connects the full rows; their other tiles already touch a full row. The tiles come from
//! the bottom rows. No row is shifted many more times than it has cells.

use std::collections::VecDeque;

use crate::black_white::{Board, Direction, Shift};

struct Packer {
    rows: Vec<VecDeque<bool>>,
    /// The white tiles in each row.
    counts: Vec<usize>,
    shifts: Vec<Shift>,
}

pub(super) fn pack(board: &Board) -> Vec<Shift> {
    let side = board.side;
    let mut packer = Packer {
        rows: board.white.chunks(side).map(|row| row.iter().copied().collect()).collect(),
        counts: board
            .white
            .chunks(side)
            .map(|row| row.iter().filter(|&&white| white).count())
            .collect(),
        shifts: Vec::new(),
    };
    let whites_from = |packer: &Packer, row: usize| packer.counts.iter().skip(row).sum::<usize>();
    if let Some(empty) = packer
        .counts
        .iter()
        .position(|&count| count == 0)
        .filter(|_| whites_from(&packer, 0) < side)
    {
        // There are too few white tiles to fill a row, so some row is empty. Collect them there.
        packer.feed(empty, side, (0..side).filter(|&row| row != empty));
        return packer.shifts;
    }
    let mut row = 0;
    while row < side {
        if row > 0 && whites_from(&packer, row + 2) >= side + 2 {
            for link in [row, row + 1] {
                packer.feed(link, usize::from(!packer.rows[link][0]), row + 2..side);
            }
            row += 2;
        }
        // If the tiles run out, this last row is not full, but it lies against one that is.
        packer.feed(row, side - packer.counts[row], row + 1..side);
        row += 1;
    }
    packer.shifts
}

impl Packer {
    /// Moves up to `wanted` white tiles into the left end of `target`, from the last sources first.
    fn feed(
        &mut self,
        target: usize,
        mut wanted: usize,
        sources: impl DoubleEndedIterator<Item = usize>,
    ) {
        for source in sources.rev() {
            let tiles = &self.rows[source];
            let margins = (
                tiles.iter().position(|&white| white),
                tiles.iter().rev().position(|&white| white),
            );
            let direction = if margins.0 < margins.1 { Direction::Left } else { Direction::Right };
            while wanted > 0 && self.counts[source] > 0 {
                if self.shift(source, direction, false) {
                    while self.shift(target, Direction::Right, true) {}
                    wanted -= 1;
                }
            }
            if wanted == 0 {
                return;
            }
        }
    }

    /// Pushes `tile` into a row, and returns the tile that drops off.
    fn shift(&mut self, line: usize, direction: Direction, tile: bool) -> bool {
        let row = &mut self.rows[line];
        let dropped = if direction == Direction::Right {
            row.push_front(tile);
            row.pop_back() == Some(true)
        } else {
            row.push_back(tile);
            row.pop_front() == Some(true)
        };
        self.counts[line] = self.counts[line] + usize::from(tile) - usize::from(dropped);
        self.shifts.push(Shift { direction, line });
        dropped
    }
}
