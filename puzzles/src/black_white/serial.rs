//! Boards and solutions under the `serde` feature.

use serde::{Deserialize, Serialize};

use super::{Board, Shift, Solution};
use crate::InputError;
use crate::serial::{require, rows_of, serialise_as};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board")]
struct BoardForm {
    rows: Vec<String>,
}
serialise_as!(Board, BoardForm);

impl BoardForm {
    fn of(board: &Board) -> Self {
        Self { rows: rows_of(board) }
    }

    fn checked(self) -> Result<Board, InputError> {
        let is_white = |row: usize, column| self.rows[row].as_bytes().get(column) == Some(&b'X');
        let board = Board::from_fn(self.rows.len(), is_white)?;
        require(rows_of(&board) == self.rows, "the rows must be a square of X and .")?;
        Ok(board)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Solution")]
struct SolutionForm {
    side: usize,
    shifts: Vec<Shift>,
    lower_bound: usize,
}
serialise_as!(Solution, SolutionForm);

impl SolutionForm {
    fn of(solution: &Solution) -> Self {
        let Solution { side, shifts, lower_bound } = solution.clone();
        Self { side, shifts, lower_bound }
    }

    fn checked(self) -> Result<Solution, InputError> {
        let Self { side, shifts, lower_bound } = self;
        require((1..=Board::MAX_SIDE).contains(&side), "the side must be from 1 to 512")?;
        require(
            shifts.iter().all(|shift| shift.line < side),
            "a shift names a line off the board",
        )?;
        require(lower_bound <= shifts.len(), "the lower bound is above the number of shifts")?;
        Ok(Solution { side, shifts, lower_bound })
    }
}
