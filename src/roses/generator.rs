//! Gardens worth testing with.

use super::garden::{Offset, turned};
use super::{Garden, Step};
use crate::random::Rng;

/// The judge's longest side.
pub(super) const JUDGE_SIDE: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Each cell is a rose by chance.
    Random,
    /// Hedges of roses around the corridors of a maze.
    Maze,
    /// Thick with roses, but for a nearly clear path that turns back on itself.
    Winding,
}

/// What is fixed about the gardens; the rest is drawn anew for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Recipe {
    pub side: Option<usize>,
    pub density: Option<f64>,
    pub style: Option<Style>,
}

/// An endless, repeatable stream of gardens within the judge's limits: random, maze-like and winding.
///
/// ```
/// let gardens: Vec<_> = gridwright::roses::generate(7).take(3).collect();
/// assert!(gardens.iter().all(|garden| garden.side() <= 21));
/// ```
pub fn generate(seed: u64) -> impl Iterator<Item = Garden> {
    let mut rng = Rng::new(seed);
    std::iter::repeat_with(move || Recipe::default().draw(&mut rng))
}

impl Recipe {
    pub fn draw(&self, rng: &mut Rng) -> Garden {
        // The larger of two draws: small gardens are needed, but have little to show.
        let half = rng.between(0, JUDGE_SIDE / 2).max(rng.between(0, JUDGE_SIDE / 2));
        let side = self.side.unwrap_or(2 * half + 1);
        let (style, chance) =
            (rng.pick(&[Style::Random, Style::Random, Style::Maze, Style::Winding]), rng.unit());
        let density = |low: f64, high: f64| self.density.unwrap_or(low + chance * (high - low));
        match self.style.unwrap_or(style) {
            Style::Random => Garden::planted(side, |_, _| rng.chance(density(0.3, 0.95))),
            Style::Maze => maze(side, density(0.8, 1.0), rng),
            Style::Winding => winding(side, density(0.8, 1.0), rng),
        }
    }
}

/// Digs a depth-first maze from the plinth; `density` is the share of its hedges that stand.
fn maze(side: usize, density: f64, rng: &mut Rng) -> Garden {
    let mut garden = Garden::planted(side, |_, _| true);
    let mut trail: Vec<Offset> = vec![(0, 0)];
    while let Some(&room) = trail.last() {
        let first = rng.below(4);
        let way_on = (0..4).map(|turn| Step::ALL[(first + turn) % 4]).find_map(|step| {
            let (door, next) = (step.from(room), step.from(step.from(room)));
            let cells = (garden.index(door)?, garden.index(next)?);
            garden.roses[cells.1].then_some((cells, next))
        });
        if let Some(((door, next_cell), next)) = way_on {
            (garden.roses[door], garden.roses[next_cell]) = (false, false);
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    garden.roses.iter_mut().for_each(|rose| *rose &= rng.chance(density));
    garden
}

/// Clears a wandering path in all four rotations, and leaves an odd rose on it.
fn winding(side: usize, density: f64, rng: &mut Rng) -> Garden {
    let mut garden = Garden::planted(side, |_, _| rng.chance(density));
    for offset in wandering_path(&garden, rng) {
        for facing in 0..4 {
            if let Some(cell) = garden.index(turned(offset, facing)) {
                garden.roses[cell] &= rng.chance(0.08);
            }
        }
    }
    garden
}

/// The trail of a depth-first walk to the outside, two cells at a stride, that keeps clear of its
/// own rotations so that they offer no short cut.
fn wandering_path(garden: &Garden, rng: &mut Rng) -> Vec<Offset> {
    let mut taken = vec![false; garden.roses.len()];
    let mut path: Vec<Offset> = vec![(0, 0)];
    while let Some(&room) = path.last() {
        if garden.index(room).is_none() {
            break;
        }
        (0..4)
            .filter_map(|facing| garden.index(turned(room, facing)))
            .for_each(|cell| taken[cell] = true);
        let first = rng.below(4);
        let mut steps = (0..4).map(|turn| Step::ALL[(first + turn) % 4]);
        match steps
            .find(|step| garden.index(step.from(step.from(room))).is_none_or(|cell| !taken[cell]))
        {
            Some(step) => path.extend([step.from(room), step.from(step.from(room))]),
            None => path.truncate(path.len().saturating_sub(2)),
        }
    }
    path
}
