//! Everything that a browser shows: exported pages, and the app that `serve` runs.

pub(crate) mod document;
pub(crate) mod modules;
pub(crate) mod pages;
pub(crate) mod serve;
