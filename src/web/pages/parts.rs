//! Small pieces that several views are made of.

use maud::{Markup, html};

use super::digits::grouped;
use super::table::{Cell, Tone};
use crate::arena::Variable;
use crate::arena::analysis::comparison::Comparison;
use crate::arena::report::figures;
use crate::arena::store::format::Objective;
use crate::text::printable;

pub(crate) fn logo() -> Markup {
    const TILES: [(u8, u8); 6] = [(0, 0), (8, 0), (0, 8), (16, 8), (8, 16), (16, 16)];
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 23 23" fill="#1b8fd0" aria-hidden="true" {
            @for (x, y) in TILES { rect x=(x) y=(y) width="7" height="7" rx="1.6" {} }
            rect x="8" y="8" width="7" height="7" rx="1.6" fill="#e69f00" {}
        }
    }
}

pub(crate) fn brand() -> Markup {
    html! { (logo()) span { "Gridwright" } }
}

/// A headline figure, within `dl.figures`.
pub(super) fn figure(name: &str, value: &str, remark: Markup, tone: Option<Tone>) -> Markup {
    html! {
        div {
            dt { (printable(name)) }
            dd class=[tone.map(Tone::class)] { (grouped(value)) }
            dd.hint { (remark) }
        }
    }
}

/// A name and its value, within `dl.particulars`.
pub(super) fn fact(name: &str, value: impl AsRef<str>) -> Markup {
    html! { div { dt { (printable(name)) } dd { (printable(value.as_ref())) } } }
}

/// A name, as a link if it leads anywhere.
pub(super) fn named(name: &str, link: Option<String>) -> Markup {
    html! {
        @match link {
            Some(link) => a href=(link) { (printable(name)) },
            None => (printable(name)),
        }
    }
}

pub(super) fn which_is_better(objective: Objective) -> &'static str {
    if objective == Objective::Min { "lower is better" } else { "higher is better" }
}

pub(super) fn score_cell(score: Option<f64>, objective: Objective) -> Cell {
    Cell::figure(score, |score| figures::score(Some(score), objective))
}

pub(super) fn decimal_cell(value: Option<f64>, decimals: usize) -> Cell {
    Cell::figure(value, |value| format!("{value:.decimals$}"))
}

pub(super) fn variable_cell(variable: Option<Variable>) -> Cell {
    match variable {
        Some(Variable::Number(number)) => Cell::figure(Some(number), |number| number.to_string()),
        Some(Variable::Text(text)) => Cell::text(text),
        None => Cell::default(),
    }
}

/// What to plot cases against, in order of preference.
pub(super) fn axes_across<'a>(comparison: &'a Comparison) -> Vec<&'a str> {
    comparison.variables.iter().map(String::as_str).chain(["case"]).collect()
}

/// A case that is named by its seed sorts and plots by it.
pub(super) fn case_cell(case: &str) -> Cell {
    Cell::text(case).valued(case.parse::<u64>().ok().map(|seed| seed as f64))
}
