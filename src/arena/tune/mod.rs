//! Searches for the constants that suit a solver best, and checks them on fresh inputs.
//!
//! `Search` chooses settings and has no I/O. `Study` adds the problem's measure and the final check.
//! `Tuner` is the scheduler that runs a study and keeps it on disk.

mod budget;
mod design;
mod findings;
mod journal;
mod model;
mod optimiser;
mod planner;
mod search;
pub(crate) mod space;
mod study;
pub(crate) mod summary;
#[cfg(test)]
mod tests;
mod tuner;
mod warnings;

pub(crate) use budget::Budget;
pub(crate) use space::Parameter;
pub(crate) use tuner::{Event, Request, tune};
pub(crate) use warnings::opening_warnings;
