//! The named values of a case: its input's parameters, and its solver's `[DATA]` lines.

use std::fmt;

use compact_str::CompactString;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// These bounds keep a line of the record short, whatever a solver prints.
const MAX_VARIABLES: usize = 100;
const MAX_TEXT_LENGTH: usize = 200;
/// Whole numbers below this are exact in an `f64`.
const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Variable {
    /// Always finite.
    Number(f64),
    Text(Box<str>),
}

impl Variable {
    pub fn parse(text: &str) -> Self {
        let is_long_integer =
            |number: f64| number.abs() >= EXACT && !text.contains(['.', 'e', 'E']);
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() && !is_long_integer(number) => Self::Number(number),
            _ => Self::Text(text.chars().take(MAX_TEXT_LENGTH).collect()),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// `#[serde(untagged)]` would do the same, but slowly.
impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrText;

        impl Visitor<'_> for NumberOrText {
            type Value = Variable;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number or a text")
            }

            fn visit_u64<E>(self, number: u64) -> Result<Variable, E> {
                Ok(Variable::Number(number as f64))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Variable, E> {
                Ok(Variable::Number(number as f64))
            }

            fn visit_f64<E>(self, number: f64) -> Result<Variable, E> {
                Ok(Variable::Number(number))
            }

            fn visit_str<E>(self, text: &str) -> Result<Variable, E> {
                Ok(Variable::Text(text.into()))
            }
        }

        deserializer.deserialize_any(NumberOrText)
    }
}

impl Serialize for Variable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Number(whole) if whole.fract() == 0.0 && whole.abs() < EXACT => {
                serializer.serialize_i64(whole as i64)
            }
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Text(ref text) => serializer.serialize_str(text),
        }
    }
}

/// Variables in the order in which they were first set. A list takes less memory than a map, which
/// matters because every result of every run has one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variables(Vec<(CompactString, Variable)>);

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: Variable) {
        match self.0.iter().position(|(known, _)| **known == *name) {
            Some(at) => self.0[at].1 = value,
            None if self.0.len() < MAX_VARIABLES => self.0.push((name.into(), value)),
            None => {}
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0.retain(|(name, _)| is_kept(name));
    }

    /// Adds the variables of `others` whose names are new.
    pub fn with_others(mut self, others: &Self) -> Self {
        for (name, value) in others.iter() {
            if self.get(name).is_none() {
                self.set(name, value.clone());
            }
        }
        self
    }

    /// Takes in a line such as `[DATA] steps = 12`, and returns its name and value.
    pub fn read_data_line<'a>(&mut self, line: &'a str) -> Option<(&'a str, Variable)> {
        let (name, value) = line.trim().strip_prefix("[DATA]")?.split_once('=')?;
        let name = Some(name.trim()).filter(|name| (1..=MAX_TEXT_LENGTH).contains(&name.len()))?;
        let value = Variable::parse(value.trim());
        self.set(name, value.clone());
        Some((name, value))
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder;

        impl<'de> Visitor<'de> for InOrder {
            type Value = Variables;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("names with their values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Variables, A::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Variables(entries))
            }
        }

        deserializer.deserialize_map(InOrder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_lines_are_read_and_the_last_value_stands() {
        let mut variables = Variables::default();
        let log = "[DATA] n = 3\nn = 4\n [DATA] kind=a = b \r\n[DATA] = 1\n[DATA] t = 0.5\n\
                   [DATA] n = 5\n[DATA] x = nan\n[DATA] id = 12345678901234567891";
        log.lines().for_each(|line| _ = variables.read_data_line(line));
        let json = r#"{"n":5,"kind":"a = b","t":0.5,"x":"nan","id":"12345678901234567891"}"#;
        assert_eq!(serde_json::to_string(&variables).unwrap(), json);
        assert_eq!(serde_json::from_str::<Variables>(json).unwrap(), variables);
    }
}
