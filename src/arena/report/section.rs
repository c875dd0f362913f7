//! A titled table with notes, which the terminal and the page both show.

use comfy_table::{CellAlignment, presets};

use super::figures::{figure, score_decimals};
use crate::arena::store::format::Objective;
use crate::text::printable;

/// All its text is printable, but not yet escaped for a page.
pub(crate) struct Section {
    pub title: String,
    /// The first row is the heading.
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Section {
    pub(crate) fn new(
        title: impl AsRef<str>,
        rows: impl IntoIterator<Item = Vec<String>>,
        notes: impl IntoIterator<Item = String>,
    ) -> Self {
        let clean = |text: String| printable(&text);
        Self {
            title: printable(title.as_ref()),
            rows: rows.into_iter().map(|row| row.into_iter().map(clean).collect()).collect(),
            notes: notes.into_iter().map(clean).collect(),
        }
    }

    /// Whether a column holds figures, and so is set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let is_figure = |cell: &str| {
            cell.chars().all(|sign| sign.is_ascii_digit() || "+-./() *".contains(sign))
        };
        column > 0 && self.rows.iter().skip(1).all(|row| is_figure(&row[column]))
    }

    fn text(&self) -> String {
        let mut lines = vec![self.title.clone()];
        if !self.rows.is_empty() {
            let mut table = comfy_table::Table::new();
            table.load_style(presets::NOTHING).add_rows(&self.rows);
            for (index, column) in table.column_iter_mut().enumerate() {
                if self.is_numeric(index) {
                    column.set_cell_alignment(CellAlignment::Right);
                }
            }
            lines.extend(table.lines().map(|line| format!(" {}", line.trim_end())));
        }
        lines.extend(self.notes.iter().map(|note| format!("  {note}")));
        lines.join("\n") + "\n"
    }
}

/// Builds the rows of a table with a row for each item, a column at a time.
pub(crate) struct Columns<'a, T> {
    items: &'a [T],
    pub rows: Vec<Vec<String>>,
}

impl<'a, T> Columns<'a, T> {
    pub fn of(items: &'a [T]) -> Self {
        Self { items, rows: vec![Vec::new(); items.len() + 1] }
    }

    pub fn add(self, heading: &str, cell: impl Fn(&T) -> String) -> Self {
        self.add_if(true, heading, cell)
    }

    /// All have as many decimals, so that their digits line up.
    pub fn add_scores(self, objective: Objective, score: impl Fn(&T) -> Option<f64>) -> Self {
        let scores = self.items.iter().filter_map(&score);
        let decimals = scores.map(|score| score_decimals(Some(score), objective)).max();
        self.add("score", |item| figure(score(item), decimals.unwrap_or(0)))
    }

    /// A column in which every cell is empty is left out too.
    pub fn add_if(mut self, is_shown: bool, heading: &str, cell: impl Fn(&T) -> String) -> Self {
        let cells: Vec<String> = self.items.iter().filter(|_| is_shown).map(cell).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            let column = std::iter::once(heading.to_owned()).chain(cells);
            self.rows.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
        }
        self
    }
}

/// A report for the terminal. The conclusions come first.
pub(crate) fn text(conclusions: &[String], sections: &[Section]) -> String {
    let opening: String = conclusions.iter().map(|line| printable(line) + "\n").collect();
    let opening = Some(opening).filter(|opening| !opening.is_empty());
    opening.into_iter().chain(sections.iter().map(Section::text)).collect::<Vec<_>>().join("\n")
}
