//! Analyses of recorded runs: summaries, comparisons, histories, rankings and groups by variable.
//! The results are typed values, which `report` puts into words.

pub(crate) mod archive;
pub(crate) mod bands;
pub(crate) mod best_outputs;
pub(crate) mod case;
pub(crate) mod comparison;
mod digest;
pub(crate) mod filter;
mod folder;
pub(crate) mod history;
mod input_index;
mod known_costs;
pub(crate) mod limits;
pub(crate) mod matrix;
pub(crate) mod names;
pub(crate) mod pair;
pub(crate) mod ranking;
pub(crate) mod reading;
pub(crate) mod source;
pub(crate) mod split;
pub(crate) mod standing;
pub(crate) mod summary;
mod sums;
mod verdict;

pub(crate) use archive::{Archive, Damaged};
pub(crate) use comparison::Comparison;
pub(crate) use digest::Digest;
pub(crate) use filter::Filter;
pub(crate) use history::History;
pub(crate) use ranking::Ranking;
pub(crate) use reading::Reading;
pub(crate) use source::Source;
pub(crate) use split::Split;
pub(crate) use standing::Standing;
