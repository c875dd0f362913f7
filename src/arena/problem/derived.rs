//! Variables that are worked out from the others, such as `ratio = "Q / N"`.

use std::iter::Peekable;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use crate::arena::variables::{Variable, Variables};

/// This bounds the depth of the parser's recursion.
const MAX_TOKENS: usize = 200;

type Operation = fn(f64, f64) -> f64;

const FUNCTIONS: [(&str, usize, Operation); 6] = [
    ("min", 2, f64::min),
    ("max", 2, f64::max),
    ("abs", 1, |value, _| value.abs()),
    ("floor", 1, |value, _| value.floor()),
    ("log", 1, |value, _| value.ln()),
    ("sqrt", 1, |value, _| value.sqrt()),
];

/// The derived variables of a problem, in the order of their lines. Each may use the earlier ones.
#[derive(Clone, Default)]
pub(crate) struct Derived(pub Vec<(String, Formula)>);

impl Derived {
    /// Sets each variable whose formula has a finite value.
    pub fn apply(&self, variables: &mut Variables) {
        for (name, formula) in &self.0 {
            match formula.value(variables).filter(|value| value.is_finite()) {
                Some(value) => variables.set(name, Variable::Number(value)),
                None => variables.retain(|other| other != name),
            }
        }
    }
}

#[derive(Clone)]
pub(crate) enum Formula {
    Number(f64),
    Variable(String),
    /// An operation on one or two values.
    Apply(Operation, Vec<Formula>),
}

impl Formula {
    fn value(&self, variables: &Variables) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Variable(name) => match variables.get(name)? {
                Variable::Number(number) => Some(*number),
                Variable::Text(_) => None,
            },
            Self::Apply(operation, operands) => {
                let second = operands.get(1).map_or(Some(0.0), |it| it.value(variables))?;
                Some(operation(operands[0].value(variables)?, second))
            }
        }
    }

    /// Returns the names of the variables that the formula uses.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable(name) => vec![name],
            Self::Apply(_, operands) => operands.iter().flat_map(Self::names).collect(),
        }
    }
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[0-9.]+([eE][-+]?[0-9]+)?|\w+|\*\*|\S").expect("the pattern is valid")
        });
        let tokens: Vec<&str> = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
        if tokens.len() > MAX_TOKENS {
            return Err(format!("it is past the limit of {MAX_TOKENS} names, numbers and signs"));
        }
        let mut parser = Parser(tokens.into_iter().peekable());
        let formula = parser.formula(0)?;
        parser.0.next().map_or(Ok(formula), |token| Err(format!("`{token}` is not expected here")))
    }
}

struct Parser<'a>(Peekable<std::vec::IntoIter<&'a str>>);

impl Parser<'_> {
    /// Reads operands for as long as the operators between them bind at least this tightly.
    fn formula(&mut self, precedence: u8) -> Result<Formula, String> {
        let mut left = self.operand()?;
        loop {
            let (own, of_right, operation): (u8, u8, Operation) = match self.0.peek().copied() {
                Some("+") => (0, 1, |a, b| a + b),
                Some("-") => (0, 1, |a, b| a - b),
                Some("*") => (1, 2, |a, b| a * b),
                Some("/") => (1, 2, |a, b| a / b),
                Some("%") => (1, 2, |a, b| a % b),
                Some("^" | "**") => (2, 2, f64::powf),
                _ => return Ok(left),
            };
            if self.0.next_if(|_| own >= precedence).is_none() {
                return Ok(left);
            }
            left = Formula::Apply(operation, vec![left, self.formula(of_right)?]);
        }
    }

    fn operand(&mut self) -> Result<Formula, String> {
        let token = self.0.next().ok_or("it ends too soon")?;
        let is_name = token.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if token == "-" {
            Ok(Formula::Apply(|value, _| -value, vec![self.formula(2)?]))
        } else if token == "(" {
            let inner = self.formula(0)?;
            self.closed(inner)
        } else if !is_name {
            token
                .parse()
                .map(Formula::Number)
                .map_err(|_| format!("`{token}` is not expected here"))
        } else if self.0.next_if_eq(&"(").is_some() {
            self.call(token)
        } else {
            Ok(Formula::Variable(token.into()))
        }
    }

    fn call(&mut self, name: &str) -> Result<Formula, String> {
        let known = || FUNCTIONS.map(|function| function.0).join(", ");
        let (_, arity, operation) = (FUNCTIONS.into_iter().find(|function| function.0 == name))
            .ok_or_else(|| format!("there is no function `{name}`, only {}", known()))?;
        let mut operands = vec![self.formula(0)?];
        while self.0.next_if_eq(&",").is_some() {
            operands.push(self.formula(0)?);
        }
        if operands.len() != arity {
            return Err(format!("`{name}` takes {}", crate::text::counted(arity, "value")));
        }
        self.closed(Formula::Apply(operation, operands))
    }

    fn closed(&mut self, formula: Formula) -> Result<Formula, String> {
        self.0.next_if_eq(&")").map(|_| formula).ok_or_else(|| "a `)` is missing".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<Option<Variable>, String> {
        let mut variables = Variables::default();
        for (name, value) in [("N", "8"), ("Q", "20"), ("E", "3"), ("kind", "dense")] {
            variables.set(name, Variable::parse(value));
        }
        Derived(vec![("x".into(), text.parse()?)]).apply(&mut variables);
        Ok(variables.get("x").cloned())
    }

    #[test]
    fn formulas_follow_the_usual_rules() {
        for (text, expected) in [
            ("Q / N", 2.5),
            ("Q-N-E", 9.0),
            ("Q / N / 5 + E * 2", 6.5),
            ("2 ^ E ** 2", 512.0),
            ("-E^2 + (N + 2) * -1e-1", -10.0),
            ("max(N, Q % 7) + floor(sqrt(Q))", 12.0),
        ] {
            assert_eq!(value(text), Ok(Some(Variable::Number(expected))), "{text}");
        }
        for undefined in ["Q / (N - 8)", "kind + 1", "M"] {
            assert_eq!(value(undefined), Ok(None), "{undefined}");
        }
        for mistake in
            ["", "Q /", "(N", "N)", "N Q", "1.2.3", "sin(N)", "min(N)", &"(".repeat(9999)]
        {
            assert!(value(mistake).is_err(), "{mistake}");
        }
    }
}
