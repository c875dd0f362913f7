//! Puts together what is reported about one problem.

use std::path::PathBuf;

use super::export::text;
use super::table::{Medium, Table};
use super::{views, words};
use crate::arena::analysis::Filter;
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::source::history_around;
use crate::arena::analysis::{Comparison, History, Ranking, Reading, Source, Split, Standing};
use crate::arena::store::format::Purpose;
use crate::arena::{Error, Recorded, load, read_manifest};

/// What a report is mainly about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    Pairs,
    /// The scores in groups of inputs. After a sweep, these are the scores of all its settings.
    Groups,
    /// The cases on which the named runs, or the latest run, are furthest behind the best.
    Worst,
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
            Source::Named(runs, history) => {
                Ok(vec![Self { focus, runs, history: *history, standing: None, sweep: Vec::new() }])
            }
            Source::Histories(histories) => histories.into_iter().map(of_current).collect(),
        }
    }

    /// Selects what `report` would for these runs.
    pub fn of_named(folders: &[PathBuf]) -> Result<Self, Error> {
        let mut reading = Reading::default();
        let (source, damaged) = Source::read(folders, None, &mut reading)?;
        if let Some(run) = damaged.first() {
            return Err(Error::Other(run.cause.clone()));
        }
        Ok(Self::all(source, Focus::Pairs, &reading)?.remove(0))
    }

    /// Selects the run that has just been recorded, or the leader of its sweep. Several runs that
    /// are not one sweep are compared with each other.
    pub fn around(own: &[PathBuf]) -> Result<Self, Error> {
        let reading = Reading::default();
        let unreadable =
            || load(own).err().unwrap_or_else(|| Error::Other("the run cannot be read".into()));
        let manifest = read_manifest(&own[0])?;
        let mut history = history_around(own, &[], &reading).ok_or_else(unreadable)?;
        if let Some(retried) = manifest.origin.retry_of.map(PathBuf::from)
            && history.place_of_folder(&retried).is_none()
        {
            let both = [own, &[retried]].concat();
            history = history_around(&both, &[], &reading).unwrap_or(history);
        }
        let is_own =
            |run: &usize| history.runs[*run].folders.iter().any(|folder| own.contains(folder));
        let places: Vec<usize> = (0..history.runs.len()).filter(is_own).collect();
        let run = history.leader(&places).or(places.first().copied()).ok_or_else(unreadable)?;
        let sweep = &history.runs[run].sweep;
        let is_sweep = sweep.is_some() && places.iter().all(|&it| history.runs[it].sweep == *sweep);
        if places.len() > 1 && !is_sweep {
            return Self::of_named(own);
        }
        let selection = Self::of_run(history, run, Focus::Pairs, &reading)?;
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
        let sweep = history.sweep_with(run);
        let places = match focus {
            Focus::Matrix => history.listed.clone(),
            Focus::Groups if !sweep.is_empty() => {
                Ranking::of(&history, &sweep).places.iter().map(|place| place.run).collect()
            }
            _ => standing.places(),
        };
        let mut runs = Vec::new();
        for place in places {
            runs.extend(reading.load(&history.runs[place].folders)?.into_iter().next());
        }
        Ok(Self { focus, runs, sweep, history, standing: Some(standing) })
    }

    pub fn contents(&self) -> Contents<'_> {
        let Self { focus, history, .. } = self;
        let runs: Vec<&Recorded> = self.runs.iter().collect();
        let is_sweep_split = *focus == Focus::Groups && !self.sweep.is_empty();
        let comparison = match (focus, &self.standing) {
            (Focus::Ranking | Focus::Matrix, _) => Comparison::unpaired(&runs, history),
            (_, Some(_)) if !is_sweep_split => Comparison::of_first(&runs, history),
            _ => Comparison::with_first(&runs, history),
        };
        let ranked = match focus {
            Focus::Ranking | Focus::Matrix => &history.listed,
            _ => &self.sweep,
        };
        let ranking = (!ranked.is_empty()).then(|| Ranking::of(history, ranked));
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
    pub(super) focus: Focus,
    pub history: &'a History,
    pub standing: Option<&'a Standing>,
    pub comparison: Comparison<'a>,
    /// The ranking of all runs if the user asked for it, and otherwise of the current run's sweep.
    pub ranking: Option<Ranking>,
    pub split: Option<Split>,
    pub filter: Option<&'a Filter>,
}

impl<'a> Contents<'a> {
    /// Whether the ranking is the whole conclusion, so that no pair gets lines of its own.
    pub fn is_only_ranked(&self) -> bool {
        self.ranking.is_some() && ![Focus::Pairs, Focus::Worst].contains(&self.focus)
    }

