//! A row for each run: a folder's history, or some runs that were named.

use super::{add_means, measure_name, title};
use crate::arena::analysis::comparison::{Comparison, Subject};
use crate::arena::analysis::history::History;
use crate::arena::analysis::ranking::Comparability;
use crate::arena::analysis::summary::{Disqualification, Summary, Totals};
use crate::arena::report::figures::{self, MEGABYTE};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder, Tone};
use crate::arena::report::table::{in_text, on_page, shown};
use crate::arena::store::format::{Objective, Purpose};
use crate::text::counted;

const MAX_NAMED: usize = 20;

struct RunRow<'a> {
    run: &'a Totals,
    adjusted: Option<f64>,
    marks: Vec<String>,
    tone: Option<Tone>,
}

impl<'a> RunRow<'a> {
    fn new(run: &'a Totals) -> Self {
        let marks = [
            (run.pinned.is_some(), "pinned"),
            (run.purpose == Purpose::Scratch, "scratch"),
            (run.purpose == Purpose::Retry, "retry"),
            (run.purpose == Purpose::Tuning, "tuning"),
            (run.mixed_builds, "resumed by another build"),
            (run.has_other_tools, "tools changed since"),
        ];
        let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1);
        let reason = run.disqualified.filter(|&reason| reason != Disqualification::NotBuilt);
        let others = run.state_in_words().into_iter().chain(reason.map(Disqualification::words));
        let marks = marks.chain(others).map(String::from).collect();
        let tone = (run.failed() > 0).then_some(Tone::Bad);
        Self { run, adjusted: None, marks, tone }
    }
}

/// `current` is the run that the report is about. A page has the latest run first.
pub(crate) fn history(history: &History, current: usize, medium: Medium) -> Table {
    let subject = &history.subject;
    let has_same_inputs = history.have_same_inputs(history.listed.iter().copied());
    let other_best =
        history.best.and_then(|best| history.other_leader(&history.contenders(), best));
    let best_by = |scoring| format!("best by {}", figures::scoring_name(scoring));
    let row = |&place: &usize| {
        let mut row = RunRow::new(&history.runs[place]);
        let Some(best) = history.best.filter(|_| history.listed.len() > 1) else { return row };
        let (comparability, lead) = history.comparability(place, best);
        row.adjusted = (!has_same_inputs).then(|| history.adjusted(place)).flatten();
        // Runs of an exact puzzle are ranked only by their passes, so several may tie for best.
        let is_tied = subject.objective == Objective::Exact
            && has_same_inputs
            && lead == Some(0.0)
            && row.run.can_be_best();
        let (mark, tone) = match comparability {
            _ if place == best && other_best.is_some() => (best_by(subject.scoring), Tone::Good),
            _ if place == best || is_tied => ("best".into(), Tone::Good),
            _ if Some(place) == other_best => {
                (best_by(history.measure.other_scoring()), Tone::Good)
            }
            Comparability::Trial if row.marks.is_empty() => {
                ("few inputs shared".into(), Tone::Faint)
            }
            Comparability::NoSharedInput if row.run.recorded > 0 => {
                ("other inputs".into(), Tone::Faint)
            }
            Comparability::Full => return row,
            _ => return RunRow { tone: Some(Tone::Faint), ..row },
        };
        row.marks.insert(0, mark);
        RunRow { tone: Some(tone), ..row }
    };
    let mut rows: Vec<RunRow> = history.listed.iter().map(row).collect();
    if medium == Medium::Page {
        rows.reverse();
    }
    let mut table = runs(&rows, subject, medium, true);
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
    let mut table = runs(&rows, comparison.subject, medium, false);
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
        let abbreviated = totals.iter().filter(|run| run.is_named_by_time());
        table.notes(
            abbreviated
                .map(|run| format!("{} is in {}", run.at_start(run.short_label()), run.name)),
        );
        table.notes(comparison.runs.iter().flat_map(shortfalls)).notes(advice(&totals));
    }
    table.finish()
}

