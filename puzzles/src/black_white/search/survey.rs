//! A scan of the whole final board. It finds the body, the strays (white tiles outside the body),
//! and every cell's distance from the body.
//!
//! The *body* is the largest group, plus every group of two or more tiles that a one-cell gap links
//! to the body. So an edit that cuts off a branch costs one group's price, both before and after
//! the next survey. If the branch's tiles suddenly got a pull, the search would ruin good lists to
//! move them.

use super::bridges::Bridges;
use crate::black_white::bitboard::bits::Bits;
use crate::black_white::bitboard::cells::Cells;
use crate::black_white::bitboard::layout::Layout;
use crate::black_white::bitboard::outcome::Outcome;

/// Empty rows above and below the board's, so that looking two rows away needs no check.
const MARGIN: usize = 2;

#[derive(Clone)]
pub(super) struct Survey<const W: usize> {
    side: usize,
    /// For each cell, the Manhattan distance to the body, capped at 255.
    pub distances: Cells<u8, W>,
    /// The minimum distance from a cell on the board's edge to the body.
    pub edge_distance: u8,
    /// The cells that insertions try to change: tiles outside the body, and the tiles at the
    /// one-cell gaps between the body's groups. With bridges, the ends of the bridges.
    pub strays: Vec<u32>,
    body: Vec<Bits<W>>,
    /// The tiles that no flood fill has reached yet.
    rest: Vec<Bits<W>>,
    /// The runs of white tiles that the last flood fill reached, with their rows.
    reached: Vec<(usize, Bits<W>)>,
    largest: Vec<(usize, Bits<W>)>,
}

impl<const W: usize> Survey<W> {
    pub fn new(side: usize) -> Self {
        Self {
            side,
            distances: Cells::new(side),
            edge_distance: 0,
            strays: Vec::new(),
            body: vec![Bits::NONE; side + 2 * MARGIN],
            rest: vec![Bits::NONE; side + 2 * MARGIN],
            reached: Vec::new(),
            largest: Vec::new(),
        }
    }

    /// Finds the body and the strays.
    pub fn renew(&mut self, outcome: &Outcome<W>) {
        self.strays.clear();
        self.find_largest_group(&outcome.rows);
        while self.link_groups() {}
        for row in 0..self.side {
            self.rest[MARGIN + row]
                .each(|column| self.strays.push(Layout::<W>::cell(row, column) as u32));
        }
        if outcome.holds_white() {
            self.strays.push(Layout::<W>::HAND as u32);
        }
    }

    /// Treats all tiles and bridges as the body, and the ends of the bridges as the strays.
    #[inline(always)]
    pub fn renew_with_bridges(&mut self, outcome: &Outcome<W>, bridges: &Bridges<W>) {
        self.body[MARGIN..][..self.side].copy_from_slice(&bridges.joined.rows);
        self.strays.clone_from(&bridges.ends);
        if outcome.holds_white() {
            self.strays.push(Layout::<W>::HAND as u32);
        }
    }

    /// Moves the groups that hold `seeds` from `rest` to `reached`, and counts their tiles.
    #[inline(never)]
    fn flood(&mut self, row: usize, seeds: Bits<W>) -> usize {
        self.reached.clear();
        self.take_runs(row, seeds);
        let (mut done, mut tiles) = (0, 0);
        while let Some(&(row, runs)) = self.reached.get(done) {
            (done, tiles) = (done + 1, tiles + runs.count());
            self.take_runs(row - 1, runs);
            self.take_runs(row + 1, runs);
        }
        tiles
    }

    #[inline(always)]
    fn take_runs(&mut self, row: usize, seeds: Bits<W>) {
        if (seeds & self.rest[row]).any() {
            let runs = seeds.spread(self.rest[row]);
            self.rest[row] = self.rest[row] ^ runs;
            self.reached.push((row, runs));
        }
    }

