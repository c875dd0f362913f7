//! Puts together what is reported about one problem, as text and as JSON.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::export::text;
use super::table::{Medium, Table};
use super::{conclusion, views};
use crate::arena::analysis::Filter;
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::source::history_around;
use crate::arena::analysis::summary::Totals;
use crate::arena::analysis::{Comparison, History, Ranking, Reading, Source, Split, Standing};
use crate::arena::{Error, Recorded, load};

/// What a report is mainly about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    Pairs,
    Ranking,
    /// The ranking, and each run's result on each case.
    Matrix,
}

/// A history, plus the runs whose cases the report needs.
pub(crate) struct Selection {
    focus: Focus,
    runs: Vec<Recorded>,
    history: History,
    /// This is `None` if the user named the runs one by one.
    standing: Option<Standing>,
    /// The runs of the sweep that `standing.run` belongs to.
    sweep: Vec<usize>,
}

impl Selection {
    /// Returns one selection for each problem.
    pub fn all(source: Source, focus: Focus, reading: &Reading) -> Result<Vec<Self>, Error> {
        let of_current = |history: History| {
            let current = history.current();
            Self::of_run(history, current, focus, reading)
        };
        match source {
            Source::Named(runs, history) => Ok(vec![Self::named(runs, *history, focus)]),
            Source::Histories(histories) => histories.into_iter().map(of_current).collect(),
        }
    }

    fn named(runs: Vec<Recorded>, mut history: History, focus: Focus) -> Self {
        // A single run is read with its folder's history, but a ranking lists only the named runs.
        if focus != Focus::Pairs && !history.are_named() {
            history.keep_only(&runs[0].folders);
        }
        Self { focus, runs, history, standing: None, sweep: Vec::new() }
    }

    /// Selects the run that has just been recorded in `out`, or the leader of its sweep.
    pub fn around(out: &Path, own: &[PathBuf]) -> Result<Self, Error> {
        let reading = Reading::default();
        let unreadable =
            || load(own).err().unwrap_or_else(|| Error::Other("the run cannot be read".into()));
        let history = history_around(out, own, &reading).ok_or_else(unreadable)?;
        let is_own =
            |run: &usize| history.runs[*run].folders.iter().any(|folder| own.contains(folder));
        let places: Vec<usize> = (0..history.runs.len()).filter(is_own).collect();
        let run = history.leader(&places).or(places.first().copied()).ok_or_else(unreadable)?;
        let selection = Self::of_run(history, run, Focus::Pairs, &reading)?;
        let is_sweep = !selection.history.runs[run].settings.is_empty();
        Ok(Self { sweep: if is_sweep { places } else { Vec::new() }, ..selection })
    }

    /// Selects the run at index `run` and the runs that it is compared with. For a matrix, selects
    /// all runs.
    pub fn of_run(
        history: History,
        run: usize,
        focus: Focus,
        reading: &Reading,
    ) -> Result<Self, Error> {
        let standing = history.standing(run);
        let places = match focus {
            Focus::Matrix => (0..history.runs.len()).collect(),
            Focus::Pairs | Focus::Ranking => standing.places(),
        };
        let mut runs = Vec::new();
        for place in places {
            runs.extend(reading.load(&history.runs[place].folders)?.into_iter().next());
        }
        Ok(Self { focus, runs, sweep: history.sweep_with(run), history, standing: Some(standing) })
    }

    pub fn contents(&self) -> Contents<'_> {
        let Self { focus, history, .. } = self;
        let runs: Vec<&Recorded> = self.runs.iter().collect();
        let comparison = match (focus, &self.standing) {
            (Focus::Pairs, None) => Comparison::with_first(&runs, history),
            (Focus::Pairs, Some(standing)) => Comparison::of_standing(&runs, history, standing),
            _ => Comparison::unpaired(&runs, history),
        };
        let ranked: Vec<usize> = match focus {
            Focus::Pairs => self.sweep.clone(),
            _ => (0..history.runs.len()).collect(),
        };
        let ranking = (!ranked.is_empty()).then(|| Ranking::of(history, &ranked));
        Contents {
            focus: *focus,
            history,
            standing: self.standing.as_ref(),
            comparison,
            ranking,
            split: None,
            filter: None,
        }
    }
}

pub(crate) struct Contents<'a> {
    focus: Focus,
    pub history: &'a History,
    pub standing: Option<&'a Standing>,
    pub comparison: Comparison<'a>,
    /// The ranking of all runs if the user asked for it, and otherwise of the current run's sweep.
    pub ranking: Option<Ranking>,
    pub split: Option<Split>,
    pub filter: Option<&'a Filter>,
}

