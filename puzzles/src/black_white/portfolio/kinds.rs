//! Classifies a board by its groups, to choose the methods that suit it.

use std::ops::{Div, Rem};

use crate::black_white::Board;
use crate::black_white::sorting::sort_by_ranks;

/// A group with at least this many tiles is too large to count as debris (small scattered groups).
const LARGE_GROUP: usize = 48;

pub(super) struct Kind {
    pub side: usize,
    pub tiles: usize,
    pub groups: usize,
    /// The board is one main group with small groups scattered around it. Most groups are single
    /// tiles, and either the tiles are concentrated in one area, or only one group is large and
    /// that group has a solid interior.
    pub is_one_body: bool,
    /// A looser test than `is_one_body`: most groups are single tiles, and the largest group has at
    /// least a tenth of all tiles.
    pub has_debris: bool,
}

impl Kind {
    pub fn of(board: &Board) -> Self {
        let groups = board.cells_by_group();
        let tiles = groups.iter().map(Vec::len).sum();
        let size = |rank: usize| groups.get(rank).map_or(0, Vec::len);
        Self {
            side: board.side,
            tiles,
            has_debris: size(groups.len() / 2) == 1 && 10 * size(0) >= tiles,
            groups: groups.len(),
            is_one_body: is_one_body(board, &groups),
        }
    }

    pub fn density(&self) -> f64 {
        self.tiles as f64 / (self.side * self.side) as f64
    }

    /// Estimates the shifts needed to gather all tiles, by a formula measured on random boards.
    /// Returns `None` unless most tiles are isolated.
    pub fn gathering(&self) -> Option<usize> {
        (4 * self.groups > 3 * self.tiles).then(|| self.side * self.tiles.isqrt())
    }
}

fn is_one_body(board: &Board, groups: &[Vec<usize>]) -> bool {
    let [largest, second, ..] = groups else { return true };
    let tiles = groups.concat();
    let is_inner = |&&cell: &&usize| board.neighbours(cell).all(|next| board.white[next]);
    let is_solid = 8 * largest.iter().filter(is_inner).count() >= tiles.len();
    let extent = |line_of: fn(usize, usize) -> usize| {
        let mut lines: Vec<usize> = tiles.iter().map(|&cell| line_of(cell, board.side)).collect();
        sort_by_ranks(&mut lines, |&line| [line, 0]);
        lines[lines.len() * 5 / 6] - lines[lines.len() / 6]
    };
    let is_cloud = 5 * extent(usize::div) * extent(usize::rem) <= board.white.len();
    groups[groups.len() / 2].len() == 1 && (is_cloud || (is_solid && second.len() < LARGE_GROUP))
}

#[test]
fn a_block_with_debris_is_one_body_and_two_blocks_or_a_lattice_are_not() {
    let is_one_body =
        |paint: fn(usize, usize) -> bool| Kind::of(&Board::painted(40, paint)).is_one_body;
    assert!(is_one_body(|r, c| r.max(c) < 12 || (r % 13, c % 13) == (12, 12)));
    assert!(!is_one_body(|r, c| r.max(c) < 12 || r.min(c) > 28));
    assert!(!is_one_body(|r, c| (r % 3, c % 3) == (0, 0)));
}

#[test]
fn a_stripe_that_has_broken_into_large_pieces_is_one_body() {
    assert!(Kind::of(&crate::black_white::generate(3072)).is_one_body);
}

#[test]
fn a_contest_board_that_is_not_one_body_still_has_debris() {
    for seed in [3016, 3146, 3252] {
        let kind = Kind::of(&crate::black_white::generate(seed));
        assert!(kind.has_debris && !kind.is_one_body, "seed {seed}");
    }
    assert!(!Kind::of(&Board::painted(40, |r, c| (r % 3, c % 3) == (0, 0))).has_debris);
}
