//! The shortest known answers for the contest's seeds 1-100. Reports and replays compare with
//! them; the solver never looks here.

use super::{Board, Direction, Shift, generate};

/// Each line has a seed, the number of shifts, and the shifts. A shift is a direction letter (`R`,
/// `L`, `D` or `U`) followed by a row or column number.
const TABLE: &str = include_str!("best_known.txt");

pub(super) fn answers() -> impl Iterator<Item = (Board, Vec<Shift>)> {
    TABLE.lines().filter_map(parse_entry).map(|(seed, shifts)| (generate(seed), shifts))
}

fn parse_entry(line: &str) -> Option<(u64, Vec<Shift>)> {
    let mut fields = line.split(' ');
    let seed = fields.next()?.parse().ok()?;
    let count: usize = fields.next()?.parse().ok()?;
    let shifts = fields.map(|field| {
        let (letter, line) = field.split_at_checked(1)?;
        Some(Shift { direction: Direction::ALL["RLDU".find(letter)?], line: line.parse().ok()? })
    });
    Some((seed, shifts.collect::<Option<Vec<Shift>>>().filter(|shifts| shifts.len() == count)?))
}

#[test]
fn every_entry_wins_its_board() {
    let entries: Vec<_> = answers().collect();
    assert_eq!(entries.len(), 100);
    for ((board, shifts), seed) in entries.iter().zip(1..) {
        assert_eq!(*board, generate(seed));
        assert!(super::judge(board, shifts).is_ok(), "seed {seed}");
    }
}