    /// Returns the role of a pair's baseline, such as "the run before". It may be empty.
    pub fn role(&self, pair: &Pair) -> String {
        let baseline = self.comparison.runs[pair.places.1].place;
        self.standing.map(|standing| standing.role(baseline)).unwrap_or_default()
    }

    /// Returns the lines about each run that the report is about: how it did, its verdicts and its
    /// warnings.
    pub fn standing_lines(&self) -> Vec<String> {
        let Comparison { runs, pairs, subject, .. } = &self.comparison;
        let mut lines = Vec::new();
        for (at, run) in runs.iter().enumerate() {
            let own = pairs.iter().filter(|pair| pair.places.0 == at);
            let own: Vec<_> = own.map(|pair| (pair, self.role(pair))).collect();
            if !own.is_empty() || pairs.is_empty() {
                lines.push(words::run::headline(&run.totals, subject.objective));
                lines.extend(words::verdict::lines(&own));
                lines.extend(words::run::warnings(&run.totals));
            }
        }
        let has_others = self.history.contenders().iter().any(|&run| run != runs[0].place);
        let has_others = has_others && runs[0].totals.purpose != Purpose::Retry;
        if pairs.is_empty() && self.standing.is_some() && has_others && runs[0].totals.recorded > 0
        {
            lines.push("No other run has an input in common with it.".into());
        }
        let differences =
            pairs.iter().filter(|pair| !pair.is_retry).filter_map(|pair| pair.difference.as_ref());
        lines.extend(differences.filter_map(words::verdict::legend).max_by_key(String::len));
        lines
    }

    /// Returns the lines that `run` ends with. It has printed the counts and the ranking already.
    pub fn lines_after_run(&self) -> Vec<String> {
        let Some(standing) = self.standing else { return self.standing_lines() };
        let run = &self.history.runs[standing.run];
        let ranked =
            |place: usize| self.ranking.iter().flat_map(|it| &it.places).any(|it| it.run == place);
        if standing.places()[1..].iter().all(|&other| ranked(other)) {
            return words::run::warnings(run);
        }
        let mut lines = self.standing_lines();
        lines[0] = format!("{}:", run.at_start(run.label()));
        lines.splice(..0, self.ranking.as_ref().map(|_| String::new()));
        lines
    }

    pub fn ranking_lines(&self) -> Vec<String> {
        self.ranking.iter().flat_map(|it| words::ranking::lines(it, self.history)).collect()
    }

    /// Returns the lines that a report opens with.
    pub(super) fn opening(&self) -> Vec<String> {
        let unread =
            self.history.file_error.iter().map(|it| format!("The problem file is ignored: {it}"));
        let standing = if self.is_only_ranked() { Vec::new() } else { self.standing_lines() };
        self.ranking_lines()
            .into_iter()
            .chain(standing)
            .chain(self.filter_note())
            .chain(unread)
            .collect()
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
        let started = comparison.runs.iter().filter(|run| run.totals.recorded > 0);
        let worst = started.map(|run| views::worst_cases(run, comparison.subject));
        match (self.focus, self.standing) {
            (Focus::Pairs, Some(standing)) => {
                tables.push(views::history(self.history, standing.run, Medium::Text));
                tables.extend(grounds);
            }
            (Focus::Pairs, None) => {
                tables.push(views::overview(comparison, Medium::Text));
                tables.extend(grounds.chain(views::by_size(comparison, Medium::Text)).chain(worst));
            }
            (Focus::Worst, Some(_)) => tables = worst.take(1).collect(),
            (Focus::Worst, None) => tables.extend(worst),
            _ => {}
        }
        text::report(&self.opening(), &tables)
    }

    pub(super) fn matrix(&self) -> Option<Matrix<'a>> {
        (self.focus == Focus::Matrix).then(|| Matrix::of(&self.comparison))
    }

    /// Returns the tables for the groups of `--by`, the ranking and the matrix, if the report has
    /// them.
    pub(crate) fn topic_tables(&self, medium: Medium) -> Vec<Table> {
        let comparison = &self.comparison;
        let mut tables =
            Vec::from_iter(self.split.iter().map(|it| views::split(it, comparison, medium)));
        if let Some(ranking) = &self.ranking {
            let matrix = self.matrix();
            tables.push(views::ranking(ranking, self.history, matrix.as_ref(), medium));
            tables.extend(matrix.map(|it| views::matrix(&it, ranking, self.history, medium)));
        }
        tables
    }
}
