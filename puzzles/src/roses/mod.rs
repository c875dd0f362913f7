//! Be Wary of Roses (UVa 10798): the one blindfolded route that tramples the fewest roses.
//!
//! A route starts on the plinth, the centre cell of a square garden, and ends off the map. The
//! walker may start in any of four directions, called facings, and does not know which. So the cost
//! of a route is the highest number of roses that it steps on in any of its four rotations.
//!
//! ```
//! use gridwright::{Options, roses};
//!
//! let garden: roses::Garden = "3\nR.R\nRPR\nRRR".parse()?;
//! let best = roses::solve(&garden, &Options::new())?;
//! assert_eq!(best.trampled(), 1);
//! assert_eq!(garden.walk(best.steps()), Some(best.by_facing()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "judge")]
mod adversary;
mod budget;
mod even_bound;
mod fitted;
mod garden;
mod generator;
mod greedy;
mod legend;
mod quarter;
mod quick;
mod read;
#[cfg(feature = "judge")]
pub(crate) mod replay;
mod route;
#[cfg(feature = "serde")]
mod serial;
mod solver;
mod terrain;
#[cfg(feature = "judge")]
pub(crate) mod tool;

use std::error::Error;
use std::io::{Read, Write};

pub use budget::Resource;
pub use garden::Garden;
pub use generator::generate;
pub use read::read;
pub use route::{Route, Step};
pub use solver::{Unproven, solve};

/// The contest program: reads gardens and writes the judge's line for each.
///
/// ```
/// let mut output = Vec::new();
/// gridwright::roses::run_contest(&b"1\nP\n0\n"[..], &mut output)?;
/// assert_eq!(output, b"At most 0 rose(s) trampled.\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
///
/// # Errors
/// The input is bad, a write fails, or a search runs out of memory. The answers to earlier gardens
/// are still written.
pub fn run_contest(
    input: impl Read,
    mut output: impl Write,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut solver = solver::Solver::default();
    let options = crate::Options::new();
    for garden in read(input) {
        writeln!(output, "{}", solver.solve(&garden?, &options)?)?;
    }
    Ok(output.flush()?)
}
