//! Exports a table as HTML that `viewer/report/table.js` can sort, filter and plot. The first rows
//! are in the markup, and all rows are in the data beside it.

use maud::{Markup, html};
use serde::{Serialize, Serializer};

use super::links::Links;
use super::parts::grouped;
use crate::arena::report::table::{Cell, Column, Kind, Table, Tone};
use crate::text::{counted, printable};
use crate::web::document::json_script;

const PAGE_ROWS: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TableData<'a> {
    noun: &'static str,
    /// A prefix for the table's query parameters, if a page has several tables.
    prefix: String,
    page_rows: usize,
    columns: Vec<ColumnData>,
    rows: Vec<RowData>,
    plot: Option<PlotData>,
    legend: &'a [(Tone, &'static str)],
    remark: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ColumnData {
    name: String,
    is_figure: bool,
    is_change: bool,
    /// Whether it can be a plot's horizontal axis.
    is_axis: bool,
    /// Whether each value is labelled with the column's name on a narrow screen. Columns with
    /// `is_figure` are always labelled there.
    is_labelled: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlotData {
    x: String,
    y: String,
    is_curve: bool,
}

#[derive(Serialize)]
struct RowData {
    cells: Vec<CellData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tone: Option<Tone>,
}

struct CellData {
    text: String,
    value: Option<f64>,
    link: Option<String>,
    tone: Option<Tone>,
}

/// Serialises a cell as a list without its trailing empty fields, because a large run has 100,000
/// cells.
impl Serialize for CellData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self { text, value: None, link: None, tone: None } => (text,).serialize(serializer),
            Self { text, value, link: None, tone: None } => (text, value).serialize(serializer),
            Self { text, value, link, tone } => (text, value, link, tone).serialize(serializer),
        }
    }
}

pub(super) fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Faint => "faint",
    }
}

fn table_data<'a>(table: &'a Table, prefix: String, links: &Links) -> TableData<'a> {
    let column = |Column { name, kind }: &Column| ColumnData {
        name: printable(name),
        is_figure: kind.is_figure(),
        is_change: *kind == Kind::Change,
        is_axis: *kind != Kind::Prose,
        is_labelled: *kind == Kind::Category,
    };
    let cell = |(cell, column): (&Cell, &Column)| {
        let text = printable(&cell.shown(column.kind));
        CellData {
            text: if column.kind.is_figure() { grouped(&text) } else { text },
            value: cell.value(),
            link: cell.link.as_ref().and_then(|link| links.address(link)),
            tone: cell.tone,
        }
    };
    let rows = table.rows.iter().map(|row| RowData {
        cells: row.cells.iter().zip(&table.columns).map(cell).collect(),
        tone: row.tone,
    });
    let plot = table.plot.as_ref().map(|plot| PlotData {
        x: printable(&plot.x),
        y: printable(&plot.y),
        is_curve: plot.is_curve,
    });
    TableData {
        noun: table.noun,
        prefix,
        page_rows: PAGE_ROWS,
        columns: table.columns.iter().map(column).collect(),
        rows: rows.collect(),
        plot,
        legend: &table.legend,
        remark: printable(&table.notes.join(" ").replace('`', "")),
    }
}

/// Renders a page's main table. In the app, the query parameters for its filter and sort order have
/// no prefix.
pub(crate) fn main_table(table: &Table, id: &str, links: &Links) -> Markup {
    markup(table, id, if links.is_file() { format!("{id}.") } else { String::new() }, links)
}

pub(crate) fn side_table(table: &Table, id: &str, links: &Links) -> Markup {
    markup(table, id, format!("{id}."), links)
}

fn markup(table: &Table, id: &str, prefix: String, links: &Links) -> Markup {
    let data = table_data(table, prefix, links);
    let TableData { noun, columns, rows, .. } = &data;
    html! {
        @if !rows.is_empty() {
            section.card.data-table id=(id) {
                h2 { (printable(&table.title)) }
                div.rows {
                    table {
                        thead { tr {
                            @for column in columns {
                                th.figure[column.is_figure] scope="col" { (column.name) }
                            }
                        } }
                        tbody { @for row in rows.iter().take(PAGE_ROWS) { (row.markup(columns)) } }
                    }
                }
                @if rows.len() > PAGE_ROWS {
                    p.more.hint { "The first " (PAGE_ROWS) " of " (counted(rows.len(), noun)) "." }
                }
                (json_script(&format!("{id}-data"), &data))
            }
        }
    }
}

impl RowData {
    fn markup(&self, columns: &[ColumnData]) -> Markup {
        html! {
            tr {
                @for (cell, column) in self.cells.iter().zip(columns) {
                    td.figure[column.is_figure].labelled[column.is_labelled]
                        .(cell.tone.map_or("", class_of)) data-column=(column.name) {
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
