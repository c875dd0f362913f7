//! Results as CSV.

use std::io::{self, Write};

use crate::arena::analysis::case::{Case, SIZE};
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::ranking::Ranking;
use crate::arena::analysis::split::Split;
use crate::arena::stats::measure::Bests;
use crate::arena::store::format::{Objective, Verdict};
use crate::arena::{Recorded, Variable};
use crate::text::printable;

const CASE_COLUMNS: [&str; 12] = [
    "case",
    "verdict",
    "score",
    "relative_score",
    "cost",
    "best",
    SIZE,
    "wall_ms",
    "cpu_ms",
    "peak_bytes",
    "input_sha1",
    "detail",
];
const RUN_COLUMNS: [&str; 5] = ["problem", "started", "commit", "setting", "note"];

/// A row for each run and case, written as the runs come.
pub(crate) struct CaseRows<W: Write> {
    writer: csv::Writer<W>,
    variables: Vec<String>,
    only_failures: bool,
}

impl<W: Write> CaseRows<W> {
    pub fn new(out: W, names: &[String], only_failures: bool) -> io::Result<Self> {
        let fixed = ["run"].into_iter().chain(CASE_COLUMNS).chain(RUN_COLUMNS);
        let mut heading: Vec<String> = fixed.map(String::from).collect();
        let mut variables = Vec::new();
        for name in names {
            if name != SIZE && !variables.contains(name) {
                // `[DATA] score = ...` is common, and must not pass for the judge's.
                let mut column = text(name);
                while heading.contains(&column) {
                    column.insert_str(0, "data_");
                }
                heading.push(column);
                variables.push(name.clone());
            }
        }
        let mut writer = csv::Writer::from_writer(out);
        write_row(&mut writer, heading)?;
        Ok(Self { writer, variables, only_failures })
    }

    pub fn add(&mut self, run: &Recorded, bests: &Bests) -> io::Result<()> {
        let manifest = &run.manifest;
        let name = text(&run.name);
        let settings: Vec<String> = manifest.settings.iter().map(ToString::to_string).collect();
        let run_cells = [
            text(&manifest.puzzle),
            optional(run.started().map(|time| time.strftime("%FT%TZ"))),
            text(&optional(manifest.origin.commit.as_ref())),
            text(&settings.join(" ")),
            text(manifest.origin.note.as_deref().unwrap_or_default()),
        ];
        let mut write = |cells: &[String], variables: &[String]| {
            let row = [&name].into_iter().chain(cells).chain(&run_cells).chain(variables);
            write_row(&mut self.writer, row)
        };
        for record in run.records.values() {
            let case = Case::new(record, manifest.objective(), bests);
            if self.only_failures && case.is_accepted() {
                continue;
            }
            let variables: Vec<_> = self.variables.iter().map(|it| variable(case, it)).collect();
            write(&case_cells(case, manifest.objective()), &variables)?;
        }
        for unjudged in run.unjudged.values() {
            let mut cells = vec![text(&unjudged.case), "unjudged".into()];
            cells.resize(CASE_COLUMNS.len() - 1, String::new());
            cells.push(text(&unjudged.reason));
            write(&cells, &vec![String::new(); self.variables.len()])?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn case_cells(case: Case, objective: Objective) -> [String; CASE_COLUMNS.len()] {
    let record = case.record;
    [
        text(&record.case),
        verdict(record.verdict),
        optional(objective.counted_score(record)),
        optional(case.relative_score),
        optional(record.cost),
        optional(case.best),
        variable(case, SIZE),
        record.wall_ms.to_string(),
        record.cpu_ms.to_string(),
        record.peak_bytes.to_string(),
        text(&record.input_sha1),
        text(&record.detail),
    ]
}

/// A row for each run, in the order of `ranking`. With a column for each case it is a mark book.
pub(crate) fn write_ranking(
    out: impl Write,
    comparison: &Comparison,
    ranking: &Ranking,
    has_cases: bool,
) -> io::Result<()> {
    let mut matrix = Matrix::of(comparison);
    if !has_cases {
        matrix.cases.clear();
        matrix.results.iter_mut().for_each(Vec::clear);
    }
    let mut writer = csv::Writer::from_writer(out);
    let heading = ["place", "run", "accepted", "recorded", "score", "relative_score"];
    write_row(&mut writer, heading.iter().chain(&matrix.cases).map(|name| text(name)))?;
    let result = |case: &Case| match comparison.subject.objective {
        Objective::Exact => verdict(case.record.verdict),
        _ if case.is_accepted() => case.record.score.to_string(),
        _ => verdict(case.record.verdict),
    };
    for place in &ranking.places {
        let run = &comparison.runs[place.run].totals;
        let totals = [
            place.place.to_string(),
            text(&run.name),
            run.accepted.to_string(),
            run.recorded.to_string(),
            optional(run.means.mean_score),
            optional(run.means.relative_score),
        ];
        let results = matrix.results[place.run].iter().map(|it| optional(it.as_ref().map(result)));
        write_row(&mut writer, totals.into_iter().chain(results))?;
    }
    writer.flush()
}

/// A row for each group and run.
pub(crate) fn write_split(out: impl Write, split: &Split) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let figures = ["from", "to", "run", "cases", "accepted", "score", "relative_score", "wall_ms"];
    write_row(&mut writer, [&*split.variable].into_iter().chain(figures).map(text))?;
    for group in &split.groups {
        for run in group.runs.iter().filter(|run| run.cases > 0) {
            let cells = [
                text(&group.label),
                optional(group.from),
                optional(group.to),
                text(&run.name),
                run.cases.to_string(),
                run.accepted.to_string(),
                optional(run.means.mean_score),
                optional(run.means.relative_score),
                optional(run.mean_wall_ms),
            ];
            write_row(&mut writer, cells)?;
        }
    }
    writer.flush()
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn write_row(
    writer: &mut csv::Writer<impl Write>,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    writer.write_record(cells).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

fn variable(case: Case, name: &str) -> String {
    match case.variable(name) {
        Some(Variable::Text(words)) => text(&words),
        number => optional(number),
    }
}

fn verdict(verdict: Verdict) -> String {
    verdict.words().replace(' ', "_")
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A user's text. An apostrophe keeps a spreadsheet from taking it for a formula.
fn text(words: &str) -> String {
    let words = printable(words);
    let is_formula = words.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{words}") } else { words }
}

#[test]
fn no_text_can_start_a_formula() {
    let cells = ["=1+1", " @A1", "-2", "+x", "\t=1", "a=b", "0001"].map(text);
    assert_eq!(cells, ["'=1+1", "' @A1", "'-2", "'+x", "\\t=1", "a=b", "0001"]);
}
