//! A row for each case of one run.

use std::cell::Cell as Counter;

use crate::arena::analysis::case::{Case, SIZE};
use crate::arena::analysis::comparison::{Comparison, Subject};
use crate::arena::analysis::history::History;
use crate::arena::analysis::split::rounded;
use crate::arena::analysis::summary::Summary;
use crate::arena::report::figures::{self, MEGABYTE};
use crate::arena::report::table::{Cell, End, Kind, Link, Medium, Table, TableBuilder, Tone};
use crate::arena::report::table::{in_csv, on_page, shown};
use crate::arena::store::format::{Objective, Setting, Unjudged, Verdict};
use crate::arena::{Recorded, Variable};

/// A page shows no more variables than this. A solver may name new ones in every case.
pub(super) const MAX_VARIABLES: usize = 40;
/// The terminal shows only the first variables of a case, which are its parameters.
const MAX_PARAMETERS: usize = 8;
/// A page quotes the standard error of at most this many crashes.
const MAX_LOGS_READ: usize = 200;
const MAX_ERRORS_LENGTH: usize = 300;

#[derive(Clone, Copy)]
enum CaseRow<'a> {
    Judged(&'a Case<'a>),
    Unjudged(&'a Unjudged),
}

impl CaseRow<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Judged(case) => &case.record.case,
            Self::Unjudged(case) => &case.case,
        }
    }

    fn detail(&self) -> &str {
        match self {
            Self::Judged(case) => &case.record.detail,
            Self::Unjudged(case) => &case.reason,
        }
    }

    fn verdict(&self) -> &'static str {
        match self {
            Self::Judged(case) => case.record.verdict.words(),
            Self::Unjudged(_) => "unjudged",
        }
    }

    fn tone(&self) -> Option<Tone> {
        (!matches!(self, Self::Judged(case) if case.is_accepted())).then_some(Tone::Bad)
    }
}

/// Extends a cell function for judged cases to all rows. An unjudged row gets an empty cell.
fn judged(cell: impl Fn(&Case) -> Cell) -> impl Fn(&CaseRow) -> Cell {
    move |row| match row {
        CaseRow::Judged(case) => cell(case),
        CaseRow::Unjudged(_) => Cell::default(),
    }
}

/// If the case has failed, returns the end of a column at which it belongs.
pub(super) fn failed(case: &Case, is_lower_better: bool) -> Option<End> {
    (!case.is_accepted()).then(|| End::worst(is_lower_better))
}

/// A case that is named by its seed sorts and plots by that seed.
pub(super) fn case_cell(run: &str, case: &str) -> Cell {
    let link = Link::Case { run: run.into(), case: case.into() };
    Cell::labelled(case, case.parse::<u64>().ok().map(|seed| seed as f64)).linked(link)
}

pub(super) fn axes(variables: &[String]) -> Vec<&str> {
    variables.iter().map(String::as_str).chain(["case"]).collect()
}

/// All cases, for a page.
pub(crate) fn cases(run: &Summary, comparison: &Comparison) -> Table {
    let unjudged = run.run.unjudged.values().map(CaseRow::Unjudged);
    let rows: Vec<CaseRow> = run.cases.iter().map(CaseRow::Judged).chain(unjudged).collect();
    let variables = &comparison.variables[..comparison.variables.len().min(MAX_VARIABLES)];
    let mut table = TableBuilder::new(Medium::Page, "Cases", "case", &rows);
    add_columns(&mut table, run.run, comparison.subject, variables);
    let unread = Counter::new(MAX_LOGS_READ);
    let last_errors = |case: &Case| {
        if case.record.verdict != Verdict::Crashed
            || unread.replace(unread.get().saturating_sub(1)) == 0
        {
            return Cell::default();
        }
        let lines = run.run.last_errors(&case.record.case, 3).join(" ⏎ ");
        Cell::text(lines.chars().take(MAX_ERRORS_LENGTH).collect::<String>())
    };
    table.column(on_page("last errors"), Kind::Prose, judged(last_errors));
    table
        .tones(&[(Tone::Bad, "failed")], CaseRow::tone)
        .plot(&axes(variables), &["score", "ms"], false)
        .finish()
}

pub(crate) fn worst_cases(run: &Summary, subject: &Subject) -> Table {
    let objective = subject.objective;
    let title = format!("Worst cases of {}", run.totals.label());
    let measure = |value: Option<f64>| {
        let value = value.filter(|_| objective != Objective::Exact);
        Cell::number(value, figures::measure_decimals(value, objective))
    };
    let best = |case: &Case| case.relative_score.and(case.best);
    let name = subject.cost_name.as_deref().unwrap_or("score");
    TableBuilder::new(Medium::Text, title, "case", &run.worst)
        .column(shown("case"), Kind::Name, |it| Cell::text(&it.case.record.case))
        .column(shown(name), Kind::Figure, |it| measure(objective.measure(it.case.record)))
        .column(shown("best"), Kind::Figure, |it| measure(best(&it.case)))
        .column(shown("best in"), Kind::Name, |it| match it.best_run {
            Some(run) => Cell::text(best(&it.case).map(|_| run.short_label()).unwrap_or_default()),
            None if it.case.best_known.is_some() => Cell::text("known answers"),
            None => Cell::text(best(&it.case).map_or("", |_| "a removed run")),
        })
        .column(shown("relative"), Kind::Figure, |it| Cell::number(it.case.relative_score, 1))
        .column(shown("ms"), Kind::Figure, |it| Cell::number(Some(it.case.record.wall_ms), 1))
        .column(shown("parameters"), Kind::Prose, |it| {
            let size = it.case.variable(SIZE).filter(|_| it.case.record.size > 0);
            let all = size.iter().map(|size| (SIZE, size)).chain(it.case.record.variables.iter());
            let words = all.take(MAX_PARAMETERS).map(|(name, value)| match value {
                Variable::Number(number) => format!("{name}={}", rounded(*number)),
                Variable::Text(text) => format!("{name}={text}"),
            });
            Cell::text(words.collect::<Vec<_>>().join(" "))
        })
        .column(shown("failure"), Kind::Prose, |it| {
            match (it.case.record.verdict, &it.case.record.detail) {
                (Verdict::Accepted, _) => Cell::default(),
                (verdict, detail) if detail.is_empty() => Cell::text(verdict.words()),
                (verdict, detail) => Cell::text(format!("{}: {detail}", verdict.words())),
            }
        })
        .finish()
}

