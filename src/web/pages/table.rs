//! A table that `viewer/report/table.js` can sort, filter and plot. Its first rows stand as markup,
//! and all of them as data.

use maud::{Markup, html};
use serde::{Serialize, Serializer};

use super::digits::grouped;
use crate::text::{counted, printable};
use crate::web::document::json_script;

const PAGE_ROWS: usize = 100;
/// A solver may name new ones in every case.
const MOST_VARIABLES: usize = 40;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Table {
    /// What a row is.
    noun: &'static str,
    /// Of the table's names in the address, where a page has several tables.
    prefix: String,
    page_rows: usize,
    columns: Vec<Column>,
    rows: Vec<Row>,
    plot: Option<Plot>,
    /// What the marks of each tone mean.
    legend: Vec<(Tone, &'static str)>,
    /// What to bear in mind.
    remark: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Column {
    name: String,
    is_figure: bool,
    is_change: bool,
    /// Whether it can be a plot's horizontal axis.
    is_axis: bool,
    /// Whether its values need its name beside them where there are no headings.
    is_labelled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Figure,
    /// A figure whose sign matters most, so that its plot always shows zero.
    Change,
    /// Words that need their column's name, and that a plot can group by.
    Category,
    /// Words that name their row.
    Name,
    /// Words that speak for themselves.
    Prose,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Plot {
    x: String,
    y: String,
    is_curve: bool,
}

#[derive(Default, Serialize)]
struct Row {
    cells: Vec<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tone: Option<Tone>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Tone {
    Good,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
        }
    }
}

#[derive(Default)]
pub(super) struct Cell {
    text: String,
    /// What it sorts and plots by.
    value: Option<f64>,
    link: Option<String>,
    tone: Option<Tone>,
}

impl Cell {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self { text: printable(text.as_ref()), ..Self::default() }
    }

    /// Empty if there is no value.
    pub fn figure(value: Option<f64>, spell: impl Fn(f64) -> String) -> Self {
        Self { text: value.map(spell).unwrap_or_default(), value, ..Self::default() }
    }

    pub fn valued(self, value: Option<f64>) -> Self {
        Self { value, ..self }
    }

    pub fn linked(self, link: Option<String>) -> Self {
        Self { link, ..self }
    }

    pub fn toned(self, tone: Option<Tone>) -> Self {
        Self { tone, ..self }
    }
}

/// As a list that ends with its last part, since a large run has 100,000 cells.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self { text, value: None, link: None, tone: None } => (text,).serialize(serializer),
            Self { text, value, link: None, tone: None } => (text, value).serialize(serializer),
            Self { text, value, link, tone } => (text, value, link, tone).serialize(serializer),
        }
    }
}

/// Builds a table column by column, with a row for each item.
pub(super) struct TableOf<'a, Item> {
    items: &'a [Item],
    table: Table,
}

impl<'a, Item> TableOf<'a, Item> {
    pub fn new(noun: &'static str, items: &'a [Item]) -> Self {
        let table = Table {
            noun,
            prefix: String::new(),
            page_rows: PAGE_ROWS,
            columns: Vec::new(),
            rows: items.iter().map(|_| Row::default()).collect(),
            plot: None,
            legend: Vec::new(),
            remark: "",
        };
        Self { items, table }
    }

    pub fn column(&mut self, name: &str, kind: Kind, cell: impl Fn(&Item) -> Cell) -> &mut Self {
        self.add_cells(name, kind, self.items.iter().map(cell).collect())
    }

    /// A column with nothing in it is left out. A name that is taken gets a `'`, since a user's
    /// variable may be called anything.
    fn add_cells(&mut self, name: &str, kind: Kind, mut cells: Vec<Cell>) -> &mut Self {
        if cells.iter().all(|cell| cell.text.is_empty()) {
            return self;
        }
        let is_figure = matches!(kind, Kind::Figure | Kind::Change);
        if is_figure {
            cells.iter_mut().for_each(|cell| cell.text = grouped(&cell.text));
        }
        let mut name = printable(name);
        while self.has(&name) {
            name.push('\'');
        }
        self.table.columns.push(Column {
            name,
            is_figure,
            is_change: kind == Kind::Change,
            is_axis: kind != Kind::Prose,
            is_labelled: kind == Kind::Category,
        });
        self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell));
        self
    }

    /// A column for each variable: of figures if it has nothing but numbers.
    pub fn variables(
        &mut self,
        names: &[String],
        variable: impl Fn(&Item, &str) -> Cell,
    ) -> &mut Self {
        for name in names.iter().take(MOST_VARIABLES) {
            let cells: Vec<Cell> = self.items.iter().map(|item| variable(item, name)).collect();
            let has_words = cells.iter().any(|cell| cell.value.is_none() && !cell.text.is_empty());
            self.add_cells(name, if has_words { Kind::Category } else { Kind::Figure }, cells);
        }
        self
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

    /// The plot starts with the first of `ys` that the table has, against the first of `xs` that
    /// sets its rows apart, or else the first that it has.
    pub fn plot(&mut self, xs: &[&str], ys: &[&str], is_curve: bool) -> &mut Self {
        let first = |names: &[&str]| names.iter().map(|name| printable(name)).find(|n| self.has(n));
        let across = xs.iter().map(|name| printable(name)).find(|name| self.varies(name));
        let across = across.or_else(|| first(xs));
        self.table.plot = across.zip(first(ys)).map(|(x, y)| Plot { x, y, is_curve });
        self
    }

    pub fn remark(&mut self, remark: &'static str) -> &mut Self {
        self.table.remark = remark;
        self
    }

    fn has(&self, name: &str) -> bool {
        self.table.columns.iter().any(|column| column.name == name)
    }

    fn varies(&self, name: &str) -> bool {
        let Table { columns, rows, .. } = &self.table;
        let at = columns.iter().position(|column| column.name == name);
        at.is_some_and(|at| rows.iter().any(|row| row.cells[at].text != rows[0].cells[at].text))
    }

    /// A table that shares its page with others puts its `id` before its names in the address.
    pub fn markup(&mut self, id: &str, title: &str, shares_page: bool) -> Markup {
        if shares_page {
            self.table.prefix = format!("{id}.");
        }
        let Table { noun, columns, rows, .. } = &self.table;
        html! {
            @if !rows.is_empty() {
                section.card.data-table id=(id) {
                    h2 { (printable(title)) }
                    div.rows {
                        table {
                            thead { tr {
                                @for column in columns {
                                    th.figure[column.is_figure] scope="col" { (column.name) }
                                }
                            } }
                            tbody {
                                @for row in rows.iter().take(PAGE_ROWS) { (row.markup(columns)) }
                            }
                        }
                    }
                    @if rows.len() > PAGE_ROWS {
                        p.more.hint { "The first " (PAGE_ROWS) " of " (counted(rows.len(), noun)) "." }
                    }
                    (json_script(&format!("{id}-data"), &self.table))
                }
            }
        }
    }
}

impl Row {
    fn markup(&self, columns: &[Column]) -> Markup {
        html! {
            tr {
                @for (cell, column) in self.cells.iter().zip(columns) {
                    td.figure[column.is_figure].labelled[column.is_labelled]
                        .(cell.tone.map_or("", Tone::class)) data-column=(column.name) {
                        @match &cell.link {
                            Some(link) => a href=(link) { (cell.text) },
                            None => (cell.text),
                        }
                    }
                }
            }
        }
    }
}
