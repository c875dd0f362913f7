//! The page of a tuning run: its progress, its verdict, and a plot of the loss for each parameter.

use maud::{Markup, html};

use super::parts::{figure, grouped};
use crate::arena::Recorded;
use crate::arena::report::figures;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::recorded::State;
use crate::arena::tune::summary::{self, Axis, Plots, Saved, Summary};
use crate::text::printable;

/// `LEFT`, `WIDTH`, `TOP` and `HEIGHT` give the plot area, in the units of the SVG's `viewBox`.
const LEFT: f64 = 62.0;
const WIDTH: f64 = 286.0;
const TOP: f64 = 8.0;
const HEIGHT: f64 = 150.0;
/// More labels than this would overlap.
const MAX_LABELS: usize = 6;

/// Returns the parts of the page, or `None` if the run is not a tuning that has a summary.
pub(crate) fn tuning(run: &Recorded) -> Option<Markup> {
    let Saved { summary, plots } = summary::load(run.folders.first()?)?;
    let scale = Scale::of(&plots);
    let seconds = std::time::Duration::from_secs(summary.seconds as u64);
    Some(html! {
        div #tuning-state .stack { (state(run, &summary)) }
        div #tuning-figures {
            dl.figures {
                (figure("Cases", &summary.cases.to_string(), html! {
                    @if let Some(limit) = summary.budget.cases { "budget " (grouped(&limit.to_string())) }
                }, None))
                (figure("Failed trials", &summary.failures.to_string(), html! { "they count against their settings" }, None))
                (figure("Time", &humantime::format_duration(seconds).to_string(), html! {}, None))
            }
        }
        div #tuning-best .stack {
            @if !summary.parameters.is_empty() {
                section.card {
                    h2 { @if summary.check.is_some() || summary.is_checking { "Chosen values" } @else { "Best so far" } }
                    pre.assignments { (printable(&summary.assignments())) }
                    p.hint {
                        "Each plot shows the loss in " (printable(&summary.measure)) " against these values. "
                        "A dot is a setting that ran, and a cross is one that failed. "
                        "The line is the estimate when only that parameter changes."
                    }
                }
            }
        }
        div #tuning-plots .parameters {
            @for (index, (parameter, axis)) in summary.parameters.iter().zip(&plots.axes).enumerate() {
                section.card {
                    h2 { (printable(&parameter.name)) " = " (printable(&parameter.value)) }
                    p.hint { (printable(&parameter.range)) " · " (grouped(&printable(&parameter.effect(&summary.measure)))) }
                    (plot(&parameter.name, index, axis, &plots, scale))
                    @if let Some(advice) = parameter.advice() { p.banner.unsure { (printable(&advice)) } }
                }
            }
        }
    })
}

fn state(run: &Recorded, summary: &Summary) -> Markup {
    if let Some(check) = &summary.check {
        let (class, heading) = match check.outcome {
            Outcome::Better => ("good", "Better than the present constants"),
            Outcome::Worse => ("bad", "Worse than the present constants"),
            Outcome::Unclear => ("unsure", "No clear gain over the present constants"),
            Outcome::Same => ("plain", "Ties with the present constants"),
        };
        return html! {
            section.banner.conclusion.(class) {
                h2 { strong { (heading) } }
                p { (grouped(&printable(&check.conclusion))) }
            }
        };
    }
    let is_stopped = run.state == State::Interrupted;
    html! {
        div.banner.(if is_stopped { "unsure" } else { "plain" }) {
            @if is_stopped {
                strong { "The tuning stopped before its end. " } "Its values have not been checked."
            } @else if summary.is_checking {
                strong { "Checking the chosen values on fresh inputs. " } "This page follows the tuning."
            } @else {
                strong { "Searching. " } "This page follows the tuning."
            }
            progress value=(summary.budget.share_used(summary.cases, summary.seconds)) aria-label="Budget used" {}
            @if let Some(command) = run.resume_command() { p { "To resume it: " code { (printable(&command)) } } }
        }
    }
}

/// The range of losses on the vertical axis. All plots share this range, so that a parameter with
/// no effect looks flat.
#[derive(Clone, Copy)]
struct Scale {
    top: f64,
    bottom: f64,
}

