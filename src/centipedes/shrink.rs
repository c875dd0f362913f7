//! Simpler versions of a set, for `stress`. Each is smaller in count, length or coordinates.

use super::{Centipede, Set};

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
