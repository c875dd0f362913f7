//! Generates sets. Centipedes placed at random seldom meet, so most are aimed at others.

use super::set::Occupancy;
use super::{Centipede, Direction, Set};
use crate::InputError;
use crate::random::Rng;

/// The contest's limit on the number of centipedes in a set.
pub(super) const JUDGE_CENTIPEDES: usize = 10;
/// The contest's limit on the number of segments in a set.
pub(super) const JUDGE_SEGMENTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Anywhere on the board.
    Random,
    /// All heads start in one small square.
    Crowded,
    /// Each centipede is placed to meet an earlier one: head-on, from behind or from the side.
    Meetings,
}

/// The settings that all the sets share. Everything else is random for each set.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub side: usize,
    pub count: Option<usize>,
    /// The maximum fraction of cells that centipedes occupy.
    pub density: Option<f64>,
    pub style: Option<Style>,
}

/// An endless, repeatable stream of sets within the contest's limits, with many collisions.
///
/// ```
/// let sets: Vec<_> = gridwright::centipedes::generate(7).take(3).collect();
/// assert!(sets.iter().all(|set| set.centipedes().len() <= 10));
/// ```
pub fn generate(seed: u64) -> impl Iterator<Item = Set> {
    let recipe = Recipe { side: Set::CONTEST_SIZE, count: None, density: None, style: None };
    recipe.sets(Rng::new(seed)).into_iter().flatten()
}

impl Recipe {
    pub fn sets(self, mut rng: Rng) -> Result<impl Iterator<Item = Set>, InputError> {
        let mut occupancy = Occupancy::new(self.side)?;
        let cells = self.side * self.side;
        if let Some(count) = self.count {
            super::set::check_count(count as i64).map_err(InputError::new)?;
            if count > cells {
                return Err(InputError::new(format!(
                    "{count} centipedes do not fit on {cells} cells"
                )));
            }
        }
        Ok(std::iter::repeat_with(move || self.draw(&mut occupancy, &mut rng)))
    }

    fn draw(&self, occupancy: &mut Occupancy, rng: &mut Rng) -> Set {
        let side = self.side;
        let cells = side * side;
        // A larger board gets the same density as the contest's board.
        let scale =
            |judged: usize| judged.max(judged * cells / Set::CONTEST_SIZE.pow(2)).min(cells);
        let count = self
            .count
            .unwrap_or_else(|| rng.between(1, scale(JUDGE_CENTIPEDES).min(Set::MAX_CENTIPEDES)));
        let segments =
            self.density.map_or(scale(JUDGE_SEGMENTS), |density| (density * cells as f64) as usize);
        let mut spare = segments.saturating_sub(count);
        let style = self
            .style
            .unwrap_or_else(|| rng.pick(&[Style::Random, Style::Crowded, Style::Meetings]));
        let patch = if style == Style::Crowded {
            (count.isqrt() * rng.between(2, 4)).min(side)
        } else {
            side
        };
        let corner = (rng.between(0, side - patch), rng.between(0, side - patch));

        occupancy.start_set();
        let mut centipedes: Vec<Centipede> = Vec::with_capacity(count);
        let mut misses = 0;
        while centipedes.len() < count {
            let mut centipede =
                Centipede { direction: rng.pick(&Direction::ALL), length: 1, x: 0, y: 0 };
            (centipede.x, centipede.y) = match style {
                _ if misses > 20 => (rng.below(side), rng.below(side)),
                Style::Meetings if !centipedes.is_empty() => {
                    aim(centipede.direction, rng.pick(&centipedes), rng)
                }
                _ => (corner.0 + rng.below(patch), corner.1 + rng.below(patch)),
            };
            let longest = 1 + spare.min(2 * spare / (count - centipedes.len()) + 1).min(side - 1);
            centipede.length = rng.between(1, longest);
            centipede.length =
                centipede.cells().take_while(|&cell| occupancy.is_free(cell)).count();
            if occupancy.lay(&centipede).is_ok() {
                spare -= centipede.length - 1;
                misses = 0;
                centipedes.push(centipede);
            } else {
                misses += 1;
            }
        }
        // The result of a meeting depends on who moves first, so the order of turns is shuffled.
        for last in (1..count).rev() {
            centipedes.swap(last, rng.below(last + 1));
        }
        Set { side, centipedes }
    }
}

/// Returns a start cell from which a head that moves in `direction` is likely to meet `other`.
fn aim(direction: Direction, other: Centipede, rng: &mut Rng) -> (usize, usize) {
    let length = other.length as isize;
    if direction == other.direction {
        return other.cell_ahead(-length - rng.below(2) as isize);
    }
    // The head reaches the path of `other` within one turn of the time when a segment of `other` is
    // on that cell.
    let moves = rng.between(1, 6) as isize;
    let (x, y) = other.cell_ahead(moves + 1 - rng.below(other.length + 2) as isize);
    Centipede { direction, length: 1, x, y }.cell_ahead(-moves)
}
