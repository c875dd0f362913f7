//! The list of shifts, cut at a cursor, with the board as it is there.
//!
//! A shift rotates a line and the hand, so the opposite shift undoes it. Inserting a shift at the
//! cursor and deleting the one before it are therefore the same act: shift the board, and leave
//! the destinations. Stepping the cursor shifts both.

use crate::black_white::Board;
use crate::black_white::bitboard::bits::Bits;
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::layout::{CellId, Layout, Move};

#[derive(Clone)]
pub(super) struct Timeline<const W: usize, I: CellId> {
    pub side: usize,
    /// The bits of a whole line, and of its last cell.
    whole: Bits<W>,
    last: Bits<W>,
    /// Rows and columns, by `Move::track`.
    lines: Vec<Bits<W>>,
    pub holds_white: bool,
    /// For each cell at the cursor, the final cell to which the later shifts carry it.
    destinations: Cells<I, W>,
    pub past: Vec<Move>,
    /// The next shift is last.
    pub future: Vec<Move>,
}

/// What a shift would change at the cursor.
#[derive(Clone, Copy)]
pub(super) struct Change<const W: usize> {
    pub cells: Bits<W>,
    pub of_hand: bool,
}

impl<const W: usize, I: CellId> Timeline<W, I> {
    #[inline(never)]
    pub fn new(board: &Board) -> Self {
        let side = board.side;
        let mut lines = vec![Bits::NONE; 2 * side];
        let mut identity = Cells::new(side);
        identity[Layout::<W>::HAND] = I::from_cell(Layout::<W>::HAND);
        for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
            let cell = Layout::<W>::cell(row, column);
            identity[cell] = I::from_cell(cell);
            if board.is_white(row, column) {
                lines[2 * row].toggle(column);
                lines[2 * column + 1].toggle(row);
            }
        }
        Self {
            side,
            whole: (0..side).fold(Bits::NONE, |whole, index| whole | Bits::single(index)),
            last: Bits::single(side - 1),
            lines,
            holds_white: false,
            destinations: identity,
            past: Vec::new(),
            future: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.past.len() + self.future.len()
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.past.iter().chain(self.future.iter().rev()).copied()
    }

    /// Becomes a copy of another timeline of the same board, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.lines.copy_from_slice(&other.lines);
        self.holds_white = other.holds_white;
        self.destinations.copy_from_slice(&other.destinations);
        self.past.clone_from(&other.past);
        self.future.clone_from(&other.future);
    }

    /// Steps the cursor over one shift, and returns how that has moved the tiles; `None` at the end.
    #[inline(always)]
    pub fn step(&mut self, onward: bool) -> Option<Move> {
        let (from, to) = if onward {
            (&mut self.future, &mut self.past)
        } else {
            (&mut self.past, &mut self.future)
        };
        let passed = from.pop()?;
        to.push(passed);
        let shift = if onward { passed } else { passed.inverse() };
        self.shift_board(shift);
        self.shift_destinations(shift);
        Some(shift)
    }

    #[inline(always)]
    fn shift_destinations(&mut self, shift: Move) {
        let (first, stride) = Self::geometry(shift);
        let last = first + stride * (self.side - 1);
        let (entry, exit) = if shift.is_backward() { (last, first) } else { (first, last) };
        let held = self.destinations[Layout::<W>::HAND];
        self.destinations[Layout::<W>::HAND] = self.destinations[exit];
        if shift.axis() == 0 {
            let from = first + usize::from(shift.is_backward());
            let to = first + usize::from(!shift.is_backward());
            self.destinations.copy_within(from..from + self.side - 1, to);
            self.destinations[entry] = held;
            return;
        }
        // A constant stride lets the compiler unroll these.
        let rows = (*self.destinations)[first..][..self.side * Layout::<W>::STRIDE]
            .chunks_exact_mut(Layout::<W>::STRIDE);
        let pass_on = |carried: I, row: &mut [I]| std::mem::replace(&mut row[0], carried);
        if shift.is_backward() {
            rows.rev().fold(held, pass_on);
        } else {
            rows.fold(held, pass_on);
        }
    }

    /// The first cell of a shift's line, and the distance between its cells.
    #[inline(always)]
    fn geometry(shift: Move) -> (usize, usize) {
        let (along, across) =
            if shift.axis() == 0 { (1, Layout::<W>::STRIDE) } else { (Layout::<W>::STRIDE, 1) };
        (Layout::<W>::cell(0, 0) + shift.line() * across, along)
    }

    /// A line and the hand after a shift. Both ways are worked out, as the choice is unpredictable.
    #[inline(always)]
    fn shifted(&self, shift: Move, line: Bits<W>, holds_white: bool) -> (Bits<W>, bool) {
        let is_backward = shift.is_backward();
        let onward = (line.up() & self.whole) | Bits::single(0).only_if(holds_white);
        let backward = line.down() | self.last.only_if(holds_white);
        let exit = Bits::single(0).only_if(is_backward) | self.last.only_if(!is_backward);
        (backward.only_if(is_backward) | onward.only_if(!is_backward), (line & exit).any())
    }

    #[inline(always)]
    pub fn change(&self, shift: Move) -> Change<W> {
        let line = self.lines[shift.track()];
        let (shifted, holds_white) = self.shifted(shift, line, self.holds_white);
        Change { cells: line ^ shifted, of_hand: holds_white != self.holds_white }
    }

    /// What exchanging the last two shifts, on different lines, would change on each one's line.
    /// The second change has no cell in common with the first, and alone speaks of the hand.
    #[inline(always)]
    pub fn change_of_swap(&self, first: Move, second: Move) -> [Change<W>; 2] {
        let before = (self.lines[first.track()], self.lines[second.track()]);
        let ((mut one, mut two), mut holds_white) = (before, self.holds_white);
        // Lines that cross share a cell, which each must take over when the other has moved.
        let cross = first.axis() != second.axis();
        let (on_one, on_two) =
            (Bits::single(second.line()).only_if(cross), Bits::single(first.line()).only_if(cross));
        for (first, second) in [(first.inverse(), second.inverse()), (first, second)] {
            (two, holds_white) = self.shifted(second, two, holds_white);
            one = one & !on_one | on_one.only_if((two & on_two).any());
            (one, holds_white) = self.shifted(first, one, holds_white);
            two = two & !on_two | on_two.only_if((one & on_one).any());
        }
        [
            Change { cells: one ^ before.0, of_hand: false },
            Change { cells: (two ^ before.1) & !on_two, of_hand: holds_white != self.holds_white },
        ]
    }

    /// Makes a change on the line of `shift`. The list of shifts is the caller's to edit.
    #[inline(always)]
    pub fn apply(&mut self, shift: Move, change: Change<W>) {
        self.lines[shift.track()] = self.lines[shift.track()] ^ change.cells;
        change.cells.each(|index| self.lines[2 * index + 1 - shift.axis()].toggle(shift.line()));
        self.holds_white ^= change.of_hand;
    }

    #[inline(always)]
    pub fn shift_board(&mut self, shift: Move) {
        self.apply(shift, self.change(shift));
    }

    /// Calls `visit` with each final cell whose colour a change on the line of `shift` flips.
    #[inline(always)]
    pub fn each_flip(&self, shift: Move, change: Change<W>, mut visit: impl FnMut(usize)) {
        let (first, stride) = Self::geometry(shift);
        change.cells.each(|index| visit(self.destinations[first + index * stride].cell()));
        if change.of_hand {
            visit(self.destinations[Layout::<W>::HAND].cell());
        }
    }
}
