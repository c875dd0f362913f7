//! The graphics on a case's page: the scorer's pictures, the contest's visualiser, and plots of
//! `[DATA]` values.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::side::Side;
use crate::arena::report::figures;
use crate::arena::store::format::Objective;
use crate::text::{counted, printable};
use crate::web::pages::grouped;
use crate::web::serve::files::{self, Excerpt};

/// Shows this run's picture beside the baseline's, if either has one.
pub(super) fn pictures(own: &Side, baseline: Option<&Side>) -> Markup {
    let sides = || [own].into_iter().chain(baseline);
    html! {
        @if sides().any(|side| side.record.picture.is_some()) {
            div #pictures .pictures { @for side in sides() { (picture(side)) } }
        }
    }
}

fn picture(side: &Side) -> Markup {
    let address = format!("{}/picture", side.address());
    let path = side.run.picture(side.record).ok_or_else(|| "The scorer drew none.".to_owned());
    let path = path.and_then(|path| match Excerpt::read(side.run, &path, 0) {
        Ok(_) => Ok(path),
        Err(refusal) => Err(refusal.message),
    });
    html! {
        figure {
            figcaption {
                span { (side.caption()) }
                @if path.is_ok() { a href=(address) target="_blank" { "Open alone" } }
            }
            @match path {
                Err(cause) => p.banner { strong { "No picture. " } (cause) },
                Ok(path) if files::media_type(&path).starts_with("image/") => {
                    img.picture src=(address) alt="The scorer’s picture";
                },
                Ok(_) => iframe.picture src=(address) sandbox="allow-scripts" title="The scorer’s picture" {},
            }
        }
    }
}

/// `viewer/app/visualizer.js` loads the case into the frame. `address` is that of the visualiser's
/// page, or else the reason why it cannot open.
pub(super) fn visualizer(own: &Side, address: &Result<String, String>) -> Markup {
    html! {
        @match address {
            Err(cause) => p.banner.unsure { strong { "No visualiser. " } (printable(cause)) },
            Ok(address) => section #visualizer .card data-case=(own.address()) data-name=(own.record.case) {
                h2 { "The contest’s visualiser" }
                p.banner.plain role="status" { "Loading this case…" }
                div.window {
                    iframe data-src=(address) sandbox="allow-scripts allow-downloads" title="The contest’s visualiser" {}
                }
            },
        }
    }
}

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 140.0;

/// One run's values of a variable, each with its place among the values that were printed.
struct Curve<'a> {
    side: &'a Side<'a>,
    is_baseline: bool,
    points: &'a [(u64, f64)],
}

/// Plots each `[DATA]` variable that either run printed many times.
pub(super) fn curves(own: &Side, baseline: Option<&Side>) -> Markup {
    let sides = [own].into_iter().chain(baseline);
    let printed: Vec<_> = sides.map(|side| (side, side.run.curves(&side.record.case))).collect();
    let names: BTreeSet<&String> = printed.iter().flat_map(|(_, curves)| curves.keys()).collect();
    let curves_of = |name: &str| {
        let curves =
            printed.iter().zip([false, true]).filter_map(|((side, curves), is_baseline)| {
                Some(Curve { side, is_baseline, points: curves.get(name)? })
            });
        Vec::from_iter(curves)
    };
    html! {
        @if !names.is_empty() {
            div #curves .curves { @for name in names { (plot(name, &curves_of(name))) } }
        }
    }
}

fn spelled(value: f64) -> String {
    grouped(&figures::score(Some(value), Objective::Max))
}

fn plot(name: &str, curves: &[Curve]) -> Markup {
    let all = || curves.iter().flat_map(|curve| curve.points);
    let (low, high) = all()
        .fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.1), high.max(point.1)));
    let lines = all().map(|point| point.0).max().unwrap_or(1).max(2);
    let place = |&(line, value): &(u64, f64)| {
        let share =
            if high > low { (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) } else { 0.5 };
        format!(
            "{:.1},{:.1}",
            WIDTH * line.saturating_sub(1) as f64 / (lines - 1) as f64,
            HEIGHT * (1.0 - share)
        )
    };
    html! {
        section.card {
            h2 { (printable(name)) span.parent { ", as the solver printed it" } }
            div.curve-plot {
                div.scale { span { (spelled(high)) } span { (spelled(low)) } }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label={ "The course of " (printable(name)) } {
                    @for curve in curves.iter().rev() {
                        polyline.baseline[curve.is_baseline] points=(Vec::from_iter(curve.points.iter().map(place)).join(" ")) {}
                    }
                }
            }
            @for curve in curves { (curve.description()) }
        }
    }
}

impl Curve<'_> {
    fn description(&self) -> Markup {
        let Self { side, is_baseline, points } = *self;
        let (printed, last) = points.last().copied().unwrap_or_default();
        html! {
            p.hint {
                span.(if is_baseline { "baseline" } else { "own" }) {
                    @if is_baseline { (printable(&side.run.name)) } @else { "This run" }
                    @if side.has_failed() { " failed (" (side.record.verdict.words()) "). Its curve" }
                    " ends at " (spelled(last))
                }
                ", after " (grouped(&counted(printed, "value")))
                @if (points.len() as u64) < printed { ", of which " (points.len()) " are drawn" } "."
            }
        }
    }
}
