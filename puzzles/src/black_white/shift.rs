//! A shift, and its notation in the contest: the cell from which the held tile enters.

/// Which way a line moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Direction {
    /// A row, written `r -1`.
    Right,
    /// A row, written `r N`.
    Left,
    /// A column, written `-1 c`.
    Down,
    /// A column, written `N c`.
    Up,
}

impl Direction {
    /// Opposites differ in the lowest bit of their index, and axes in the next.
    pub(super) const ALL: [Self; 4] = [Self::Right, Self::Left, Self::Down, Self::Up];
}

/// The move of one row or column by one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shift {
    /// Which way it moves, and so whether it is a row or a column.
    pub direction: Direction,
    /// The row from the top or the column from the left, from 0.
    pub line: usize,
}

impl Shift {
    /// All `4 * side` shifts of a board, line by line.
    ///
    /// ```
    /// assert_eq!(gridwright::black_white::Shift::all(20).count(), 80);
    /// ```
    pub fn all(side: usize) -> impl Iterator<Item = Self> + Clone {
        (0..side).flat_map(|line| Direction::ALL.map(|direction| Self { direction, line }))
    }

    /// The shift whose tile enters from this cell, if the cell lies just outside the board.
    ///
    /// ```
    /// use gridwright::black_white::{Direction, Shift};
    ///
    /// assert_eq!(Shift::from_entry(3, -1, 20), Some(Shift { direction: Direction::Right, line: 3 }));
    /// assert_eq!(Shift::from_entry(-1, -1, 20), None);
    /// ```
    pub fn from_entry(row: i64, column: i64, side: usize) -> Option<Self> {
        let beyond = side as i64;
        let (direction, line) = match (row, column) {
            (_, -1) => (Direction::Right, row),
            (-1, _) => (Direction::Down, column),
            _ if column == beyond => (Direction::Left, row),
            _ if row == beyond => (Direction::Up, column),
            _ => return None,
        };
        (0..beyond).contains(&line).then_some(Self { direction, line: line as usize })
    }

    /// The row and column from which the held tile enters, as the contest writes a shift.
    pub fn entry(self, side: usize) -> (i64, i64) {
        let line = self.line as i64;
        let beyond = side as i64;
        match self.direction {
            Direction::Right => (line, -1),
            Direction::Left => (line, beyond),
            Direction::Down => (-1, line),
            Direction::Up => (beyond, line),
        }
    }

    /// The shift that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { direction: Direction::ALL[self.direction as usize ^ 1], ..self }
    }

    /// The line's cells, as indices into a board, from the end where the held tile enters.
    pub(super) fn cells(self, side: usize) -> impl Iterator<Item = usize> {
        let line = self.line;
        let last = side - 1;
        let (first, stride) = match self.direction {
            Direction::Right => (line * side, 1),
            Direction::Left => (line * side + last, -1),
            Direction::Down => (line, side as isize),
            Direction::Up => (last * side + line, -(side as isize)),
        };
        (0..side as isize).map(move |step| first.wrapping_add_signed(step * stride))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_around_the_board_are_the_entries_of_all_shifts_and_no_others() {
        let around = (-2..6).flat_map(|row| (-2..6).map(move |column| (row, column)));
        assert_eq!(
            around.filter_map(|(row, column)| Shift::from_entry(row, column, 3)).count(),
            12
        );
        for shift in Shift::all(3) {
            let (row, column) = shift.entry(3);
            assert_eq!(Shift::from_entry(row, column, 3), Some(shift));
        }
    }

    #[test]
    fn an_inverse_passes_the_same_cells_backwards() {
        let cells = |shift: Shift| shift.cells(3).collect::<Vec<_>>();
        let down = Shift { direction: Direction::Down, line: 1 };
        let left = Shift { direction: Direction::Left, line: 2 };
        assert_eq!([down, down.inverse()].map(cells), [[1, 4, 7], [7, 4, 1]]);
        assert_eq!([left, left.inverse()].map(cells), [[8, 7, 6], [6, 7, 8]]);
    }
}
