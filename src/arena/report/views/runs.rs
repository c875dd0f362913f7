//! A row for each run: a folder's history, or some runs that were named.

use super::{add_means, measure_name, title};
use crate::arena::analysis::comparison::{Comparison, Subject};
use crate::arena::analysis::history::History;
use crate::arena::analysis::ranking::Comparability;
use crate::arena::analysis::summary::{Summary, Totals};
use crate::arena::quoted;
use crate::arena::report::figures::{self, MEGABYTE};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder, Tone};
use crate::arena::report::table::{in_text, on_page, shown};
use crate::arena::store::format::{Objective, Purpose};
use crate::arena::store::recorded::State;
use crate::text::counted;

const MAX_NAMED: usize = 20;

struct RunRow<'a> {
    run: &'a Totals,
    /// The run's position in its history, from 1.
    number: Option<usize>,
    adjusted: Option<f64>,
    marks: Vec<String>,
    tone: Option<Tone>,
}

impl<'a> RunRow<'a> {
    fn new(run: &'a Totals) -> Self {
        let marks = [
            (run.pinned.is_some(), "pinned"),
            (run.state != State::Finished, run.state.words()),
            (run.purpose == Purpose::Scratch, "scratch"),
            (run.purpose == Purpose::Retry, "retry"),
            (run.purpose == Purpose::Tuning, "tuning"),
            (run.mixed_builds, "resumed by another build"),
            (run.has_other_tools, "tools changed since"),
        ];
        let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1.into()).collect();
        let tone = (run.failed() > 0).then_some(Tone::Bad);
        Self { run, number: None, adjusted: None, marks, tone }
    }
}

/// `current` is the run that the report is about. A page has the latest run first.
pub(crate) fn history(history: &History, current: usize, medium: Medium) -> Table {
    let subject = &history.subject;
    let has_same_inputs = history.have_same_inputs(0..history.runs.len());
    let other_best =
        history.best.and_then(|best| history.other_leader(&history.ordinary_runs(), best));
    let best_by = |scoring| format!("best by {}", figures::scoring_name(scoring));
    let row = |(place, run)| {
        let mut row = RunRow { number: Some(place + 1), ..RunRow::new(run) };
        let Some(best) = history.best.filter(|_| history.runs.len() > 1) else { return row };
        let (comparability, lead) = history.comparability(place, best);
        row.adjusted = (!has_same_inputs).then(|| history.adjusted(place)).flatten();
        // Runs of an exact puzzle are ranked only by their passes, so several may tie for best.
        let is_tied = subject.objective == Objective::Exact && has_same_inputs && lead == Some(0.0);
        let (mark, tone) = match comparability {
            _ if place == best && other_best.is_some() => (best_by(subject.scoring), Tone::Good),
            _ if place == best || is_tied => ("best".into(), Tone::Good),
            _ if Some(place) == other_best => {
                (best_by(history.measure.other_scoring()), Tone::Good)
            }
            Comparability::Trial if row.marks.is_empty() => ("short trial".into(), Tone::Faint),
            Comparability::NoSharedInput if row.run.recorded > 0 => {
                ("other inputs".into(), Tone::Faint)
            }
            Comparability::Full => return row,
            _ => return RunRow { tone: Some(Tone::Faint), ..row },
        };
        row.marks.insert(0, mark);
        RunRow { tone: Some(tone), ..row }
    };
    let mut rows: Vec<RunRow> = history.runs.iter().enumerate().map(row).collect();
    if medium == Medium::Page {
        rows.reverse();
    }
    let mut table = runs(&rows, subject, medium, "History");
    if !has_same_inputs {
        table.notes([
            "The runs differ in their inputs, so compare them by `adjusted`: the best run's \
                      figure, plus each run's difference from it on the inputs that they share."
                .into(),
        ]);
    }
    if subject.objective == Objective::Exact && has_same_inputs && rows.len() > 2 {
        table.notes(
            (medium == Medium::Text)
                .then(|| "With --table they are ranked, and shown on each case.".into()),
        );
    }
    if medium == Medium::Text {
        table.notes(advice(&[&history.runs[current]]));
    }
    if rows.len() > 1 {
        let legend =
            [(Tone::Good, "the best"), (Tone::Bad, "has failures"), (Tone::Faint, "a trial")];
        let figures = ["adjusted", measure_name(subject.scoring), "score"];
        table.tones(&legend, |row| row.tone).plot(&["number"], &figures, true);
    }
    table.finish()
}

pub(crate) fn overview(comparison: &Comparison, medium: Medium) -> Table {
    let totals: Vec<&Totals> = comparison.runs.iter().map(|run| &run.totals).collect();
    let rows: Vec<RunRow> = totals.iter().copied().map(RunRow::new).collect();
    let mut table = runs(&rows, comparison.subject, medium, "Runs");
    let max_tried = totals.iter().map(|run| run.recorded + run.unjudged.len()).max();
    if comparison
        .pairs
        .iter()
        .any(|pair| Some(pair.difference.map_or(0, |it| it.inputs)) != max_tried)
    {
        table.notes([
            "The runs differ in their inputs, so compare them seed by seed, not by these means."
                .into(),
        ]);
    }
    if medium == Medium::Text {
        table.notes(comparison.runs.iter().flat_map(shortfalls)).notes(advice(&totals));
    }
    table.finish()
}

