//! Guards the search's quality, at fixed steps. Each limit is about a tenth above the most that
//! other seeds give, so only a search that is clearly worse fails.

use gridwright::Options;
use gridwright::black_white::{self, Board};

/// The geometric mean of the shifts.
fn mean_shifts(boards: &[Board], steps: u64) -> f64 {
    let options = Options::new().iterations(steps);
    let lengths = boards.iter().map(|board| black_white::solve(board, &options).shifts().len());
    (lengths.map(|length| (length as f64).ln()).sum::<f64>() / boards.len() as f64).exp()
}

fn drawn(side: usize, paint: fn(usize, usize) -> bool) -> Board {
    Board::from_fn(side, paint).unwrap()
}

#[test]
fn contest_boards_get_short_answers() {
    let boards: Vec<Board> =
        (101..=130).map(black_white::generate).filter(|board| board.side() <= 45).collect();
    let mean = mean_shifts(&boards, 150_000);
    assert!(mean < 27.0, "{mean}");
}

#[test]
fn drawn_boards_get_short_answers() {
    let boards = [
        drawn(40, |_, c| c % 4 == 1),
        drawn(40, |r, c| r % 4 == 1 && c % 4 == 1),
        drawn(40, |r, c| r.max(c) < 12 || r.min(c) >= 28),
        drawn(41, |r, c| r.abs_diff(20).max(c.abs_diff(20)) % 5 == 3),
        drawn(40, |r, c| (r % 13).abs_diff(6).pow(2) + (c % 13).abs_diff(6).pow(2) < 17),
    ];
    let mean = mean_shifts(&boards, 150_000);
    assert!(mean < 88.0, "{mean}");
}

#[test]
fn noise_gets_short_answers() {
    let noise = |percent: usize| {
        let is_white =
            |r: usize, c: usize| (r * r * 31 + c * c * c * 17 + r * c) % 1009 < 10 * percent;
        Board::from_fn(30, is_white).unwrap()
    };
    let mean = mean_shifts(&[5, 15, 30, 45].map(noise), 500_000);
    assert!(mean < 150.0, "{mean}");
}
