//! Tables as CSV.

use std::io::{self, Write};

use crate::arena::report::table::{Cell, Content, Table};
use crate::text::printable;

/// Writes several tables with the same columns as one CSV table, with a single header row.
pub(crate) struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    has_heading: bool,
    /// A buffer that is reused for every row.
    record: csv::ByteRecord,
    /// A buffer that is reused for every number.
    digits: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W) -> Self {
        let (has_heading, record, digits) = Default::default();
        Self { writer: csv::Writer::from_writer(out), has_heading, record, digits }
    }

    pub fn write(&mut self, table: &Table) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_heading, true) {
            let names: Vec<Cell> = table.columns.iter().map(|it| Cell::text(&it.name)).collect();
            self.write_row(&names)?;
        }
        table.rows.iter().try_for_each(|row| self.write_row(&row.cells))?;
        self.writer.flush()
    }

    /// Preserves the `io::ErrorKind`, so that the caller can recognise a closed pipe.
    fn write_row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.record.clear();
        for cell in cells {
            match &cell.content {
                Content::Empty => self.record.push_field(b""),
                Content::Number(value, _) => {
                    self.digits.clear();
                    write_number(*value, &mut self.digits)?;
                    self.record.push_field(&self.digits);
                }
                Content::Text(text) | Content::Labelled(text, _) => {
                    self.record.push_field(escaped(text).as_bytes());
                }
            }
        }
        self.writer.write_byte_record(&self.record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}

/// Most numbers here are integers, which are several times faster to format than floats.
fn write_number(value: f64, out: &mut Vec<u8>) -> io::Result<()> {
    match value as i32 {
        whole if f64::from(whole) == value => write!(out, "{whole}"),
        _ => write!(out, "{value}"),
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
