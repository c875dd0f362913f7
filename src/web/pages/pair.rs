//! One run against another: the verdict on their difference, its grounds, and seed by seed.

use maud::{Markup, html};

use super::digits::{grouped, signed};
use super::links::Links;
use super::parts::{axes_across, case_cell, decimal_cell, figure, variable_cell};
use super::table::{Cell, Kind, TableOf, Tone};
use crate::arena::analysis::case::Case;
use crate::arena::analysis::comparison::Comparison;
use crate::arena::analysis::pair::{Pair, Paired};
use crate::arena::report::figures;
use crate::arena::stats::measure::Outcome;
use crate::arena::stats::statistics::Interval;
use crate::arena::store::format::Objective;
use crate::text::{counted, printable};

fn tone_of(outcome: Outcome) -> Option<Tone> {
    match outcome {
        Outcome::Better => Some(Tone::Good),
        Outcome::Worse => Some(Tone::Bad),
        Outcome::Unclear | Outcome::Same => None,
    }
}

/// `other` says what the baseline is, such as "the run before". `link` leads to the seeds.
pub(crate) fn conclusion(pair: &Pair, other: &str, link: Option<String>) -> Markup {
    let (class, standing) = match pair.outcome {
        _ if pair.common == 0 => ("unsure", "Nothing in common with"),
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
            p {
                (printable(&pair.conclusion))
                @for caveat in &pair.caveats { " " em { (caveat) } }
            }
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

pub(crate) fn pair_figures(comparison: &Comparison, pair: &Pair) -> Markup {
    let objective = pair.objective;
    let estimate = |name: &str, interval: Option<Interval>, spell: &dyn Fn(f64) -> String| {
        let Some(interval) = interval else { return html! {} };
        let remark = match interval.low.zip(interval.high) {
            Some((low, high)) => format!("95% interval {} to {}", spell(low), spell(high)),
            None => "one input gives no interval".into(),
        };
        figure(name, &spell(interval.mean), html! { (grouped(&remark)) }, None)
    };
    let percent = |ratio: f64| signed(ratio - 1.0, |_| figures::percent_from_one(ratio));
    let score_change = |change| signed(change, |size| figures::score(Some(size), objective));
    let cost_name = comparison.subject.cost_name.as_deref().unwrap_or("cost");
    let failures = &pair.failures;
    let failed = |only: usize| only + failures.both;
    html! {
        dl.figures {
            (estimate(&format!("Change in {cost_name}, where both pass"), pair.cost_ratio, &percent))
            (estimate("Change in score, where both pass", pair.score_ratio, &percent))
            @if objective != Objective::Exact {
                (estimate("Change in mean score", pair.score_difference, &score_change))
            }
            (estimate("Change in CPU time", pair.cpu_ms_difference, &|ms| signed(ms, |size| format!("{size:.1} ms"))))
            (figure("Failures", &format!("{} → {}", failed(failures.only_baseline), failed(failures.only_run)), html! {
                "on " (counted(pair.common, "common input"))
                @if failures.differ() { ", " (figures::p_value(failures.p_value)) }
            }, None))
        }
    }
}

pub(crate) fn pair_table(comparison: &Comparison, pair: &Pair, links: &Links, id: &str) -> Markup {
    let objective = pair.objective;
    let is_exact = objective == Objective::Exact;
    let measure = |case: &Case| objective.measure(case.record).filter(|_| !is_exact);
    let result = |run: &str, case: &Case| {
        let cell = match measure(case) {
            Some(value) => Cell::figure(Some(value), |it| figures::measure(Some(it), objective)),
            None => Cell::text(case.record.verdict.words()),
        };
        cell.toned((!case.is_accepted()).then_some(Tone::Bad))
            .linked(links.case(run, &case.record.case))
    };
    let change = |both: &Paired| Some(measure(&both.own)? - measure(&both.baseline)?);
    let spell_change = |change| signed(change, |size| figures::measure(Some(size), objective));
    let spell_percent = |percent| signed(percent, |size| format!("{size:.1}"));
    let result_kind = if is_exact { Kind::Category } else { Kind::Figure };
    let title = match comparison.subject.cost_name.as_deref() {
        Some(cost_name) => format!("Seed by seed, in {cost_name}"),
        None => "Seed by seed".into(),
    };
    let across = axes_across(comparison);
    TableOf::new("input", &pair.cases)
        .column("case", Kind::Name, |Paired { own, .. }| {
            case_cell(&own.record.case).linked(links.case(pair.run, &own.record.case))
        })
        .column("outcome", Kind::Name, |both| {
            let word = match both.outcome {
                Outcome::Better => "better",
                Outcome::Worse => "worse",
                Outcome::Same | Outcome::Unclear => "tied",
            };
            Cell::text(word).toned(tone_of(both.outcome))
        })
        .column("baseline", result_kind, |both| result(pair.baseline, &both.baseline))
        .column("run", result_kind, |both| result(pair.run, &both.own))
        .column("change", Kind::Change, |both| {
            Cell::figure(change(both), spell_change).toned(tone_of(both.outcome))
        })
        .column("percent", Kind::Change, |both| {
            let before = measure(&both.baseline).filter(|&before| before != 0.0);
            let share = change(both).zip(before).map(|(change, before)| change / before.abs());
            Cell::figure(share.map(|share| 100.0 * share), spell_percent)
        })
        .column("baseline ms", Kind::Figure, |both| {
            decimal_cell(Some(both.baseline.record.wall_ms), 1)
        })
        .column("run ms", Kind::Figure, |both| decimal_cell(Some(both.own.record.wall_ms), 1))
        .variables(&comparison.variables, |both, name| variable_cell(both.own.variable(name)))
        .tones(&[(Tone::Good, "better"), (Tone::Bad, "worse")], |both| tone_of(both.outcome))
        .plot(&across, &["percent", "change", "run ms"], false)
        .markup(id, &title, links.is_file())
}
