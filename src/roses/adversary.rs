//! Gardens that are meant to trip solvers, and simpler ones to shrink a failure to.

use super::Garden;
use super::generator::{self, JUDGE_SIDE};
use crate::random::Rng;

pub(super) fn draw(rng: &mut Rng, scale: f64) -> Garden {
    let side = 2 * rng.between(0, (scale * (JUDGE_SIDE / 2) as f64).ceil() as usize) + 1;
    let extreme = rng.pick(&[0.0, 0.1, 1.0]);
    let density = rng.chance(0.15).then_some(extreme);
    generator::Recipe { side: Some(side), density, style: None }.draw(rng)
}

pub(super) fn simpler_gardens(garden: &Garden) -> Vec<Garden> {
    let (side, half) = (garden.side, garden.side / 2);
    // Taking out the rows and columns at one distance from the plinth keeps it in the centre.
    let without_ring = |ring: usize| {
        let kept: Vec<usize> = (0..side).filter(|line| line.abs_diff(half) != ring).collect();
        Garden::planted(side - 2, |row, column| garden.is_rose(kept[row], kept[column]))
    };
    let centres = (0..half.saturating_sub(1)).map(|reach| {
        Garden::planted(2 * reach + 1, |row, column| {
            garden.is_rose(row + half - reach, column + half - reach)
        })
    });
    let mut simpler: Vec<Garden> = centres.chain((1..=half).rev().map(without_ring)).collect();
    let roses: Vec<usize> = (0..side * side).filter(|&cell| garden.roses[cell]).collect();
    for picked in [32, 8, 1].into_iter().flat_map(|count| roses.chunks_exact(count)) {
        let mut thinner = garden.clone();
        picked.iter().for_each(|&cell| thinner.roses[cell] = false);
        simpler.push(thinner);
    }
    simpler
}
