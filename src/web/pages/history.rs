//! The key numbers at the top of a history: the latest run, the best run and the number of runs.

use maud::{Markup, html};

use super::links::Links;
use super::parts::{brief, figure, named, which_is_better};
use crate::arena::analysis::{Damaged, History};
use crate::arena::report::figures;
use crate::arena::store::format::{Objective, Scoring};
use crate::text::{counted, printable};

pub(crate) fn history_figures(history: &History, links: &Links) -> Markup {
    let (objective, scoring) = (history.subject.objective, history.subject.scoring);
    let of_run = |which: &str, place: usize| {
        let run = &history.runs[place];
        let adjusted = history
            .adjusted(place)
            .filter(|_| !history.have_same_inputs(history.best.into_iter().chain([place])));
        let (name, value) = match scoring {
            _ if objective == Objective::Exact => {
                ("passes", format!("{} of {}", run.accepted, run.recorded + run.unjudged.len()))
            }
            Scoring::Relative | Scoring::Rank if run.means.relative_score.is_some() => {
                (figures::scoring_name(scoring), figures::figure(adjusted.or(run.means.value), 2))
            }
            Scoring::Absolute => {
                ("score", figures::score(adjusted.or(run.means.charged_score), objective))
            }
            Scoring::Relative | Scoring::Rank => {
                ("score", figures::score(run.means.charged_score, objective))
            }
        };
        let remark = html! {
            (named(&run.name, links.run(&run.name)))
            @if let Some(note) = &run.note { " · " (brief(note)) }
            @if objective != Objective::Exact {
                @if run.failed() > 0 { " · " (counted(run.failed(), "failure")) " counted" }
                @if adjusted.is_some() { " · adjusted to the best run’s inputs" }
                @if run.has_other_tools { " · tools changed since" }
            }
        };
        figure(&format!("{which}: {name}"), &value, remark, None)
    };
    let current = history.current();
    let is_sweep = !history.sweep_with(current).is_empty();
    let cases: usize = history.runs.iter().map(|run| run.recorded).sum();
    html! {
        dl.figures {
            (of_run(if is_sweep { "Leader of the latest sweep" } else { "Latest run" }, current))
            @if let Some(best) = history.best.filter(|_| history.runs.len() > 1) { (of_run("Best run", best)) }
            (figure("Runs", &history.runs.len().to_string(), html! {
                (counted(cases, "case"))
                @if objective != Objective::Exact { "; a " (which_is_better(objective).replacen(" is", " raw score is", 1)) }
            }, None))
        }
    }
}

pub(crate) fn damaged_runs(damaged: &[Damaged]) -> Markup {
    html! {
        @if !damaged.is_empty() {
            section #damaged .banner.unsure {
                strong { (counted(damaged.len(), "damaged run")) " left out" }
                @for run in damaged { p { (printable(&run.cause)) } }
            }
        }
    }
}
