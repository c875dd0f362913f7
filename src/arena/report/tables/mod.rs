//! The models in words and tables.

mod groups;
mod history;
mod pair;
mod ranking;
mod runs;

pub(crate) use groups::{by_size, split};
pub(crate) use history::{history, standing};
pub(crate) use pair::pair;
pub(crate) use ranking::{matrix, ranking};
pub(crate) use runs::{case_table, overview};

use super::section::Section;
use crate::arena::analysis::comparison::Comparison;

/// The whole of a comparison, less its conclusions.
pub(crate) fn sections(comparison: &Comparison) -> Vec<Section> {
    let subject = &comparison.subject;
    let mut sections = vec![overview(comparison)];
    sections.extend(comparison.pairs.iter().map(|each| pair(each, subject)));
    sections.extend(groups::by_size(comparison));
    let started = comparison.runs.iter().filter(|run| run.totals.recorded > 0);
    sections.extend(started.map(|run| {
        case_table(format!("Worst cases of {}", run.totals.name), &run.worst, comparison)
    }));
    sections
}
