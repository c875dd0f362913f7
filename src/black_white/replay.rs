//! A game, shift by shift.

use serde_json::json;

use super::{Board, Direction, Shift, best_known, judge};
use crate::InputError;
use crate::scene::{Cell, Frame, Paint, Panel, Replay, Shape};
use crate::text::counted;

pub(super) struct Game {
    start: Board,
    shifts: Vec<Shift>,
    /// What was wrong with the answer's text after these shifts.
    malformed: Option<InputError>,
    is_ours: bool,
    board: Board,
    holds_white: bool,
    step: usize,
}

impl Game {
    pub fn new(
        board: &Board,
        shifts: Vec<Shift>,
        malformed: Option<InputError>,
        is_ours: bool,
    ) -> Self {
        Self {
            start: board.clone(),
            shifts,
            malformed,
            is_ours,
            board: board.clone(),
            holds_white: false,
            step: 0,
        }
    }

    fn seek(&mut self, step: usize) {
        let onward = self.shifts[self.step.min(step)..step].iter().copied();
        let back =
            self.shifts[step.min(self.step)..self.step].iter().rev().map(|shift| shift.inverse());
        self.holds_white =
            onward.chain(back).fold(self.holds_white, |held, shift| self.board.shift(shift, held));
        self.step = step;
    }
}

pub(super) fn in_words(Shift { direction, line }: Shift) -> String {
    match direction {
        Direction::Right => format!("row {line} right"),
        Direction::Left => format!("row {line} left"),
        Direction::Down => format!("column {line} down"),
        Direction::Up => format!("column {line} up"),
    }
}

impl Replay for Game {
    fn last_step(&self) -> usize {
        self.shifts.len()
    }

    fn frame(&mut self, step: usize) -> Frame {
        self.seek(step);
        let side = self.board.side;
        let mut panel = Panel::empty(side);
        let groups = self.board.cells_by_group();
        for (rank, cells) in groups.iter().enumerate() {
            // A stray's colour follows its place, so that it keeps it from frame to frame.
            let stray =
                Cell::new(b'x', Shape::Tile, Paint::Hue(cells[0] / side + 2 * (cells[0] % side)));
            let tile = if rank == 0 { Cell::new(b'X', Shape::Tile, Paint::Plain) } else { stray };
            cells.iter().for_each(|&cell| panel.cells[cell] = tile);
        }
        let mut heading = format!("Shift {step} of {}", self.shifts.len());
        if let Some(&shift) = self.shifts[..step].last() {
            heading += &format!(": {}", in_words(shift));
            shift.cells(side).for_each(|cell| panel.cells[cell].is_lit = step < self.shifts.len());
        }
        let mut state = format!(
            "{}, holding {}",
            counted(groups.len(), "group"),
            if self.holds_white { "white" } else { "black" }
        );
        if step == self.shifts.len() {
            state = match (&self.malformed, judge(&self.start, &self.shifts)) {
                (Some(error), _) => format!("Malformed on line {}", error.line().unwrap_or(1)),
                (None, Ok(score)) => format!("Won: score {score:.2}"),
                (None, Err(_)) => format!("Lost: {state}"),
            };
        }
        Frame { caption: vec![heading, state], panels: vec![panel] }
    }

    fn page_data(&self) -> serde_json::Value {
        json!({
            "rows": self.start.to_string().lines().skip(1).collect::<Vec<_>>(),
            "shifts": self.shifts.iter().map(|shift| 4 * shift.line + shift.direction as usize).collect::<Vec<_>>(),
            "wins": self.malformed.is_none() && judge(&self.start, &self.shifts).is_ok(),
            "malformed": self.malformed.as_ref().map(InputError::to_string),
            "isOurs": self.is_ours,
            "bestKnown": best_known::answers().find(|(board, _)| *board == self.start).map(|(_, shifts)| shifts.len()),
        })
    }
}