fn runs<'a, 'r>(
    rows: &'a [RunRow<'r>],
    subject: &Subject,
    medium: Medium,
    is_history: bool,
) -> TableBuilder<'a, RunRow<'r>> {
    let page_title = if is_history { "History" } else { "Runs" };
    let title = if medium == Medium::Page { page_title.into() } else { title(subject) };
    let number = |row: &RunRow| Cell::number(row.run.number.map(|it| it as f64), 0);
    let started = |row: &RunRow| {
        let seconds = row.run.started.map(|time| time.as_duration().as_secs_f64());
        Cell::labelled(figures::time(row.run.started), seconds)
    };
    let unless_zero = |count: u64| Cell::number((count > 0).then_some(count as f64), 0);
    let mut table = TableBuilder::new(medium, title, "run", rows);
    table
        .column(in_text("no."), Kind::Figure, number)
        .column(in_text("run"), Kind::Name, |row| Cell::text(row.run.short_name()))
        .column(on_page("run"), Kind::Name, |row| {
            Cell::text(&row.run.name).linked(Link::Run(row.run.name.clone()))
        })
        .column(on_page("number"), Kind::Figure, number)
        .column(on_page("note"), Kind::Prose, |row| {
            Cell::text(row.run.note.as_deref().unwrap_or_default())
        })
        .column(shown("accepted"), Kind::Figure, |RunRow { run, .. }| {
            let failure = (run.failed() > 0).then_some(Tone::Bad);
            Cell::labelled(run.accepted_of_tried(), Some(run.accepted as f64)).toned(failure)
        })
        .column(shown("not judged"), Kind::Figure, |row| unless_zero(row.run.unjudged.len() as u64))
        .column(shown("not run"), Kind::Figure, |row| {
            unless_zero(if row.run.build_error.is_some() { 0 } else { row.run.missing_count() })
        });
    add_means(&mut table, rows, subject, |row| row.run.means);
    let has_unjudged = subject.objective != Objective::Exact
        && rows.iter().any(|row| !row.run.unjudged.is_empty());
    table.notes(
        has_unjudged.then(|| "The means count a case that was not judged as a failure.".into()),
    );
    let decimals =
        |row: &RunRow| figures::value_decimals(row.adjusted, subject.scoring, subject.objective);
    let decimals = rows.iter().map(decimals).max();
    table
        .column(shown("adjusted"), Kind::Figure, |row| Cell::number(row.adjusted, decimals))
        .column(on_page("status"), Kind::Prose, |row| {
            Cell::text(row.marks.join(", ")).toned(row.tone.filter(|tone| *tone == Tone::Good))
        })
        .column(shown("mean ms").when(!is_history), Kind::Figure, |row| {
            Cell::number(row.run.mean_wall_ms, 1)
        })
        .column(shown("max ms"), Kind::Figure, |row| {
            Cell::number(
                row.run.mean_wall_ms.and(Some(row.run.max_wall_ms)),
                usize::from(!is_history),
            )
        })
        .column(on_page("CPU ms").when(!is_history), Kind::Figure, |row| {
            Cell::number(row.run.mean_cpu_ms, 1)
        })
        .column(shown("peak MB").when(!is_history), Kind::Figure, |row| {
            Cell::number(Some(row.run.peak_bytes as f64 / MEGABYTE), 1)
        })
        .column(on_page("commit").when(is_history), Kind::Name, |row| {
            Cell::text(row.run.commit.as_ref().map(ToString::to_string).unwrap_or_default())
        })
        .column(on_page("settings"), Kind::Name, |row| Cell::text(row.run.variables_in_words()))
        .column(on_page("started"), Kind::Prose, started)
        .column(in_text("notes"), Kind::Prose, notes);
    table
}

/// The terminal has room for only one column of words, so the marks, the note, the variables and the
/// commit share it.
fn notes(row: &RunRow) -> Cell {
    let run = row.run;
    let note = run.note.as_ref().map(|note| format!("\"{note}\""));
    let variables = run.variables_in_words();
    let is_in_name = run.short_name().replace(',', " ").ends_with(&variables);
    let words =
        [row.marks.join(", ")].into_iter().chain(note).chain((!is_in_name).then_some(variables));
    let words = words.chain(run.commit.as_ref().map(ToString::to_string));
    Cell::text(words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "))
}

/// Returns the commands that list the failures, and that resume an unfinished run.
fn advice(runs: &[&Totals]) -> Vec<String> {
    let failing = runs.iter().rfind(|run| run.failed() + run.unjudged.len() > 0);
    let failures = failing.map(|run| {
        format!("To see each failure: gridwright report {} --failures", run.in_command())
    });
    let resume =
        |run: &&Totals| Some(format!("To resume {}: {}", run.short_label(), run.resume.as_ref()?));
    failures.into_iter().chain(runs.iter().filter_map(resume)).collect()
}

fn shortfalls(run: &Summary) -> Vec<String> {
    let totals = &run.totals;
    let name = totals.at_start(totals.short_label());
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
