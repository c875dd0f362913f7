//! Exports a table as HTML that `viewer/report/table.js` can sort, filter and plot. The first rows
//! are in the markup, and all rows are in the data beside it.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Serialize;

use super::links::Links;
use super::parts::{class_of, grouped};
use crate::arena::report::table::{Cell, Column, Content, Kind, Table, Tone};
use crate::text::{counted, printable};
use crate::web::modules::json_script;

const PAGE_ROWS: usize = 100;

/// The data is by column, because a browser reads a few long lists much faster than a list for
/// each of 100,000 cells.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TableData<'a> {
    noun: &'static str,
    /// A prefix for the table's query parameters, if a page has several tables.
    prefix: String,
    page_rows: usize,
    columns: Vec<ColumnData>,
    /// The tones of the rows that have one.
    tones: BTreeMap<usize, Tone>,
    plot: Option<PlotData>,
    legend: &'a [(Tone, &'static str)],
    remark: String,
}

/// `viewer/report/rows.js` describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ColumnData {
    name: String,
    is_figure: bool,
    is_change: bool,
    is_prose: bool,
    is_labelled: bool,
    texts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<Option<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<Vec<Option<f64>>>,
    tones: BTreeMap<usize, Tone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<LinkData>,
}

#[derive(Serialize)]
struct LinkData {
    /// The start that all the column's links share.
    start: String,
    ends: Vec<Option<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlotData {
    x: String,
    y: String,
    is_curve: bool,
}

fn sparse(tones: impl Iterator<Item = Option<Tone>>) -> BTreeMap<usize, Tone> {
    tones.enumerate().filter_map(|(row, tone)| Some((row, tone?))).collect()
}

impl ColumnData {
    fn new(table: &Table, at: usize, links: &Links) -> Self {
        let Column { name, kind } = &table.columns[at];
        let cells = || table.rows.iter().map(|row| &row.cells[at]);
        let text = |cell: &Cell| match (cell.shown(*kind), &cell.content) {
            // Most cells are short numbers, which need neither escapes nor commas.
            (text, Content::Number(number, _)) if number.abs() < 9999.0 => text,
            (text, _) if kind.is_figure() => grouped(&printable(&text)),
            (text, _) => printable(&text),
        };
        let values: Vec<_> = cells().map(Cell::value).collect();
        let ranks = Some(table.ranks(at)).filter(|ranks| *ranks != values);
        Self {
            name: printable(name),
            is_figure: kind.is_figure(),
            is_change: *kind == Kind::Change,
            is_prose: *kind == Kind::Prose,
            is_labelled: *kind == Kind::Category,
            texts: cells().map(text).collect(),
            values: values.iter().any(Option::is_some).then_some(values),
            ranks,
            tones: sparse(cells().map(|cell| cell.tone)),
            links: LinkData::new(cells().map(|cell| links.address(cell.link.as_ref()?)).collect()),
        }
    }

    fn cell(&self, row: usize) -> Markup {
        let link = self.links.as_ref().and_then(|it| Some((&it.start, it.ends[row].as_ref()?)));
        html! {
            td.figure[self.is_figure].labelled[self.is_labelled]
                .(self.tones.get(&row).copied().map_or("", class_of)) data-column=(self.name) {
                @match link {
                    Some((start, end)) => a href={ (start) (end) } { (self.texts[row]) },
                    None => (self.texts[row]),
                }
            }
        }
    }
}

impl LinkData {
    /// Returns `None` if no cell has a link. The links are percent-encoded, so they are ASCII.
    fn new(mut links: Vec<Option<String>>) -> Option<Self> {
        let all = || links.iter().flatten();
        let (first, last) = all().min().zip(all().max())?;
        let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        let start: String = shared.map(|(a, _)| a).collect();
        links.iter_mut().flatten().for_each(|link| link.replace_range(..start.len(), ""));
        Some(Self { start, ends: links })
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
    let plot = table.plot.as_ref().map(|plot| PlotData {
        x: printable(&plot.x),
        y: printable(&plot.y),
        is_curve: plot.is_curve,
    });
    let data = TableData {
        noun: table.noun,
        prefix,
        page_rows: PAGE_ROWS,
        columns: (0..table.columns.len()).map(|at| ColumnData::new(table, at, links)).collect(),
        tones: sparse(table.rows.iter().map(|row| row.tone)),
        plot,
        legend: &table.legend,
        remark: printable(&table.notes.join(" ").replace('`', "")),
    };
    let rows = table.rows.len();
    html! {
        @if rows > 0 {
            section.card.data-table id=(id) {
                h2 { (printable(&table.title)) }
                div.rows {
                    table {
                        thead { tr {
                            @for column in &data.columns {
                                th.figure[column.is_figure] scope="col" { (column.name) }
                            }
                        } }
                        tbody {
                            @for row in 0..rows.min(PAGE_ROWS) {
                                tr { @for column in &data.columns { (column.cell(row)) } }
                            }
                        }
                    }
                }
                @if rows > PAGE_ROWS {
                    p.more.hint { "The first " (PAGE_ROWS) " of " (counted(rows, table.noun)) "." }
                }
                (json_script(&format!("{id}-data"), &data))
            }
        }
    }
}
