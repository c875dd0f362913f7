//! A game, shift by shift.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::json;

use super::generator::CONTEST_SIDES;
use super::{Board, Direction, Game, Shift, best_known, judge};
use crate::puzzle::scene::{Cell, Frame, Guide, HUES, Paint, Panel, Replay, Shape, packed};
use crate::text::{counted, rounded_score};

const GUIDE: Guide = Guide {
    aim: "Join the white tiles into one group, in as few shifts as you can.",
    rules: &[
        "You hold one tile, black at first.",
        "A shift pushes it into one end of a row or column. The line moves by one cell, and you \
         hold the tile that drops off its other end.",
        "You win when the held tile is black and all white tiles are joined through shared sides.",
        "On a board of side N, a win scores 100 * (1 - shifts / N^2), and at least 0. Anything \
         else scores 0.",
    ],
};

const JOINED: Cell = Cell::new(b'X', Shape::Tile, Paint::Plain);

const fn stray(hue: u8) -> Cell {
    Cell::new(b'x', Shape::Tile, Paint::Hue(hue))
}

/// If an answer leaves more stray groups than this, marks on them would hide the board.
const MAX_MARKED_GROUPS: usize = 8;

/// A group's colour follows from its place, so that it lasts from frame to frame. It gives way to
/// that of a group which touches it at a corner, since the two would look joined.
fn free_hue(cells: &[usize], panel: &Panel) -> u8 {
    let side = panel.side;
    let beside = |line: usize| [line.wrapping_sub(1), line + 1].into_iter().filter(|&it| it < side);
    let mut is_taken = [false; HUES];
    for &cell in cells {
        for corner in
            beside(cell / side).flat_map(|row| beside(cell % side).map(move |it| row * side + it))
        {
            if let Paint::Hue(hue) = panel.cells[corner].paint {
                is_taken[usize::from(hue)] = true;
            }
        }
    }
    let usual = cells[0] / side + 2 * (cells[0] % side);
    let mut hues = (0..6).map(|turn| (usual + turn) % 6).chain(6..HUES);
    hues.find(|&hue| !is_taken[hue]).unwrap_or(0) as u8
}

/// How a list of shifts ends.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Won {
        score: f64,
    },
    /// With the row and column of a tile outside the largest group, if there is one.
    Lost {
        stray: Option<(usize, usize)>,
    },
    /// The answer is unreadable from this line on.
    Malformed {
        line: u64,
    },
}

pub(super) struct GameReplay {
    start: Board,
    shifts: Vec<Shift>,
    ending: Ending,
    game: Game,
}

impl GameReplay {
    pub fn new(board: &Board, shifts: Vec<Shift>, ending: Ending) -> Self {
        Self { start: board.clone(), shifts, ending, game: Game::new(board) }
    }

    fn seek(&mut self, step: usize) {
        while self.game.shifts().len() > step {
            self.game.undo();
        }
        for &shift in &self.shifts[self.game.shifts().len()..step] {
            self.game.shift(shift);
        }
    }

    fn stray_tile(&self) -> Option<(usize, usize)> {
        if let Ending::Lost { stray } = self.ending { stray } else { None }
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

impl Replay for GameReplay {
    fn last_step(&self) -> usize {
        self.shifts.len()
    }

    fn frame(&mut self, step: usize) -> Frame {
        self.seek(step);
        let side = self.start.side;
        let is_end = step == self.shifts.len();
        let mut panel = Panel::empty(side);
        panel.focus = self.stray_tile().unwrap_or(panel.focus);
        let groups = self.game.board().cells_by_group();
        let marks_strays =
            is_end && self.stray_tile().is_some() && groups.len() <= MAX_MARKED_GROUPS + 1;
        for (rank, cells) in groups.iter().enumerate() {
            let tile = match rank {
                0 => JOINED,
                _ => Cell { is_lit: marks_strays, ..stray(free_hue(cells, &panel)) },
            };
            cells.iter().for_each(|&cell| panel.cells[cell] = tile);
        }
        let other = groups.get(1).map_or(stray(0), |cells| panel.cells[cells[0]]);
        let mut heading = format!("Shift {step} of {}", self.shifts.len());
        if let Some(&shift) = self.game.shifts().last() {
            heading += &format!(": {}", in_words(shift));
            shift.cells(side).for_each(|cell| panel.cells[cell].is_lit |= !is_end);
        }
        let held = if self.game.holds_white() { "white" } else { "black" };
        let position = format!("{}, holding {held}", counted(groups.len(), "group"));
        let state = match self.ending {
            _ if !is_end => position,
            Ending::Won { score } => format!("Won: score {}", rounded_score(score)),
            Ending::Lost { .. } => format!("Lost: {position}"),
            Ending::Malformed { line } => format!("Malformed on line {line}"),
        };
        let legend = vec![
            (JOINED, "largest group"),
            (Cell { is_lit: false, ..other }, "other groups"),
            (Cell::EMPTY, "black"),
            (Cell::EMPTY.lit(), "just shifted"),
        ];
        let caption = vec![heading, state];
        Frame { verdict: None, caption, event: None, panels: vec![panel], legend, aim: GUIDE.aim }
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn page_data(&self) -> serde_json::Value {
        let numbered = |shifts: &[Shift]| -> Vec<usize> {
            shifts.iter().map(|shift| 4 * shift.line + shift.direction as usize).collect()
        };
        let best_known = best_known_answer(&self.start).map(|shifts| {
            json!({ "shifts": numbered(shifts), "score": judge::score(self.start.side, shifts.len()) })
        });
        // The page shows a losing answer's last step first. Replaying to that step in JavaScript
        // could take seconds, so the final board is included.
        let end = (!matches!(self.ending, Ending::Won { .. })).then(|| {
            let mut game = Game::new(&self.start);
            self.shifts.iter().for_each(|&shift| _ = game.shift(shift));
            json!({ "white": packed(&game.board().white), "holdsWhite": game.holds_white() })
        });
        json!({
            "side": self.start.side,
            "end": end,
            "white": packed(&self.start.white),
            "shifts": numbered(&self.shifts),
            "score": if let Ending::Won { score } = self.ending { Some(score) } else { None },
            "stray": self.stray_tile(),
            "bestKnown": best_known,
        })
    }
}

fn best_known_answer(board: &Board) -> Option<&'static Vec<Shift>> {
    // Generating the 100 boards takes longer than the rest of a page, so it is done only once.
    static ANSWERS: LazyLock<HashMap<Board, Vec<Shift>>> =
        LazyLock::new(|| best_known::answers().collect());
    CONTEST_SIDES.contains(&board.side).then(|| ANSWERS.get(board))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_that_touch_at_a_corner_differ_in_colour() {
        for (board, _) in best_known::answers().take(20) {
            let mut replay = GameReplay::new(&board, Vec::new(), Ending::Lost { stray: None });
            let frame = replay.frame(0);
            let cells = &frame.panels[0].cells;
            for group in board.cells_by_group() {
                for &cell in group.iter().filter(|&&cell| cell + board.side < cells.len()) {
                    let below = [cell + board.side - 1, cell + board.side + 1];
                    let corners =
                        below.into_iter().filter(|it| it / board.side == cell / board.side + 1);
                    let mut others = corners.filter(|it| !group.contains(it) && *it < cells.len());
                    assert!(others.all(|it| cells[it] != cells[cell]), "cell {cell} of\n{board}");
                }
            }
            assert!(cells.contains(&frame.legend[1].0));
        }
    }
}
