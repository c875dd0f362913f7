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

#[cfg(feature = "judge")]
#[doc(hidden)]
pub mod bindings;
pub mod black_white;
pub mod centipedes;
mod options;
mod random;
pub mod roses;
#[cfg(feature = "serde")]
mod serial;
mod text;

// Parts of `puzzle` and `render` are used only with the `cli` feature. A build with that feature
// still reports dead code.
#[cfg(feature = "judge")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod puzzle;
#[cfg(feature = "judge")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod render;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(any(fuzzing, test), feature = "cli"))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod web;

/// The binary's entry point. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
pub use options::Options;
pub use text::{Cases, InputError};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryExamples;
