//! Sets that are meant to trip solvers, and simpler ones to shrink a failure to.

use super::generator::{self, JUDGE_CENTIPEDES};
use super::{Centipede, Set};
use crate::random::Rng;

pub(super) fn simpler_sets(set: &Set) -> Vec<Set> {
    let all = &set.centipedes;
    let mut lists: Vec<Vec<Centipede>> = Vec::new();
    for index in 0..all.len() {
        lists.push([&all[..index], &all[index + 1..]].concat());
    }
    for (index, &centipede) in all.iter().enumerate() {
        for cut in
            [centipede.length - 1, centipede.length / 2, 1].into_iter().filter(|&cut| cut > 0)
        {
            let shorter = Centipede { length: centipede.length - cut, ..centipede };
            let (x, y) = centipede.cell_ahead(-(cut as isize));
            for changed in [shorter, Centipede { x, y, ..shorter }] {
                let mut list = all.clone();
                list[index] = changed;
                lists.push(list);
            }
        }
    }
    let lowest = |axis: fn((usize, usize)) -> usize| {
        all.iter().flat_map(|c| c.cells()).map(axis).min().unwrap_or(0)
    };
    let (left, bottom) = (lowest(|cell| cell.0), lowest(|cell| cell.1));
    for (dx, dy) in [(left, 0), (0, bottom)].into_iter().filter(|&slide| slide != (0, 0)) {
        lists.push(all.iter().map(|&c| Centipede { x: c.x - dx, y: c.y - dy, ..c }).collect());
    }
    lists.dedup();
    lists.into_iter().filter_map(|list| Set::new(set.size, list).ok()).collect()
}

pub(super) fn draw(rng: &mut Rng, scale: f64) -> Set {
    let count = Some(rng.between(1, 2 + (scale * (JUDGE_CENTIPEDES - 2) as f64) as usize));
    let recipe = generator::Recipe { size: Set::CONTEST_SIZE, count, density: None, style: None };
    let set = recipe.sets(Rng::new(rng.bits())).ok().and_then(|mut sets| sets.next());
    set.expect("the judge's limits make a valid recipe")
}
