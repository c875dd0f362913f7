//! Builds a table from one definition for every `Medium`: the terminal, CSV and web pages.

use super::{Cell, Column, Content, Kind, Medium, Plot, Row, Table, Tone};
use crate::arena::Variable;

/// The name of a column in each medium that shows it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heading<'a> {
    text: Option<&'a str>,
    page: Option<&'a str>,
    csv: Option<&'a str>,
}

/// A column for people, in the terminal and on a page.
pub(crate) fn shown(name: &str) -> Heading<'_> {
    Heading { text: Some(name), page: Some(name), csv: None }
}

pub(crate) fn in_text(name: &str) -> Heading<'_> {
    Heading { text: Some(name), ..Heading::default() }
}

pub(crate) fn on_page(name: &str) -> Heading<'_> {
    Heading { page: Some(name), ..Heading::default() }
}

pub(crate) fn in_csv(name: &str) -> Heading<'_> {
    Heading::default().csv(name)
}

impl<'a> Heading<'a> {
    pub fn page(self, name: &'a str) -> Self {
        Self { page: Some(name), ..self }
    }

    pub fn csv(self, name: &'a str) -> Self {
        Self { csv: Some(name), ..self }
    }

    /// Unless `condition` holds, hides the column in the media that earlier calls have named.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }
}

/// Builds a table column by column, with a row for each item.
pub(crate) struct TableBuilder<'a, Item> {
    medium: Medium,
    items: &'a [Item],
    pub table: Table,
}

impl<'a, Item> TableBuilder<'a, Item> {
    pub fn new(
        medium: Medium,
        title: impl Into<String>,
        noun: &'static str,
        items: &'a [Item],
    ) -> Self {
        let rows = items.iter().map(|_| Row::default()).collect();
        Self { medium, items, table: Table { title: title.into(), noun, rows, ..Table::default() } }
    }

    pub fn column(
        &mut self,
        heading: Heading,
        kind: Kind,
        cell: impl Fn(&Item) -> Cell,
    ) -> &mut Self {
        if let Some(name) = self.name_in_medium(heading) {
            self.add(name, kind, self.items.iter().map(cell).collect());
        }
        self
    }

    /// Adds the column of a user's variable. The column is numeric unless some value is text.
    pub fn variable(&mut self, heading: Heading, value: impl Fn(&Item) -> Option<Variable>) {
        let Some(name) = self.name_in_medium(heading) else { return };
        let cells: Vec<Cell> = self.items.iter().map(|item| Cell::variable(value(item))).collect();
        let has_words = cells.iter().any(|cell| matches!(cell.content, Content::Text(_)));
        // `[DATA] score = ...` is common, and must not be mistaken for the judge's score.
        let mut name = name.to_owned();
        while name == "score" || self.position(&name).is_some() {
            name = if self.medium == Medium::Csv { format!("data_{name}") } else { name + "'" };
        }
        self.add(&name, if has_words { Kind::Category } else { Kind::Figure }, cells);
    }

    fn name_in_medium<'h>(&self, heading: Heading<'h>) -> Option<&'h str> {
        match self.medium {
            Medium::Text => heading.text,
            Medium::Csv => heading.csv,
            Medium::Page => heading.page,
        }
    }

    /// Adds a column. An empty column is hidden from people, but CSV always has it.
    fn add(&mut self, name: &str, kind: Kind, cells: Vec<Cell>) {
        if self.medium == Medium::Csv || !cells.iter().all(Cell::is_empty) {
            self.table.columns.push(Column { name: name.into(), kind });
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell));
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.table.columns.iter().position(|column| column.name == name)
    }

    /// Sets how each row is marked in the plot.
    pub fn tones(
        &mut self,
        legend: &[(Tone, &'static str)],
        tone: impl Fn(&Item) -> Option<Tone>,
    ) -> &mut Self {
        self.table.legend = legend.into();
        self.table.rows.iter_mut().zip(self.items).for_each(|(row, item)| row.tone = tone(item));
        self
    }

    /// Chooses the default plot. The y axis is the first column in `ys` that the table has. The x
    /// axis is the first column in `xs` whose cells differ, or else the first that the table has.
    pub fn plot(&mut self, xs: &[&str], ys: &[&str], is_curve: bool) -> &mut Self {
        let first = |names: &[&str]| names.iter().find_map(|name| self.position(name));
        let varies = |&at: &usize| {
            let mut texts = self.table.rows.iter().map(|row| row.cells[at].shown(Kind::Name));
            texts.next().is_some_and(|first| texts.any(|text| text != first))
        };
        let x = xs.iter().filter_map(|name| self.position(name)).find(varies).or_else(|| first(xs));
        let name = |at: usize| self.table.columns[at].name.clone();
        self.table.plot = x.zip(first(ys)).map(|(x, y)| Plot { x: name(x), y: name(y), is_curve });
        self
    }

    pub fn notes(&mut self, notes: impl IntoIterator<Item = String>) -> &mut Self {
        self.table.notes.extend(notes);
        self
    }

    pub fn finish(&mut self) -> Table {
        std::mem::take(&mut self.table)
    }
}
