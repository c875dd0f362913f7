//! The comparison in words and tables, which the terminal and the page both show.

use comfy_table::{CellAlignment, presets};

use super::statistics::Interval;
use super::{Case, Comparison, Pair, Summary};
use crate::arena::record::Verdict;
use crate::text::{counted, printable};

/// All its text is printable, but not yet escaped for a page.
pub(super) struct Section {
    pub title: String,
    /// The first row is the heading.
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Section {
    fn new(
        title: impl AsRef<str>,
        rows: impl IntoIterator<Item = Vec<String>>,
        notes: impl IntoIterator<Item = String>,
    ) -> Self {
        let clean = |text: String| printable(&text);
        Self {
            title: printable(title.as_ref()),
            rows: rows.into_iter().map(|row| row.into_iter().map(clean).collect()).collect(),
            notes: notes.into_iter().map(clean).collect(),
        }
    }

    /// Whether a column holds figures, and so is set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        column > 0
            && self.rows.iter().skip(1).all(|row| {
                row[column].starts_with(|first: char| first.is_ascii_digit() || first == '-')
            })
    }
}

pub(crate) fn text(comparison: &Comparison) -> String {
    let mut blocks = Vec::new();
    for section in sections(comparison) {
        let mut lines = vec![section.title.clone()];
        if !section.rows.is_empty() {
            let mut table = comfy_table::Table::new();
            table.load_style(presets::NOTHING).add_rows(&section.rows);
            for (_, column) in
                table.column_iter_mut().enumerate().filter(|(index, _)| section.is_numeric(*index))
            {
                column.set_cell_alignment(CellAlignment::Right);
            }
            lines.extend(table.lines().map(|line| format!(" {}", line.trim_end())));
        }
        lines.extend(section.notes.iter().map(|note| format!("  {note}")));
        blocks.push(lines.join("\n") + "\n");
    }
    blocks.join("\n")
}

pub(super) fn sections(comparison: &Comparison) -> Vec<Section> {
    let mut sections = vec![overview(comparison)];
    sections
        .extend(comparison.pairs.iter().map(|pair| duel(pair, comparison.cost_name.as_deref())));
    if comparison.runs[0].by_size.len() > 1 {
        sections.push(by_size(comparison));
    }
    let started = comparison.runs.iter().filter(|run| run.recorded > 0);
    sections.extend(started.map(|run| {
        case_table(
            format!("Worst cases of {}", run.name),
            &run.worst,
            comparison.cost_name.as_deref(),
        )
    }));
    sections
}

fn figure(value: Option<impl std::fmt::Display>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / f64::from(1 << 20))
}

/// Drops the columns that only an optimisation puzzle fills.
fn columns(
    mut row: Vec<String>,
    scored: std::ops::Range<usize>,
    cost_name: Option<&str>,
) -> Vec<String> {
    if cost_name.is_none() {
        row.drain(scored);
    }
    row
}

fn overview(comparison: &Comparison) -> Section {
    let heading =
        ["run", "accepted", "score", "relative", "mean ms", "max ms", "CPU ms", "peak MB"]
            .map(String::from)
            .to_vec();
    let row = |run: &Summary| {
        vec![
            run.name.into(),
            format!("{}/{}", run.accepted, run.planned),
            figure(run.means.mean_score, 3),
            figure(run.means.relative_score, 2),
            figure(run.mean_wall_ms, 1),
            figure(Some(run.max_wall_ms), 1),
            figure(run.mean_cpu_ms, 1),
            megabytes(run.peak_bytes),
        ]
    };
    let rows = std::iter::once(heading).chain(comparison.runs.iter().map(row));
    let mut notes = Vec::new();
    for run in &comparison.runs {
        let failures = run.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Accepted);
        let failures: Vec<String> =
            failures.map(|(verdict, count)| format!("{count} {}", verdict.words())).collect();
        if !failures.is_empty() {
            notes.push(format!("{} failed: {}.", run.name, failures.join(", ")));
        }
        if !run.missing.is_empty() {
            const NAMED: usize = 20;
            let names = run.missing[..run.missing.len().min(NAMED)].join(" ")
                + if run.missing.len() > NAMED { " …" } else { "" };
            notes.push(format!(
                "{} is missing {}: {names}",
                run.name,
                counted(run.planned - run.recorded as u64, "case")
            ));
        }
    }
    if comparison
        .pairs
        .iter()
        .zip(&comparison.runs[1..])
        .any(|(pair, run)| pair.common != run.recorded.max(comparison.runs[0].recorded))
    {
        notes.push("The runs differ in their inputs: compare them by the paired figures, not by these means.".into());
    }
    Section::new(
        comparison.title,
        rows.map(|row| columns(row, 3..4, comparison.cost_name.as_deref())),
        notes,
    )
}

