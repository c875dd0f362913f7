//! A Black and White solver of your own, written on `Game`: a start to improve on.
//!
//!     cargo build --release --example own_solver
//!     gridwright run black-white --seeds 1-10 -- target/release/examples/own_solver
//!
//! It empties the rows from the far side, and packs each white tile that drops out into the
//! nearest row that has room. That always wins, though with many shifts.

use gridwright::black_white::{self, Board, Direction, Game, Shift};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = black_white::read(std::io::stdin())?;
    Ok(black_white::write_answer(std::io::stdout(), board.side(), play(&board).shifts())?)
}

/// Plays a board until it is won.
pub fn play(board: &Board) -> Game {
    let mut game = Game::new(board);
    let mut rows: Vec<usize> = (0..game.side()).collect();
    while !game.is_won() {
        for far in (1..rows.len()).rev() {
            let near = &rows[..far];
            let left = Shift { direction: Direction::Left, line: rows[far] };
            // Try both ways, take each back, and then play the shorter.
            let [to_left, to_right] = [left, left.inverse()].map(|shift| {
                let count = empty_row(&mut game, shift, near);
                (0..count).for_each(|_| _ = game.undo());
                count
            });
            empty_row(&mut game, if to_left <= to_right { left } else { left.inverse() }, near);
        }
        // Too few tiles to fill the first row may leave gaps in it. Packing the other way closes them.
        rows.reverse();
    }
    game
}

/// Repeats `shift` until its row is empty, the `near` rows are full, or the game is won.
/// Returns how many shifts that took.
fn empty_row(game: &mut Game, shift: Shift, near: &[usize]) -> usize {
    let before = game.shifts().len();
    let has = |game: &Game, row, white| (0..game.side()).any(|at| game.is_white(row, at) == white);
    while let Some(&line) = near.iter().find(|&&row| has(game, row, false)) {
        if game.holds_white() {
            game.shift(Shift { direction: Direction::Right, line });
        } else if has(game, shift.line, true) && !game.is_won() {
            game.shift(shift);
        } else {
            break;
        }
    }
    game.shifts().len() - before
}
