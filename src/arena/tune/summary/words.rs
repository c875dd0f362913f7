//! The result of a study, as sentences and a table.

use super::{Edge, ParameterResult, Summary};
use crate::arena::report::figures;
use crate::arena::report::table::{Cell, Column, Kind, Row, Table};
use crate::arena::report::words::verdict::{Wording, legend};
use crate::arena::stats::paired::Difference;
use crate::arena::store::format::Objective;
use crate::arena::store::recorded::quoted;
use crate::text::counted;

/// `failures.0` counts the chosen setting's failures, and `failures.1` those of the solver's
/// defaults.
pub(super) fn conclusion(
    difference: &Difference,
    failures: (usize, usize),
    _: Objective,
) -> String {
    let baseline = "the present constants";
    let inputs = counted(difference.inputs, "fresh input");
    let verdict = Wording::of(difference, "the untuned solver")
        .paragraph(&format!("{baseline}, on {inputs}"));
    let advice = "Without the parameters the solver fails on every input, so give it defaults to compare with.";
    let advice = (failures.1 == difference.inputs).then(|| advice.into());
    [verdict].into_iter().chain(advice).chain(legend(difference)).collect::<Vec<_>>().join(" ")
}

impl Summary {
    /// Returns the best values as a shell would take them, such as `HEAT=12.5 MODE=beam`.
    pub fn assignments(&self) -> String {
        let assignment = |it: &ParameterResult| format!("{}={}", it.name, quoted(&it.value));
        self.parameters.iter().map(assignment).collect::<Vec<_>>().join(" ")
    }

    pub fn table(&self) -> Table {
        let column = |name: &str| Column { name: name.into(), kind: Kind::Name };
        let row = |it: &ParameterResult| {
            let cells = [&it.name, &it.value, &it.range, &it.effect(&self.measure)];
            Row { cells: cells.map(Cell::text).into(), tone: None }
        };
        Table {
            title: "Parameters".into(),
            columns: ["name", "value", "range", "effect"].map(column).into(),
            rows: self.parameters.iter().map(row).collect(),
            notes: self.parameters.iter().filter_map(ParameterResult::advice).collect(),
            ..Table::default()
        }
    }
}

impl ParameterResult {
    pub fn effect(&self, measure: &str) -> String {
        match self.loss {
            Some(loss) => format!(
                "matters: its worst value loses about {} in {measure}",
                figures::roughly(loss)
            ),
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
