//! For tiles that are too sparse to be joined where they are. Plans a *comb* (evenly spaced
//! columns, the *teeth*, joined by one row), and carries the tiles onto it.

use super::canvas::{Canvas, Place};
use super::carry::{Planner, Wish, carry};
use super::limit::Limit;
use crate::black_white::{Board, Shift};

/// Each pass spends fewer shifts than this per unit of `Wish::gain`. Even the first limit is
/// high, because every pass must slide the lines again.
const PRICES: [f64; 3] = [3.9, 5.9, 9.0];

/// The fraction of the tiles that form the teeth. The other tiles attach to the sides of the teeth.
const IN_TEETH: f64 = 0.6;

/// Shifts that bring most tiles onto a comb.
pub(super) fn comb(board: &Board, limit: Limit) -> Vec<Shift> {
    let side = board.side;
    let tiles = board.white.iter().filter(|&&white| white).count();
    let teeth = ((IN_TEETH * tiles as f64) as usize / side).clamp(1, side.div_ceil(3));
    let mut is_tooth = vec![false; side];
    (0..teeth).for_each(|tooth| is_tooth[(2 * tooth + 1) * side / (2 * teeth)] = true);
    let back = side / teeth / 2..side - side / teeth / 2;
    let is_comb =
        |row: usize, column: usize| is_tooth[column] || (row == side / 2 && back.contains(&column));
    let mut planner = Comb {
        canvas: Canvas::new(board),
        comb: Board::painted(side, is_comb),
        is_loose: Vec::new(),
        spacing: side / teeth,
    };
    let mut shifts = Vec::new();
    for price in PRICES {
        if limit.is_reached(shifts.len()) {
            break;
        }
        planner.find_loose_tiles();
        let wishes = planner.wishes(price, limit);
        carry(&mut planner, &wishes, price, limit, &mut shifts);
    }
    debug_assert!(board.after(&shifts) == (planner.canvas.board(), false));
    shifts
}

struct Comb {
    canvas: Canvas,
    comb: Board,
    /// For each cell, whether it holds a tile that would not connect even to the completed comb.
    is_loose: Vec<bool>,
    spacing: usize,
}

impl Comb {
    fn index(&self, [row, column]: Place) -> usize {
        row * self.canvas.side + column
    }

    fn is_on_comb(&self, place: Place) -> bool {
        self.comb.white[self.index(place)]
    }

    fn find_loose_tiles(&mut self) {
        let side = self.canvas.side;
        let both = Board::painted(side, |row, column| {
            self.canvas.is_white([row, column]) || self.is_on_comb([row, column])
        });
        self.is_loose = vec![false; side * side];
        for group in both
            .cells_by_group()
            .iter()
            .filter(|group| !group.iter().any(|&cell| self.comb.white[cell]))
        {
            group.iter().for_each(|&cell| self.is_loose[cell] = true);
        }
    }

    /// Whether a tile is off the comb, and can be removed without disconnecting another tile from
    /// it.
    fn is_spare(&self, tile: Place) -> bool {
        let is_held = |cell: usize| {
            !self.comb.white[cell]
                && self.canvas.is_white([cell / self.canvas.side, cell % self.canvas.side])
        };
        let beside = || self.comb.neighbours(self.index(tile));
        let touches_comb = beside().any(|cell| self.comb.white[cell]);
        !self.is_on_comb(tile)
            && beside().filter(|&cell| is_held(cell)).count() + usize::from(touches_comb) <= 1
    }

    fn wishes(&self, price: f64, limit: Limit) -> Vec<Wish> {
        let side = self.canvas.side;
        let within = |centre: usize, reach: usize| {
            (centre.saturating_sub(reach)..side.min(centre + reach + 1))
                .filter(move |&line| line != centre)
        };
        let is_beside_comb: Vec<bool> = (0..side * side)
            .map(|cell| self.comb.neighbours(cell).any(|next| self.comb.white[next]))
            .collect();
        let mut wishes = Vec::new();
        for from in self.canvas.tiles().into_iter().take_while(|_| limit.allows(4 * self.spacing)) {
            let is_loose = self.is_loose[self.index(from)];
            if !is_loose && !self.is_spare(from) {
                continue;
            }
            for row in within(from[0], (price / 2.0) as usize) {
                for to in within(from[1], self.spacing / 2 + 1).map(|column| [row, column]) {
                    let gain = u8::from(is_loose) + u8::from(self.is_on_comb(to));
                    if gain > 0 && is_beside_comb[self.index(to)] && !self.canvas.is_white(to) {
                        wishes.push(Wish { from, to, gain });
                    }
                }
            }
        }
        wishes
    }
}

impl Planner for Comb {
    fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    fn grant(&mut self, Wish { from, to, .. }: Wish) -> bool {
        let index = self.index(from);
        if !std::mem::take(&mut self.is_loose[index]) && !self.is_spare(from) {
            return false;
        }
        // The groups are not needed here, so they are not counted.
        self.canvas.flip_known(from, 0);
        self.canvas.flip_known(to, 0);
        true
    }
}
