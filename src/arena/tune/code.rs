//! The result as code to paste, since a submission is one file and has no environment.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use super::journal::Values;
use super::space::{Domain, Parameter};
use crate::arena::project::Cache;
use crate::arena::run::Draft;
use crate::arena::store::frozen::FrozenFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Language {
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
}

/// A setting, and the least and the greatest size that it is for.
pub(super) struct Piece {
    pub from: f64,
    pub to: f64,
    pub values: Values,
}

/// The narrowest type that holds all values of a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    Count,
    Integer,
    Long,
    Real,
    Flag,
    Text,
}

impl Type {
    fn of_text(text: &str) -> Self {
        match text.parse::<i64>().ok().filter(|number| number.to_string() == text) {
            Some(0..=0x7fff_ffff) => Self::Count,
            Some(-0x7fff_ffff..0) => Self::Integer,
            Some(_) => Self::Long,
            None if ["true", "false"].contains(&text) => Self::Flag,
            // Digits that are no plain integer, such as the mask 0110, must stay as they are.
            None if text.contains(['.', 'e', 'E']) && text.parse().is_ok_and(f64::is_finite) => {
                Self::Real
            }
            None => Self::Text,
        }
    }

    fn of_all<'a>(texts: impl IntoIterator<Item = &'a String>) -> Self {
        let joined = |a: Self, b: Self| match a.max(b) {
            Self::Flag if a != b => Self::Text,
            wider => wider,
        };
        texts.into_iter().map(|it| Self::of_text(it)).reduce(joined).unwrap_or(Self::Text)
    }

    fn of(parameter: &Parameter) -> Self {
        match &parameter.domain {
            Domain::Range(range) => Self::of_all(&[range.low, range.high].map(|it| range.text(it))),
            Domain::Choices(choices) => Self::of_all(choices),
        }
    }
}

impl Language {
    /// Returns the language of the source file that is most likely the solver: one that its command
    /// or its build names, or else the one that mentions most parameters. Python comes last,
    /// because a compiled solver often has scripts beside it.
    pub fn of_solver(draft: &Draft, parameters: &[Parameter]) -> Option<Self> {
        let (manifest, cache) = (&draft.manifest, Cache::open().ok()?);
        let build = manifest.build.iter().flat_map(|build| &build.words);
        let words: Vec<&String> = manifest.command.iter().chain(build).collect();
        let evidence = |(name, file): (&String, &FrozenFile)| {
            let language = Self::of_file(name.as_ref())?;
            let text = std::fs::read(cache.object(&file.sha1)).ok()?;
            let text = String::from_utf8_lossy(&text);
            let mut words = words.iter().flat_map(|word| word.split_whitespace());
            let is_named = words.any(|word| Path::new(word).ends_with(name));
            let names: HashSet<&str> =
                text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
            let mentions = parameters.iter().filter(|it| names.contains(&*it.name)).count();
            (is_named || mentions > 0).then_some((
                is_named,
                language != Self::Python,
                mentions,
                language,
            ))
        };
        draft.frozen.code().filter_map(evidence).max().map(|best| best.3)
    }

    fn of_file(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "cpp" | "cc" | "cxx" | "c++" | "hpp" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    fn type_name(self, kind: Type) -> &'static str {
        let names = match self {
            Self::Cpp => ["int", "int", "long long", "double", "bool", "const char*"],
            Self::Rust => ["usize", "i32", "i64", "f64", "bool", "&'static str"],
            Self::Python => ["int", "int", "int", "float", "bool", "str"],
        };
        names[kind as usize]
    }

    fn literal(self, kind: Type, text: &str) -> String {
        match kind {
            Type::Real => format!("{:?}", text.parse::<f64>().unwrap_or_default()),
            Type::Flag if self == Self::Python => text[..1].to_uppercase() + &text[1..],
            // A choice has no control characters, so these are the only escapes.
            Type::Text => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            _ => text.into(),
        }
    }

    /// Returns constants for one piece, and a function of the variable `by` for several.
    pub(super) fn code(self, parameters: &[Parameter], by: &str, pieces: &[Piece]) -> String {
        let mut fields: Vec<(String, Type)> = Vec::new();
        for parameter in parameters {
            // No keyword of these languages is in capitals.
            let mut name = parameter.name.to_uppercase();
            while name == "_" || fields.iter().any(|field| field.0 == name) {
                name.push('_');
            }
            fields.push((name, Type::of(parameter)));
        }
        match pieces {
            [only] => self.constants(&fields, &only.values),
            _ => self.function(&fields, by, pieces),
        }
    }