    #[inline(always)]
    fn find_largest_group(&mut self, rows: &[Bits<W>]) {
        self.rest[MARGIN..][..self.side].copy_from_slice(rows);
        let (mut unreached, mut fullest) = (0, (0, 0));
        for (row, tiles) in rows.iter().map(|row| row.count()).enumerate() {
            (unreached, fullest) = (unreached + tiles, fullest.max((tiles, row)));
        }
        let mut most = 0;
        self.largest.clear();
        for row in (fullest.1..self.side).chain(0..fullest.1) {
            while let Some(column) = self.rest[MARGIN + row].lowest().filter(|_| unreached > most) {
                let tiles = self.flood(MARGIN + row, Bits::single(column));
                unreached -= tiles;
                if tiles > most {
                    most = tiles;
                    std::mem::swap(&mut self.largest, &mut self.reached);
                }
            }
        }
        self.body.fill(Bits::NONE);
        self.largest.iter().for_each(|&(row, runs)| self.body[row] = self.body[row] | runs);
        for (row, &tiles) in rows.iter().enumerate() {
            self.rest[MARGIN + row] = tiles ^ self.body[MARGIN + row];
        }
    }

    /// Adds to the body each group of two or more tiles that is separated from it by a one-cell
    /// gap. Returns whether any group was added.
    #[inline(always)]
    fn link_groups(&mut self) -> bool {
        let mut has_linked = false;
        for row in MARGIN..MARGIN + self.side {
            let (body, rest) = (&self.body[row - 2..=row + 2], &self.rest[row - 1..=row + 1]);
            let near_body = body[0] | body[4] | (body[1] | body[3] | body[2].beside()).beside();
            let contacts = rest[1] & near_body & (rest[0] | rest[2] | rest[1].beside());
            if contacts.any() {
                has_linked = true;
                contacts.each(|column| {
                    self.strays.push(Layout::<W>::cell(row - MARGIN, column) as u32)
                });
                self.flood(row, contacts);
                self.reached.iter().for_each(|&(row, runs)| self.body[row] = self.body[row] | runs);
            }
        }
        has_linked
    }

    /// Computes each cell's distance to the body: first within each row, and then in one pass down
    /// and one pass up the board.
    #[inline(never)]
    pub fn measure_distances(&mut self) {
        let (side, stride) = (self.side, Layout::<W>::STRIDE);
        for row in 0..side {
            let distances = &mut self.distances[Layout::<W>::cell(row, 0)..][..64 * W];
            let body = self.body[MARGIN + row];
            let Some(first) = body.lowest() else {
                distances.fill(u8::MAX);
                continue;
            };
            let mut last = first;
            (body & !body.down()).each(|run_end| last = run_end);
            for (column, distance) in distances.iter_mut().enumerate() {
                let column = column as i16;
                *distance = (first as i16 - column).max(column - last as i16).clamp(0, 255) as u8;
            }
            let mut gap_start = None;
            (body ^ body.up()).each(|column| match gap_start {
                Some(start) if body.get(column) => {
                    for (index, distance) in distances[start..column].iter_mut().enumerate() {
                        *distance = (index + 1).min(column - start - index).min(255) as u8;
                    }
                }
                _ => gap_start = Some(column),
            });
        }
        let relax = |row: &mut [u8], from: &[u8]| {
            row[..64 * W]
                .iter_mut()
                .zip(&from[..64 * W])
                .for_each(|(own, other)| *own = (*own).min(other.saturating_add(1)));
        };
        let board = &mut self.distances[Layout::<W>::cell(0, 0)..];
        for row in 1..side {
            let (above, below) = board[(row - 1) * stride..].split_at_mut(stride);
            relax(below, above);
        }
        for row in (1..side).rev() {
            let (above, below) = board[(row - 1) * stride..].split_at_mut(stride);
            relax(above, below);
        }
        self.edge_distance = self.min_edge_distance();
        self.distances[Layout::<W>::HAND] = self.edge_distance.saturating_add(1);
    }

    fn min_edge_distance(&self) -> u8 {
        let (last, mut least) = (self.side - 1, u8::MAX);
        for line in 0..self.side {
            for (row, column) in [(line, 0), (line, last), (0, line), (last, line)] {
                least = least.min(self.distances[Layout::<W>::cell(row, column)]);
            }
        }
        least
    }
}

#[test]
fn the_hand_is_one_step_further_from_the_body_than_the_nearest_edge() {
    let is_white = |row, column| (5..9).contains(&row) && (7..12).contains(&column);
    let mut survey = Survey::<1>::new(20);
    survey.renew(&Outcome::new(&crate::black_white::Board::painted(20, is_white)));
    survey.measure_distances();
    assert_eq!(survey.distances[Layout::<1>::HAND], 6);
}
