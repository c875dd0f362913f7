//! The page of a tuning run: its progress, its verdict, and plots for each parameter.

use maud::{Markup, html};

use super::parts::{figure, grouped};
use crate::arena::Recorded;
use crate::arena::report::figures;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::recorded::State;
use crate::arena::tune::summary::{self, Axis, Band, Group, Plots, Saved, Summary};
use crate::text::printable;

/// `LEFT`, `WIDTH`, `TOP` and `HEIGHT` give the plot area, in the units of the SVG's `viewBox`.
const LEFT: f64 = 62.0;
const WIDTH: f64 = 286.0;
const TOP: f64 = 8.0;
const HEIGHT: f64 = 150.0;
/// More labels than this would overlap.
const MAX_LABELS: usize = 6;
/// The least distance between two labels of sizes, as a share of the width.
const MIN_LABEL_GAP: f64 = 0.12;

/// Returns the parts of the page, or `None` if the run is not a tuning that has a summary.
pub(crate) fn tuning(run: &Recorded) -> Option<Markup> {
    if let Some(error) = run.manifest.progress.error.as_ref().filter(|_| run.state == State::Failed)
    {
        return Some(html! {
            div #tuning-state .stack {
                div.banner.bad { strong { "The tuning failed: " } (printable(error)) }
            }
        });
    }
    let Saved { summary, plots } = summary::load(run.folders.first()?)?;
    let scale = Scale::of(&plots);
    let is_split = !summary.split().is_empty();
    let by = summary.by.as_deref().filter(|_| !plots.bands.is_empty());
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
                    @if let Some(by) = by.filter(|_| is_split) {
                        p { "The ranges of " (printable(by)) ": " (summary.groups.iter().map(Group::label).collect::<Vec<_>>().join(" | ")) }
                    } @else {
                        pre.assignments { (printable(&summary.assignments())) }
                    }
                    @if let Some(code) = &summary.code {
                        pre.assignments { @for line in code.lines() { (printable(line)) "\n" } }
                    }
                    @if let Some(by) = by {
                        p.hint {
                            "In a plot against " (printable(by)) ", the line is the advised value, and a dot is the estimate "
                            "of the best value at one size. The sizes are spaced by their share of the inputs."
                        }
                    }
                    @if !is_split {
                        p.hint {
                            "A plot against a parameter shows the loss in " (printable(&summary.measure)) " against these values. "
                            "A dot is a setting that ran, and a cross is one that failed. "
                            "The line is the estimate when only that parameter changes."
                        }
                    }
                }
            }
        }
        div #tuning-plots .parameters {
            @for (index, (parameter, axis)) in summary.parameters.iter().zip(&plots.axes).enumerate() {
                section.card {
                    h2 { (printable(&parameter.name)) " = " (printable(&summary.values(parameter).join(" | "))) }
                    p.hint { (printable(&parameter.range)) " · " (grouped(&printable(&parameter.effect(&summary.measure)))) }
                    @if let Some(by) = by { (plot_by_size(&parameter.name, by, index, axis, &plots.bands)) }
                    @if !is_split { (plot(&parameter.name, index, axis, &plots, scale)) }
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
                @for sentence in summary.conclusions() { p { (grouped(&printable(&sentence))) } }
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
            @for (place, label) in labels_of(axis) {
                text x=(x(place)) y="187" text-anchor=(if axis.has_choices { "middle" } else { anchor(place) }) { (label) }
            }
        }
    }
}

/// Plots a parameter's best value against the size of the input.
fn plot_by_size(name: &str, by: &str, index: usize, axis: &Axis, bands: &[Band]) -> Markup {
    let x = |place: f64| rounded(LEFT + WIDTH * place);
    let y = |place: f64| rounded(TOP + HEIGHT * (1.0 - place));
    let (mut dots, mut line, mut cuts) = (String::new(), String::new(), Vec::new());
    for (number, band) in bands.iter().enumerate() {
        let (start, end) = band.places;
        let height = |setting: &[f64]| y(setting.get(index).copied().unwrap_or(0.0));
        dots += &format!("M{} {}h0", x(start.midpoint(end)), height(&band.estimate));
        line += &format!("M{} {}H{}", x(start), height(&band.advised), x(end));
        if number > 0 && band.advised != bands[number - 1].advised {
            cuts.push((start, band.sizes.0));
        }
    }
    let mut labels = cuts.clone();
    labels.retain(|label| (MIN_LABEL_GAP..1.0 - MIN_LABEL_GAP).contains(&label.0));
    labels.dedup_by(|next, last| next.0 - last.0 < MIN_LABEL_GAP);
    let ends = bands
        .first()
        .zip(bands.last())
        .map(|(low, high)| [(0.0, low.sizes.0), (1.0, high.sizes.1)]);
    labels.extend(ends.into_iter().flatten());
    html! {
        svg.slice viewBox="0 0 352 192" role="img" aria-label={ "The best " (printable(name)) " against " (printable(by)) } {
            path.rule d={ "M" (LEFT) " " (TOP) "v" (HEIGHT) "h" (WIDTH) } {}
            path.rule d=(cuts.iter().map(|cut| format!("M{} {TOP}v{HEIGHT}", x(cut.0))).collect::<String>()) {}
            path.estimate d=(line) {}
            path.tried d=(dots) {}
            @for (place, label) in labels_of(axis) {
                text x=(LEFT - 6.0) y=(y(place) + 4.0) text-anchor="end" { (label.chars().take(9).collect::<String>()) }
            }
            @for (place, size) in labels {
                text x=(x(place)) y="173" text-anchor=(anchor(place)) {
                    @if size.fract() == 0.0 { (size) } @else { (short(size)) }
                }
            }
            text x=(x(0.5)) y="188" text-anchor="middle" { (printable(by)) }
        }
    }
}

/// Returns as many of a parameter's labels as fit.
fn labels_of(axis: &Axis) -> impl Iterator<Item = (f64, String)> {
    let labels = axis.labels.iter().step_by(axis.labels.len().div_ceil(MAX_LABELS).max(1));
    labels.map(|(place, label)| (*place, printable(&label.chars().take(12).collect::<String>())))
}

/// Keeps a label at either end of the horizontal axis within the picture.
fn anchor(place: f64) -> &'static str {
    match place {
        ..0.1 => "start",
        0.9.. => "end",
        _ => "middle",
    }
}

/// Writes a number in the few characters that fit beside a plot.
fn short(value: f64) -> String {
    if (1e-3..1e6).contains(&value) { figures::roughly(value) } else { format!("{value:.1e}") }
}
