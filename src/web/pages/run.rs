//! One run: its key numbers, how it was run, and which cases are unfinished or not judged.

use maud::{Markup, html};

use super::links::Links;
use super::parts::{fact, figure, grouped, named, which_is_better};
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::summary::{Summary, Totals};
use crate::arena::report::table::Tone;
use crate::arena::report::{figures, words};
use crate::arena::store::format::{Objective, Scoring};
use crate::arena::store::recorded::State;
use crate::arena::{Recorded, quoted};
use crate::text::{counted, printable};

const MAX_UNJUDGED_NAMED: usize = 20;

pub(crate) fn run_figures(comparison: &Comparison, run: &Summary, links: &Links) -> Markup {
    let objective = comparison.subject.objective;
    let totals = &run.totals;
    let accepted = format!("{} of {}", totals.accepted, totals.recorded + totals.unjudged.len());
    let failures = match totals.failed() {
        0 if !totals.unjudged.is_empty() => html! { (totals.unjudged.len()) " not judged" },
        0 => html! { "no failures" },
        _ => named(&unbroken_counts(&totals.failures_in_words()), links.failures(&totals.name)),
    };
    let limits = run.run.manifest.limits;
    if totals.recorded + totals.unjudged.len() == 0 {
        return html! {};
    }
    html! {
        dl.figures {
            (figure("Accepted", &accepted, failures, (totals.failed() > 0).then_some(Tone::Bad)))
            @if let Some((mean, is_partial)) = totals.own_mean(objective) {
                (figure("Mean score", &mean, html! {
                    (which_is_better(objective))
                    @if is_partial { "; failures left out" }
                }, None))
            }
            @if totals.means.relative_score.is_some() {
                (figure("Relative score", &figures::figure(totals.means.relative_score, 2), html! {
                    @if totals.means.relative_score > Some(100.0) {
                        "this run sets no best score, so it can pass 100"
                    } @else {
                        "100 is the best on every input"
                    }
                }, None))
                @if comparison.subject.scoring == Scoring::Rank {
                    (figure("Rank score", &figures::figure(totals.means.value, 2), html! {
                        "100 is first on every input"
                    }, None))
                }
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

/// Puts non-breaking spaces in a list such as "1 wrong, 2 too slow", so that it wraps only at
/// commas.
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
            @for setting in manifest.variables() { (fact(&setting.name, &setting.value)) }
            @if manifest.progress.pruned { (fact("outputs", "pruned")) }
            @if manifest.purpose.keeps_only_scores() { (fact("kept", "scores only")) }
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

/// Why a run has no results, cannot be submitted, or could fail if it were.
pub(crate) fn caveats(run: &Totals, objective: Objective) -> Markup {
    let warnings = words::run::warnings(run);
    html! {
        @if run.build_error.is_some() || run.state == State::Failed {
            p.banner.bad { strong { (printable(&words::run::headline(run, objective))) } }
        }
        @if !warnings.is_empty() {
            p.banner.unsure {
                strong { (printable(&run.at_start(run.short_label()))) ". " }
                (printable(&warnings.join(" ").replace('`', "")))
            }
        }
    }
}

/// The state of a run that is not finished, and the cases that were not judged.
pub(crate) fn unfinished(run: &Summary, links: &Links) -> Markup {
    let totals = &run.totals;
    let tried = totals.planned - totals.missing_count();
    html! {
        @if !matches!(totals.state, State::Finished | State::Failed) && totals.planned > 0 && totals.build_error.is_none() {
            div.banner.(if totals.state == State::Interrupted { "unsure" } else { "plain" }) {
                strong {
                    (printable(&totals.name)) @if matches!(totals.state, State::Running | State::Searching) { " is " } @else { " was " }
                    (totals.state.words()) ": " (tried) " of " (counted(totals.planned, "case")) " done. "
                }
                "Its figures cover only those."
                @if totals.state == State::Running && !links.is_file() { " This page follows the run." }
                progress value=(tried) max=(totals.planned) aria-label="Cases done" {}
                @if let Some(command) = &totals.resume { p { "To resume it: " code { (printable(command)) } } }
            }
        }
        @if !totals.unjudged.is_empty() {
            div.banner.unsure {
                strong { (counted(totals.unjudged.len(), "case")) " could not be judged" }
                ". In a comparison they count against this run, since they may be failures."
                @for unjudged in totals.unjudged.iter().take(MAX_UNJUDGED_NAMED) {
                    p {
                        (named(&unjudged.case, links.case(&totals.name, &unjudged.case).filter(|_| !links.is_file())))
                        ": " (printable(&unjudged.reason))
                    }
                }
            }
        }
    }
}
