//! A row for each run, or for each case of one.

use crate::arena::analysis::case::Case;
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::summary::{Summary, Totals};
use crate::arena::quoted;
use crate::arena::report::figures::{self, figure, megabytes};
use crate::arena::report::section::{Columns, Section};
use crate::arena::store::format::Objective;
use crate::text::counted;

const MOST_NAMED: usize = 20;

pub(crate) fn overview(comparison: &Comparison) -> Section {
    let objective = comparison.subject.objective;
    let totals: Vec<&Totals> = comparison.runs.iter().map(|run| &run.totals).collect();
    let columns = Columns::of(&totals)
        .add("run", |run| run.name.clone())
        .add("accepted", |run| format!("{}/{}", run.accepted, run.planned))
        .add_scores(objective, |run| run.means.mean_score)
        .add_if(comparison.has_relative_scores, "relative", |run| {
            figure(run.means.relative_score, 2)
        })
        .add("mean ms", |run| figure(run.mean_wall_ms, 1))
        .add("max ms", |run| figure(Some(run.max_wall_ms), 1))
        .add("CPU ms", |run| figure(run.mean_cpu_ms, 1))
        .add("peak MB", |run| megabytes(run.peak_bytes))
        .add("note", |run| run.note.clone().unwrap_or_default());
    let mut notes: Vec<String> = comparison.runs.iter().flat_map(shortfalls).collect();
    notes.extend(failures_left_out(objective, &totals));
    let most_recorded = totals.iter().map(|run| run.recorded).max().unwrap_or(0);
    if comparison.pairs.iter().any(|pair| pair.common != most_recorded) {
        let advice = "compare them by the paired figures, not by these means";
        notes.push(format!("The runs differ in their inputs: {advice}."));
    }
    notes.extend(how_to_list_failures(&totals));
    Section::new(title(&comparison.subject.title, objective), columns.rows, notes)
}

pub(super) fn title(problem: &str, objective: Objective) -> String {
    match objective {
        Objective::Min => format!("{problem} (a lower score is better)"),
        Objective::Max => format!("{problem} (a higher score is better)"),
        Objective::Exact | Objective::Cost => problem.into(),
    }
}

pub(super) fn failures_left_out(objective: Objective, runs: &[&Totals]) -> Option<String> {
    (objective == Objective::Min && runs.iter().any(|run| run.failed() > 0))
        .then(|| "A mean score leaves failures out. They have a relative score of 0.".into())
}

pub(super) fn how_to_list_failures(runs: &[&Totals]) -> Option<String> {
    let run = runs.iter().rfind(|run| run.failed() + run.unjudged.len() > 0)?;
    let folders: Vec<String> = run.folders.iter().map(|it| quoted(&it.to_string_lossy())).collect();
    Some(format!("To see each failure: gridwright report {} --failures", folders.join(" ")))
}

fn shortfalls(run: &Summary) -> Vec<String> {
    let totals = &run.totals;
    let name = &totals.name;
    let mut notes = Vec::new();
    if totals.failed() > 0 {
        notes.push(format!("{name} failed: {}.", totals.failures_in_words()));
    }
    if let Some(first) = totals.unjudged.first() {
        notes.push(format!(
            "{name} has {} without a verdict, through no fault of the solver. Case {}: {}",
            counted(totals.unjudged.len(), "case"),
            first.case,
            first.reason
        ));
    }
    if !run.missing.is_empty() {
        let named = run.missing[..run.missing.len().min(MOST_NAMED)].join(" ");
        let more = if run.missing.len() > MOST_NAMED { " …" } else { "" };
        let count = counted(totals.missing_count(), "case");
        notes.push(format!("{name} is missing {count}: {named}{more}"));
    }
    notes
}

pub(crate) fn case_table(title: String, cases: &[Case], comparison: &Comparison) -> Section {
    let objective = comparison.subject.objective;
    let is_by_score = matches!(objective, Objective::Min | Objective::Max);
    let measure_name = comparison.subject.cost_name.as_deref().unwrap_or("score");
    let columns = Columns::of(cases)
        .add("case", |case| case.record.case.clone())
        .add_if(!is_by_score, "size", |case| case.record.size.to_string())
        .add_if(objective != Objective::Exact, measure_name, |case| {
            figures::measure(objective.measure(case.record), objective)
        })
        .add_if(objective == Objective::Cost, "best known", |case| figure(case.best_known, 0))
        .add_if(is_by_score && comparison.has_relative_scores, "best", |case| {
            figures::measure(case.best, objective)
        })
        .add_if(comparison.has_relative_scores, "relative", |case| figure(case.relative_score, 1))
        .add("ms", |case| figure(Some(case.record.wall_ms), 1))
        .add("MB", |case| megabytes(case.record.peak_bytes))
        .add("verdict", |case| match case.record.detail.as_str() {
            "" => case.record.verdict.words().into(),
            detail => format!("{}: {detail}", case.record.verdict.words()),
        });
    Section::new(title, columns.rows, [])
}
