//! Searches for the constants that suit a solver best, and checks them on held-out inputs.
//!
//! In this module, a *setting* is one value for every parameter. A *block* is a group of settings
//! that run on the same inputs. A *study* is the search plus the final *check*, which compares the
//! chosen setting with the solver's defaults. An input's *size* is its value of `--by`, and a *band*
//! is the inputs of about one size. A *split* gives each of a few ranges of bands its own setting.
//!
//! `Search` chooses settings and has no I/O. `Study` adds the problem's scoring and the check.
//! `Tuner` is the scheduler that runs a study and keeps it on disk.

mod budget;
mod check;
mod code;
mod design;
mod findings;
mod journal;
mod optimiser;
mod planner;
mod pool;
mod search;
pub(crate) mod space;
mod study;
pub(crate) mod summary;
mod survey;
#[cfg(test)]
mod tests;
mod tuner;
mod warnings;

pub(crate) use budget::Budget;
pub(crate) use code::Language;
pub(crate) use journal::Start;
pub(crate) use space::Parameter;
pub(crate) use survey::Survey;
pub(crate) use tuner::{Event, Request, tune};
pub(crate) use warnings::opening_warnings;
