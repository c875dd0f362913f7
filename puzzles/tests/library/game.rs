use gridwright::black_white::{self, Board, Direction, Game, Shift};
use proptest::prelude::*;

use crate::oracle::black_white::State;
use crate::seeded;

#[path = "../../../examples/own_solver.rs"]
#[expect(dead_code, reason = "the example's main is not called")]
mod own_solver;

fn boards(sides: impl Strategy<Value = usize>) -> impl Strategy<Value = Board> {
    (sides, 0.0..1.0f64, any::<u64>()).prop_map(|(side, density, mut state)| {
        let is_white = |_, _| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            f64::from((state >> 32) as u32) < density * f64::from(u32::MAX)
        };
        Board::from_fn(side, is_white).unwrap()
    })
}

/// Small sides, and those around the ends of a word.
fn sides() -> impl Strategy<Value = usize> {
    prop_oneof![4 => 1..9usize, 1 => 63..67usize, 1 => 127..131usize]
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_game_follows_the_oracle_forwards_and_backwards(
        board in boards(sides()),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..24),
    ) {
        let all: Vec<Shift> = Shift::all(board.side()).collect();
        let shifts: Vec<Shift> = picks.iter().map(|pick| *pick.get(&all)).collect();
        let mut game = Game::new(&board);
        let mut state = State::of(&board);
        let mut earlier = Vec::new();
        for &shift in &shifts {
            earlier.push(game.clone());
            prop_assert!(game.shift(shift));
            state.shift(shift.entry(board.side()));
            prop_assert_eq!(game.board(), state.board());
            prop_assert_eq!(game.holds_white(), state.holds_white());
            prop_assert_eq!(game.group_count(), state.group_count());
            prop_assert_eq!(game.is_won(), state.is_won());
        }
        prop_assert_eq!(game.shifts(), &shifts);

        let mut text = Vec::new();
        black_white::write_answer(&mut text, board.side(), &shifts).unwrap();
        prop_assert_eq!(&black_white::read_answer(&text[..], board.side()).unwrap(), &shifts);

        for (&shift, before) in shifts.iter().zip(&earlier).rev() {
            prop_assert_eq!(game.undo(), Some(shift));
            prop_assert_eq!(&game, before);
        }
        prop_assert_eq!(game.undo(), None);
    }

    #[test]
    fn the_example_solver_wins_every_board(board in boards(1..12usize)) {
        let mut state = State::of(&board);
        own_solver::play(&board).shifts().iter().for_each(|shift| state.shift(shift.entry(board.side())));
        prop_assert!(state.is_won());
    }
}

#[test]
fn the_example_solver_scores_on_the_contests_boards() {
    for board in (1..=5).map(black_white::generate) {
        assert!(black_white::judge(&board, own_solver::play(&board).shifts()).unwrap() > 0.0);
    }
}

#[test]
fn a_shift_off_the_board_changes_nothing_and_is_not_written() {
    let start = Game::new(&Board::from_rows(&["X.", ".X"]).unwrap());
    for line in [2, 64, usize::MAX] {
        for direction in [Direction::Right, Direction::Left, Direction::Down, Direction::Up] {
            let shift = Shift { direction, line };
            let mut game = start.clone();
            assert!(!game.shift(shift) && !game.is_white(line, 0) && !game.is_white(0, line));
            assert_eq!(game, start);

            let mut text = Vec::new();
            let error = black_white::write_answer(&mut text, 2, &[shift]).unwrap_err();
            assert_eq!(error.to_string(), "shift 1 names a line off the board");
            assert!(text.is_empty());
        }
    }
}

#[test]
fn the_largest_board_counts_its_groups() {
    let chequered = Board::from_fn(512, |row, column| (row + column) % 2 == 0).unwrap();
    assert_eq!(Game::new(&chequered).group_count(), 512 * 256);
    let comb = Board::from_fn(512, |row, column| row == 511 || column % 2 == 0).unwrap();
    assert!(Game::new(&comb).is_won());
}
