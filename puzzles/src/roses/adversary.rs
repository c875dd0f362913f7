//! Generates tricky gardens for stress tests, and simplifies a garden on which a solver fails.

use std::ops::Range;

use super::Garden;
use super::generator::{self, JUDGE_SIDE};
use crate::puzzle::shrink::{Edit, clear, parts};
use crate::random::Rng;

pub(super) fn draw(rng: &mut Rng, scale: f64) -> Garden {
    let side = 2 * rng.between(0, (scale * (JUDGE_SIDE / 2) as f64).ceil() as usize) + 1;
    let extreme = rng.pick(&[0.0, 0.1, 1.0]);
    let density = rng.chance(0.15).then_some(extreme);
    generator::Recipe { side: Some(side), density, style: None }.draw(rng)
}

/// Lists the simplifications in this order: crop to the centre, remove rows and columns, and remove
/// roses.
pub(super) fn simpler_gardens(garden: &Garden) -> Vec<Edit<'_, Garden>> {
    let half = garden.side / 2;
    let mut edits: Vec<Edit<Garden>> = Vec::new();
    // The same number of lines is removed on each side of the plinth, so it stays in the centre.
    let mut take_out = |rows: Range<usize>, columns: Range<usize>| {
        edits.push(Box::new(move || Some(without_lines(garden, &rows, &columns))));
    };
    let outer_rings = (1..half).map(|first| first..half + 1);
    for rings in outer_rings.chain(parts(half).map(|part| part.start + 1..part.end + 1)) {
        take_out(rings.clone(), rings);
    }
    // A large garden has too many pairs of a row and a column to try.
    for row in (1..=half).filter(|_| garden.side <= JUDGE_SIDE) {
        for column in (1..=half).filter(|&column| column != row) {
            take_out(row..row + 1, column..column + 1);
        }
    }
    for part in parts(garden.roses.iter().filter(|&&is_rose| is_rose).count()) {
        edits.push(Box::new(move || {
            let mut thinner = garden.clone();
            clear(&mut thinner.roses, &part);
            Some(thinner)
        }));
    }
    edits
}

/// Returns the garden without the given rows and columns. Both ranges are distances from the
/// plinth, and must have the same length.
fn without_lines(garden: &Garden, rows: &Range<usize>, columns: &Range<usize>) -> Garden {
    let [rows, columns]: [Vec<usize>; 2] = [rows, columns].map(|gone| {
        (0..garden.side).filter(|line| !gone.contains(&line.abs_diff(garden.side / 2))).collect()
    });
    Garden::planted(rows.len(), |row, column| garden.is_rose(rows[row], columns[column]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_go_from_both_sides_of_the_plinth() {
        let garden: Garden = "5\nRR...\n....R\nR.P..\n.....\n...R.".parse().unwrap();
        assert_eq!(without_lines(&garden, &(1..2), &(2..3)).to_string(), "3\nR..\n.P.\n..R\n");
    }
}
