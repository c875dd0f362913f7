//! Turns analyses into tables and sentences, and exports them.

pub(crate) mod conclusion;
pub(crate) mod contents;
mod failures;
pub(crate) mod figures;
pub(crate) mod section;
pub(crate) mod spreadsheet;
pub(crate) mod tables;

pub(crate) use contents::{Contents, Focus, Selection};
pub(crate) use failures::Failures;
pub(crate) use section::text;
