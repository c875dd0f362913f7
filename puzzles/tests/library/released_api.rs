//! Every public item of the released library, with its exact type. A program written against a
//! release must keep compiling, so add to this file but never change it to suit the library.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use gridwright::{Cases, InputError, Options, black_white, centipedes, roses};

type Contest = fn(&'static [u8], &'static mut [u8]) -> Result<(), Box<dyn Error + Send + Sync>>;

fn is_data<T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_copied<T: Copy + Debug + Eq + Send + Sync + 'static>() {}
fn is_hashed<T: Hash>() {}
fn is_case<T: Display + FromStr<Err = InputError>>() {}
fn is_error<T: Error>() {}

/// Checks that each of the types meets the bounds of a function.
macro_rules! each {
    ($check:ident: $($type:ty),+) => { $($check::<$type>();)+ };
}

#[test]
fn the_shared_items() {
    fn is_options<T: Clone + Default + Debug + Send + Sync>() {}
    is_options::<Options>();
    is_data::<InputError>();
    is_error::<InputError>();

    let last_cost = Arc::new(AtomicUsize::new(0));
    let heard = Arc::clone(&last_cost);
    let options: Options = Options::new()
        .time(Duration::from_secs(600))
        .deadline(Instant::now() + Duration::from_secs(600))
        .iterations(1_000u64)
        .threads(1usize)
        .seed(7u64)
        .memory(1u64 << 30)
        .stop_when(Arc::new(AtomicBool::new(false)))
        .on_progress(move |cost: usize| heard.store(cost, Ordering::Relaxed));
    let solution = black_white::solve(&black_white::generate(1), &options);
    assert_eq!(last_cost.load(Ordering::Relaxed), solution.shifts().len());

    let _: fn(&InputError) -> &str = InputError::cause;
    let _: fn(&InputError, &str) -> String = InputError::annotated;
    let error = "2\nX.\nX?".parse::<black_white::Board>().unwrap_err();
    assert_eq!([error.line(), error.column()], [Some(3u64), Some(2u64)]);

    let mut cases: Cases<'_, roses::Garden> = roses::read(&b"1\nP\n0\n"[..]);
    let garden: Option<Result<roses::Garden, InputError>> = cases.next();
    assert!(garden.unwrap().is_ok() && cases.next().is_none());
    assert_eq!(cases.warning(), None::<&InputError>);
    assert_eq!(cases.warnings(), &[] as &[InputError]);
    assert!(format!("{cases:?}").starts_with("Cases"));
}

