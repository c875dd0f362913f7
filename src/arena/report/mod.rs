//! Models of runs, comparisons and histories, made from the record alone, and their exporters.

mod archive;
mod bands;
mod case;
mod comparison;
mod conclusion;
mod contents;
mod failures;
pub(crate) mod figures;
mod history;
pub(crate) mod html;
mod matrix;
mod pair;
mod ranking;
mod scoring;
mod section;
mod sequential;
mod source;
mod split;
pub(crate) mod spreadsheet;
mod statistics;
mod summary;
pub(crate) mod tables;

pub(crate) use archive::{Archive, Damaged, KnownCostsOf, runs_under};
pub(crate) use comparison::Comparison;
pub(crate) use contents::{Contents, Focus, Selection};
pub(crate) use failures::Failures;
pub(crate) use history::{History, Standing};
pub(crate) use ranking::Ranking;
pub(crate) use scoring::KnownCosts;
pub(crate) use section::text;
pub(crate) use sequential::SequentialTest;
pub(crate) use source::Source;
pub(crate) use split::Split;
