//! The views of runs as HTML, which the app and the report's file share.

mod digits;
mod file;
mod history;
mod links;
mod pair;
mod parts;
mod run;
mod table;

pub(crate) use file::{STYLE, page};
pub(crate) use history::{damaged_runs, history_figures, history_table, role_in};
pub(crate) use links::{Links, case_address, encoded, run_address};
pub(crate) use pair::{conclusion, pair_figures, pair_table};
pub(crate) use parts::{brand, logo};
pub(crate) use run::{case_facts, case_table, run_facts, run_figures, unfinished};
