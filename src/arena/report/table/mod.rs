//! The one table of typed cells that the terminal, CSV and pages all show.

mod builder;
mod cell;
mod rows;

pub(crate) use builder::{TableBuilder, in_csv, in_text, on_page, shown};
pub(crate) use cell::{Cell, Content, End, Link};

/// Where a table will be shown. The medium decides which columns the table has, and their names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Text,
    Csv,
    Page,
}

/// A table holds users' text, so each exporter must escape it.
#[derive(Default)]
pub(crate) struct Table {
    pub title: String,
    /// What a row is, such as "case".
    pub noun: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub plot: Option<Plot>,
    /// The meaning of each row colour (`Tone`), such as "failed".
    pub legend: Vec<(Tone, &'static str)>,
}

pub(crate) struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Figure,
    /// A number whose sign matters most, so its plot always shows zero.
    Change,
    /// Text that is unclear without the column's name, such as a host. A plot can group by it.
    Category,
    /// Text that identifies its row, such as a run's name.
    Name,
    /// Text that is clear without the column's name, such as a note.
    Prose,
}

impl Kind {
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Figure | Self::Change)
    }
}

/// The columns that a page plots by default.
pub(crate) struct Plot {
    pub x: String,
    pub y: String,
    pub is_curve: bool,
}

#[derive(Default)]
pub(crate) struct Row {
    pub cells: Vec<Cell>,
    pub tone: Option<Tone>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Good,
    Bad,
    Faint,
}
