//! The one table of typed cells that the terminal, CSV and pages all show.

use crate::arena::Variable;
use crate::arena::analysis::Filter;

/// Where a table will be shown. It decides which columns the table has, and their names.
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
    /// What the rows of each tone are.
    pub legend: Vec<(Tone, &'static str)>,
}

pub(crate) struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Figure,
    /// A figure whose sign matters most, so its plot always shows zero.
    Change,
    /// Words that need their column's name beside them, and that a plot can group by.
    Category,
    /// Words that name their row.
    Name,
    /// Words that need no heading.
    Prose,
}

impl Kind {
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Figure | Self::Change)
    }
}

/// The columns that a page plots at first.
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

#[derive(Default)]
pub(crate) struct Cell {
    pub content: Content,
    pub link: Option<Link>,
    pub tone: Option<Tone>,
}

#[derive(Default)]
pub(crate) enum Content {
    #[default]
    Empty,
    Text(String),
    /// A number and its decimals for people. Without decimals, it is shown in full. CSV always gets
    /// every digit.
    Number(f64, Option<usize>),
    /// Text that sorts and plots as a number, such as a date.
    Labelled(String, f64),
}

pub(crate) enum Link {
    Run(String),
    Case { run: String, case: String },
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        let text = Some(text.into()).filter(|text| !text.is_empty());
        Self { content: text.map_or(Content::Empty, Content::Text), ..Self::default() }
    }

    pub fn number(value: Option<f64>, decimals: impl Into<Option<usize>>) -> Self {
        let content = value.map_or(Content::Empty, |value| Content::Number(value, decimals.into()));
        Self { content, ..Self::default() }
    }

    pub fn count(count: usize) -> Self {
        Self::number(Some(count as f64), 0)
    }

    pub fn labelled(text: impl Into<String>, value: Option<f64>) -> Self {
        match value {
            Some(value) => {
                Self { content: Content::Labelled(text.into(), value), ..Self::default() }
            }
            None => Self::text(text),
        }
    }

    pub fn variable(variable: Option<Variable>) -> Self {
        match variable {
            Some(Variable::Number(number)) => Self::number(Some(number), None),
            Some(Variable::Text(text)) => Self::text(text),
            None => Self::default(),
        }
    }

    pub fn linked(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }

    pub fn toned(self, tone: Option<Tone>) -> Self {
        Self { tone, ..self }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    pub fn value(&self) -> Option<f64> {
        match self.content {
            Content::Number(value, _) | Content::Labelled(_, value) => Some(value),
            Content::Empty | Content::Text(_) => None,
        }
    }

    /// Returns the cell as people read it in a column of this kind.
    pub fn shown(&self, kind: Kind) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) | Content::Labelled(text, _) => text.clone(),
            Content::Number(value, None) => value.to_string(),
            Content::Number(value, Some(decimals)) if kind == Kind::Change => {
                super::figures::signed(*value, *decimals)
            }
            Content::Number(value, Some(decimals)) => format!("{value:.decimals$}"),
        }
    }
}

impl Table {
    /// Returns whether each row passes the filter.
    pub fn matches(&self, filter: &Filter) -> Vec<bool> {
        let passes = |row: &Row| {
            let cells = self.columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
            let named = cells.map(|(column, cell)| {
                let text = || Variable::Text(cell.shown(column.kind).into());
                (column.name.as_str(), cell.value().map_or_else(text, Variable::Number))
            });
            filter.keeps(&named.collect::<Vec<_>>())
        };
        self.rows.iter().map(passes).collect()
    }
}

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

    /// Hides the column in the media that have been named so far, unless the condition holds.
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

    /// Adds the column of a user's variable, which holds figures if it has nothing but numbers.
    pub fn variable(&mut self, heading: Heading, value: impl Fn(&Item) -> Option<Variable>) {
        let Some(name) = self.name_in_medium(heading) else { return };
        let cells: Vec<Cell> = self.items.iter().map(|item| Cell::variable(value(item))).collect();
        let has_words = cells.iter().any(|cell| matches!(cell.content, Content::Text(_)));
        // `[DATA] score = ...` is common, and must not be mistaken for the judge's score.
        let mut name = name.to_owned();
        while self.position(&name).is_some() {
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

    /// Plots the first of `ys` that the table has, against the first of `xs` that varies.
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
