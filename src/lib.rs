//! Solvers, generators and judges for three grid puzzles from programming contests.
//!
//! - [`black_white`]: connect the white tiles with the fewest row and column shifts.
//! - [`roses`]: the one blindfolded route that tramples the fewest roses.
//! - [`centipedes`]: simulate marching centipedes to the end.
//!
//! Each module has the same shape: a case that parses from text and displays as the contest's
//! input, `read`, `generate`, `solve`, and `run_contest`, which is the whole contest program.
//!
//! ```
//! use gridwright::{Options, black_white};
//!
//! let board: black_white::Board = "3\nX..\n...\nX..".parse()?;
//! let solution = black_white::solve(&board, &Options::new());
//! assert_eq!(solution.shifts().len(), 2);
//! assert!(solution.is_optimal());
//! print!("{solution}");
//! # Ok::<(), gridwright::InputError>(())
//! ```
//!
//! The default feature `cli` builds the `gridwright` command. A library user can turn it off.
//! The feature `serde` makes cases and answers `Serialize` and `Deserialize`.

#[doc(inline)]
pub use gridwright_puzzles::{Cases, InputError, Options, black_white, centipedes, roses};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryExamples;
