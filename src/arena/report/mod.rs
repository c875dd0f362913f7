//! Turns analyses into tables and sentences, and exports them.

pub(crate) mod contents;
pub(crate) mod export;
mod failures;
pub(crate) mod figures;
mod json;
pub(crate) mod table;
pub(crate) mod views;
pub(crate) mod words;

pub(crate) use contents::{Contents, Focus, Selection};
pub(crate) use failures::Failures;
