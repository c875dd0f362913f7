//! One run against another: the verdict, and the figures behind it.

use maud::{Markup, html};

use super::parts::{figure, grouped};
use crate::arena::analysis::comparison::Subject;
use crate::arena::analysis::pair::Pair;
use crate::arena::report::figures;
use crate::arena::report::words::capitalised;
use crate::arena::report::words::verdict::{self, Wording};
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Objective;
use crate::text::{counted, printable};

/// `other` is the role of the baseline, such as "the run before". `link` is the URL of the seed-by-seed
/// comparison.
pub(crate) fn conclusion(pair: &Pair, other: &str, link: Option<String>) -> Markup {
    let class = match pair.outcome {
        Outcome::Better if pair.failures.only_run == 0 => "good",
        Outcome::Worse => "bad",
        Outcome::Better | Outcome::Unclear => "unsure",
        Outcome::Same => "plain",
    };
    let (wording, (run, baseline)) = (Wording::of_pair(pair), pair.totals);
    let role = if other.is_empty() || other == pair.baseline {
        String::new()
    } else {
        format!(", {other}")
    };
    html! {
        section.banner.conclusion.(class) {
            h2 { strong { (printable(&capitalised(&wording.line(&(baseline.label() + &role))))) } }
            @for note in &wording.notes { p { (printable(&note.replace('`', ""))) } }
            @if pair.needs_seeds && !pair.is_running() { p { "To settle it: " code { (printable(&verdict::settle_command(run, baseline))) } } }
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
                @let name = format!("Gain in {}", figures::scoring_name(difference.scoring));
                @let remark = verdict::interval(&difference).map(|it| format!("95% interval {it}"));
                (figure(&name, &verdict::gain(&difference), html! { (grouped(&remark.unwrap_or_default())) }, None))
            }
            @if let Some(ratio) = pair.cost_ratio.or(pair.score_ratio) {
                @let name = format!("Typical change in {}", subject.cost_name.as_deref().unwrap_or("score"));
                @let sign = if ratio.mean < 1.0 { "-" } else if ratio.mean > 1.0 { "+" } else { "" };
                (figure(&name, &format!("{sign}{}", figures::percent_from_one(ratio.mean)), html! {
                    "geometric mean, where both pass"
                    @if pair.cost_ratio.is_some() || objective == Objective::Min { "; lower is better" }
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
