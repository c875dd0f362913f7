//! Many runs in order, and each one's result on each case.

use super::{add_means, title};
use crate::arena::analysis::history::History;
use crate::arena::analysis::matrix::{Attempt, Matrix};
use crate::arena::analysis::ranking::{Comparability, Place, Ranking};
use crate::arena::analysis::summary::{Disqualification, Totals};
use crate::arena::report::figures::{self, measure_decimals};
use crate::arena::report::table::{Cell, Kind, Link, Medium, Table, TableBuilder};
use crate::arena::report::table::{in_csv, in_text, on_page, shown};
use crate::arena::report::words::verdict;
use crate::arena::store::format::{Objective, Verdict};

const LEGEND: &str = "AC accepted, WA wrong, PE malformed, TLE too slow, MLE too much memory, \
                      OLE too much output, RE crashed, ? not judged, - no result";

/// Returns the ranking. In CSV, `matrix` adds a column for each case, as in a teacher's grade
/// sheet.
pub(crate) fn ranking(
    ranking: &Ranking,
    history: &History,
    matrix: Option<&Matrix>,
    medium: Medium,
) -> Table {
    let subject = &history.subject;
    let is_scored = subject.objective != Objective::Exact;
    let places = &ranking.places;
    let totals = |place: &Place| &history.runs[place.run];
    let unless_leader = |place: &Place, words: String| {
        Cell::text(if place.run == places[0].run { String::new() } else { words })
    };
    let has_unjudged = places.iter().any(|place| !totals(place).unjudged.is_empty());
    let title = if medium == Medium::Page {
        "Ranking".into()
    } else {
        format!("Ranking: {}", title(subject))
    };
    let mut table = TableBuilder::new(medium, title, "run", places);
    table
        .column(shown("place").csv("place"), Kind::Figure, |place| Cell::count(place.place))
        .column(in_text("no."), Kind::Figure, |place| {
            Cell::number(totals(place).number.map(|it| it as f64), 0)
        })
        .column(in_text("run"), Kind::Name, |place| {
            Cell::text(if place.label == place.name {
                totals(place).short_name()
            } else {
                place.label.clone()
            })
        })
        .column(on_page("run"), Kind::Name, |place| {
            Cell::text(&place.label).linked(Link::Run(place.name.clone()))
        })
        .column(in_csv("run"), Kind::Name, |place| Cell::text(&place.name))
        .column(shown("accepted"), Kind::Figure, |place| {
            Cell::labelled(totals(place).accepted_of_tried(), Some(totals(place).accepted as f64))
        })
        .column(in_csv("accepted"), Kind::Figure, |place| Cell::count(totals(place).accepted))
        .column(in_csv("recorded"), Kind::Figure, |place| Cell::count(totals(place).recorded));
    add_means(&mut table, places, subject, |place| totals(place).means);
    table
        .column(in_csv("value").when(is_scored), Kind::Figure, |place| {
            Cell::number(totals(place).means.value, None)
        })
        .column(shown("not judged").csv("unjudged").when(has_unjudged), Kind::Figure, |place| {
            Cell::count(totals(place).unjudged.len())
        })
        .column(shown("max ms"), Kind::Figure, |place| {
            Cell::number(totals(place).mean_wall_ms.and(Some(totals(place).max_wall_ms)), 0)
        })
        .column(on_page("won/tied/lost").when(is_scored), Kind::Category, |place| {
            unless_leader(place, format!("{}/{}/{}", place.wins, place.ties, place.losses))
        })
        .column(on_page("against the first"), Kind::Prose, |place| {
            unless_leader(place, against_leader(place, totals(place)))
        })
        .column(on_page("notes"), Kind::Prose, |place| {
            Cell::text(notes(place, totals(place)).join(", "))
        })
        .column(in_text("against the first, notes"), Kind::Prose, |place| {
            let verdict = Some(against_leader(place, totals(place)));
            let verdict = verdict.filter(|it| place.run != places[0].run && !it.is_empty());
            Cell::text(
                Vec::from_iter(verdict.into_iter().chain(notes(place, totals(place)))).join("; "),
            )
        });
    if let Some(matrix) = matrix {
        for (case, name) in matrix.cases.iter().enumerate() {
            table.column(in_csv(name), Kind::Category, |place| {
                match matrix.results[&place.run][case] {
                    Attempt::Judged(record) if is_scored && record.verdict == Verdict::Accepted => {
                        Cell::number(Some(record.score), None)
                    }
                    Attempt::Judged(record) => Cell::text(record.verdict.words().replace(' ', "_")),
                    Attempt::Unjudged => Cell::text("unjudged"),
                    Attempt::None if totals(place).build_error.is_some() => Cell::text("not_built"),
                    Attempt::None => Cell::default(),
                }
            });
        }
    }
    let has_unbuilt = places.iter().any(|place| totals(place).build_error.is_some());
    table.column(in_csv("build_error").when(has_unbuilt), Kind::Prose, |place| {
        let run = totals(place);
        Cell::text(run.build_error.as_ref().map(|_| run.failures_in_words()).unwrap_or_default())
    });
    let name = figures::mean_name(subject.scoring, subject.objective);
    let has_same_inputs = history.have_same_inputs(places.iter().map(|place| place.run));
    let notes = [
        (is_scored && has_same_inputs, format!("The runs are placed by their {name}.")),
        (
            !has_same_inputs,
            format!(
                "Each run is placed by its {name} on the inputs that it shares with the first."
            ),
        ),
        (
            places.iter().any(|place| place.is_short),
            "Trials, and runs that share few inputs with the first, come last.".into(),
        ),
        (has_unjudged, "For the places, a case that was not judged counts as a failure.".into()),
    ];
    table.notes(notes.into_iter().filter(|note| note.0).map(|note| note.1)).finish()
}

