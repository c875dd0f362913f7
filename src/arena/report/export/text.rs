//! Tables for the terminal.

use comfy_table::{CellAlignment, presets};

use crate::arena::report::table::{Row, Table};
use crate::text::printable;

/// Returns a whole report. The conclusions come first.
pub(crate) fn report(conclusions: &[String], tables: &[Table]) -> String {
    let opening: String = conclusions.iter().map(|line| printable(line) + "\n").collect();
    let opening = Some(opening).filter(|opening| !opening.is_empty());
    opening.into_iter().chain(tables.iter().map(table)).collect::<Vec<_>>().join("\n")
}

fn table(table: &Table) -> String {
    let mut lines = vec![printable(&table.title)];
    if !table.rows.is_empty() {
        let texts = |row: &Row| -> Vec<String> {
            let cells = row.cells.iter().zip(&table.columns);
            cells.map(|(cell, column)| printable(&cell.shown(column.kind))).collect()
        };
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING)
            .add_row(table.columns.iter().map(|column| printable(&column.name)))
            .add_rows(table.rows.iter().map(texts));
        for (drawn, column) in grid.column_iter_mut().zip(&table.columns) {
            if column.kind.is_figure() {
                drawn.set_cell_alignment(CellAlignment::Right);
            }
        }
        lines.extend(grid.lines().map(|line| format!(" {}", line.trim_end())));
    }
    lines.extend(table.notes.iter().map(|note| format!("  {}", printable(note))));
    lines.join("\n") + "\n"
}
