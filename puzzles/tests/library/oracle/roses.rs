use std::collections::HashSet;

use gridwright::roses::Garden;

/// Whether each of the four rotations has a rose on this cell.
fn roses_at(garden: &Garden, row: usize, column: usize) -> [usize; 4] {
    let last = garden.side() - 1;
    [(row, column), (column, last - row), (last - row, last - column), (last - column, row)]
        .map(|(r, c)| usize::from(garden.is_rose(r, c)))
}

/// Tries each limit in turn over every reachable cell and four counts, with no bound or dominance.
pub fn fewest_trampled(garden: &Garden) -> usize {
    let side = garden.side();
    let can_leave = |limit: &usize| {
        let mut seen = HashSet::new();
        let mut pending = vec![(side / 2, side / 2, [0; 4])];
        while let Some((row, column, counts)) = pending.pop() {
            for (r, c) in [
                (row + 1, column),
                (row, column + 1),
                (row.wrapping_sub(1), column),
                (row, column.wrapping_sub(1)),
            ] {
                if r >= side || c >= side {
                    return true;
                }
                let here = roses_at(garden, r, c);
                let counts: [usize; 4] =
                    std::array::from_fn(|facing| counts[facing] + here[facing]);
                if counts.iter().all(|count| count <= limit) && seen.insert((r, c, counts)) {
                    pending.push((r, c, counts));
                }
            }
        }
        false
    };
    (0..).find(can_leave).unwrap()
}

/// Walks `UDLR` letters, which must leave the map with the last and no sooner.
pub fn walk(garden: &Garden, letters: &str) -> [usize; 4] {
    let side = garden.side();
    let mut row = side / 2;
    let mut column = side / 2;
    let mut counts = [0; 4];
    for letter in letters.chars() {
        assert!(row < side && column < side, "the route goes on after leaving");
        counts
            .iter_mut()
            .zip(roses_at(garden, row, column))
            .for_each(|(count, here)| *count += here);
        match letter {
            'U' => row = row.wrapping_sub(1),
            'D' => row += 1,
            'L' => column = column.wrapping_sub(1),
            'R' => column += 1,
            other => panic!("{other} is no step"),
        }
    }
    assert!(row >= side || column >= side, "the route ends on the map");
    counts
}
