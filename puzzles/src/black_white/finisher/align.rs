//! Slides every row to where it best touches the row above, so that one shift helps all tiles of
//! its row. On a regular pattern, this turns thousands of groups into a few long ones.
//!
//! The rows' offsets are exactly optimal for the Euler number (groups minus holes), which is a sum
//! over pairs of adjacent rows. A row may have no tiles in the row above to touch, so the columns
//! are first slid by a pattern of offsets, a *shear*. A few dozen shears are tried.

use super::limit::Limit;
use crate::black_white::bitboard::bits::Bits;
use crate::black_white::{Board, Direction, Shift};

type Row = Bits<{ Board::MAX_SIDE / 64 }>;

/// The maximum distance that a row is slid, in cells.
const REACH: usize = 8;
/// The estimated shifts needed later to join one remaining group.
const GROUP_COST: i32 = 3;
/// The estimated extra shifts for a tile that is pushed off the board.
const DROP_COST: i32 = 4;

pub(super) fn align(board: &Board, limit: Limit) -> Vec<Shift> {
    let mirrored = Board::painted(board.side, |row, column| board.is_white(column, row));
    let mut best = (i32::MAX, Vec::new());
    let lines = [rows_of(board), rows_of(&mirrored)];
    for axis in 0..2 {
        let rows = &lines[axis];
        let columns = &lines[1 - axis];
        for shear in shears(columns).take_while(|_| limit.allows(300 * board.side)) {
            let shear_cost: i32 = columns
                .iter()
                .zip(&shear)
                .map(|(&column, &by)| slide_cost(column, by, board.side))
                .sum();
            let (cost, offsets) = best_offsets(&sheared(rows, &shear));
            if shear_cost + cost < best.0 {
                best = (
                    shear_cost + cost,
                    slides(&shear, 1 - axis).chain(slides(&offsets, axis)).collect(),
                );
            }
        }
    }
    best.1
}

fn rows_of(board: &Board) -> Vec<Row> {
    let row = |tiles: &[bool]| {
        let mut row = Row::NONE;
        (0..board.side).filter(|&column| tiles[column]).for_each(|column| row.toggle(column));
        row
    };
    board.white.chunks(board.side).map(row).collect()
}

/// The patterns of column offsets to try: all zero, and then sawtooth patterns over the non-empty
/// columns. In half of the patterns, adjacent identical columns move together.
fn shears(columns: &[Row]) -> impl Iterator<Item = Vec<isize>> {
    let sawtooth = move |in_bands: bool, period: isize, step: isize| {
        let mut rank = -1;
        let offset = |index: usize| {
            if !columns[index].any() {
                return 0;
            }
            rank += isize::from(!(in_bands && index > 0 && columns[index] == columns[index - 1]));
            (rank % period - (period - 1) / 2) * step
        };
        (0..columns.len()).map(offset).collect()
    };
    let sawteeth = [true, false].into_iter().flat_map(move |in_bands| {
        (2..=5).flat_map(move |period| {
            [1, -1, 2, -2, 3, -3].map(|step| sawtooth(in_bands, period, step))
        })
    });
    std::iter::once(vec![0; columns.len()]).chain(sawteeth)
}

fn sheared(rows: &[Row], shear: &[isize]) -> Vec<Row> {
    let mut moved = vec![Row::NONE; rows.len()];
    for by in -(REACH as isize)..=REACH as isize {
        let mut columns = Row::NONE;
        (0..rows.len())
            .filter(|&column| shear[column] == by)
            .for_each(|column| columns.toggle(column));
        for (index, &row) in rows.iter().enumerate() {
            if let Some(to) = moved.get_mut(index.wrapping_add_signed(by)) {
                *to = *to | (row & columns);
            }
        }
    }
    moved
}

fn slide_cost(line: Row, by: isize, side: usize) -> i32 {
    let count = by.unsigned_abs().min(side);
    let dropped =
        (0..count).filter(|&index| line.get(if by < 0 { index } else { side - 1 - index }));
    // A dropped tile is a group too, which the Euler number no longer sees.
    count as i32 + (DROP_COST + GROUP_COST) * dropped.count() as i32
}

fn runs(row: Row) -> i32 {
    (row & !row.up()).count() as i32
}

/// Chooses each row's offset by dynamic programming. Returns the total cost of the shifts and the
/// remaining groups, and the offsets.
fn best_offsets(rows: &[Row]) -> (i32, Vec<isize>) {
    const CHOICES: usize = 2 * REACH + 1;
    let offset = |choice: usize| choice as isize - REACH as isize;
    let mut costs = [0; CHOICES];
    let mut choices_above = Vec::new();
    let mut above = Row::NONE;
    for &row in rows {
        // The contacts with the row above, indexed by this row's relative offset to the right, plus
        // `2 * REACH`.
        let mut contacts = [0; 2 * CHOICES - 1];
        let mut slid = [row, above];
        for distance in 0..CHOICES {
            contacts[2 * REACH - distance] = runs(slid[0] & above);
            contacts[2 * REACH + distance] = runs(slid[1] & row);
            slid = slid.map(Row::down);
        }
        let best_above: [(i32, usize); CHOICES] = std::array::from_fn(|own| {
            let total = |other: usize| {
                (costs[other] - GROUP_COST * contacts[2 * REACH + own - other], other)
            };
            (0..CHOICES).map(total).fold((i32::MAX, 0), Ord::min)
        });
        let unjoined = GROUP_COST * runs(row);
        costs = std::array::from_fn(|own| {
            best_above[own].0 + unjoined + slide_cost(row, offset(own), rows.len())
        });
        choices_above.push(best_above.map(|(_, choice)| choice));
        above = row;
    }
    let (cost, mut choice) = costs.into_iter().zip(0..).fold((i32::MAX, 0), Ord::min);
    let mut offsets = vec![0; rows.len()];
    for (index, above) in choices_above.iter().enumerate().rev() {
        offsets[index] = offset(choice);
        choice = above[choice];
    }
    (cost, offsets)
}

fn slides(offsets: &[isize], axis: usize) -> impl Iterator<Item = Shift> {
    offsets.iter().enumerate().flat_map(move |(line, &by)| {
        let direction = Direction::ALL[2 * axis + usize::from(by < 0)];
        std::iter::repeat_n(Shift { direction, line }, by.unsigned_abs())
    })
}