fn runs<'a, 'r>(
    rows: &'a [RunRow<'r>],
    subject: &Subject,
    medium: Medium,
    page_title: &str,
) -> TableBuilder<'a, RunRow<'r>> {
    let is_history = rows.iter().any(|row| row.number.is_some());
    let title = if medium == Medium::Page { page_title.into() } else { title(subject) };
    let note = |row: &RunRow| Cell::text(row.run.note.clone().unwrap_or_default());
    let started = |row: &RunRow| {
        let seconds = row.run.started.map(|time| time.as_duration().as_secs_f64());
        Cell::labelled(figures::time(row.run.started), seconds)
    };
    let unless_zero = |count: u64| Cell::number((count > 0).then_some(count as f64), 0);
    let mut table = TableBuilder::new(medium, title, "run", rows);
    table
        .column(shown("run"), Kind::Name, |row| {
            Cell::text(&row.run.name).linked(Link::Run(row.run.name.clone()))
        })
        .column(on_page("number"), Kind::Figure, |row| {
            Cell::number(row.number.map(|it| it as f64), 0)
        })
        .column(on_page("note"), Kind::Prose, note)
        .column(in_text("started").when(is_history), Kind::Prose, started)
        .column(shown("accepted"), Kind::Figure, |RunRow { run, .. }| {
            let failure = (run.failed() > 0).then_some(Tone::Bad);
            Cell::labelled(run.accepted_of_tried(), Some(run.accepted as f64)).toned(failure)
        })
        .column(shown("not judged"), Kind::Figure, |row| unless_zero(row.run.unjudged.len() as u64))
        .column(shown("not run"), Kind::Figure, |row| unless_zero(row.run.missing_count()));
    add_means(&mut table, rows, subject, |row| row.run.means);
    let has_unjudged = rows.iter().any(|row| !row.run.unjudged.is_empty());
    table.notes(
        has_unjudged.then(|| "The means count a case that was not judged as a failure.".into()),
    );
    let decimals =
        |row: &RunRow| figures::value_decimals(row.adjusted, subject.scoring, subject.objective);
    let decimals = rows.iter().map(decimals).max();
    table
        .column(shown("adjusted"), Kind::Figure, |row| Cell::number(row.adjusted, decimals))
        .column(in_text("").page("status"), Kind::Prose, |row| {
            Cell::text(row.marks.join(", ")).toned(row.tone.filter(|tone| *tone == Tone::Good))
        })
        .column(shown("mean ms").when(!is_history), Kind::Figure, |row| {
            Cell::number(row.run.mean_wall_ms, 1)
        })
        .column(shown("max ms"), Kind::Figure, |row| {
            Cell::number(Some(row.run.max_wall_ms), usize::from(!is_history))
        })
        .column(shown("CPU ms").when(!is_history), Kind::Figure, |row| {
            Cell::number(row.run.mean_cpu_ms, 1)
        })
        .column(shown("peak MB").when(!is_history), Kind::Figure, |row| {
            Cell::number(Some(row.run.peak_bytes as f64 / MEGABYTE), 1)
        })
        .column(shown("commit").when(is_history), Kind::Name, |row| {
            Cell::text(row.run.commit.as_ref().map(ToString::to_string).unwrap_or_default())
        })
        .column(shown("settings"), Kind::Name, |row| Cell::text(row.run.variables_in_words()))
        .column(on_page("started"), Kind::Prose, started)
        .column(in_text("note"), Kind::Prose, note);
    table
}

/// Returns the commands that list the failures, and that resume an unfinished run.
fn advice(runs: &[&Totals]) -> Vec<String> {
    let failing = runs.iter().rfind(|run| run.failed() + run.unjudged.len() > 0);
    let failures = failing.map(|run| {
        let folders: Vec<String> =
            run.folders.iter().map(|it| quoted(&it.to_string_lossy())).collect();
        format!("To see each failure: gridwright report {} --failures", folders.join(" "))
    });
    let resume = |run: &&Totals| Some(format!("To resume {}: {}", run.name, run.resume.as_ref()?));
    failures.into_iter().chain(runs.iter().filter_map(resume)).collect()
}

fn shortfalls(run: &Summary) -> Vec<String> {
    let totals = &run.totals;
    let name = &totals.name;
    let mut notes = Vec::new();
    if totals.failed() > 0 {
        notes.push(format!("{name} failed: {}.", totals.failures_in_words()));
    }
    if let Some(first) = totals.unjudged.first() {
        let cases = counted(totals.unjudged.len(), "case");
        notes.push(format!(
            "{name} has {cases} without a verdict. Case {}: {}",
            first.case, first.reason
        ));
    }
    if !run.missing.is_empty() {
        let named = run.missing[..run.missing.len().min(MAX_NAMED)].join(" ");
        let more = if run.missing.len() > MAX_NAMED { " …" } else { "" };
        let count = counted(totals.missing_count(), "case");
        notes.push(format!("{name} is missing {count}: {named}{more}"));
    }
    notes
}
