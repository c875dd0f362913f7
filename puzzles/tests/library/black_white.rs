use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridwright::Options;
use gridwright::black_white::{self, Board, Direction, Loss, Shift, Solution};
use proptest::prelude::*;

use crate::oracle::black_white::{State, fewest_shifts};

fn boards(sides: std::ops::Range<usize>) -> impl Strategy<Value = Board> {
    (sides, 0.0..1.0).prop_flat_map(|(side, density)| {
        prop::collection::vec(prop::bool::weighted(density), side * side)
            .prop_map(move |cells| Board::from_fn(side, |r, c| cells[r * side + c]).unwrap())
    })
}

fn wins(board: &Board, shifts: &[Shift]) -> bool {
    let mut state = State::of(board);
    shifts.iter().for_each(|shift| state.shift(shift.entry(board.side())));
    state.is_won()
}

fn after_steps(board: &Board, steps: u64) -> Solution {
    black_white::solve(board, &Options::new().iterations(steps))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_judge_agrees_with_the_oracle(board in boards(1..6), codes in prop::collection::vec((0..4usize, 0..60usize), 0..8)) {
        let directions = [Direction::Right, Direction::Left, Direction::Down, Direction::Up];
        let shifts: Vec<Shift> = codes.into_iter().map(|(way, line)| Shift { direction: directions[way], line: line % board.side() }).collect();
        prop_assert_eq!(black_white::judge(&board, &shifts).is_ok(), wins(&board, &shifts));
    }

    #[test]
    fn every_board_is_won_without_any_search(board in boards(1..26)) {
        prop_assert!(wins(&board, after_steps(&board, 0).shifts()));
    }

    /// Room around the tiles lets the construction move single ones, and take some for bridges.
    #[test]
    fn every_patch_is_won_without_any_search(patch in boards(4..14)) {
        let inside = |index: usize| (8..8 + patch.side()).contains(&index);
        let board = Board::from_fn(30, |r, c| inside(r) && inside(c) && patch.is_white(r - 8, c - 8)).unwrap();
        prop_assert!(wins(&board, after_steps(&board, 0).shifts()));
    }

    /// Debug builds also compare the incremental state with a recount at every survey.
    #[test]
    fn every_board_is_won_by_a_short_search(board in boards(2..16), seed: u64) {
        prop_assert!(wins(&board, black_white::solve(&board, &Options::new().iterations(1500).seed(seed)).shifts()));
    }

    #[test]
    fn bounds_and_proofs_agree_with_breadth_first_search(board in boards(1..6)) {
        let fewest = fewest_shifts(&board);
        prop_assert!(after_steps(&board, 0).lower_bound() <= fewest);
        prop_assert!(after_steps(&board, 90).lower_bound() <= fewest);
        let solution = after_steps(&board, 300_000);
        prop_assert!(solution.is_optimal() && wins(&board, solution.shifts()));
        prop_assert_eq!(solution.shifts().len(), fewest);
    }

    #[test]
    fn the_bound_on_far_tiles_is_sound(side in 5..9usize, cells in prop::collection::vec((0..8usize, 0..8usize), 2..4)) {
        let board = Board::from_fn(side, |r, c| cells.contains(&(r, c))).unwrap();
        let (fewest, solution) = (fewest_shifts(&board), after_steps(&board, 100_000));
        prop_assert!(solution.lower_bound() <= fewest && after_steps(&board, 0).lower_bound() <= fewest);
        prop_assert!(!solution.is_optimal() || solution.shifts().len() == fewest);
    }
}

