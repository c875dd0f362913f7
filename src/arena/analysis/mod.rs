//! What recorded runs show: summaries, pairs, histories, rankings and splits.

pub(crate) mod archive;
pub(crate) mod bands;
pub(crate) mod case;
pub(crate) mod comparison;
pub(crate) mod history;
pub(crate) mod matrix;
pub(crate) mod pair;
pub(crate) mod ranking;
pub(crate) mod source;
pub(crate) mod split;
pub(crate) mod summary;

pub(crate) use archive::{Archive, Damaged, KnownCostsOf, runs_under};
pub(crate) use comparison::Comparison;
pub(crate) use history::{History, Standing};
pub(crate) use ranking::Ranking;
pub(crate) use source::Source;
pub(crate) use split::Split;
