//! Scores by board size, and by any variable.

use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::split::Split;
use crate::arena::report::figures::figure;
use crate::arena::report::section::{Columns, Section};
use crate::arena::store::format::Objective;

pub(crate) fn by_size(comparison: &Comparison) -> Option<Section> {
    let bands = &comparison.runs.first()?.by_size;
    let mut columns = Columns::of(&comparison.runs).add("run", |run| run.totals.name.clone());
    for (place, band) in bands.iter().enumerate() {
        columns = columns.add(&format!("{}-{}", band.from, band.to), |run| {
            let means = run.by_size[place].means;
            let relative = means.relative_score.map(|relative| format!(" ({relative:.1})"));
            figure(means.mean_score, 2) + &relative.unwrap_or_default()
        });
    }
    let title = match comparison.subject.objective {
        Objective::Exact => "Score by board size",
        _ => "Score (and relative score) by board size",
    };
    (bands.len() > 1).then(|| Section::new(title, columns.rows, []))
}

pub(crate) fn split(split: &Split, comparison: &Comparison) -> Section {
    let objective = comparison.subject.objective;
    let rows: Vec<_> = (split.groups.iter())
        .flat_map(|group| group.runs.iter().map(move |run| (group, run)))
        .filter(|(_, run)| run.cases > 0)
        .collect();
    let columns = Columns::of(&rows)
        .add(&split.variable, |(group, _)| group.label.clone())
        .add_if(comparison.runs.len() > 1, "run", |(_, run)| run.name.clone())
        .add("accepted", |(_, run)| format!("{}/{}", run.accepted, run.cases))
        .add_scores(objective, |(_, run)| run.means.mean_score)
        .add_if(comparison.has_relative_scores, "relative", |(_, run)| {
            figure(run.means.relative_score, 2)
        })
        .add("mean ms", |(_, run)| figure(run.mean_wall_ms, 1));
    Section::new(format!("By {}", split.variable), columns.rows, [])
}
