//! Turns analyses into tables and sentences, and exports them.

pub(crate) mod conclusion;
pub(crate) mod contents;
pub(crate) mod export;
mod failures;
pub(crate) mod figures;
pub(crate) mod table;
pub(crate) mod views;

pub(crate) use contents::{Contents, Focus, Selection};
pub(crate) use failures::Failures;
