//! A board on which single cells are flipped, with a group count that is updated at each flip. The
//! larger methods are not inlined, to keep the contest's program small.

use crate::black_white::Board;
use crate::black_white::bitboard::layout::Layout;
use crate::black_white::bitboard::outcome::{Outcome, WHITE, sides};
use crate::black_white::bitboard::spanning::SpanningTree;
use crate::black_white::sorting::sort_by_ranks;
use crate::random::Rng;

/// The 64-bit words in the longest line. Constructions use this one layout for every board size.
const WORDS: usize = Board::MAX_SIDE / 64;

/// A row and a column.
pub(super) type Place = [usize; 2];

#[derive(Clone)]
pub(super) struct Canvas {
    pub side: usize,
    outcome: Outcome<WORDS>,
}

fn cell([row, column]: Place) -> usize {
    Layout::<WORDS>::cell(row, column)
}

impl Canvas {
    pub fn new(board: &Board) -> Self {
        Self { side: board.side, outcome: Outcome::new(board) }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.outcome.copy_from(&other.outcome);
    }

    #[inline(never)]
    pub fn board(&self) -> Board {
        Board::painted(self.side, |row, column| self.is_white([row, column]))
    }

    pub fn groups(&self) -> i32 {
        self.outcome.groups
    }

    pub fn is_white(&self, place: Place) -> bool {
        self.outcome.state(cell(place)) & WHITE != 0
    }

    /// The number of separate white runs, among the 8 cells around `place`, that share an edge with
    /// it.
    pub fn sides(&self, place: Place) -> i32 {
        sides(self.outcome.state(cell(place)))
    }

    /// Whether a tile's neighbours stay joined without it.
    #[inline(never)]
    pub fn is_spare(&self, place: Place) -> bool {
        self.outcome.groups_around(cell(place)) <= 1
    }

    /// Flips a cell, and returns the change in groups.
    #[inline(never)]
    pub fn flip(&mut self, place: Place) -> i32 {
        let before = self.groups();
        self.outcome.flip_and_count(cell(place));
        self.outcome.commit(cell(place));
        self.groups() - before
    }

    /// Flips a cell when the change in the group count is already known, such as when undoing a
    /// flip.
    #[inline(never)]
    pub fn flip_known(&mut self, place: Place, change: i32) {
        self.outcome.flip(cell(place));
        self.outcome.commit(cell(place));
        self.outcome.groups += change;
    }

    pub fn tiles(&self) -> Vec<Place> {
        let mut tiles = Vec::new();
        for (row, bits) in self.outcome.rows.iter().enumerate() {
            bits.each(|column| tiles.push([row, column]));
        }
        tiles
    }

    /// The cells at Manhattan distance `steps` from `centre`, except those in its row or column.
    pub fn diamond(&self, centre: Place, steps: usize) -> impl Iterator<Item = Place> + use<> {
        let side = self.side;
        (1..steps as isize)
            .flat_map(move |down| {
                let across = steps as isize - down;
                [[down, across], [down, -across], [-down, across], [-down, -across]]
            })
            .map(move |offset| [0, 1].map(|axis| centre[axis].wrapping_add_signed(offset[axis])))
            .filter(move |place| place[0] < side && place[1] < side)
    }
}

/// Finds the black cells that would join all groups, along a minimum spanning tree.
pub(super) struct GapFinder {
    tree: SpanningTree<WORDS>,
    rng: Rng,
}

impl GapFinder {
    pub fn new(side: usize) -> Self {
        Self { tree: SpanningTree::new(side), rng: Rng::new(0) }
    }

    #[inline(never)]
    pub fn gaps(&mut self, canvas: &Canvas) -> Vec<Place> {
        let mut gaps = Vec::new();
        self.tree.span(&canvas.outcome, &mut self.rng, |cell| {
            gaps.push(Layout::<WORDS>::place(cell).into());
        });
        sort_by_ranks(&mut gaps, |&place| place);
        gaps.dedup();
        gaps
    }

    /// The two tiles at the ends of each gap from the last call to `gaps`, the widest gap first.
    pub fn links(&self) -> Vec<[Place; 2]> {
        let place = |cell: usize| Layout::<WORDS>::place(cell).into();
        self.tree.links.iter().rev().map(|ends| ends.map(place)).collect()
    }
}