#[test]
fn the_generator_makes_the_contests_examples() {
    for seed in 1..=10 {
        let path = format!("{}/../samples/black-white/{seed:04}.txt", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(black_white::generate(seed).to_string(), std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn the_search_is_far_shorter_than_the_construction_at_every_mask_width() {
    for side in [63, 64, 65, 128, 129, 256, 257] {
        // A ragged block in the far corner, where the last bits of the masks are.
        let board =
            Board::from_fn(side, |r, c| r.min(c) + 9 >= side && (r * 7 + c * c) % 5 < 2).unwrap();
        let constructed = after_steps(&board, 0).shifts().len();
        // So short a run can lose a tile through the hand, and have no time to fetch it.
        let is_far_shorter = (0..3).any(|seed| {
            let searched =
                black_white::solve(&board, &Options::new().iterations(15_000).seed(seed));
            assert!(wins(&board, searched.shifts()));
            2 * searched.shifts().len() < constructed
        });
        assert!(is_far_shorter, "side {side}");
    }
}

#[test]
fn the_largest_awkward_boards_are_won_with_no_time_at_all() {
    let patterns: [fn(usize, usize) -> bool; 4] = [
        |r, c| (r + c) % 2 == 0,
        |r, c| (r * r * 31 + c * c * c * 17 + r * c) % 1009 < 500,
        |r, c| (r, c) == (0, 0) || (r, c) == (511, 511),
        |r, c| r + c != 1,
    ];
    for pattern in patterns {
        let board = Board::from_fn(Board::MAX_SIDE, pattern).unwrap();
        let solution = black_white::solve(&board, &Options::new().time(Duration::ZERO));
        assert_eq!(black_white::judge(&board, solution.shifts()), Ok(solution.score()));
    }
}

#[test]
fn iterations_and_a_seed_repeat_exactly() {
    let board = black_white::generate(104);
    let run = |seed, threads| {
        black_white::solve(&board, &Options::new().iterations(6000).seed(seed).threads(threads))
    };
    assert_eq!(run(1, 1), run(1, 1));
    assert_eq!(run(1, 3), run(1, 3));
    assert_ne!(run(1, 1), run(2, 1));
}

#[test]
fn improving_never_lengthens_and_refuses_a_losing_start() {
    let board = black_white::generate(102);
    let start = after_steps(&board, 20_000);
    for steps in [0, 50, 2000] {
        let improved =
            black_white::improve(&board, start.shifts(), &Options::new().iterations(steps))
                .unwrap();
        assert!(improved.shifts().len() <= start.shifts().len() && wins(&board, improved.shifts()));
    }
    let padded =
        [start.shifts(), &[start.shifts()[0], start.shifts()[0].inverse()].repeat(5)].concat();
    assert!(
        black_white::improve(&board, &padded, &Options::new().iterations(20_000))
            .unwrap()
            .shifts()
            .len()
            < padded.len()
    );
    assert!(matches!(black_white::improve(&board, &[], &Options::new()), Err(Loss::Scattered(_))));
}

#[test]
fn progress_only_falls_and_a_stop_flag_ends_an_endless_search() {
    let (seen, stop) = (Arc::new(Mutex::new(Vec::new())), Arc::new(AtomicBool::new(false)));
    let (log, flag) = (Arc::clone(&seen), Arc::clone(&stop));
    let options =
        Options::new().time(Duration::from_secs(100_000)).threads(2).stop_when(stop).on_progress(
            move |length| {
                let mut log = log.lock().unwrap();
                log.push(length);
                flag.store(log.len() > 1, std::sync::atomic::Ordering::Relaxed);
            },
        );
    let solution = black_white::solve(&black_white::generate(1), &options);
    let seen = seen.lock().unwrap();
    assert!(seen.is_sorted_by(|earlier, later| earlier > later));
    assert_eq!(seen.last(), Some(&solution.shifts().len()));
}

#[test]
fn a_loss_says_what_remains_and_where() {
    let board = Board::from_rows(&["XX.", "...", "..X"]).unwrap();
    let loss = |shifts: &[Shift]| black_white::judge(&board, shifts).unwrap_err().to_string();
    assert_eq!(loss(&[]), "2 groups remain: 2 tiles at row 0, column 0; 1 tile at row 2, column 2");
    assert_eq!(
        loss(&[Shift { direction: Direction::Right, line: 2 }]),
        "the held tile is white at the end"
    );
    assert_eq!(
        loss(&[Shift { direction: Direction::Up, line: 3 }]),
        "shift 1 names a line off the board"
    );
}

#[test]
fn a_proof_is_found_although_the_scouting_answer_is_too_long() {
    for cells in [".X.XX....X.....XX..X.X...", "X..XX....X.....XX..X.X..."] {
        let board = Board::from_fn(5, |r, c| cells.as_bytes()[r * 5 + c] == b'X').unwrap();
        let solution = after_steps(&board, 300_000);
        assert_eq!((solution.shifts().len(), solution.lower_bound()), (5, 5), "{cells}");
    }
}
