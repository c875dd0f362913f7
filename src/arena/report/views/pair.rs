//! The tables that compare two runs: the figures behind the verdict, and each seed.

use super::cases::{MAX_VARIABLES, axes, case_cell, failed};
use crate::arena::analysis::case::Case;
use crate::arena::analysis::comparison::{Comparison, Subject};
use crate::arena::analysis::pair::{Pair, Paired};
use crate::arena::report::figures::{self, measure_decimals};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder, Tone, on_page};
use crate::arena::report::words::verdict;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::{Objective, Scoring};
use crate::text::counted;

pub(super) fn tone_of(outcome: Outcome) -> Option<Tone> {
    match outcome {
        Outcome::Better => Some(Tone::Good),
        Outcome::Worse => Some(Tone::Bad),
        Outcome::Unclear | Outcome::Same => None,
    }
}

/// Returns the statistics behind a pair's outcome, for the terminal. The table has notes but no
/// rows.
pub(crate) fn grounds(pair: &Pair, subject: &Subject) -> Table {
    let Pair { wins, ties, losses, failures, .. } = *pair;
    let objective = subject.objective;
    let (run, baseline) = (pair.totals.0.short_label(), pair.totals.1.short_label());
    let inputs = counted(pair.common, "common input");
    let mut notes = vec![format!("{inputs}: wins {wins}, ties {ties}, losses {losses}")];
    let unjudged = pair.difference.map_or(0, |it| it.inputs.saturating_sub(pair.common));
    if unjudged > 0 {
        notes
            .push(format!("{} not judged, and counted as failed", counted(unjudged, "more input")));
    }
    if failures.differ() || failures.both > 0 {
        notes.push(format!(
            "failures: {} only here, {} only in {}, {} in both",
            failures.only_run, failures.only_baseline, baseline, failures.both
        ));
    }
    if let Some(difference) =
        pair.difference.filter(|_| objective != Objective::Exact && pair.is_comparable())
    {
        if difference.scoring == Scoring::Absolute {
            let [own, other] = <[f64; 2]>::from(difference.totals)
                .map(|it| figures::score(Some(objective.points(it)), objective));
            let penalty =
                if difference.has_penalties { " (with a penalty for each failure)" } else { "" };
            notes.push(format!("mean score {own} against {other}{penalty}"));
        } else {
            let (name, (own, other)) =
                (figures::scoring_name(difference.scoring), difference.values);
            notes.push(format!("{name} {own:.2} against {other:.2}"));
            notes.push(verdict::total_in_words(&difference));
        }
    }
    let scope = match pair.both_accepted == pair.common {
        true => String::new(),
        false => format!("on the {} that both pass, ", counted(pair.both_accepted, "input")),
    };
    if let Some(ratio) = pair.cost_ratio.or(pair.score_ratio) {
        let name = subject.cost_name.as_deref().unwrap_or("score");
        notes.push(format!("{scope}{name} x{:.3} as a geometric mean", ratio.mean));
    }
    if let Some(gap) = pair.cpu_ms_difference.filter(|_| objective == Objective::Exact) {
        let reading = match gap.p_value < gridwright_numerics::statistics::RISK {
            false => "about as fast",
            true if gap.mean < 0.0 => "faster",
            true => "slower",
        };
        notes.push(format!("{scope}CPU ms {:+.2}: {reading}", gap.mean));
    }
    Table {
        title: format!("{} against {baseline}", pair.totals.0.at_start(run)),
        notes,
        ..Table::default()
    }
}

pub(crate) fn seed_by_seed(comparison: &Comparison, pair: &Pair) -> Table {
    let subject = comparison.subject;
    let objective = subject.objective;
    let is_exact = objective == Objective::Exact;
    let measure = |case: &Case| objective.measure(case.record).filter(|_| !is_exact);
    let is_lower_better = objective.merit(1.0) < 0.0;
    // A new failure is the worst change, and a mended one is the best.
    let end_of_change = |both: &Paired| {
        let ends = [failed(&both.own, is_lower_better), failed(&both.baseline, !is_lower_better)];
        ends[0].xor(ends[1])
    };
    let result = |run: &str, case: &Case| {
        let cell = match measure(case) {
            Some(value) => Cell::number(Some(value), measure_decimals(Some(value), objective)),
            None => Cell::text(case.record.verdict.words()),
        };
        let link = Link::Case { run: run.into(), case: case.record.case.clone() };
        let end = failed(case, is_lower_better).filter(|_| !is_exact);
        cell.toned((!case.is_accepted()).then_some(Tone::Bad)).at(end).linked(link)
    };
    let change = |both: &Paired| Some(measure(&both.own)? - measure(&both.baseline)?);
    let result_kind = if is_exact { Kind::Category } else { Kind::Figure };
    let title = match &subject.cost_name {
        Some(cost_name) => format!("Seed by seed, in {cost_name}"),
        None => "Seed by seed".into(),
    };
    let mut table = TableBuilder::new(Medium::Page, title, "input", &pair.cases);
    table
        .column(on_page("case"), Kind::Name, |both| case_cell(pair.run, &both.own.record.case))
        .column(on_page("outcome"), Kind::Name, |both| {
            let word = match both.outcome {
                Outcome::Better => "better",
                Outcome::Worse => "worse",
                Outcome::Same | Outcome::Unclear => "tied",
            };
            Cell::text(word).toned(tone_of(both.outcome))
        })
        .column(on_page("baseline"), result_kind, |both| result(pair.baseline, &both.baseline))
        .column(on_page("run"), result_kind, |both| result(pair.run, &both.own))
        .column(on_page("change"), Kind::Change, |both| {
            Cell::number(change(both), measure_decimals(change(both), objective))
                .toned(tone_of(both.outcome))
                .at(end_of_change(both))
        })
        .column(on_page("percent"), Kind::Change, |both| {
            let before = measure(&both.baseline).filter(|&before| before != 0.0);
            Cell::number(
                change(both).zip(before).map(|(change, before)| 100.0 * change / before.abs()),
                1,
            )
            .at(end_of_change(both))
        })
        // Unlike `change` and `percent`, `points` has a number for a failure.
        .column(on_page("points").when(pair.failures.differ()), Kind::Change, |both| {
            Cell::number(
                Some(both.gain),
                figures::value_decimals(Some(both.gain), subject.scoring, objective),
            )
        })
        .column(on_page("baseline ms"), Kind::Figure, |both| {
            Cell::number(Some(both.baseline.record.wall_ms), 1)
        })
        .column(on_page("run ms"), Kind::Figure, |both| {
            Cell::number(Some(both.own.record.wall_ms), 1)
        });
    for name in comparison.variables.iter().take(MAX_VARIABLES) {
        table.variable(on_page(name), |both| both.own.variable(name));
    }
    let name = figures::mean_name(subject.scoring, objective).trim_start_matches("mean ");
    table
        .notes(
            pair.failures.differ().then(|| {
                format!("`points` is what the run gains in {name}, with failures counted.")
            }),
        )
        .tones(&[(Tone::Good, "better"), (Tone::Bad, "worse")], |both| tone_of(both.outcome))
        .plot(&axes(&comparison.variables), &["points", "percent", "change", "run ms"], false)
        .finish()
}
