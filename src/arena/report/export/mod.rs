//! Writes tables for the terminal and for spreadsheets. `web::pages` writes them as HTML.

pub(crate) mod csv;
pub(crate) mod text;
