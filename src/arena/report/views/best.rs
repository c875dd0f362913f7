//! The best stored output of each input.

use crate::arena::analysis::best_outputs::BestOutputs;
use crate::arena::report::figures;
use crate::arena::report::table::{Cell, Kind, Medium, Table, TableBuilder, shown};
use crate::text::counted;

pub(crate) fn best_outputs(best: &BestOutputs) -> Table {
    let rows: Vec<_> = best.inputs.iter().map(|(case, it)| (case, best.outputs.get(it))).collect();
    let scores: Vec<f64> = rows.iter().filter_map(|row| Some(row.1?.score)).collect();
    let objective = best.manifest.objective();
    let decimals = |score| figures::score_decimals(score, objective);
    let title = format!("The best outputs for {}", best.manifest.problem.title);
    let mut table = TableBuilder::new(Medium::Text, title, "case", &rows);
    table
        .column(shown("case"), Kind::Name, |row| Cell::text(row.0))
        .column(shown("score"), Kind::Figure, |row| {
            let score = row.1.map(|output| output.score);
            Cell::number(score, decimals(score))
        })
        .column(shown("run"), Kind::Name, |row| {
            Cell::text(row.1.map_or("no accepted output".into(), |it| it.run.to_string_lossy()))
        });
    let total = figures::score(Some(scores.iter().fold(0.0, |sum, score| sum + score)), objective);
    table.notes([format!("Total: {total} on {}", counted(scores.len(), "input"))]).finish()
}
