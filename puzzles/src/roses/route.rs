//! A route out of the garden, and what it costs.

use std::fmt;

/// A position relative to the plinth, as (rows down, columns to the right).
pub(super) type Offset = (isize, isize);

/// One step, on the map as printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Towards the first row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
}

impl Step {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `U`, `R`, `D` or `L`.
    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    pub(super) fn from(self, (down, right): Offset) -> Offset {
        match self {
            Self::Up => (down - 1, right),
            Self::Right => (down, right + 1),
            Self::Down => (down + 1, right),
            Self::Left => (down, right - 1),
        }
    }
}

/// A route that starts on the plinth and ends off the map. `Display` writes the contest's answer
/// line, with the route's cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub(super) steps: Vec<Step>,
    pub(super) by_facing: [usize; 4],
}

impl Route {
    /// The steps, the last of which leaves the map.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The steps as the letters `UDLR`.
    pub fn letters(&self) -> String {
        self.steps.iter().map(|step| step.letter()).collect()
    }

    /// The number of roses trampled in each facing: up, right, down and left. "Up" is the route as
    /// written, and each later facing rotates it another quarter turn clockwise about the plinth.
    pub fn by_facing(&self) -> [usize; 4] {
        self.by_facing
    }

    /// The roses trampled in the worst facing.
    pub fn trampled(&self) -> usize {
        self.by_facing.into_iter().fold(0, usize::max)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "At most {} rose(s) trampled.", self.trampled())
    }
}