#[test]
fn black_white_items() {
    use black_white::{Board, Direction, Group, Loss, Shift, Solution};
    each!(is_data: Board, Loss, Solution);
    each!(is_copied: Direction, Group, Shift);
    each!(is_hashed: Board, Direction, Shift);
    is_case::<Board>();
    is_error::<Loss>();

    let _: fn(u64) -> Board = black_white::generate;
    let _: fn(&Board, &[Shift]) -> Result<f64, Loss> = black_white::judge;
    let _: fn(&'static [u8]) -> Result<Board, InputError> = black_white::read;
    let _: fn(&'static [u8], usize) -> Result<Vec<Shift>, InputError> = black_white::read_answer;
    let _: fn(&Board, &Options) -> Solution = black_white::solve;
    let _: fn(&Board, &[Shift], &Options) -> Result<Solution, Loss> = black_white::improve;
    let _: fn(&[String]) -> Result<Vec<String>, InputError> = black_white::make_connected;
    let _: Contest = black_white::run_contest;
    let _: fn(&Solution) -> &[Shift] = Solution::shifts;

    assert_eq!(Board::MAX_SIDE, 512usize);
    let board: Board =
        Board::from_fn(3, |row: usize, column: usize| row != 1 && column == 0).unwrap();
    assert_eq!(Board::from_rows(&["X..", "...", "X.."]), Ok::<_, InputError>(board.clone()));
    assert_eq!((board.side(), board.is_white(2, 0)), (3usize, true));
    let groups: Vec<Group> = board.groups();
    let Group { row, column, tiles, .. } = groups[1];
    assert_eq!([row, column, tiles], [2usize, 0, 1]);

    let shift = Shift { direction: Direction::Right, line: 3usize };
    assert_eq!(shift.entry(20usize), (3i64, -1i64));
    assert_eq!(Shift::from_entry(3i64, 20i64, 20usize), Some(shift.inverse()));
    match shift.direction {
        Direction::Right | Direction::Left | Direction::Down | Direction::Up => {}
    }
    let _: fn(Vec<Group>) -> Loss = Loss::WhiteInHand;
    assert_eq!(black_white::judge(&board, &[shift]), Err(Loss::NoSuchLine(0usize)));
    assert_eq!(black_white::judge(&board, &[]), Err(Loss::Scattered(groups)));

    let solution = black_white::solve(&board, &Options::new());
    assert_eq!((solution.lower_bound(), solution.is_optimal()), (2usize, true));
    assert_eq!(solution.score(), 700.0f64 / 9.0);
    assert!(solution.to_string().starts_with("2\n"));
}

#[test]
fn game_items() {
    use black_white::{Board, Game, Shift};
    is_data::<Game>();

    let _: fn(&Board) -> Game = Game::new;
    let _: fn(&mut Game, Shift) -> bool = Game::shift;
    let _: fn(&mut Game) -> Option<Shift> = Game::undo;
    let _: fn(&Game) -> &[Shift] = Game::shifts;
    let _: [fn(&Game) -> bool; 2] = [Game::holds_white, Game::is_won];
    let _: [fn(&Game) -> usize; 2] = [Game::group_count, Game::side];
    let _: fn(&Game, usize, usize) -> bool = Game::is_white;
    let _: fn(&Game) -> Board = Game::board;
    let _: fn(Vec<u8>, usize, &[Shift]) -> std::io::Result<()> = black_white::write_answer;

    fn count_shifts(shifts: impl Iterator<Item = Shift> + Clone) -> usize {
        shifts.count()
    }
    assert_eq!(count_shifts(Shift::all(3usize)), 12);
}

#[test]
fn solve_with_and_on_tick() {
    use black_white::Solution;

    let has_ended = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_ended);
    let options: Options = Options::new()
        .iterations(1_000)
        .on_tick(move |spent: f64| flag.store(spent == 1.0, Ordering::Relaxed));
    // The callback borrows a local variable, so it is neither `'static` nor `Fn`.
    let mut latest = None;
    let keep = |better: &Solution| latest = Some(better.shifts().to_vec());
    let best: Solution = black_white::solve_with(&black_white::generate(1), &options, keep);
    assert_eq!(latest.as_deref(), Some(best.shifts()));
    assert!(has_ended.load(Ordering::Relaxed));
}

#[cfg(feature = "serde")]
#[test]
fn cases_and_answers_are_serialised() {
    fn is_serialised<T: serde::Serialize + serde::de::DeserializeOwned>() {}
    each!(is_serialised: black_white::Board, black_white::Direction, black_white::Shift);
    each!(is_serialised: black_white::Solution, roses::Garden, roses::Route, roses::Step);
    each!(is_serialised: centipedes::Centipede, centipedes::Direction, centipedes::Outcome);
    each!(is_serialised: centipedes::Set, centipedes::Site);
}

#[test]
fn roses_items() {
    use roses::{Garden, Resource, Route, Step, Unproven};
    each!(is_data: Garden, Route, Unproven);
    each!(is_copied: Resource, Step);
    is_hashed::<Step>();
    is_case::<Garden>();
    is_error::<Unproven>();

    let _: fn(&Garden, &Options) -> Result<Route, Unproven> = roses::solve;
    let _: Contest = roses::run_contest;
    let _: fn(&Unproven) -> usize = Unproven::at_least;
    let _: fn(&Unproven) -> &Route = Unproven::best_route;
    let _: fn(&Unproven) -> Resource = Unproven::ran_out_of;
    assert_ne!(Resource::Time, Resource::Memory);
    let _: fn(&Garden, &[Step]) -> Option<[usize; 4]> = Garden::walk;
    let generated: Box<dyn Iterator<Item = Garden> + Send> = Box::new(roses::generate(1u64));
    assert_eq!(generated.take(3).count(), 3);

    assert_eq!(Garden::MAX_SIDE, 1001usize);
    let garden: Result<Garden, InputError> = Garden::from_fn(3, |_: usize, _: usize| true);
    let garden = garden.unwrap();
    assert_eq!((garden.side(), garden.is_rose(1, 1)), (3usize, false));
    let route = roses::solve(&garden, &Options::new()).unwrap();
    let steps: &[Step] = route.steps();
    assert_eq!(route.letters(), steps.iter().map(|step| step.letter()).collect::<String>());
    assert_eq!((route.by_facing(), route.trampled()), ([1usize; 4], 1usize));
    assert_eq!(route.to_string(), "At most 1 rose(s) trampled.");
    match steps[0] {
        Step::Up | Step::Right | Step::Down | Step::Left => {}
    }
}

#[test]
fn centipedes_items() {
    use centipedes::{Centipede, Direction, Outcome, Segment, Set, Simulation, Site, Turn};
    fn is_simulation<T: Clone + Debug + Default + Send + Sync>() {}
    each!(is_data: Outcome, Set, Site);
    each!(is_copied: Centipede, Direction, Segment, Turn);
    each!(is_hashed: Centipede, Direction);
    is_case::<Set>();
    is_simulation::<Simulation>();

    let _: Contest = centipedes::run_contest;
    let _: fn(usize, Vec<Centipede>) -> Result<Set, InputError> = Set::new;
    let generated: Box<dyn Iterator<Item = Set> + Send> = Box::new(centipedes::generate(1u64));
    assert_eq!(generated.take(3).count(), 3);
    assert_eq!([Set::CONTEST_SIZE, Set::MAX_SIZE, Set::MAX_CENTIPEDES], [30usize, 1000, 10_000]);

    let mut cases: Cases<'_, Set> = centipedes::read(&b"2\nR 3 5 5\nL 2 9 5\n"[..], 30usize);
    let set = cases.next().unwrap().unwrap();
    let first = Centipede { direction: Direction::Right, length: 3usize, x: 5usize, y: 5usize };
    assert_eq!((set.size(), set.centipedes()[0], first.direction.letter()), (30usize, first, 'R'));
    match first.direction {
        Direction::Up | Direction::Right | Direction::Down | Direction::Left => {}
    }

    let mut simulation = Simulation::new(&set);
    let Segment { x, y, centipede, index, direction, .. } = simulation.segments().next().unwrap();
    assert_eq!(([x, y, centipede, index], direction), ([5usize, 5, 0, 0], Direction::Right));
    let Turn { round, centipede, .. } = simulation.step().unwrap();
    assert_eq!([round, centipede], [1usize, 0]);
    simulation.run();

    let outcome: Outcome = centipedes::solve(&set);
    assert_eq!(simulation.outcome(), outcome);
    let Site { x, y, segments, round, centipedes, .. } = outcome.sites()[0].clone();
    assert_eq!(([x, y, segments, round], centipedes), ([7usize, 5, 5, 2], vec![0usize, 1]));
    assert_eq!([outcome.fell_off(), outcome.rounds()], [0usize, 4]);
    assert_eq!(outcome.to_string().len(), 2017);
    #[cfg(feature = "judge")]
    assert_eq!(serde_json::to_value(&outcome.sites()[0]).unwrap()["segments"], 5);
}