impl Scale {
    fn of(plots: &Plots) -> Self {
        let mut losses: Vec<f64> = plots.tried.iter().map(|it| it.1).collect();
        losses.sort_by(f64::total_cmp);
        let quantile = |percent: usize| losses.get(losses.len() * percent / 100).copied();
        // The range is based on the 90th percentile, so that outliers do not flatten the plot.
        let bottom = quantile(90).map(|loss| 1.5 * loss).filter(|&loss| loss > 0.0).unwrap_or(1.0);
        let bottom = figures::roughly(bottom).parse().unwrap_or(bottom);
        Self { top: quantile(2).unwrap_or(0.0).min(-bottom / 10.0), bottom }
    }

    fn y(self, loss: f64) -> f64 {
        rounded(TOP + HEIGHT * (loss - self.top) / (self.bottom - self.top))
    }
}

fn rounded(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}

fn plot(name: &str, index: usize, axis: &Axis, plots: &Plots, scale: Scale) -> Markup {
    let x = |place: f64| rounded(LEFT + WIDTH * place);
    let half_choice = 0.35 / axis.labels.len().max(1) as f64;
    // Points with the same categorical value get a horizontal jitter, so that they overlap less.
    let spread = |number: usize, places: &[f64]| {
        let offset =
            (number as f64 * 0.618 % 1.0 - 0.5) * half_choice * f64::from(axis.has_choices);
        places.get(index).map(|place| x(place + offset))
    };
    let floor = TOP + HEIGHT;
    let dot = |(number, (places, loss)): (usize, &(Vec<f64>, f64))| {
        Some(format!("M{} {}h0", spread(number, places)?, scale.y(*loss).clamp(TOP, floor)))
    };
    let cross = |(number, places): (usize, &Vec<f64>)| {
        Some(format!("M{} {}m-2.5 -2.5l5 5m0 -5l-5 5", spread(number, places)?, floor + 8.0))
    };
    let line = |(number, &(place, loss)): (usize, &(f64, f64))| match axis.has_choices {
        true => {
            let y = scale.y(loss).clamp(TOP, floor);
            format!("M{} {y}H{}", x(place - half_choice), x(place + half_choice))
        }
        false => {
            let command = if number == 0 { 'M' } else { 'L' };
            format!("{command}{} {}", x(place), scale.y(loss).clamp(TOP, floor))
        }
    };
    let anchor = |place: f64| match place {
        _ if axis.has_choices => "middle",
        ..0.1 => "start",
        0.9.. => "end",
        _ => "middle",
    };
    let labels = axis.labels.iter().step_by(axis.labels.len().div_ceil(MAX_LABELS).max(1));
    html! {
        svg.slice viewBox="0 0 352 192" role="img" aria-label={ "The loss against " (printable(name)) } {
            path.rule d={ "M" (LEFT) " " (floor) "h" (WIDTH) } {}
            path.rule.zero d={ "M" (LEFT) " " (scale.y(0.0)) "h" (WIDTH) } {}
            text x=(LEFT - 6.0) y=(scale.y(0.0) + 4.0) text-anchor="end" { "0" }
            text x=(LEFT - 6.0) y=(floor + 4.0) text-anchor="end" { "≥ " (short(scale.bottom)) }
            path.tried d=(plots.tried.iter().enumerate().filter_map(dot).collect::<String>()) {}
            path.failed d=(plots.failed.iter().enumerate().filter_map(cross).collect::<String>()) {}
            path.estimate d=(axis.curve.iter().enumerate().map(line).collect::<String>()) {}
            circle.chosen cx=(x(axis.best)) cy=(scale.y(0.0)) r="4.5" {}
            @for (place, label) in labels {
                text x=(x(*place)) y="187" text-anchor=(anchor(*place)) {
                    (printable(&label.chars().take(12).collect::<String>()))
                }
            }
        }
    }
}

/// Writes a number in the few characters that fit beside a plot.
fn short(value: f64) -> String {
    if (1e-3..1e6).contains(&value) { figures::roughly(value) } else { format!("{value:.1e}") }
}
