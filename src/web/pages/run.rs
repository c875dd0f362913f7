//! One run: its figures, how it was made, and its cases.

use std::path::PathBuf;

use maud::{Markup, html};

use super::digits::grouped;
use super::links::Links;
use super::parts::{
    axes_across, case_cell, decimal_cell, fact, figure, named, score_cell, variable_cell,
    which_is_better,
};
use super::table::{Cell, Kind, TableOf, Tone};
use crate::arena::analysis::case::{Case, SIZE};
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::summary::Summary;
use crate::arena::report::figures;
use crate::arena::store::format::{Objective, Record, Verdict};
use crate::arena::{Recorded, quoted};
use crate::text::{counted, printable};

const MOST_UNJUDGED_NAMED: usize = 20;

pub(crate) fn run_figures(comparison: &Comparison, run: &Summary, links: &Links) -> Markup {
    let objective = comparison.subject.objective;
    let totals = &run.totals;
    let accepted = format!("{} of {}", totals.accepted, totals.recorded);
    let failures = match totals.failed() {
        0 => html! { "no failures" },
        _ => named(&unbroken_counts(&totals.failures_in_words()), links.failures(&totals.name)),
    };
    let leaves_out_failures = objective == Objective::Min && totals.failed() > 0;
    let limits = run.run.manifest.limits;
    html! {
        dl.figures {
            (figure("Accepted", &accepted, failures, (totals.failed() > 0).then_some(Tone::Bad)))
            @if objective != Objective::Exact {
                (figure("Mean score", &figures::score(totals.means.mean_score, objective), html! {
                    (which_is_better(objective))
                    @if leaves_out_failures { "; failures left out" }
                }, None))
            }
            @if comparison.has_relative_scores {
                (figure("Relative score", &figures::figure(totals.means.relative_score, 2), html! {
                    "100 is the best on every input"
                }, None))
            }
            (figure("Slowest case", &format!("{:.0} ms", totals.max_wall_ms), html! {
                (grouped(&format!("mean {}, limit {} ms", figures::figure(totals.mean_wall_ms, 0), limits.time_ms)))
            }, None))
            (figure("Peak memory", &format!("{} MB", figures::megabytes(totals.peak_bytes)), html! {
                "limit " (limits.memory_bytes >> 20) " MB"
            }, None))
        }
    }
}

/// A list such as "1 wrong, 2 too slow", which then wraps only at its commas.
fn unbroken_counts(list: &str) -> String {
    list.replace(' ', "\u{a0}").replace(",\u{a0}", ", ")
}

pub(crate) fn run_facts(run: &Recorded) -> Markup {
    let manifest = &run.manifest;
    let words: Vec<String> = manifest.command.iter().map(|word| quoted(word)).collect();
    html! {
        dl.particulars {
            (fact("started", figures::time(run.started())))
            @if let Some(commit) = &manifest.origin.commit { (fact("commit", commit.to_string())) }
            @for setting in &manifest.settings { (fact(&setting.name, &setting.value)) }
            @if manifest.strict { (fact("judged", "strictly")) }
            div {
                dt { "solver" }
                dd {
                    @if words.is_empty() {
                        "Gridwright’s own, on " (counted(manifest.threads, "thread"))
                    } @else {
                        code { (printable(&words.join(" "))) }
                    }
                }
            }
        }
    }
}

/// The cases that have no verdict, and so are in no figure.
pub(crate) fn unfinished(run: &Summary, links: &Links) -> Markup {
    let totals = &run.totals;
    let tried = totals.planned - totals.missing_count();
    html! {
        @if totals.missing_count() > 0 {
            div.banner.plain {
                strong { (tried) " of " (counted(totals.planned, "case")) " done. " }
                "The figures of " b { (printable(&totals.name)) } " cover only those."
                @if !links.is_file() { " This page follows the run." }
                progress value=(tried) max=(totals.planned) aria-label="Cases done" {}
            }
        }
        @if !totals.unjudged.is_empty() {
            div.banner.unsure {
                strong { (counted(totals.unjudged.len(), "case")) " could not be judged" }
                ", through no fault of the solver."
                @for unjudged in totals.unjudged.iter().take(MOST_UNJUDGED_NAMED) {
                    p {
                        (named(&unjudged.case, links.case(&totals.name, &unjudged.case).filter(|_| !links.is_file())))
                        ": " (printable(&unjudged.reason))
                    }
                }
            }
        }
    }
}

