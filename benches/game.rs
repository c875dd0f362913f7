//! What a solver written on `black_white::Game` gets a second, on one thread.
//!
//!     cargo bench --no-default-features --bench game

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridwright::black_white::{self, Game, Shift};

const SIDES: [usize; 3] = [20, 60, 100];
/// The best of these counts, since noise only ever slows a run.
const REPEATS: usize = 10;
const RUN_TIME: Duration = Duration::from_millis(50);

fn main() {
    println!(
        "| seed | N | groups | shift, undo | shift, `is_won`, undo | shift, `group_count`, undo |"
    );
    println!("| ---: | ---: | ---: | ---: | ---: | ---: |");
    for side in SIDES {
        let mut boards = (1..).map(|seed| (seed, black_white::generate(seed)));
        let (seed, board) = boards.find(|(_, board)| board.side() == side).expect("seeds go on");
        let game = &mut Game::new(&board);
        println!(
            "| {seed} | {side} | {} | {:.1} M/s | {:.2} M/s | {:.2} M/s |",
            game.group_count(),
            millions_a_second(game, Game::holds_white),
            millions_a_second(game, Game::is_won),
            millions_a_second(game, Game::group_count),
        );
    }
}

/// Tries every shift in turn, as a greedy solver would: shift, look, undo.
fn millions_a_second<T>(game: &mut Game, look: impl Fn(&Game) -> T) -> f64 {
    let shifts: Vec<Shift> = Shift::all(game.side()).collect();
    let rates = (0..REPEATS).map(|_| {
        let began = Instant::now();
        let mut tried = 0;
        while began.elapsed() < RUN_TIME {
            for &shift in &shifts {
                game.shift(shift);
                black_box(look(black_box(game)));
                game.undo();
            }
            tried += shifts.len();
        }
        tried as f64 / began.elapsed().as_secs_f64() / 1e6
    });
    rates.fold(0.0, f64::max)
}
