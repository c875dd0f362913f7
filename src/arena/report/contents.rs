//! Puts together what is reported about one problem, as text and as JSON.

use serde::{Serialize, Serializer};

use super::section::{Section, text};
use super::tables;
use crate::arena::analysis::comparison::{Comparison, bests_of};
use crate::arena::analysis::history::{History, Standing};
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::ranking::Ranking;
use crate::arena::analysis::split::Split;
use crate::arena::stats::measure::{Bests, KnownCosts};
use crate::arena::{Error, Recorded, load};

/// What a report is mainly about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    Pairs,
    Ranking,
    /// The ranking, and each run's result on each case.
    Matrix,
}

/// The runs of one problem that a report needs whole.
pub(crate) struct Selection {
    focus: Focus,
    runs: Vec<Recorded>,
    bests: Bests,
    history: Option<(History, Standing)>,
    /// The sweep that the latest run of the history belongs to.
    sweep: Vec<Recorded>,
}

impl Selection {
    pub fn named(runs: Vec<Recorded>, known: KnownCosts, focus: Focus) -> Self {
        let bests = bests_of(&runs.iter().collect::<Vec<_>>(), known);
        Self { focus, runs, bests, history: None, sweep: Vec::new() }
    }

    /// The run at this place with those that it is measured against, or all runs if they are ranked.
    pub fn from_history(history: History, run: usize, focus: Focus) -> Result<Self, Error> {
        let standing = history.standing(run);
        let load_at = |places: Vec<usize>| -> Result<Vec<Recorded>, Error> {
            let mut runs = Vec::new();
            for place in places {
                runs.extend(load(&history.runs[place].folders)?.into_iter().next());
            }
            Ok(runs)
        };
        let (runs, sweep) = match focus {
            Focus::Pairs => (load_at(standing.places())?, load_at(history.latest_sweep())?),
            _ => (load_at((0..history.runs.len()).collect())?, Vec::new()),
        };
        let bests = history.bests.clone();
        Ok(Self { focus, runs, bests, history: Some((history, standing)), sweep })
    }

    pub fn contents(&self) -> Contents<'_> {
        let runs: Vec<&Recorded> = self.runs.iter().collect();
        let comparison = match (self.focus, &self.history) {
            (Focus::Pairs, None) => Comparison::among(&runs, &self.bests),
            (Focus::Pairs, Some(_)) => Comparison::of_first(&runs, &self.bests),
            _ => Comparison::unpaired(&runs, &self.bests),
        };
        let sweep = (!self.sweep.is_empty())
            .then(|| Comparison::unpaired(&self.sweep.iter().collect::<Vec<_>>(), &self.bests));
        let ranked = sweep.as_ref().or(Some(&comparison).filter(|_| self.focus != Focus::Pairs));
        Contents {
            focus: self.focus,
            history: self.history.as_ref().map(|(history, standing)| (history, standing)),
            ranking: ranked.map(Ranking::of),
            comparison,
            sweep,
            split: None,
        }
    }
}

pub(crate) struct Contents<'a> {
    focus: Focus,
    pub history: Option<(&'a History, &'a Standing)>,
    pub comparison: Comparison<'a>,
    sweep: Option<Comparison<'a>>,
    /// Of `sweep` if there is one, and else of `comparison`.
    pub ranking: Option<Ranking>,
    pub split: Option<Split>,
}

impl Contents<'_> {
    /// How the history's chosen run stands against the one before and the best.
    pub fn standing(&self) -> Vec<String> {
        let lines = |(history, standing)| tables::standing(history, standing, &self.comparison);
        self.history.map(lines).unwrap_or_default()
    }

    pub fn conclusions(&self) -> Vec<String> {
        let ranking = self.ranking.iter().map(|ranking| ranking.conclusion.clone());
        let others = match (self.focus, self.history) {
            (Focus::Pairs, Some(_)) => self.standing(),
            (Focus::Pairs, None) => self.comparison.conclusions(),
            _ => Vec::new(),
        };
        ranking.chain(others).collect()
    }

    pub fn text(&self) -> String {
        text(&self.conclusions(), &self.sections())
    }

    /// The split, the ranking and the matrix, where there are any.
    pub(crate) fn topic_sections(&self) -> Vec<Section> {
        let comparison = &self.comparison;
        let mut sections =
            Vec::from_iter(self.split.iter().map(|it| tables::split(it, comparison)));
        if let Some(ranking) = &self.ranking {
            sections.push(tables::ranking(ranking, self.sweep.as_ref().unwrap_or(comparison)));
            if self.focus == Focus::Matrix {
                let objective = comparison.subject.objective;
                sections.push(tables::matrix(&Matrix::of(comparison), ranking, objective));
            }
        }
        sections
    }

    fn sections(&self) -> Vec<Section> {
        let comparison = &self.comparison;
        let mut sections = self.topic_sections();
        match self.history {
            _ if self.focus != Focus::Pairs || self.split.is_some() => {}
            None => sections.extend(tables::sections(comparison)),
            Some((history, standing)) => {
                sections.push(tables::history(history, standing));
                let pairs = comparison.pairs.iter();
                sections.extend(pairs.map(|pair| tables::pair(pair, &comparison.subject)));
            }
        }
        sections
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
        previous: Option<&'a str>,
        best: &'a str,
        pairs: &'a [Pair<'a>],
    },
}

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let runs = match self.history.filter(|_| self.focus != Focus::Matrix) {
            None => RunsJson::WithCases(&self.comparison),
            Some((history, standing)) => {
                let name = |place: usize| history.runs[place].name.as_str();
                RunsJson::History {
                    history,
                    latest: name(standing.run),
                    previous: standing.previous.map(name),
                    best: name(standing.best),
                    pairs: &self.comparison.pairs,
                }
            }
        };
        let ranking = self.ranking.as_ref();
        Json { conclusions: self.conclusions(), runs, ranking, split: self.split.as_ref() }
            .serialize(serializer)
    }
}
