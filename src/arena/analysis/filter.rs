//! The conditions of `--where`. `viewer/report/rows.js` reads the same syntax in a page, and
//! `tests/fixtures/filters.json` holds the two to the same results.

use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use super::case::SIZE;
use crate::arena::store::format::{Objective, Record};
use crate::arena::variables::Variables;
use crate::arena::{Error, Variable};

/// The names that a condition can use for every judged case, in addition to the case's variables.
pub(crate) const RESULT_NAMES: [&str; 6] = ["case", "verdict", "score", "ms", "MB", "reason"];

static RELATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[ \t]*(<=|>=|!=|==|=|<|>)[ \t]*").expect("the pattern is valid"));

/// A row must pass every term.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub text: String,
    terms: Vec<Term>,
}

#[derive(Clone, Debug)]
enum Term {
    /// Such as `n>=80`.
    Condition { name: String, relation: String, wanted: Variable },
    /// A word that some cell must contain. With `-` in front, no cell may contain the word.
    Word { word: String, is_wanted: bool },
}

/// The named cells of a row.
pub(crate) type Cells<'a> = [(&'a str, Variable)];

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let term = |text: &str| {
            let Some(relation) = RELATION.find(text) else {
                let unwanted = text
                    .strip_prefix('-')
                    .filter(|rest| rest.starts_with(|first: char| !first.is_ascii_digit()));
                let word = searched(unwanted.unwrap_or(text));
                return Ok(Term::Word { word, is_wanted: unwanted.is_none() });
            };
            let (name, wanted) = (&text[..relation.start()], &text[relation.end()..]);
            if name.is_empty() || wanted.is_empty() || RELATION.is_match(wanted) {
                return Err(format!(
                    "{text} is no condition. Write one as n>=80, and put a space between two"
                ));
            }
            let wanted = match Variable::parse(&wanted.replace(',', "")) {
                Variable::Text(_) => Variable::Text(wanted.into()),
                number => number,
            };
            Ok(Term::Condition { name: name.into(), relation: relation.as_str().into(), wanted })
        };
        let joined = RELATION.replace_all(text, "$1");
        let terms = joined.split_whitespace().filter(|word| !["and", "&&"].contains(word));
        let terms: Vec<Term> = terms.map(term).collect::<Result<_, _>>()?;
        if terms.is_empty() {
            Err("expected a condition such as n>=80".into())
        } else {
            Ok(Self { text: text.trim().into(), terms })
        }
    }
}

impl Filter {
    /// Fails if a condition names something that is not among `known`.
    pub fn check_names(&self, known: &[&str]) -> Result<(), Error> {
        for term in &self.terms {
            if let Term::Condition { name, .. } = term
                && !known.iter().any(|known| typed(known).eq_ignore_ascii_case(name))
            {
                let known: Vec<String> = known.iter().map(|name| typed(name)).collect();
                let known = known.join(", ");
                return Err(Error::Other(format!(
                    "nothing is called {name}. The names are: {known}"
                )));
            }
        }
        Ok(())
    }

    pub fn has_words(&self) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Word { .. }))
    }

    pub fn keeps(&self, cells: &Cells) -> bool {
        self.keeps_shown(cells, cells.iter().map(|(_, cell)| cell.to_string()))
    }

    /// Conditions apply to `cells`. Words are looked for in `texts`, the cells as they are shown.
    pub fn keeps_shown(&self, cells: &Cells, texts: impl Iterator<Item = String> + Clone) -> bool {
        self.terms.iter().all(|term| match term {
            Term::Word { word, is_wanted } => {
                texts.clone().any(|text| searched(&text).contains(word)) == *is_wanted
            }
            Term::Condition { name, relation, wanted } => {
                // `n` and `N` may both be variables, so an exact match comes first.
                let exact = cells.iter().find(|(known, _)| typed(known) == *name);
                let alike =
                    || cells.iter().find(|(known, _)| typed(known).eq_ignore_ascii_case(name));
                exact.or_else(alike).is_some_and(|(_, cell)| holds(cell, relation, wanted))
            }
        })
    }

    /// Tells whether an input meets the conditions, before any solver has run on it.
    pub fn keeps_input(&self, variables: &Variables) -> Result<bool, Error> {
        let cells: Vec<_> = variables.iter().map(|(name, value)| (name, value.clone())).collect();
        self.check_names(&cells.iter().map(|cell| cell.0).collect::<Vec<_>>()).map_err(
            |error| {
                Error::Other(format!("{error}. Only an input's parameters are known before a run"))
            },
        )?;
        Ok(self.keeps(&cells))
    }

    pub fn keeps_record(&self, record: &Record, objective: Objective) -> bool {
        let values = [
            Some(Variable::Text(record.case.as_str().into())),
            Some(Variable::Text(record.verdict.words().into())),
            objective.counted_score(record).map(Variable::Number),
            Some(Variable::Number(record.wall_ms)),
            Some(Variable::Number(record.peak_bytes as f64 / f64::from(1 << 20))),
            Some(Variable::Text(record.detail.as_str().into())),
        ];
        let results = RESULT_NAMES.into_iter().zip(values).filter_map(|it| Some((it.0, it.1?)));
        let size = (record.size > 0).then_some((SIZE, Variable::Number(record.size as f64)));
        let variables = record.variables.iter().map(|(name, value)| (name, value.clone()));
        let cells = results.chain(size).chain(variables);
        self.keeps(&cells.collect::<Vec<_>>())
    }
}

/// A space would end a term, so it is typed as `_`.
fn typed(text: &str) -> String {
    text.replace(' ', "_")
}

/// A search for a word ignores letter case, and the commas in a long number.
fn searched(text: &str) -> String {
    typed(text).replace(',', "").to_lowercase()
}

/// An empty cell meets no condition. A number and a word differ, but neither is the larger.
fn holds(cell: &Variable, relation: &str, wanted: &Variable) -> bool {
    let order = match (cell, wanted) {
        (Variable::Text(text), _) if text.is_empty() => return false,
        (Variable::Number(cell), Variable::Number(wanted)) => cell.partial_cmp(wanted),
        (Variable::Number(_), Variable::Text(_)) => None,
        (Variable::Text(text), Variable::Number(wanted)) => match Variable::parse(text) {
            Variable::Number(cell) => cell.partial_cmp(wanted),
            Variable::Text(_) => None,
        },
        (Variable::Text(text), Variable::Text(wanted)) => {
            Some(typed(text).to_lowercase().cmp(&wanted.to_lowercase()))
        }
    };
    order.map_or(relation == "!=", |order| match relation {
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "!=" => order.is_ne(),
        _ => order.is_eq(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_and_words_must_all_hold() {
        let cells = [
            ("n", Variable::Number(80.0)),
            ("N", Variable::Number(12_000.0)),
            ("run ms", Variable::Number(7.5)),
            ("verdict", Variable::Text("too slow".into())),
        ];
        let keeps = |text: &str| text.parse::<Filter>().unwrap().keeps(&cells);
        for kept in ["n>=80", "n >= 80 N == 12,000", "RUN_MS<8", "verdict=Too_Slow", "slow -wrong"]
        {
            assert!(keeps(kept), "{kept}");
        }
        for dropped in ["n>80", "n=80 and N<5", "m=1", "n=many", "verdict!=too_slow", "-slow"] {
            assert!(!keeps(dropped), "{dropped}");
        }
        for mistake in ["", "n>=", ">3", "1<n<5", "n>1,m<2"] {
            assert!(mistake.parse::<Filter>().is_err(), "{mistake}");
        }
    }
}
