//! Generates tricky sets for stress tests, and simplifies a set on which a solver fails.

use super::generator::{JUDGE_CENTIPEDES, Recipe};
use super::{Centipede, Set};
use crate::puzzle::shrink::{Edit, parts};
use crate::random::Rng;

/// `side` must be from 1 to `Set::MAX_SIZE`.
pub(super) fn draw(rng: &mut Rng, scale: f64, side: usize) -> Set {
    let most = 2 + (scale * (JUDGE_CENTIPEDES - 2) as f64) as usize;
    let count = Some(rng.between(1, most.min(side * side)));
    let recipe = Recipe { side, count, density: None, style: None };
    let set = recipe.sets(Rng::new(rng.bits())).ok().and_then(|mut sets| sets.next());
    set.expect("the centipedes fit on the board")
}

/// Lists the simplifications in this order: remove centipedes, shorten one at either end, and move
/// all of them towards the origin.
pub(super) fn simpler_sets(set: &Set) -> Vec<Edit<'_, Set>> {
    let all = set.centipedes();
    let laid = |centipedes| Set::new(set.size(), centipedes).ok();
    let mut edits: Vec<Edit<Set>> = Vec::new();
    for part in parts(all.len()) {
        edits.push(Box::new(move || laid([&all[..part.start], &all[part.end..]].concat())));
    }
    for (index, &centipede) in all.iter().enumerate() {
        for shorter in shortened(centipede) {
            edits.push(Box::new(move || {
                laid([&all[..index], &[shorter], &all[index + 1..]].concat())
            }));
        }
    }
    let cells = || all.iter().flat_map(|centipede| centipede.cells());
    let left = cells().map(|(x, _)| x).min().unwrap_or(0);
    let bottom = cells().map(|(_, y)| y).min().unwrap_or(0);
    for (dx, dy) in [(left, 0), (0, bottom)].into_iter().filter(|&slide| slide != (0, 0)) {
        let slid = move |&one: &Centipede| Centipede { x: one.x - dx, y: one.y - dy, ..one };
        edits.push(Box::new(move || laid(all.iter().map(slid).collect())));
    }
    edits
}

/// Lists shorter versions of a centipede, cut at the tail or the head. The largest cut comes first.
fn shortened(centipede: Centipede) -> impl Iterator<Item = Centipede> {
    let mut cuts = vec![centipede.length - 1, centipede.length / 2, 1];
    cuts.retain(|cut| (1..centipede.length).contains(cut));
    cuts.dedup();
    cuts.into_iter().flat_map(move |cut| {
        let shorter = Centipede { length: centipede.length - cut, ..centipede };
        let (x, y) = centipede.cell_ahead(-(cut as isize));
        [shorter, Centipede { x, y, ..shorter }]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::centipedes::Direction;

    #[test]
    fn a_centipede_is_cut_at_either_end_but_never_to_nothing() {
        let of = |length, x| Centipede { direction: Direction::Right, length, x, y: 0 };
        assert_eq!(shortened(of(1, 5)).count(), 0);
        assert!(shortened(of(3, 5)).eq([of(1, 5), of(1, 3), of(2, 5), of(2, 4)]));
    }
}
