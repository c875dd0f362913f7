//! Centipedes, and the rules for placing them on a board.

use std::fmt;

use crate::InputError;

/// Where a centipede marches. (0, 0) is the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Direction {
    /// Raises y.
    Up,
    /// Raises x.
    Right,
    /// Lowers y.
    Down,
    /// Lowers x.
    Left,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `U`, `R`, `D` or `L`.
    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    /// What one move adds to x and y.
    pub(super) fn delta(self) -> (isize, isize) {
        [(0, 1), (1, 0), (0, -1), (-1, 0)][self as usize]
    }
}

/// A straight centipede as it starts. Its body trails behind its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Centipede {
    /// Where it marches.
    pub direction: Direction,
    /// Its number of segments.
    pub length: usize,
    /// The column of its head.
    pub x: usize,
    /// The row of its head, from the bottom.
    pub y: usize,
}

impl Centipede {
    /// The cell that lies `moves` ahead of the head, or behind it if `moves` is negative. A
    /// negative coordinate wraps around to a huge one, which is off the board too.
    pub(super) fn cell_ahead(&self, moves: isize) -> (usize, usize) {
        let (dx, dy) = self.direction.delta();
        (self.x.wrapping_add_signed(dx * moves), self.y.wrapping_add_signed(dy * moves))
    }

    /// Its cells, head first.
    pub(super) fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.length as isize).map(move |behind| self.cell_ahead(-behind))
    }
}

/// The centipedes of one case, all on their board and none overlapping.
///
/// `FromStr` and `Display` use the contest's input format. `FromStr` assumes the contest's 30 x 30
/// board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    pub(super) side: usize,
    pub(super) centipedes: Vec<Centipede>,
}

impl Set {
    /// The side of the judge's board.
    pub const CONTEST_SIZE: usize = 30;
    /// The longest side that is accepted.
    pub const MAX_SIZE: usize = 1000;
    /// The maximum number of centipedes in a set.
    pub const MAX_CENTIPEDES: usize = 10_000;

    /// Places `centipedes` on a board with the given side. They take their turns in the order of
    /// the list.
    ///
    /// # Errors
    /// The side or the number of centipedes is 0 or above its maximum. Or a centipede has length 0,
    /// is not fully on the board, or overlaps another.
    pub fn new(side: usize, centipedes: Vec<Centipede>) -> Result<Self, InputError> {
        let mut occupancy = Occupancy::new(side)?;
        check_count(centipedes.len() as i64).map_err(InputError::new)?;
        for (number, centipede) in centipedes.iter().enumerate() {
            occupancy
                .lay(centipede)
                .map_err(|cause| InputError::new(format!("centipede {number}: {cause}")))?;
        }
        Ok(Self { side, centipedes })
    }

    /// The side of the board.
    pub fn size(&self) -> usize {
        self.side
    }

    /// The centipedes, in the order of their turns.
    pub fn centipedes(&self) -> &[Centipede] {
        &self.centipedes
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.centipedes.len())?;
        for Centipede { direction, length, x, y } in &self.centipedes {
            writeln!(f, "{} {length} {x} {y}", direction.letter())?;
        }
        Ok(())
    }
}

pub(super) fn check_count(count: i64) -> Result<usize, &'static str> {
    match count {
        ..=0 => Err("the number of centipedes must be positive"),
        _ if count > Set::MAX_CENTIPEDES as i64 => {
            Err("the number of centipedes is past the limit of 10,000")
        }
        _ => Ok(count as usize),
    }
}

/// Checks that centipedes fit and do not overlap. It need not be cleared between sets.
pub(super) struct Occupancy {
    side: usize,
    /// The serial number of the last centipede laid on each cell.
    owners: Vec<u64>,
    first_of_set: u64,
    next_serial: u64,
}

impl Occupancy {
    pub fn new(side: usize) -> Result<Self, InputError> {
        match side {
            0 => Err(InputError::new("the size must be positive")),
            1..=Set::MAX_SIZE => {
                Ok(Self { side, owners: vec![0; side * side], first_of_set: 1, next_serial: 1 })
            }
            _ => Err(InputError::new("the size is past the limit of 1,000")),
        }
    }

    pub fn start_set(&mut self) {
        self.first_of_set = self.next_serial;
    }

    /// Places the next centipede of the set, or says why it does not fit. If it overlaps another
    /// centipede, its cells from the head up to the overlap stay occupied.
    pub fn lay(&mut self, centipede: &Centipede) -> Result<(), String> {
        let side = self.side;
        let is_off = |(x, y): (usize, usize)| x >= side || y >= side;
        if centipede.length == 0 {
            return Err("the length must be at least 1".into());
        }
        if is_off((centipede.x, centipede.y)) {
            return Err(format!("the head lies off the board, which is {side} x {side}"));
        }
        if centipede.length > side || is_off(centipede.cell_ahead(1 - centipede.length as isize)) {
            return Err(format!("the tail lies off the board, which is {side} x {side}"));
        }
        let (dx, dy) = centipede.direction.delta();
        let stride = dy * side as isize + dx;
        let mut cell = centipede.y * side + centipede.x;
        for _ in 0..centipede.length {
            if let Some(other) = self.owners[cell].checked_sub(self.first_of_set) {
                return Err(format!(
                    "overlaps centipede {other} at ({}, {})",
                    cell % side,
                    cell / side
                ));
            }
            self.owners[cell] = self.next_serial;
            cell = cell.wrapping_add_signed(-stride);
        }
        self.next_serial += 1;
        Ok(())
    }

    /// Skips the number of a centipede that could not be placed, so that later messages name the
    /// right centipedes.
    #[cfg(feature = "judge")]
    pub fn skip(&mut self) {
        self.next_serial += 1;
    }

    pub fn is_free(&self, (x, y): (usize, usize)) -> bool {
        x < self.side && y < self.side && self.owners[y * self.side + x] < self.first_of_set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UPWARD: Centipede = Centipede { direction: Direction::Up, length: 2, x: 0, y: 1 };

    #[test]
    fn the_body_trails_behind_the_head() {
        assert!(UPWARD.cells().eq([(0, 1), (0, 0)]));
        assert_eq!([2, -2].map(|moves| UPWARD.cell_ahead(moves)), [(0, 3), (0, usize::MAX)]);
    }

    #[test]
    fn a_floor_forgets_earlier_sets_and_numbers_each_from_zero() {
        let mut occupancy = Occupancy::new(2).unwrap();
        for _ in 0..2 {
            occupancy.start_set();
            assert!(occupancy.is_free((0, 0)) && !occupancy.is_free((2, 0)));
            assert_eq!(occupancy.lay(&UPWARD), Ok(()));
            assert_eq!(occupancy.lay(&UPWARD), Err("overlaps centipede 0 at (0, 1)".into()));
        }
    }
}