/// `variables` lists the variable names of all runs in the CSV file, without duplicates.
pub(crate) fn cases_for_csv(
    run: &Recorded,
    history: &History,
    variables: &[String],
    only_failures: bool,
) -> Table {
    let cases = history.cases(run);
    let judged = cases.iter().filter(|case| !(only_failures && case.is_accepted()));
    let rows: Vec<CaseRow> =
        judged.map(CaseRow::Judged).chain(run.unjudged.values().map(CaseRow::Unjudged)).collect();
    let mut table = TableBuilder::new(Medium::Csv, "", "case", &rows);
    add_columns(&mut table, run, &history.subject, variables);
    table.finish()
}

fn add_columns(
    table: &mut TableBuilder<CaseRow>,
    run: &Recorded,
    subject: &Subject,
    variables: &[String],
) {
    let objective = subject.objective;
    let is_scored = objective != Objective::Exact;
    let cost_name = subject.cost_name.as_deref().unwrap_or("cost");
    let score = |score: Option<f64>| Cell::number(score, figures::score_decimals(score, objective));
    let figure = |decimals: usize, value: fn(&Case) -> Option<f64>| {
        judged(move |case| Cell::number(value(case), decimals))
    };
    let name = Cell::text(&run.name);
    table
        .column(in_csv("run"), Kind::Name, |_| name.clone())
        .column(shown("case"), Kind::Name, |row| case_cell(&run.name, row.name()))
        .column(in_csv("case"), Kind::Name, |row| Cell::text(row.name()))
        .column(on_page("verdict"), Kind::Name, |row| Cell::text(row.verdict()).toned(row.tone()))
        .column(in_csv("verdict"), Kind::Name, |row| Cell::text(row.verdict().replace(' ', "_")))
        .column(
            shown("score").when(is_scored).csv("score"),
            Kind::Figure,
            judged(|case| {
                let end = failed(case, objective == Objective::Min);
                score(objective.counted_score(case.record)).at(end)
            }),
        )
        .column(
            shown("relative").csv("relative_score"),
            Kind::Figure,
            judged(|case| Cell::number(case.relative_score, 1).at(failed(case, false))),
        )
        .column(
            shown(cost_name).csv("cost"),
            Kind::Figure,
            judged(|case| {
                Cell::number(case.record.cost.map(|cost| cost as f64), 0).at(failed(case, true))
            }),
        )
        .column(
            shown("best"),
            Kind::Figure,
            judged(|case| {
                let best = case.relative_score.and(case.best);
                Cell::number(best, figures::measure_decimals(best, objective))
            }),
        )
        .column(in_csv("best"), Kind::Figure, figure(0, |case| case.best))
        .column(in_csv(SIZE), Kind::Figure, judged(|case| Cell::variable(case.variable(SIZE))))
        .column(
            shown("ms").csv("wall_ms"),
            Kind::Figure,
            figure(1, |case| Some(case.record.wall_ms)),
        )
        .column(in_csv("cpu_ms"), Kind::Figure, figure(1, |case| Some(case.record.cpu_ms)))
        .column(
            shown("MB"),
            Kind::Figure,
            figure(1, |case| Some(case.record.peak_bytes as f64 / MEGABYTE)),
        )
        .column(
            in_csv("peak_bytes"),
            Kind::Figure,
            figure(0, |case| Some(case.record.peak_bytes as f64)),
        )
        .column(
            on_page("host"),
            Kind::Category,
            judged(|case| Cell::text(case.record.host.as_deref().unwrap_or_default())),
        )
        .column(
            in_csv("input_sha1"),
            Kind::Name,
            judged(|case| Cell::text(&case.record.input_sha1)),
        )
        .column(in_csv("detail"), Kind::Prose, |row| Cell::text(row.detail()));
    let manifest = &run.manifest;
    let settings: Vec<String> = manifest.settings.iter().map(Setting::to_string).collect();
    for (name, text) in [
        ("problem", Some(manifest.puzzle.clone())),
        ("started", run.started().map(|time| time.strftime("%FT%TZ").to_string())),
        ("commit", manifest.origin.commit.as_ref().map(ToString::to_string)),
        ("setting", Some(settings.join(" "))),
        ("note", manifest.origin.note.clone()),
    ] {
        let cell = Cell::text(text.unwrap_or_default());
        table.column(in_csv(name), Kind::Prose, |_| cell.clone());
    }
    for name in variables {
        let heading = if name == SIZE { on_page(name) } else { on_page(name).csv(name) };
        table.variable(heading, |row| match row {
            CaseRow::Judged(case) => case.variable(name),
            CaseRow::Unjudged(_) => None,
        });
    }
    table.column(on_page("reason"), Kind::Prose, |row| Cell::text(row.detail()));
}
