//! Tables as CSV.

use std::io::{self, Write};

use crate::arena::report::table::{Cell, Content, Table};
use crate::text::printable;

/// A table as CSV. The heading is apart, so that the rows of several tables can follow one heading.
pub(crate) struct Csv {
    pub heading: Vec<u8>,
    pub rows: Vec<u8>,
}

impl Csv {
    pub fn of(table: &Table) -> io::Result<Self> {
        let names: Vec<Cell> = table.columns.iter().map(|it| Cell::text(&it.name)).collect();
        let rows = lines(table.rows.iter().map(|row| &row.cells[..]))?;
        Ok(Self { heading: lines(std::iter::once(&names[..]))?, rows })
    }
}

fn lines<'a>(rows: impl Iterator<Item = &'a [Cell]>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let (mut record, mut digits) = (csv::ByteRecord::new(), Vec::new());
    for cells in rows {
        record.clear();
        for cell in cells {
            match &cell.content {
                Content::Empty => record.push_field(b""),
                Content::Number(value, _) => {
                    digits.clear();
                    write_number(*value, &mut digits)?;
                    record.push_field(&digits);
                }
                Content::Text(text) | Content::Labelled(text, _) => {
                    record.push_field(escaped(text).as_bytes());
                }
            }
        }
        writer.write_byte_record(&record)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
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
