//! The tuned values, as tables and as a shell's assignments.

use serde_json::Value;

use super::{Edge, Group, ParameterResult, Summary};
use crate::arena::report::figures;
use crate::arena::report::table::{Cell, Column, Kind, Row, Table};
use crate::arena::{Variable, quoted};

impl Summary {
    /// Returns the advised ranges, or nothing if one setting is advised.
    pub fn split(&self) -> &[Group] {
        if self.groups.len() > 1 { &self.groups } else { &[] }
    }

    /// Returns the best values as a shell would take them, such as `HEAT=12.5 MODE=beam`.
    pub fn assignments(&self) -> String {
        let assignment = |it: &ParameterResult| format!("{}={}", it.name, quoted(&it.value));
        self.parameters.iter().map(assignment).collect::<Vec<_>>().join(" ")
    }

    /// Returns a parameter's advised value, or one for each range.
    pub fn values(&self, parameter: &ParameterResult) -> Vec<String> {
        match self.split() {
            [] => vec![parameter.value.clone()],
            groups => groups.iter().map(|group| group.value(&parameter.name)).collect(),
        }
    }

    /// Returns the table of the parameters, after that of the ranges if there are several.
    pub fn tables(&self) -> Vec<Table> {
        let by = self.by.as_ref().filter(|_| !self.split().is_empty());
        let ranges = by.map(|by| {
            let names = [by.clone()].into_iter().chain(self.groups.iter().map(Group::label));
            let cells = |it: &ParameterResult| [vec![it.name.clone()], self.values(it)].concat();
            let mut table = self.table(&format!("Values by {by}"), names.collect(), cells);
            let cases: Vec<String> = self.groups.iter().map(|it| it.cases.to_string()).collect();
            table.notes.push(format!(
                "The values and the borders are estimates, from {} cases. A larger budget improves them.",
                cases.join(" + ")
            ));
            table
        });
        let row = |name: &str, value: &str, range: &str, effect: &str| {
            let cells = [Some(name), by.is_none().then_some(value), Some(range), Some(effect)];
            cells.into_iter().flatten().map(String::from).collect()
        };
        let cells =
            |it: &ParameterResult| row(&it.name, &it.value, &it.range, &it.effect(&self.measure));
        let mut parameters =
            self.table("Parameters", row("name", "value", "range", "effect"), cells);
        parameters.notes = self.parameters.iter().filter_map(ParameterResult::advice).collect();
        ranges.into_iter().chain([parameters]).collect()
    }

    fn table(
        &self,
        title: &str,
        names: Vec<String>,
        cells: impl Fn(&ParameterResult) -> Vec<String>,
    ) -> Table {
        let row = |it| Row { cells: cells(it).iter().map(Cell::text).collect(), tone: None };
        Table {
            title: title.into(),
            columns: names.into_iter().map(|name| Column { name, kind: Kind::Name }).collect(),
            rows: self.parameters.iter().map(row).collect(),
            ..Table::default()
        }
    }
}

impl Group {
    pub fn label(&self) -> String {
        let rounded = |end: &Variable| match end {
            Variable::Number(real) if real.fract() != 0.0 => {
                format!("{real:.3e}").parse().unwrap_or(*real).to_string()
            }
            whole => whole.to_string(),
        };
        let (from, to) = (rounded(&self.from), rounded(&self.to));
        if from == to { from } else { format!("{from} to {to}") }
    }

    fn value(&self, name: &str) -> String {
        match self.best.get(name) {
            Some(Value::String(choice)) => choice.clone(),
            number => number.map(Value::to_string).unwrap_or_default(),
        }
    }
}

impl ParameterResult {
    pub fn effect(&self, measure: &str) -> String {
        match self.loss {
            Some(loss) => {
                format!("its worst value loses about {} in {measure}", figures::roughly(loss))
            }
            None if self.matters => "matters".into(),
            None => "no effect seen".into(),
        }
    }

    pub fn advice(&self) -> Option<String> {
        let end = if self.edge? == Edge::Low { "lower" } else { "upper" };
        Some(format!(
            "{} lies at the {end} edge of its range. A wider range may gain more.",
            self.name
        ))
    }
}
