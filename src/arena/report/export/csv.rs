//! Tables as CSV.

use std::io::{self, Write};

use crate::arena::report::table::{Cell, Content, Table};
use crate::text::printable;

/// Writes tables that have the same columns as one, under the heading of the first.
pub(crate) struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    has_heading: bool,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W) -> Self {
        Self { writer: csv::Writer::from_writer(out), has_heading: false }
    }

    pub fn write(&mut self, table: &Table) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_heading, true) {
            self.write_row(table.columns.iter().map(|column| escaped(&column.name)))?;
        }
        table.rows.iter().try_for_each(|row| self.write_row(row.cells.iter().map(field)))?;
        self.writer.flush()
    }

    /// Keeps the kind of an I/O error, by which a closed pipe is recognised.
    fn write_row(&mut self, fields: impl Iterator<Item = String>) -> io::Result<()> {
        self.writer.write_record(fields).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

fn field(cell: &Cell) -> String {
    match &cell.content {
        Content::Empty => String::new(),
        Content::Number(value, _) => value.to_string(),
        Content::Text(text) | Content::Labelled(text, _) => escaped(text),
    }
}

/// An apostrophe keeps a spreadsheet from taking a user's text for a formula.
fn escaped(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}

#[test]
fn no_text_can_start_a_formula() {
    let cells = ["=1+1", " @A1", "-2", "+x", "\t=1", "a=b", "0001"].map(escaped);
    assert_eq!(cells, ["'=1+1", "' @A1", "'-2", "'+x", "\\t=1", "a=b", "0001"]);
}
