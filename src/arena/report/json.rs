//! A report as JSON: the results of `analysis`, with their words beside them.

use serde::{Serialize, Serializer};

use super::contents::{Contents, Focus};
use super::words::{self, verdict::Wording};
use crate::arena::analysis::comparison::Subject;
use crate::arena::analysis::matrix::Matrix;
use crate::arena::analysis::pair::Pair;
use crate::arena::analysis::summary::Totals;
use crate::arena::analysis::{Comparison, Ranking, Split};

#[derive(Serialize)]
struct Json<'a> {
    conclusions: Vec<String>,
    #[serde(flatten)]
    runs: Runs<'a>,
    pairs: Vec<WordedPair<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<WordedRanking<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    split: Option<&'a Split>,
    #[serde(flatten)]
    winners: Option<Winners<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Runs<'a> {
    WithCases(&'a Comparison<'a>),
    History {
        #[serde(flatten)]
        subject: &'a Subject,
        variables: &'a [String],
        runs: Vec<&'a Totals>,
        latest: &'a str,
        /// The `value` of the latest run.
        value: Option<f64>,
        previous: Option<&'a str>,
        pinned: Option<&'a str>,
        best: Option<&'a str>,
    },
}

#[derive(Serialize)]
struct WordedPair<'a> {
    #[serde(flatten)]
    pair: &'a Pair<'a>,
    conclusion: String,
    caveats: Vec<String>,
    /// The command that settles an unclear outcome.
    settle: Option<String>,
}

impl<'a> WordedPair<'a> {
    fn of(pair: &'a Pair) -> Self {
        let (run, baseline) = pair.totals;
        Self {
            pair,
            conclusion: Wording::of_pair(pair).paragraph(&baseline.label()),
            caveats: pair.caveats.iter().map(|it| words::verdict::caveat(it, pair)).collect(),
            settle: pair.needs_seeds.then(|| words::verdict::settle_command(run, baseline)),
        }
    }
}

#[derive(Serialize)]
struct WordedRanking<'a> {
    conclusion: String,
    #[serde(flatten)]
    ranking: &'a Ranking,
}

#[derive(Serialize)]
struct Winners<'a> {
    best_by_case: Vec<BestOnCase<'a>>,
    total_of_best: Option<f64>,
}

#[derive(Serialize)]
struct BestOnCase<'a> {
    case: &'a str,
    best: Option<f64>,
    winners: Vec<&'a str>,
}

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let history = self.history;
        let name = |place: usize| &*history.runs[place].name;
        let runs =
            match self.standing.filter(|_| ![Focus::Matrix, Focus::Worst].contains(&self.focus)) {
                None => Runs::WithCases(&self.comparison),
                Some(standing) => Runs::History {
                    subject: &history.subject,
                    variables: &history.variables,
                    runs: history.listed.iter().map(|&run| &history.runs[run]).collect(),
                    latest: name(standing.run),
                    value: history.runs[standing.run].means.value,
                    previous: standing.previous.map(name),
                    pinned: history.pinned().map(name),
                    best: history.best.map(name),
                },
            };
        let winners = self.matrix().map(|matrix: Matrix| Winners {
            best_by_case: (matrix.cases.iter().zip(&matrix.best))
                .map(|(case, best)| BestOnCase {
                    case,
                    best: best.measure,
                    winners: best.winners.iter().copied().map(name).collect(),
                })
                .collect(),
            total_of_best: matrix.total_of_best(),
        });
        let conclusion = self.ranking_lines().join(" ");
        let ranking = self.ranking.as_ref().map(|ranking| WordedRanking { conclusion, ranking });
        let json = Json {
            conclusions: self.opening().iter().map(|line| line.trim_start().into()).collect(),
            runs,
            pairs: self.comparison.pairs.iter().map(WordedPair::of).collect(),
            ranking,
            split: self.split.as_ref(),
            winners,
        };
        json.serialize(serializer)
    }
}
