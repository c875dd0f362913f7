//! The graphics on a case's page: the scorer's pictures, the contest's visualiser, and plots of
//! `[DATA]` values.

use maud::{Markup, html};

use super::files::{self, Excerpt};
use crate::arena::Recorded;
use crate::arena::report::figures;
use crate::arena::store::format::{Objective, Record, Verdict};
use crate::text::{counted, printable};
use crate::web::pages::{case_address, grouped};

/// A run's result on the case that the page is about.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub run: &'a Recorded,
    pub record: &'a Record,
}

impl Side<'_> {
    fn address(&self) -> String {
        case_address(&self.run.name, &self.record.case)
    }

    /// Returns a caption such as "runs/a (greedy): score 120".
    pub fn caption(&self) -> Markup {
        let objective = self.run.manifest.objective();
        let result = match self.record.verdict {
            Verdict::Accepted if objective != Objective::Exact => {
                format!("score {}", grouped(&figures::score(Some(self.record.score), objective)))
            }
            verdict => verdict.words().into(),
        };
        html! {
            a href=(self.address()) { (printable(&self.run.name)) }
            @if let Some(note) = &self.run.manifest.origin.note { " (" (printable(note)) ")" }
            ": " b { (result) }
        }
    }
}

/// Shows this run's picture, with the baseline's picture beside it if there is one.
pub(super) fn pictures(own: Side, baseline: Option<Side>) -> Markup {
    let sides: Vec<Side> =
        [own].into_iter().chain(baseline).filter(|side| side.record.picture.is_some()).collect();
    html! {
        @if own.record.picture.is_some() {
            div #pictures .pictures { @for side in sides { (picture(side)) } }
        }
    }
}

fn picture(side: Side) -> Markup {
    let address = format!("{}/picture", side.address());
    let Some(path) = side.run.picture(side.record) else { return html! {} };
    let missing = Excerpt::read(side.run, &path, 0).err();
    html! {
        figure {
            figcaption {
                span { (side.caption()) }
                @if missing.is_none() { a href=(address) target="_blank" { "Open alone" } }
            }
            @if let Some(refusal) = missing {
                p.banner.unsure { strong { "No picture. " } (refusal.message) }
            } @else if files::media_type(&path).starts_with("image/") {
                img.picture src=(address) alt="The scorer’s picture";
            } @else {
                iframe.picture src=(address) sandbox="allow-scripts" title="The scorer’s picture" {}
            }
        }
    }
}

/// `viewer/app/visualizer.js` loads the case into this frame.
pub(super) fn visualizer(own: Side, page_address: &str) -> Markup {
    html! {
        section #visualizer .card data-case=(own.address()) data-name=(own.record.case) {
            h2 { "The contest’s visualiser" }
            p.banner.plain role="status" { "Loading this case…" }
            iframe src=(page_address) sandbox="allow-scripts allow-downloads" title="The contest’s visualiser" {}
        }
    }
}

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 140.0;

/// Plots each `[DATA]` variable that the solver printed many times. The baseline's curve for that
/// variable goes in the same plot.
pub(super) fn curves(own: Side, baseline: Option<Side>) -> Markup {
    let theirs = baseline.map(|side| side.run.curves(&side.record.case)).unwrap_or_default();
    let curves = own.run.curves(&own.record.case);
    html! {
        @if !curves.is_empty() {
            div #curves .curves {
                @for (name, points) in &curves {
                    (curve(name, points, baseline.zip(theirs.get(name)).map(|(side, points)| (&*side.run.name, &points[..]))))
                }
            }
        }
    }
}

fn curve(name: &str, own: &[(u64, f64)], baseline: Option<(&str, &[(u64, f64)])>) -> Markup {
    let all = || own.iter().chain(baseline.map_or(&[][..], |it| it.1));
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
    let polyline = |points: &[(u64, f64)]| points.iter().map(place).collect::<Vec<_>>().join(" ");
    let spell = |value: f64| grouped(&figures::score(Some(value), Objective::Max));
    let last = |points: &[(u64, f64)]| points.last().map(|point| spell(point.1));
    html! {
        section.card {
            h2 { (printable(name)) }
            div.curve-plot {
                div.scale { span { (spell(high)) } span { (spell(low)) } }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label={ "The course of " (printable(name)) } {
                    @if let Some((_, points)) = baseline { polyline.baseline points=(polyline(points)) {} }
                    polyline points=(polyline(own)) {}
                }
            }
            p.hint {
                @let printed = own.last().map_or(0, |point| point.0);
                "It printed " (grouped(&counted(printed, "finite number")))
                @if (own.len() as u64) < printed { ", of which " (own.len()) " are drawn" } ". "
                span.own { "This run ends at " (last(own).unwrap_or_default()) ". " }
                @if let Some((run, points)) = baseline {
                    span.baseline { (printable(run)) " ends at " (last(points).unwrap_or_default()) "." }
                }
            }
        }
    }
}