fn duel(pair: &Pair, cost_name: Option<&str>) -> Section {
    let line = |what: &str, interval: Interval, spell: &dyn Fn(f64) -> String, is_gain: bool| {
        let Some((low, high)) = interval.low.zip(interval.high) else {
            return format!(
                "{what} {}: one input cannot tell this from noise",
                spell(interval.mean)
            );
        };
        let reading = match (interval.is_noise, is_gain) {
            (true, _) => "within noise",
            (false, true) => "better",
            (false, false) => "worse",
        };
        format!(
            "{what} {} (95% confidence interval {} to {}): {reading}",
            spell(interval.mean),
            spell(low),
            spell(high)
        )
    };
    let mut notes = vec![format!(
        "{}: wins {}, ties {}, losses {}",
        counted(pair.common, "common input"),
        pair.wins,
        pair.ties,
        pair.losses
    )];
    notes.extend(
        pair.score_difference
            .map(|gap| line("score", gap, &|value| format!("{value:+.3}"), gap.mean > 0.0)),
    );
    notes.extend(
        pair.cost_ratio.zip(cost_name).map(|(ratio, name)| {
            line(name, ratio, &|value| format!("x{value:.3}"), ratio.mean < 1.0)
        }),
    );
    let time = pair.cpu_ms_difference.filter(|_| cost_name.is_none());
    notes.extend(
        time.map(|gap| line("CPU ms", gap, &|value| format!("{value:+.2}"), gap.mean < 0.0)),
    );
    Section::new(format!("{} against {}", pair.run, pair.baseline), [], notes)
}

fn by_size(comparison: &Comparison) -> Section {
    let bands = comparison.runs[0].by_size.iter().map(|band| format!("{}-{}", band.from, band.to));
    let row = |run: &Summary| {
        let cells = run.by_size.iter().map(|band| match band.means.relative_score {
            Some(relative) => format!("{} ({relative:.1})", figure(band.means.mean_score, 2)),
            None => figure(band.means.mean_score, 2),
        });
        std::iter::once(run.name.to_owned()).chain(cells).collect()
    };
    let heading = std::iter::once("run".to_owned()).chain(bands).collect();
    let title = if comparison.cost_name.is_some() {
        "Score (and relative score) by board size"
    } else {
        "Score by board size"
    };
    Section::new(title, std::iter::once(heading).chain(comparison.runs.iter().map(row)), [])
}

pub(super) fn case_table(title: String, cases: &[Case], cost_name: Option<&str>) -> Section {
    let heading = [
        "case",
        "size",
        cost_name.unwrap_or_default(),
        "best known",
        "relative",
        "ms",
        "MB",
        "verdict",
    ]
    .map(String::from)
    .to_vec();
    let row = |case: &Case| {
        let record = case.record;
        let detail =
            if record.detail.is_empty() { String::new() } else { format!(": {}", record.detail) };
        vec![
            record.case.clone(),
            record.size.to_string(),
            figure(record.cost, 0),
            figure(case.best_known, 0),
            figure(case.relative_score, 1),
            figure(Some(record.wall_ms), 1),
            megabytes(record.peak_bytes),
            format!("{}{detail}", record.verdict.words()),
        ]
    };
    Section::new(
        title,
        std::iter::once(heading)
            .chain(cases.iter().map(row))
            .map(|row| columns(row, 2..5, cost_name)),
        [],
    )
}
