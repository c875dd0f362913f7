//! Generates gardens in several styles.

use super::garden::turned;
use super::route::Offset;
use super::{Garden, Step};
use crate::random::Rng;

/// The longest side that the contest allows.
pub(super) const JUDGE_SIDE: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "judge"), allow(dead_code))]
pub(super) enum Style {
    /// Each cell has the same probability of a rose.
    Random,
    /// Hedges of roses around the corridors of a maze.
    Maze,
    /// Dense roses, except on a nearly clear, winding path.
    Winding,
    /// Dense in one half, and sparse in the other.
    Halves,
    /// The density rises linearly in a random direction.
    Slope,
    /// Dense in one quarter, and sparse in the other three.
    Quarter,
    /// Dense on one side of a diagonal, and sparse on the other.
    Diagonal,
}

impl Style {
    /// The order must match the names in `Profile::styles`.
    #[cfg(any(feature = "judge", test))]
    pub const ALL: [Self; 7] = [
        Self::Random,
        Self::Maze,
        Self::Winding,
        Self::Halves,
        Self::Slope,
        Self::Quarter,
        Self::Diagonal,
    ];
}

/// The settings that all the gardens share. Everything else is random for each garden.
#[derive(Clone, Copy, Default)]
pub(super) struct Recipe {
    pub side: Option<usize>,
    pub density: Option<f64>,
    pub style: Option<Style>,
}

/// An endless, repeatable stream of gardens within the contest's limits, in the styles random, maze
/// and winding.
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
        // Taking the larger of two draws favours large gardens, which test more than small ones.
        let half = rng.between(0, JUDGE_SIDE / 2).max(rng.between(0, JUDGE_SIDE / 2));
        let side = self.side.unwrap_or(2 * half + 1);
        // Adding the other styles to this list would change the gardens that each seed generates.
        let style = rng.pick(&[Style::Random, Style::Random, Style::Maze, Style::Winding]);
        let chance = rng.unit();
        let density = |low: f64, high: f64| self.density.unwrap_or(low + chance * (high - low));
        match self.style.unwrap_or(style) {
            Style::Random => Garden::planted(side, |_, _| rng.chance(density(0.3, 0.95))),
            Style::Maze => maze(side, density(0.8, 1.0), rng),
            Style::Winding => winding(side, density(0.8, 1.0), rng),
            Style::Halves => uneven(side, density(0.5, 1.0), rng, |(down, _)| f64::from(down < 0)),
            Style::Slope => {
                let thickness = slope(side, rng);
                uneven(side, density(0.5, 1.0), rng, thickness)
            }
            Style::Quarter => uneven(side, density(0.5, 1.0), rng, |(down, right)| {
                f64::from(down < 0 && right >= 0)
            }),
            Style::Diagonal => {
                uneven(side, density(0.5, 1.0), rng, |(down, right)| f64::from(down < right))
            }
        }
    }
}

/// Plants roses at random. The probability of a rose is `density` where `thickness` is 1, and at
/// most half of `density` where `thickness` is 0. The pattern is rotated at random.
fn uneven(side: usize, density: f64, rng: &mut Rng, thickness: impl Fn(Offset) -> f64) -> Garden {
    let thin = density * rng.unit() / 2.0;
    let facing = rng.below(4);
    let half = (side / 2) as isize;
    Garden::planted(side, |row, column| {
        let offset = turned((row as isize - half, column as isize - half), facing);
        rng.chance(thin + (density - thin) * thickness(offset))
    })
}

/// Returns a `thickness` for `uneven` that rises from about 0 in one corner to about 1 in the
/// opposite corner, at a random angle.
fn slope(side: usize, rng: &mut Rng) -> impl Fn(Offset) -> f64 + use<> {
    let tilt = rng.unit();
    move |(down, right)| 0.5 + (tilt * down as f64 + (1.0 - tilt) * right as f64) / side as f64
}

/// Builds a maze by depth-first search from the plinth. Each wall cell then keeps its rose with
/// probability `density`.
fn maze(side: usize, density: f64, rng: &mut Rng) -> Garden {
    let mut garden = Garden::planted(side, |_, _| true);
    let mut trail: Vec<Offset> = vec![(0, 0)];
    while let Some(&room) = trail.last() {
        let first = rng.below(4);
        let way_on = (0..4).map(|turn| Step::ALL[(first + turn) % 4]).find_map(|step| {
            let door = step.from(room);
            let next = step.from(door);
            let cells = (garden.index(door)?, garden.index(next)?);
            garden.roses[cells.1].then_some((cells, next))
        });
        if let Some(((door, next_cell), next)) = way_on {
            garden.roses[door] = false;
            garden.roses[next_cell] = false;
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    garden.roses.iter_mut().for_each(|rose| *rose &= rng.chance(density));
    garden
}

/// Clears a wandering path in all four rotations, and leaves a few roses on it.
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

/// Returns the path of a depth-first walk to the outside, two cells at a time. The path avoids its
/// own rotations, because crossing one would create a short cut.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The fraction of cells with a rose in each quarter of a garden, in ascending order.
    fn quarters(style: Style, seed: u64) -> [f64; 4] {
        let recipe = Recipe { side: Some(101), density: Some(1.0), style: Some(style) };
        let garden = recipe.draw(&mut Rng::new(seed));
        let mut shares = [(0, 0), (0, 51), (51, 0), (51, 51)].map(|(top, left)| {
            let roses = (0..2500).filter(|at| garden.is_rose(top + at / 50, left + at % 50));
            roses.count() as f64 / 2500.0
        });
        shares.sort_by(f64::total_cmp);
        shares
    }

    #[test]
    fn the_uneven_styles_have_their_shapes() {
        for seed in 0..5 {
            let is_thick = |style| quarters(style, seed).map(|share| share == 1.0);
            assert_eq!(is_thick(Style::Halves), [false, false, true, true]);
            assert_eq!(is_thick(Style::Quarter), [false, false, false, true]);
            assert_eq!(is_thick(Style::Diagonal), [false, false, false, true]);
            let [thin, middle, ..] = quarters(Style::Diagonal, seed);
            assert!(middle > thin + 0.2);
            let [thin, .., thick] = quarters(Style::Slope, seed);
            assert!(thin + 0.2 < thick && thick < 0.95);
        }
    }
}
