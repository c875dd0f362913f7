//! A board as bits. A shift takes a few word operations, and groups are counted from the runs of
//! white tiles in each row.

use super::{Board, Direction, Shift};

const WORD: usize = u64::BITS as usize;

/// The board is cut into vertical strips of 64 columns, so that a column lies in adjacent words.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Tiles {
    side: usize,
    /// Strip by strip, a word for each row. White is 1, and the leftmost column the lowest bit.
    words: Vec<u64>,
}

impl Tiles {
    pub fn of(board: &Board) -> Self {
        let side = board.side;
        let mut words = vec![0; side.div_ceil(WORD) * side];
        for (row, cells) in board.white.chunks(side).enumerate() {
            for (column, &is_white) in cells.iter().enumerate() {
                words[column / WORD * side + row] |= u64::from(is_white) << (column % WORD);
            }
        }
        Self { side, words }
    }

    #[inline]
    pub fn side(&self) -> usize {
        self.side
    }

    /// The cell must exist.
    #[inline]
    pub fn is_white(&self, row: usize, column: usize) -> bool {
        self.words[column / WORD * self.side + row] >> (column % WORD) & 1 == 1
    }

    /// Pushes the held tile in, and returns the tile that drops off. The line must exist.
    #[inline]
    pub fn shift(&mut self, Shift { direction, line }: Shift, held: bool) -> bool {
        let side = self.side;
        let last_bit = (side - 1) % WORD;
        let column = line / WORD * side..(line / WORD + 1) * side;
        match direction {
            Direction::Right => {
                let dropped = self.is_white(line, side - 1);
                let mut carry = u64::from(held);
                for word in self.words[line..].iter_mut().step_by(side) {
                    (*word, carry) = (*word << 1 | carry, *word >> (WORD - 1));
                }
                let last_word = self.words.len() - side + line;
                self.words[last_word] &= u64::MAX >> (WORD - 1 - last_bit);
                dropped
            }
            Direction::Left => {
                let mut carry = u64::from(held) << last_bit;
                let last_word = self.words.len() - side + line;
                for word in self.words[..=last_word].iter_mut().rev().step_by(side) {
                    (*word, carry) = (*word >> 1 | carry, *word << (WORD - 1));
                }
                carry != 0
            }
            Direction::Down => pass_along(self.words[column].iter_mut(), line % WORD, held),
            Direction::Up => pass_along(self.words[column].iter_mut().rev(), line % WORD, held),
        }
    }

    /// Counts the groups by joining each run of white tiles with the runs that it touches above and
    /// to the left.
    pub fn group_count(&self) -> usize {
        let mut runs = DisjointSets::new(self.words.iter().map(|&word| run_count(word)).sum());
        // Runs are numbered in the order of the words.
        let mut first = 0;
        let mut past_left = 0;
        for (strip, words) in self.words.chunks(self.side).enumerate() {
            let mut above = 0;
            let mut first_above = first;
            for (row, &word) in words.iter().enumerate() {
                let mut contacts = run_starts(word & above);
                while contacts != 0 {
                    let up_to_contact = contacts ^ (contacts - 1);
                    runs.join(
                        first_above + run_count(above & up_to_contact) - 1,
                        first + run_count(word & up_to_contact) - 1,
                    );
                    contacts &= contacts - 1;
                }
                if strip > 0 {
                    let left = self.words[(strip - 1) * self.side + row];
                    past_left += run_count(left);
                    if left >> (WORD - 1) & word == 1 {
                        runs.join(past_left - 1, first);
                    }
                }
                above = word;
                first_above = first;
                first += run_count(word);
            }
        }
        runs.count
    }

    /// A lower bound on `group_count` that is much faster to compute: the runs minus the contacts
    /// between runs, because a contact removes at most one group.
    pub fn groups_at_least(&self) -> usize {
        let runs: usize = self.words.iter().map(|&word| run_count(word)).sum();
        let rows = self.words.chunks(self.side).flat_map(|strip| strip.windows(2));
        let upright: usize = rows.map(|pair| run_count(pair[0] & pair[1])).sum();
        let seams = self.words.iter().zip(&self.words[self.side..]);
        let sideways = seams.filter(|&(left, right)| left >> (WORD - 1) & right == 1).count();
        runs.saturating_sub(upright + sideways)
    }
}

/// Moves bit number `bit` of each word to the next word. Returns the bit that leaves the last word.
#[inline]
fn pass_along<'a>(words: impl Iterator<Item = &'a mut u64>, bit: usize, held: bool) -> bool {
    let mask = 1 << bit;
    let mut carry = u64::from(held) << bit;
    for word in words {
        (*word, carry) = (*word & !mask | carry, *word & mask);
    }
    carry != 0
}

/// The lowest bit of each run of ones.
fn run_starts(word: u64) -> u64 {
    word & !(word << 1)
}

fn run_count(word: u64) -> usize {
    run_starts(word).count_ones() as usize
}

/// Union-find with path halving, in which the lower number is the root.
struct DisjointSets {
    parents: Vec<u32>,
    count: usize,
}

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), count }
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other)] = one.min(other) as u32;
        self.count -= usize::from(one != other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_found_at_both_ends_of_a_word() {
        assert_eq!(run_starts(0b0111_0011), 0b0001_0001);
        assert_eq!([0, u64::MAX, 1 << 63 | 1].map(run_count), [0, 1, 2]);
    }

    #[test]
    fn a_hole_lowers_the_quick_bound_but_not_the_count() {
        let tiles = Tiles::of(&Board::from_rows(&["XXX.", "X.X.", "XXX.", "...X"]).unwrap());
        assert_eq!((tiles.groups_at_least(), tiles.group_count()), (1, 2));
    }

    #[test]
    fn a_row_is_one_group_across_the_strips() {
        let tiles = Tiles::of(&Board::painted(130, |row, _| row % 100 == 0));
        assert_eq!((tiles.groups_at_least(), tiles.group_count()), (2, 2));
    }
}
