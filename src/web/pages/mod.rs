//! The views of runs as HTML, which the app and the exported report share.

mod file;
mod history;
mod links;
mod pair;
mod parts;
mod run;
mod table;
mod tuning;

pub(crate) use file::{STYLE, page};
pub(crate) use history::{damaged_runs, history_figures};
pub(crate) use links::{Links, case_address, encoded, run_address};
pub(crate) use pair::{conclusion, pair_figures};
pub(crate) use parts::{brand, brief, fact, grouped, logo, numbered};
pub(crate) use run::{caveats, run_facts, run_figures, unfinished};
pub(crate) use table::{main_table, side_table};
pub(crate) use tuning::tuning;
