//! Tables for the terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, presets};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use crate::arena::report::table::{Column, Kind, Row, Table};
use crate::text::printable;

const WIDTH: usize = 100;
/// A column of words is wrapped to fit, but never to fewer columns than this.
const MIN_WRAPPED_WIDTH: u16 = 14;

/// Returns a whole report. The conclusions come first.
pub(crate) fn report(conclusions: &[String], tables: &[Table]) -> String {
    let opening: String = conclusions.iter().map(|line| wrapped(line) + "\n").collect();
    let opening = Some(opening).filter(|opening| !opening.is_empty());
    opening.into_iter().chain(tables.iter().map(table)).collect::<Vec<_>>().join("\n")
}

/// A line with a command stays whole, so that the command can be copied.
fn wrapped(line: &str) -> String {
    let line = printable(line);
    if display_width(&line) <= WIDTH || line.contains(" gridwright ") {
        return line;
    }
    let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
    let options = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&line, options.subsequent_indent(&indent))
}

fn table(table: &Table) -> String {
    let mut lines = vec![wrapped(&table.title)];
    if !table.rows.is_empty() {
        let texts = |row: &Row| -> Vec<String> {
            let cells = row.cells.iter().zip(&table.columns);
            cells.map(|(cell, column)| printable(&cell.shown(column.kind))).collect()
        };
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING)
            .add_row(table.columns.iter().map(|column| printable(&column.name)))
            .add_rows(table.rows.iter().map(texts));
        // Prose is wrapped to fit. Names are wrapped only if that is needed, and is enough.
        let widths = grid.column_max_content_widths();
        let least_width = |wrapped: &[Kind]| -> u16 {
            let least = |(column, &width): (&Column, &u16)| match wrapped.contains(&column.kind) {
                true => width.min(MIN_WRAPPED_WIDTH) + 2,
                false => width.saturating_add(2),
            };
            table.columns.iter().zip(&widths).map(least).fold(0, u16::saturating_add)
        };
        let choices = [&[Kind::Prose][..], &[Kind::Prose, Kind::Name]];
        let wrapped = choices.into_iter().find(|it| usize::from(least_width(it)) <= WIDTH);
        if wrapped.is_some() {
            grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH as u16);
        }
        for (drawn, column) in grid.column_iter_mut().zip(&table.columns) {
            if column.kind.is_figure() {
                drawn.set_cell_alignment(CellAlignment::Right);
            }
            if !wrapped.unwrap_or_default().contains(&column.kind) {
                drawn.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        lines.extend(grid.lines().map(|line| format!(" {}", line.trim_end())));
    }
    lines.extend(table.notes.iter().map(|note| wrapped(&format!("  {note}"))));
    lines.join("\n") + "\n"
}
