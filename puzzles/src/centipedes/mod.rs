//! Centipede Collisions (UVa 411): simulate the board to its end.
//!
//! Straight centipedes march across a square board. In each round, every centipede has one turn.
//! When two segments are on the same cell, the cell becomes a collision site. Both segments stay
//! there, and so does every segment that enters the cell later. A set is one test case.
//!
//! ```
//! use gridwright::centipedes::{self, Set};
//!
//! let set: Set = "2\nR 3 5 5\nL 2 9 5".parse()?;
//! let outcome = centipedes::solve(&set);
//! let site = &outcome.sites()[0];
//! assert_eq!((site.x, site.y, site.segments, site.round), (7, 5, 5, 2));
//! assert_eq!(outcome.fell_off(), 0);
//! # Ok::<(), gridwright::InputError>(())
//! ```

#[cfg(feature = "judge")]
mod adversary;
mod generator;
#[cfg(feature = "judge")]
mod hues;
mod outcome;
#[cfg(feature = "judge")]
mod positions;
mod printout;
mod read;
#[cfg(feature = "judge")]
mod replay;
#[cfg(feature = "serde")]
mod serial;
mod set;
mod simulation;
#[cfg(feature = "judge")]
pub(crate) mod tool;

use std::error::Error;
use std::io::{Read, Write};

pub use generator::generate;
pub use outcome::{Outcome, Site};
pub use read::read;
pub use set::{Centipede, Direction, Set};
pub use simulation::{Segment, Simulation, Turn};

/// Simulates a set to its end. The running time depends on the number of moves, not on the size of
/// the board.
pub fn solve(set: &Set) -> Outcome {
    let mut simulation = Simulation::new(set);
    simulation.run();
    simulation.outcome()
}

/// The contest program: reads sets on the 30 x 30 board and writes the judge's printout of each.
///
/// ```
/// let mut output = Vec::new();
/// gridwright::centipedes::run_contest(&b"1\nR 3 5 5\n"[..], &mut output)?;
/// assert_eq!(output.len(), 2017);
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
///
/// # Errors
/// The input is bad, or a write fails. The answers to earlier sets are still written.
pub fn run_contest(
    input: impl Read,
    mut output: impl Write,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut solver = Solver::default();
    let mut page = Vec::new();
    for set in read(input, Set::CONTEST_SIZE) {
        page.clear();
        solver.print(&set?, &mut page);
        output.write_all(&page)?;
    }
    Ok(output.flush()?)
}

/// Reuses its board and its blank printout from one set to the next.
#[derive(Default)]
pub(crate) struct Solver {
    simulation: Simulation,
    printer: printout::Printer,
}

impl Solver {
    fn run(&mut self, set: &Set) -> &Simulation {
        self.simulation.restart(set);
        self.simulation.run();
        &self.simulation
    }

    fn print(&mut self, set: &Set, page: &mut Vec<u8>) {
        self.run(set);
        self.printer.print(set.side, self.simulation.site_cells(), page);
    }
}
