//! One run against another: the verdict, and the figures behind it.

use maud::{Markup, html};

use super::parts::{figure, grouped};
use crate::arena::analysis::comparison::Subject;
use crate::arena::analysis::pair::Pair;
use crate::arena::report::figures;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Objective;
use crate::text::{counted, printable};

/// `other` describes the baseline, such as "the run before". `link` is the URL of the seed-by-seed
/// comparison.
pub(crate) fn conclusion(pair: &Pair, other: &str, link: Option<String>) -> Markup {
    let (class, standing) = match pair.outcome {
        _ if pair.difference.is_none() => ("unsure", "Nothing in common with"),
        _ if !pair.is_comparable() => ("unsure", "Not comparable with"),
        Outcome::Better => ("good", "Better than"),
        Outcome::Worse => ("bad", "Worse than"),
        Outcome::Unclear if pair.failures.only_run > pair.failures.only_baseline => {
            ("unsure", "More failures than")
        }
        Outcome::Unclear if pair.failures.only_run < pair.failures.only_baseline => {
            ("unsure", "Fewer failures than")
        }
        Outcome::Unclear => ("unsure", "Not clearly better or worse than"),
        Outcome::Same => ("plain", "Ties with"),
    };
    html! {
        section.banner.conclusion.(class) {
            h2 { strong { (standing) " " (printable(other)) } }
            p { (printable(&pair.conclusion.replace('`', ""))) }
            @if pair.common > 0 {
                svg.outcomes viewBox={ "0 0 " (pair.common) " 1" } preserveAspectRatio="none" aria-hidden="true" {
                    rect.good width=(pair.wins) height="1" {}
                    rect.ties x=(pair.wins) width=(pair.ties) height="1" {}
                    rect.bad x=(pair.wins + pair.ties) width=(pair.losses) height="1" {}
                }
                div.row {
                    span.good { b { (pair.wins) } " better" }
                    span.ties { b { (pair.ties) } " tied" }
                    span.bad { b { (pair.losses) } " worse" }
                    @if let Some(link) = link { a href=(link) { "Seed by seed ›" } }
                }
            }
        }
    }
}

pub(crate) fn pair_figures(subject: &Subject, pair: &Pair) -> Markup {
    let objective = subject.objective;
    let failures = &pair.failures;
    let failed = |only: usize| only + failures.both;
    html! {
        dl.figures {
            @if let Some(difference) = pair.difference.filter(|_| objective != Objective::Exact && pair.is_comparable()) {
                @let name = format!("Change in {}", figures::mean_name(difference.scoring, objective));
                @let remark = match figures::interval(&difference, objective) {
                    Some(interval) => format!("95% interval {interval}"),
                    None => "too few differences for an interval".into(),
                };
                (figure(&name, &figures::change(&difference, objective), html! { (grouped(&remark)) }, None))
            }
            @if let Some(ratio) = pair.cost_ratio.or(pair.score_ratio) {
                @let name = format!("Typical change in {}", subject.cost_name.as_deref().unwrap_or("score"));
                @let sign = if ratio.mean < 1.0 { "-" } else if ratio.mean > 1.0 { "+" } else { "" };
                (figure(&name, &format!("{sign}{}", figures::percent_from_one(ratio.mean)), html! {
                    "geometric mean, where both pass"
                }, None))
            }
            @if let Some(cpu) = pair.cpu_ms_difference {
                (figure("Change in CPU time", &format!("{} ms", figures::signed(cpu.mean, 1)), html! {
                    "mean, where both pass"
                }, None))
            }
            (figure("Failures", &format!("{} → {}", failed(failures.only_baseline), failed(failures.only_run)), html! {
                "on " (counted(pair.common, "common input"))
            }, None))
        }
    }
}