fn notes(place: &Place, run: &Totals) -> Vec<String> {
    let reason = run.disqualified.filter(|_| place.comparability == Comparability::Disqualified);
    let marks = run.state_in_words().into_iter().chain(reason.map(Disqualification::words));
    let note = run.note.iter().filter(|_| place.label == place.name);
    let words = marks.map(String::from).chain([run.failures_in_words()]);
    words.chain(note.map(|note| format!("\"{note}\""))).filter(|it| !it.is_empty()).collect()
}

fn against_leader(place: &Place, run: &Totals) -> String {
    match (place.comparability, &place.difference) {
        _ if run.build_error.is_some() => String::new(),
        (Comparability::OtherTools, _) => "not comparable: tools changed".into(),
        (_, None) => "no input in common".into(),
        (_, Some(difference)) => verdict::outcome(difference),
    }
}

/// Returns each run's result on each case, in the order of `ranking`. The rows are the runs, or the
/// cases if there are more cases than runs.
pub(crate) fn matrix(
    matrix: &Matrix,
    ranking: &Ranking,
    history: &History,
    medium: Medium,
) -> Table {
    let subject = &history.subject;
    let objective = subject.objective;
    let number = |value: Option<f64>| Cell::number(value, measure_decimals(value, objective));
    let has_winners = ranking.places.len() > 1 && matrix.total_of_best().is_some();
    let label = |place: &Place| match &history.runs[place.run] {
        run if run.is_named_by_time() && place.label == place.name => run.short_label(),
        _ => place.label.clone(),
    };
    let labels: Vec<String> = ranking.places.iter().map(label).collect();
    let labels = labels.iter().map(String::as_str);
    let labels: Vec<&str> = labels.chain(has_winners.then_some("best")).collect();
    let cell = |place: usize, case: usize| {
        let Some(place) = ranking.places.get(place) else {
            return number(matrix.best[case].measure);
        };
        let cell = result(matrix.results[&place.run][case], objective);
        if has_winners && matrix.best[case].winners.contains(&place.run) {
            return Cell::labelled(format!("*{}", cell.shown(Kind::Figure)), cell.value());
        }
        cell
    };
    let runs_go_down = ranking.places.len() >= matrix.cases.len();
    let (noun, down, across) = if runs_go_down {
        ("run", &labels, &matrix.cases)
    } else {
        ("case", &matrix.cases, &labels)
    };
    let rows: Vec<usize> = (0..down.len()).collect();
    let kind = if objective == Objective::Exact { Kind::Category } else { Kind::Figure };
    let cells = match objective {
        Objective::Exact => "verdict",
        _ => subject.cost_name.as_deref().unwrap_or("score"),
    };
    let title = format!("Each run's {cells} on each case");
    let mut table = TableBuilder::new(medium, title, noun, &rows);
    table.column(shown(noun), Kind::Name, |&row| Cell::text(down[row]));
    for (column, name) in across.iter().enumerate() {
        table.column(shown(name), kind, |&row| {
            if runs_go_down { cell(row, column) } else { cell(column, row) }
        });
    }
    let total = matrix.total_of_best().filter(|_| has_winners).map(|total| {
        let total = number(Some(total)).shown(Kind::Figure);
        format!("* marks the best of these runs on each case. The total of the best is {total}.")
    });
    table.notes(total).notes([LEGEND.into()]).finish()
}

fn result(attempt: Attempt, objective: Objective) -> Cell {
    let record = match attempt {
        Attempt::Judged(record) => record,
        Attempt::Unjudged => return Cell::text("?"),
        Attempt::None => return Cell::text("-"),
    };
    Cell::text(match record.verdict {
        Verdict::Accepted if objective == Objective::Exact => "AC",
        Verdict::Accepted => {
            let measure = objective.measure(record);
            return Cell::number(measure, measure_decimals(measure, objective));
        }
        Verdict::Wrong => "WA",
        Verdict::Malformed => "PE",
        Verdict::TooSlow => "TLE",
        Verdict::TooMuchMemory => "MLE",
        Verdict::TooMuchOutput => "OLE",
        Verdict::Crashed => "RE",
    })
}
