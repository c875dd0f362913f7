//! Searches for the constants that suit a solver best, and checks them on held-out inputs.
//!
//! In this module, a *setting* is one value for every parameter. A *block* is a group of settings
//! that run on the same inputs. A *study* is the search plus the final *check*, which compares the
//! chosen setting with the solver's defaults.
//!
//! `Search` chooses settings and has no I/O. `Study` adds the problem's scoring and the check.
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
