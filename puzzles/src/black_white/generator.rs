//! The contest's generator, with the same sequence of random numbers: a white rectangle, shuffled.

use std::ops::RangeInclusive;

use super::java_random::JavaRandom;
use super::{Board, Direction, Shift};

/// The sides of the contest's boards.
pub(super) const CONTEST_SIDES: RangeInclusive<usize> = 20..=100;

/// The board that the contest's tester makes from `seed`.
///
/// ```
/// assert_eq!(gridwright::black_white::generate(2).side(), 74);
/// ```
pub fn generate(seed: u64) -> Board {
    generate_sized(seed, None)
}

/// The same procedure with another side, which must be at least 3 to hold two groups.
pub(super) fn generate_sized(seed: u64, side: Option<usize>) -> Board {
    let mut random = JavaRandom::new(seed);
    let drawn_side =
        CONTEST_SIDES.start() + if seed == 1 { 0 } else { random.below(CONTEST_SIDES.count()) };
    let side = side.unwrap_or(drawn_side);
    loop {
        let mut board = rectangle(side, &mut random);
        // A single white tile can never form two groups. It occurs only on boards smaller than the
        // contest's.
        if board.white.iter().filter(|&&white| white).count() > 1 {
            shuffle(&mut board, &mut random);
            if board.groups().len() > 1 {
                return board;
            }
        }
    }
}

fn rectangle(side: usize, random: &mut JavaRandom) -> Board {
    let is_stripe = random.below(3) == 2;
    loop {
        let mut span = || {
            let start = random.below(side);
            start..start + random.below(side - start) + 1
        };
        let mut rows = span();
        let mut columns = span();
        if is_stripe {
            *(if random.below(2) == 1 { &mut rows } else { &mut columns }) = 0..side;
        }
        let share = (rows.len() * columns.len()) as f64 / side as f64 / side as f64;
        if (0.05..=0.4).contains(&share) {
            return Board::painted(side, |row, column| {
                rows.contains(&row) && columns.contains(&column)
            });
        }
    }
}

fn shuffle(board: &mut Board, random: &mut JavaRandom) {
    let side = board.side;
    let wanted = (side as f64).powf(random.unit() * 0.5 + 1.25) as usize;
    let mut done = 0;
    let mut holds_white = false;
    while done < wanted || holds_white {
        let shift = Shift { direction: Direction::ALL[random.below(4)], line: random.below(side) };
        let white_tiles = shift.cells(side).filter(|&cell| board.white[cell]).count();
        if (1..side).contains(&white_tiles) {
            holds_white = board.shift(shift, holds_white);
            done += 1;
        }
    }
}