impl Contents<'_> {
    /// Returns the lines that compare the selected run with the pinned, previous and best runs.
    pub fn standing_lines(&self) -> Vec<String> {
        let Some(standing) = self.standing else { return Vec::new() };
        if self.comparison.pairs.is_empty() {
            let alone = conclusion::of_run(
                &self.history.runs[standing.run],
                self.history.subject.objective,
            );
            let why = (self.history.ordinary_runs().len() > 1
                && !self.history.runs[standing.run].is_searching())
            .then_some("No other run has an input in common with it.");
            return std::iter::once(alone).chain(why.map(String::from)).collect();
        }
        let line = |(&other, pair): (&usize, &Pair)| {
            format!("Against {}: {}", standing.role(other), pair.conclusion)
        };
        standing.places()[1..].iter().zip(&self.comparison.pairs).map(line).collect()
    }

    pub fn conclusions(&self) -> Vec<String> {
        let ranking = self.ranking.iter().map(|ranking| ranking.conclusion.clone());
        let others = match (self.focus, self.standing) {
            (Focus::Pairs, Some(_)) => self.standing_lines(),
            (Focus::Pairs, None) => self.comparison.conclusions(),
            _ => Vec::new(),
        };
        ranking.chain(others).collect()
    }

    fn conclusions_and_filter(&self) -> Vec<String> {
        self.conclusions().into_iter().chain(self.filter_note()).collect()
    }

    pub fn filter_note(&self) -> Option<String> {
        Some(format!(
            "This report covers only the inputs on which some run meets `{}`.",
            self.filter?.text
        ))
    }

    pub fn text(&self) -> String {
        let comparison = &self.comparison;
        let mut tables = self.topic_tables(Medium::Text);
        let grounds = comparison.pairs.iter().map(|pair| views::grounds(pair, comparison.subject));
        match self.standing {
            _ if self.focus != Focus::Pairs || self.split.is_some() => {}
            Some(standing) => {
                tables.push(views::history(self.history, standing.run, Medium::Text));
                tables.extend(grounds);
            }
            None => {
                tables.push(views::overview(comparison, Medium::Text));
                tables.extend(grounds.chain(views::by_size(comparison, Medium::Text)));
                let started = comparison.runs.iter().filter(|run| run.totals.recorded > 0);
                tables.extend(started.map(|run| views::worst_cases(run, comparison.subject)));
            }
        }
        text::report(&self.conclusions_and_filter(), &tables)
    }

    /// Returns the tables for the groups of `--by`, the ranking and the matrix, if the report has
    /// them.
    pub(crate) fn topic_tables(&self, medium: Medium) -> Vec<Table> {
        let comparison = &self.comparison;
        let mut tables =
            Vec::from_iter(self.split.iter().map(|it| views::split(it, comparison, medium)));
        if let Some(ranking) = &self.ranking {
            let matrix = (self.focus == Focus::Matrix).then(|| Matrix::of(comparison));
            tables.push(views::ranking(ranking, self.history, matrix.as_ref(), medium));
            let objective = comparison.subject.objective;
            tables.extend(matrix.map(|matrix| views::matrix(&matrix, ranking, objective, medium)));
        }
        tables
    }
}

#[derive(Serialize)]
struct Json<'a> {
    conclusions: Vec<String>,
    #[serde(flatten)]
    runs: RunsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<&'a Ranking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    split: Option<&'a Split>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RunsJson<'a> {
    WithCases(&'a Comparison<'a>),
    History {
        #[serde(flatten)]
        history: &'a History,
        latest: &'a str,
        /// The `value` of the latest run.
        value: Option<f64>,
        previous: Option<&'a str>,
        pinned: Option<&'a str>,
        best: &'a str,
        pairs: &'a [Pair<'a>],
    },
}

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let history = self.history;
        let run = |place: usize| -> &Totals { &history.runs[place] };
        let runs = match self.standing.filter(|_| self.focus != Focus::Matrix) {
            None => RunsJson::WithCases(&self.comparison),
            Some(standing) => RunsJson::History {
                history,
                latest: &run(standing.run).name,
                value: run(standing.run).means.value,
                previous: standing.previous.map(|place| &*run(place).name),
                pinned: history.pinned().map(|place| &*run(place).name),
                best: &run(history.best.unwrap_or(standing.run)).name,
                pairs: &self.comparison.pairs,
            },
        };
        let ranking = self.ranking.as_ref();
        let conclusions = self.conclusions_and_filter();
        Json { conclusions, runs, ranking, split: self.split.as_ref() }.serialize(serializer)
    }
}