pub(crate) fn case_table(
    comparison: &Comparison,
    run: &Summary,
    links: &Links,
    id: &str,
) -> Markup {
    let objective = comparison.subject.objective;
    let cost_name = comparison.subject.cost_name.as_deref().unwrap_or("cost");
    let failure = |case: &Case| (!case.is_accepted()).then_some(Tone::Bad);
    let mut table = TableOf::new("case", &run.cases);
    table
        .column("case", Kind::Name, |case| {
            let link = links.case(&run.run.name, &case.record.case).filter(|_| !links.is_file());
            case_cell(&case.record.case).linked(link)
        })
        .column("verdict", Kind::Name, |case| {
            Cell::text(case.record.verdict.words()).toned(failure(case))
        });
    if objective != Objective::Exact {
        table.column("score", Kind::Figure, |case| {
            score_cell(objective.counted_score(case.record), objective)
        });
    }
    table.column(cost_name, Kind::Figure, |case| {
        decimal_cell(case.record.cost.map(|cost| cost as f64), 0)
    });
    if comparison.has_relative_scores {
        table
            .column("best", Kind::Figure, |case| {
                Cell::figure(case.best, |best| figures::measure(Some(best), objective))
            })
            .column("relative", Kind::Figure, |case| decimal_cell(case.relative_score, 1));
    }
    table
        .column("ms", Kind::Figure, |case| decimal_cell(Some(case.record.wall_ms), 1))
        .column("MB", Kind::Figure, |case| {
            decimal_cell(Some(case.record.peak_bytes as f64 / f64::from(1 << 20)), 1)
        })
        .variables(&comparison.variables, |case, name| variable_cell(case.variable(name)))
        .column("reason", Kind::Prose, |case| Cell::text(&case.record.detail));
    if links.is_file() {
        add_file_links(&mut table, run.run, links);
    }
    let across = axes_across(comparison);
    table.tones(&[(Tone::Bad, "failed")], failure).plot(&across, &["score", "ms"], false).markup(
        id,
        "Cases",
        links.is_file(),
    )
}

fn add_file_links(table: &mut TableOf<Case>, run: &Recorded, links: &Links) {
    type PathOf = fn(&Recorded, &Record) -> Option<PathBuf>;
    let kinds: [(&str, PathOf); 4] = [
        ("input", |run, record| Some(run.files(&record.case).input)),
        ("output", |run, record| Some(run.files(&record.case).output)),
        ("stderr", |run, record| Some(run.files(&record.case).errors)),
        ("picture", Recorded::picture),
    ];
    for (name, path_of) in kinds {
        table.column(name, Kind::Prose, |case| {
            let link = path_of(run, case.record).and_then(|path| links.file(&path));
            link.map_or_else(Cell::default, |link| Cell::text(name).linked(Some(link)))
        });
    }
}

/// What the record says of one case.
pub(crate) fn case_facts(run: &Recorded, record: &Record) -> Markup {
    let manifest = &run.manifest;
    let objective = manifest.objective();
    html! {
        dl.particulars {
            @if objective != Objective::Exact && record.verdict == Verdict::Accepted {
                (fact("score", grouped(&figures::score(Some(record.score), objective))))
            }
            @if let Some((cost, noun)) = record.cost.zip(manifest.problem.cost_noun.as_ref()) {
                (fact(&format!("{noun}s"), cost.to_string()))
            }
            (fact("time", format!("{:.1} ms", record.wall_ms)))
            (fact("CPU", format!("{:.1} ms", record.cpu_ms)))
            (fact("memory", format!("{} MB", figures::megabytes(record.peak_bytes))))
            @if record.size > 0 { (fact(SIZE, record.size.to_string())) }
            @for (name, value) in record.variables.iter() { (fact(name, value.to_string())) }
        }
    }
}