    fn constants(self, fields: &[(String, Type)], values: &Values) -> String {
        let line = |((name, kind), value): (&(String, Type), &String)| {
            let (kind, value) = (self.type_name(*kind), self.literal(*kind, value));
            match self {
                Self::Cpp => format!("constexpr {kind} {name} = {value};\n"),
                Self::Rust => {
                    format!("const {name}: {} = {value};\n", kind.replace("'static ", ""))
                }
                Self::Python => format!("{name} = {value}\n"),
            }
        };
        fields.iter().zip(values).map(line).collect()
    }

    fn function(self, fields: &[(String, Type)], by: &str, pieces: &[Piece]) -> String {
        let is_whole = pieces.windows(2).all(|it| it[1].from - it[0].to == 1.0)
            && pieces.iter().all(|it| it.from.fract() == 0.0 && it.to.fract() == 0.0);
        let ends = [pieces[0].from, pieces[pieces.len() - 1].to].map(|end| end.to_string());
        let size_type = if is_whole { Type::of_all(&ends).min(Type::Real) } else { Type::Real };
        // A longer name could be a keyword, or no identifier at all.
        let is_word = by.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let size = match by.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() && self == Self::Rust => by.to_lowercase(),
            [letter] if letter.is_ascii_alphabetic() => by.into(),
            _ if is_word => format!("input_{}", by.trim_matches('_').to_lowercase()),
            _ => "size".into(),
        };
        let list = |item: &dyn Fn(usize, &str, Type) -> String, separator: &str| {
            let items = fields.iter().enumerate().map(|(at, (name, kind))| item(at, name, *kind));
            items.collect::<Vec<_>>().join(separator)
        };
        let (kind, remark) = (
            self.type_name(size_type),
            format!("The argument is the input's {}.", by.escape_default()),
        );
        let mut code = match self {
            Self::Cpp => format!(
                "// {remark}\nstruct Tuned {{ {} }};\ninline Tuned tuned({kind} {size}) {{\n",
                list(&|_, name, kind| format!("{} {name};", self.type_name(kind)), " ")
            ),
            Self::Rust => format!(
                "// {remark}\n#[allow(non_snake_case)]\nstruct Tuned {{ {} }}\n\
                 fn tuned({size}: {kind}) -> Tuned {{\n",
                list(&|_, name, kind| format!("{name}: {}", self.type_name(kind)), ", ")
            ),
            Self::Python => format!("# {remark}\ndef tuned({size}):\n"),
        };
        for (index, piece) in pieces.iter().enumerate() {
            let value = |at: usize, kind| self.literal(kind, &piece.values[at]);
            let result = match self {
                Self::Cpp => format!("{{{}}}", list(&|at, _, kind| value(at, kind), ", ")),
                Self::Rust => format!(
                    "Tuned {{ {} }}",
                    list(&|at, name, kind| format!("{name}: {}", value(at, kind)), ", ")
                ),
                Self::Python => format!(
                    "{{{}}}",
                    list(&|at, name, kind| format!("{name:?}: {}", value(at, kind)), ", ")
                ),
            };
            let test = pieces.get(index + 1).map(|next| match size_type {
                Type::Real => format!("{size} < {:?}", roundest_between(piece.to, next.from)),
                _ => format!("{size} <= {}", piece.to),
            });
            _ = match (self, test) {
                (Self::Cpp, Some(test)) => writeln!(code, "    if ({test}) return {result};"),
                (Self::Cpp, None) => writeln!(code, "    return {result};\n}}"),
                (Self::Rust, Some(test)) => writeln!(code, "    if {test} {{ return {result}; }}"),
                (Self::Rust, None) => writeln!(code, "    {result}\n}}"),
                (Self::Python, Some(test)) => {
                    writeln!(code, "    if {test}:\n        return {result}")
                }
                (Self::Python, None) => writeln!(code, "    return {result}"),
            };
        }
        code
    }
}

/// Returns a short number strictly between two sizes, so that a solver which rounds the size a
/// little differently still takes the right side.
fn roundest_between(below: f64, above: f64) -> f64 {
    let middle = below.midpoint(above);
    let mut rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    rounded.find(|&limit| below < limit && limit < above).unwrap_or(above)
}
