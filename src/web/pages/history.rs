//! Many runs of one problem: where they stand, their curve and their table.

use maud::{Markup, html};

use super::links::Links;
use super::parts::{decimal_cell, figure, named, which_is_better};
use super::table::{Cell, Kind, TableOf, Tone};
use crate::arena::analysis::archive::Damaged;
use crate::arena::analysis::history::{History, Standing};
use crate::arena::analysis::summary::Totals;
use crate::arena::report::figures;
use crate::arena::store::format::Objective;
use crate::text::{counted, printable};

pub(crate) fn history_figures(history: &History, links: &Links) -> Markup {
    let objective = history.subject.objective;
    let of_run = |which: &str, run: &Totals| {
        let (name, value) = if objective == Objective::Exact {
            (format!("{which} run passes"), format!("{} of {}", run.accepted, run.recorded))
        } else {
            (format!("{which} run’s score"), figures::score(run.means.mean_score, objective))
        };
        let remark = html! {
            (named(&run.name, links.run(&run.name)))
            @if let Some(note) = &run.note { " · " (printable(note)) }
        };
        figure(&name, &value, remark, None)
    };
    let best = history.standing(history.latest()).best;
    let cases: usize = history.runs.iter().map(|run| run.recorded).sum();
    html! {
        dl.figures {
            (of_run("Latest", &history.runs[history.latest()]))
            @if history.runs.len() > 1 { (of_run("Best", &history.runs[best])) }
            (figure("Runs", &history.runs.len().to_string(), html! {
                (counted(cases, "case"))
                @if objective != Objective::Exact { "; " (which_is_better(objective)) }
            }, None))
        }
    }
}

/// `runs` come with their numbers, in the order to show them. Runs that are numbered by the time
/// that they were made get a curve.
pub(super) fn runs_table(
    runs: &[(usize, &Totals)],
    objective: Objective,
    has_relative_scores: bool,
    is_history: bool,
    links: &Links,
) -> Markup {
    let failure = |run: &Totals| (run.failed() > 0).then_some(Tone::Bad);
    let mut table = TableOf::new("run", runs);
    table
        .column("run", Kind::Name, |(_, run)| Cell::text(&run.name).linked(links.run(&run.name)))
        .column("number", Kind::Figure, |&(number, _)| {
            decimal_cell(is_history.then_some(number as f64), 0)
        })
        .column("note", Kind::Prose, |(_, run)| Cell::text(run.note.as_deref().unwrap_or_default()))
        .column("settings", Kind::Name, |(_, run)| Cell::text(run.settings_in_words()));
    if objective != Objective::Exact {
        // All have as many decimals, so that their digits line up.
        let means = runs.iter().filter_map(|(_, run)| run.means.mean_score);
        let decimals = means.map(|mean| figures::score_decimals(Some(mean), objective)).max();
        table.column("score", Kind::Figure, |(_, run)| {
            decimal_cell(run.means.mean_score, decimals.unwrap_or(0))
        });
    }
    if has_relative_scores {
        table
            .column("relative", Kind::Figure, |(_, run)| decimal_cell(run.means.relative_score, 2));
    }
    table
        .column("cases", Kind::Figure, |(_, run)| {
            let is_whole = run.recorded as u64 == run.planned;
            let planned = if is_whole { String::new() } else { format!(" of {}", run.planned) };
            Cell::text(format!("{}{planned}", run.recorded)).valued(Some(run.recorded as f64))
        })
        .column("failed", Kind::Figure, |(_, run)| {
            decimal_cell(Some(run.failed() as f64), 0).toned(failure(run))
        })
        .column("max ms", Kind::Figure, |(_, run)| decimal_cell(Some(run.max_wall_ms), 0))
        .column("commit", Kind::Name, |(_, run)| {
            Cell::text(run.commit.as_ref().map(ToString::to_string).unwrap_or_default())
        })
        .column("started", Kind::Prose, |(_, run)| {
            let seconds = run.started.map(|time| time.as_duration().as_secs_f64());
            Cell::text(figures::time(run.started)).valued(seconds)
        })
        .tones(&[(Tone::Bad, "has failures")], |(_, run)| failure(run));
    if runs.iter().any(|(_, run)| run.recorded != runs[0].1.recorded) {
        table.remark(
            "These runs differ in their cases: compare them seed by seed, not by their means.",
        );
    }
    if is_history && runs.len() > 1 {
        table.plot(&["number"], &["score", "failed"], true);
    }
    table.markup("runs", if is_history { "History" } else { "Runs" }, links.is_file())
}

/// The latest run first.
pub(crate) fn history_table(history: &History, links: &Links) -> Markup {
    let mut runs: Vec<(usize, &Totals)> = (1..).zip(&history.runs).collect();
    runs.reverse();
    runs_table(&runs, history.subject.objective, history.has_relative_scores(), true, links)
}

pub(crate) fn damaged_runs(damaged: &[Damaged]) -> Markup {
    html! {
        @if !damaged.is_empty() {
            section #damaged .banner.unsure {
                strong { (counted(damaged.len(), "damaged run")) " left out" }
                @for run in damaged { p { (printable(&run.cause)) } }
            }
        }
    }
}

/// What a run that another is measured against is to it.
pub(crate) fn role_in(standing: &Standing, place: usize) -> &'static str {
    match (standing.previous == Some(place), standing.best == place) {
        (true, true) => "the run before, which is the best",
        (true, false) => "the run before",
        (false, true) => "the best run",
        (false, false) => "the best of the others",
    }
}
