use std::collections::{HashSet, VecDeque};

use gridwright::black_white::Board;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    tiles: Vec<Vec<bool>>,
    held: bool,
}

impl State {
    pub fn of(board: &Board) -> Self {
        let row = |row| (0..board.side()).map(|column| board.is_white(row, column)).collect();
        Self { tiles: (0..board.side()).map(row).collect(), held: false }
    }

    /// Walks in from the entry cell, swapping the held tile with each tile on the way.
    pub fn shift(&mut self, (mut row, mut column): (i64, i64)) {
        let side = self.tiles.len() as i64;
        let inward = |place| i64::from(place == -1) - i64::from(place == side);
        let down = inward(row);
        let right = inward(column);
        for _ in 0..side {
            (row, column) = (row + down, column + right);
            std::mem::swap(&mut self.held, &mut self.tiles[row as usize][column as usize]);
        }
    }

    pub fn board(&self) -> Board {
        Board::from_fn(self.tiles.len(), |row, column| self.tiles[row][column]).unwrap()
    }

    pub fn holds_white(&self) -> bool {
        self.held
    }

    pub fn group_count(&self) -> usize {
        let side = self.tiles.len();
        let mut tiles = self.tiles.clone();
        let mut count = 0;
        for first in (0..side * side).map(|i| (i / side, i % side)) {
            count += usize::from(tiles[first.0][first.1]);
            let mut pending = vec![first];
            while let Some((r, c)) = pending.pop() {
                if r < side && c < side && std::mem::take(&mut tiles[r][c]) {
                    pending.extend([
                        (r + 1, c),
                        (r, c + 1),
                        (r.wrapping_sub(1), c),
                        (r, c.wrapping_sub(1)),
                    ]);
                }
            }
        }
        count
    }

    pub fn is_won(&self) -> bool {
        !self.held && self.group_count() <= 1
    }
}

pub fn fewest_shifts(board: &Board) -> usize {
    let side = board.side() as i64;
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(State::of(board), 0)]);
    while let Some((state, shifts)) = queue.pop_front() {
        if state.is_won() {
            return shifts;
        }
        for entry in (0..side).flat_map(|line| [(line, -1), (line, side), (-1, line), (side, line)])
        {
            let mut next = state.clone();
            next.shift(entry);
            if seen.insert(next.clone()) {
                queue.push_back((next, shifts + 1));
            }
        }
    }
    panic!("every board can be won");
}
