//! One cell of a table.

use std::sync::Arc;

use super::{Kind, Tone};
use crate::arena::Variable;
use crate::arena::report::figures;

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub content: Content,
    pub link: Option<Box<Link>>,
    pub tone: Option<Tone>,
    /// Set for a failure, which a page sorts and plots beyond every number of its column.
    pub end: Option<End>,
}

#[derive(Clone, Copy)]
pub(crate) enum End {
    Lowest,
    Highest,
}

impl End {
    /// The end at which a column's worst numbers lie.
    pub fn worst(is_lower_better: bool) -> Self {
        if is_lower_better { Self::Highest } else { Self::Lowest }
    }
}

#[derive(Clone, Default)]
pub(crate) enum Content {
    #[default]
    Empty,
    Text(Arc<str>),
    /// A number, and how many decimals to show. With `None`, every digit is shown. CSV always gets
    /// every digit.
    Number(f64, Option<usize>),
    /// Text that sorts and plots as a number, such as a date.
    Labelled(Arc<str>, f64),
}

#[derive(Clone)]
pub(crate) enum Link {
    Run(String),
    Case { run: String, case: String },
}

impl Cell {
    pub fn text(text: impl AsRef<str>) -> Self {
        let text = Some(text.as_ref()).filter(|text| !text.is_empty());
        Self {
            content: text.map_or(Content::Empty, |it| Content::Text(it.into())),
            ..Self::default()
        }
    }

    pub fn number(value: Option<f64>, decimals: impl Into<Option<usize>>) -> Self {
        let content = value.map_or(Content::Empty, |value| Content::Number(value, decimals.into()));
        Self { content, ..Self::default() }
    }

    pub fn count(count: usize) -> Self {
        Self::number(Some(count as f64), 0)
    }

    pub fn labelled(text: impl AsRef<str>, value: Option<f64>) -> Self {
        match value {
            Some(value) => {
                Self { content: Content::Labelled(text.as_ref().into(), value), ..Self::default() }
            }
            None => Self::text(text),
        }
    }

    pub fn variable(variable: Option<Variable>) -> Self {
        match variable {
            Some(Variable::Number(number)) => Self::number(Some(number), None),
            Some(Variable::Text(text)) => Self::text(text),
            None => Self::default(),
        }
    }

    pub fn linked(self, link: Link) -> Self {
        Self { link: Some(Box::new(link)), ..self }
    }

    pub fn toned(self, tone: Option<Tone>) -> Self {
        Self { tone, ..self }
    }

    pub fn at(self, end: Option<End>) -> Self {
        Self { end, ..self }
    }

    /// The cell's text, if it has no number.
    pub(super) fn word(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    pub fn value(&self) -> Option<f64> {
        match self.content {
            Content::Number(value, _) | Content::Labelled(_, value) => Some(value),
            Content::Empty | Content::Text(_) => None,
        }
    }

    /// Returns the cell as people read it in a column of this kind.
    pub fn shown(&self, kind: Kind) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) | Content::Labelled(text, _) => text.to_string(),
            Content::Number(value, None) => value.to_string(),
            Content::Number(value, Some(decimals)) if kind == Kind::Change => {
                figures::signed(*value, *decimals)
            }
            Content::Number(value, Some(decimals)) => format!("{value:.decimals$}"),
        }
    }
}
