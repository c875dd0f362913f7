//! The list of shifts, split at a cursor, and the board after the shifts before the cursor.
//!
//! A shift rotates a line and the hand, so the opposite shift undoes it. Inserting a shift at the
//! cursor and deleting the shift before it are therefore the same operation: shift the board, and
//! leave `destinations` unchanged. Moving the cursor shifts both the board and `destinations`.

use crate::black_white::Board;
use crate::black_white::bitboard::bits::Bits;
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::instructions::Instructions;
use crate::black_white::bitboard::layout::{CellId, Layout, Move};
use crate::black_white::bitboard::lines::Lines;

#[derive(Clone)]
pub(super) struct Timeline<const W: usize, I: CellId> {
    pub side: usize,
    /// For shifts onward, and backward.
    ends: [Ends<W>; 2],
    lines: Lines<W>,
    pub holds_white: bool,
    /// For each cell at the cursor, the final cell to which the later shifts carry it.
    destinations: Cells<I, W>,
    pub past: Vec<Move>,
    /// The shifts after the cursor, in reverse order.
    pub future: Vec<Move>,
}

/// The cells of a line by their part in a shift.
#[derive(Clone, Copy)]
struct Ends<const W: usize> {
    /// Receives the held tile.
    entry: Bits<W>,
    /// Receive a neighbour's tile.
    others: Bits<W>,
    /// Gives its tile to the hand.
    exit: Bits<W>,
}

/// What a shift would change at the cursor.
#[derive(Clone, Copy)]
pub(super) struct Change<const W: usize> {
    pub cells: Bits<W>,
    pub of_hand: bool,
}

impl<const W: usize> Change<W> {
    pub const NONE: Self = Self { cells: Bits::NONE, of_hand: false };
}

impl<const W: usize, I: CellId> Timeline<W, I> {
    #[inline(never)]
    pub fn new(board: &Board) -> Self {
        let side = board.side;
        let mut lines = Lines::new();
        let mut identity = Cells::new(side);
        identity[Layout::<W>::HAND] = I::from_cell(Layout::<W>::HAND);
        for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
            let cell = Layout::<W>::cell(row, column);
            identity[cell] = I::from_cell(cell);
        }
        for row in 0..side {
            let mut tiles = Bits::NONE;
            (0..side).filter(|&column| board.is_white(row, column)).for_each(|at| tiles.toggle(at));
            lines.flip(Move::numbered(4 * row), tiles, Instructions::PORTABLE);
        }
        let whole = (0..side).fold(Bits::NONE, |whole, index| whole | Bits::single(index));
        let (first, last) = (Bits::single(0), Bits::single(side - 1));
        let ends = |entry, exit| Ends { entry, others: whole ^ entry, exit };
        Self {
            side,
            ends: [ends(first, last), ends(last, first)],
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
        self.lines.copy_from(&other.lines);
        self.holds_white = other.holds_white;
        self.destinations.copy_from_slice(&other.destinations);
        self.past.clone_from(&other.past);
        self.future.clone_from(&other.future);
    }

    /// Moves the cursor over one shift. Returns the shift that this applied to the board (the
    /// inverse when moving back), or `None` at either end of the list.
    #[inline(always)]
    pub fn step(&mut self, onward: bool, cpu: Instructions) -> Option<Move> {
        let (from, to) = if onward {
            (&mut self.future, &mut self.past)
        } else {
            (&mut self.past, &mut self.future)
        };
        let passed = from.pop()?;
        to.push(passed);
        let shift = if onward { passed } else { passed.inverse() };
        self.shift_board(shift, cpu);
        self.shift_destinations(shift);
        Some(shift)
    }

    #[inline(always)]
    fn shift_destinations(&mut self, shift: Move) {
        let (first, stride) = Layout::<W>::line(shift);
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
        let rows = self.destinations[first..][..self.side * Layout::<W>::STRIDE]
            .chunks_exact_mut(Layout::<W>::STRIDE);
        let pass_on = |carried: I, row: &mut [I]| std::mem::replace(&mut row[0], carried);
        if shift.is_backward() {
            rows.rev().fold(held, pass_on);
        } else {
            rows.fold(held, pass_on);
        }
    }

    /// Returns a line and the hand after a shift.
    #[inline(always)]
    fn shifted(&self, shift: Move, line: Bits<W>, holds_white: bool) -> (Bits<W>, bool) {
        let Ends { entry, others, exit } = self.ends[usize::from(shift.is_backward())];
        let moved = line.rotated(shift.is_backward()) & others;
        (moved | entry.only_if(holds_white), (line & exit).any())
    }

    #[inline(always)]
    pub fn change(&self, shift: Move) -> Change<W> {
        let line = self.lines.get(shift);
        let (shifted, holds_white) = self.shifted(shift, line, self.holds_white);
        Change { cells: line ^ shifted, of_hand: holds_white != self.holds_white }
    }

    /// The changes from swapping the last two shifts, which must be on different lines: one
    /// `Change` per line. The two share no cell, and only the second includes the hand.
    #[inline(always)]
    pub fn change_of_swap(&self, first: Move, second: Move) -> [Change<W>; 2] {
        let before = (self.lines.get(first), self.lines.get(second));
        let ((mut one, mut two), mut holds_white) = (before, self.holds_white);
        // Crossing lines share one cell, so copy it to the other line after each shift.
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

    /// Applies a change to the line of `shift`. The caller must update the list of shifts.
    #[inline(always)]
    pub fn apply(&mut self, shift: Move, change: Change<W>, cpu: Instructions) {
        self.lines.flip(shift, change.cells, cpu);
        self.holds_white ^= change.of_hand;
    }

    #[inline(always)]
    pub fn shift_board(&mut self, shift: Move, cpu: Instructions) {
        self.apply(shift, self.change(shift), cpu);
    }

    /// The final cell to which the later shifts carry a cell.
    #[inline(always)]
    pub fn destination(&self, cell: I) -> usize {
        self.destinations[cell.cell()].cell()
    }

    /// Calls `visit` with each final cell whose colour a change on the line of `shift` flips.
    #[inline(always)]
    pub fn each_flip(&self, shift: Move, change: Change<W>, mut visit: impl FnMut(usize)) {
        let (first, stride) = Layout::<W>::line(shift);
        change.cells.each(|index| visit(self.destinations[first + index * stride].cell()));
        if change.of_hand {
            visit(self.destinations[Layout::<W>::HAND].cell());
        }
    }
}
