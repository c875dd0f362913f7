//! Everything that a browser shows: exported pages, and the app that `serve` runs.

pub(crate) mod document;
pub(crate) mod pages;
mod puzzle_scripts;
pub(crate) mod serve;
