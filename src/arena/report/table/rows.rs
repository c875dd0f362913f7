//! Which rows of a table pass a filter, and in which order they come.
//!
//! A page filters its rows without the server, in `viewer/report/rows.js`. Both filters are held
//! to the cases in `tests/fixtures/filters.json`.

use std::collections::{BTreeSet, HashMap};

use super::{Cell, Column, End, Row, Table};
use crate::arena::Variable;
use crate::arena::analysis::Filter;

impl Table {
    /// Returns whether each row passes the filter, or `None` if the filter is empty or mistaken.
    pub fn matches(&self, filter: &str) -> Option<Vec<bool>> {
        let filter: Filter = filter.parse().ok()?;
        let names: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        filter.check_names(&names).ok()?;
        let passes = |row: &Row| {
            let cells = || self.columns.iter().zip(&row.cells);
            let value = |(column, cell): (&Column, &Cell)| match cell.value() {
                Some(number) if column.kind.is_figure() => Variable::Number(number),
                _ => Variable::Text(cell.shown(column.kind).into()),
            };
            let named: Vec<_> = names.iter().copied().zip(cells().map(value)).collect();
            filter.keeps_shown(&named, cells().map(|(column, cell)| cell.shown(column.kind)))
        };
        Some(self.rows.iter().map(passes).collect())
    }

    /// Returns the number by which each cell of a column sorts. Numbers come before words, and a
    /// failure is the lowest or the highest `f64`. An empty cell has none.
    pub fn ranks(&self, column: usize) -> Vec<Option<f64>> {
        let cells = || self.rows.iter().map(|row| &row.cells[column]);
        let number = |cell: &Cell| match cell.end {
            Some(End::Lowest) => Some(f64::MIN),
            Some(End::Highest) => Some(f64::MAX),
            None => cell.value(),
        };
        let words: BTreeSet<&str> =
            cells().filter(|cell| cell.end.is_none()).filter_map(Cell::word).collect();
        let mut words = Vec::from_iter(words);
        words.sort_by_cached_key(|word| natural_key(word));
        // The steps between words must be large enough to show beside the largest number.
        let step = cells().filter_map(Cell::value).fold(1.0, f64::max);
        let places: HashMap<&str, u32> = words.into_iter().zip(2..).collect();
        let of_word = |cell: &Cell| Some(step * f64::from(places[cell.word()?]));
        cells().map(|cell| number(cell).or_else(|| of_word(cell))).collect()
    }

    /// Returns the indices of the rows in order. `sort` is a column's name, with `-` in front for
    /// descending order. Empty cells come last in both directions.
    pub fn order(&self, sort: &str) -> Vec<usize> {
        let position = |name: &str| self.columns.iter().position(|column| column.name == name);
        let descending = || Some((position(sort.strip_prefix('-')?)?, -1.0));
        let mut order = Vec::from_iter(0..self.rows.len());
        if let Some((column, sign)) = position(sort).map(|at| (at, 1.0)).or_else(descending) {
            let ranks = self.ranks(column);
            // Adding 0 turns -0 into 0, so that the two tie.
            let key = |row: usize| ranks[row].map_or(f64::INFINITY, |rank| sign * rank + 0.0);
            order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        }
        order
    }
}

/// Orders names as people count them, with `t2` before `t10`, in either letter case.
fn natural_key(name: &str) -> Vec<u8> {
    let name = name.to_lowercase();
    let parts = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |part: &[u8]| {
        let zeros = if part[0].is_ascii_digit() { 20_usize.saturating_sub(part.len()) } else { 0 };
        [&b"0".repeat(zeros), part].concat()
    };
    parts.flat_map(padded).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::super::Kind;
    use super::*;

    fn assert_cases(section: &str, rows_for: impl Fn(&Table, &str) -> Option<Vec<usize>>) {
        let cases = include_str!("../../../../tests/fixtures/filters.json");
        let cases: Value = serde_json::from_str(cases).unwrap();
        let mut table = Table::default();
        for column in cases["columns"].as_array().unwrap() {
            let kind = if column["isFigure"] == true { Kind::Figure } else { Kind::Name };
            table.columns.push(Column { name: column["name"].as_str().unwrap().into(), kind });
            let texts = column["texts"].as_array().unwrap();
            table.rows.resize_with(texts.len(), Row::default);
            for (at, row) in table.rows.iter_mut().enumerate() {
                let cell =
                    Cell::labelled(texts[at].as_str().unwrap(), column["values"][at].as_f64());
                row.cells.push(cell.at((column["ranks"][at] == f64::MAX).then_some(End::Highest)));
            }
            let ranks = column.get("ranks").unwrap_or(&column["values"]);
            let ranks: Vec<Option<f64>> = serde_json::from_value(ranks.clone()).unwrap();
            assert_eq!(table.ranks(table.columns.len() - 1), ranks);
        }
        for (asked, expected) in cases[section].as_object().unwrap() {
            let name = |row: usize| table.rows[row].cells[0].shown(Kind::Name);
            let names =
                rows_for(&table, asked).map(|rows| Vec::from_iter(rows.into_iter().map(name)));
            assert_eq!(names.map(|it| it.join(" ")).as_deref(), expected.as_str(), "{asked}");
        }
    }

    #[test]
    fn a_filter_keeps_the_rows_that_a_page_keeps() {
        assert_cases("filters", |table, filter| {
            let matches = table.matches(filter)?;
            Some((0..matches.len()).filter(|&row| matches[row]).collect())
        });
    }

    #[test]
    fn rows_come_in_the_order_that_a_page_shows() {
        assert_cases("orders", |table, sort| Some(table.order(sort)));
    }
}
