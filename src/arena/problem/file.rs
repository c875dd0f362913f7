//! Reads a problem file, and reports a mistake with its line number.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::command::{PLACEHOLDERS, Template};
use super::derived::{Derived, Formula};
use super::file_values::{
    duration, exit_codes, failure_score, inner_path, name, objective, pattern, picture_ending,
    seeds, spelled,
};
use super::parameters::parameter_names;
use super::score_rules::ScoreRules;
use crate::arena::error::{AtPath, Error};
use crate::arena::project::Patterns;
use crate::arena::store::format::{ExactRules, Objective, Scoring};
use crate::arena::units;

const MAX_BYTES: u64 = 1 << 20;
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(10);
pub(crate) const DEFAULT_MEMORY: u64 = 1024 << 20;

const PATTERN_EXPECTED: &str =
    r"a regular expression with the score in parentheses, such as 'Cost = (\S+)'";

type Entry = Option<Spanned<Value>>;

/// The keys as the user wrote them. We check their values ourselves, so that an error can show the
/// expected form.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: Entry,
    objective: Entry,
    scoring: Entry,
    time: Entry,
    memory: Entry,
    seeds: Entry,
    inputs: Entry,
    generate: Entry,
    generated: Entry,
    parameters: Entry,
    score: Entry,
    tester: Entry,
    tolerance: Entry,
    checker: Entry,
    reference: Entry,
    visualize: Entry,
    picture: Entry,
    failure_score: Entry,
    failure_exits: Entry,
    failure_has_reason: Entry,
    score_regex: Entry,
    web_visualizer: Entry,
    tool_time: Entry,
    build_tools: Entry,
    build: Entry,
    solver: Entry,
    include: Entry,
    exclude: Entry,
    shared: Entry,
    #[serde(default)]
    derived: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    tune: BTreeMap<String, Spanned<Value>>,
}

pub(super) enum Judging {
    Scorer(Template),
    Tester(Template),
    Exact(ExactRules),
}

/// `docs/contests.md` describes each key.
pub(super) struct ProblemFile {
    pub name: String,
    pub objective: Objective,
    pub scoring: Option<Scoring>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    /// A list of seeds, or the path of a file of them.
    pub seeds: Option<String>,
    pub inputs: Option<String>,
    pub generate: Option<Template>,
    pub generated: Option<PathBuf>,
    pub parameters: Option<Vec<String>>,
    pub derived: Derived,
    pub judging: Judging,
    pub visualize: Option<Template>,
    pub picture: Option<PathBuf>,
    pub rules: ScoreRules,
    pub web_visualizer: Option<PathBuf>,
    pub tool_time: Option<Duration>,
    pub build_tools: Option<Template>,
    pub build: Option<Template>,
    pub solver: Option<Template>,
    pub patterns: Patterns,
    /// Each parameter as `NAME=VALUES`, with its line.
    pub tune: Vec<(String, usize)>,
}

impl ProblemFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path).at(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).at(path)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::at(path, "past the limit of 1 MB for a problem file"));
        }
        let text = crate::text::decode(&bytes).map_err(|error| Error::at(path, error))?;
        Source { path, text: &text }.parse()
    }
}

/// The keys of a problem file that also apply to runs that were recorded earlier.
pub(crate) struct Stated {
    pub name: String,
    pub scoring: Option<Scoring>,
    pub time: Duration,
    pub memory: u64,
    pub parameters: Option<Vec<String>>,
    pub derived: Derived,
    pub web_visualizer: Option<PathBuf>,
}

impl Stated {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = ProblemFile::read(path)?;
        Ok(Self {
            name: file.name,
            scoring: file.scoring,
            time: file.time.unwrap_or(DEFAULT_TIME),
            memory: file.memory.unwrap_or(DEFAULT_MEMORY),
            parameters: file.parameters,
            derived: file.derived,
            web_visualizer: file.web_visualizer.map(|page| path.with_file_name(page)),
        })
    }
}

pub(super) fn mistake(path: &Path, line: usize, cause: impl std::fmt::Display) -> Error {
    Error::Other(format!("{}, line {line}: {cause}", path.display()))
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Source<'_> {
    fn parse(&self) -> Result<ProblemFile, Error> {
        let keys: Keys = toml::from_str(self.text).map_err(|error| {
            let cause = error.message().replace("unknown field", "unknown key");
            self.mistake(error.span().unwrap_or_default(), cause.trim())
        })?;
        let of_case = ["input", "output", "case"];
        let objectives = r#""min", "max" or "exact""#;
        let objective = self.value("objective", &keys.objective, objectives, objective)?;
        let judging = self.judging(&keys, objective == Some(Objective::Exact))?;
        self.refuse_together(("seeds", &keys.seeds), ("inputs", &keys.inputs))?;
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let time = |key, entry| self.value(key, entry, r#"a time such as "2s""#, duration);
        let failure_score = self.value(
            "failure_score",
            &keys.failure_score,
            r#"a number, or "none""#,
            failure_score,
        )?;
        let paths = |key, entry| {
            let expected = r#"a list of paths, such as ["data", "*.log"]"#;
            let parse = |value: &Value| value.as_array()?.iter().map(name).collect();
            self.value(key, entry, expected, parse).map(Option::unwrap_or_default)
        };
        let parameters = self
            .value(
                "parameters",
                &keys.parameters,
                r#"a list of names, such as ["N", "M"]"#,
                |value| value.as_array()?.iter().map(name).collect(),
            )?
            .filter(|names: &Vec<String>| !names.is_empty());
        Ok(ProblemFile {
            name: self.value("name", &keys.name, "a text in quotes", name)?.unwrap_or(stem.into()),
            objective: objective.ok_or_else(|| self.missing(&format!("`objective`, {objectives}")))?,
            scoring: self.value("scoring", &keys.scoring, r#""absolute", "relative" or "rank""#, |value| {
                clap::ValueEnum::from_str(value.as_str()?.trim(), true).ok()
            })?,
            time: time("time", &keys.time)?,
            memory: self.value("memory", &keys.memory, r#"a size such as "1024MB""#, |value| {
                units::bytes(&spelled(value)?).ok()
            })?,
            seeds: self.value("seeds", &keys.seeds, r#"seeds such as "0-99", or a file of them"#, seeds)?,
            inputs: self.value("inputs", &keys.inputs, r#"a folder such as "tests""#, spelled)?,
            generate: self.command("generate", &keys.generate, &["seed", "seed_file", "case"])?,
            generated: self.value(
                "generated",
                &keys.generated,
                r#"a path in the working folder, such as "in/0000.txt""#,
                inner_path,
            )?,
            derived: self.derived(&keys.derived, parameters.as_deref())?,
            parameters,
            judging,
            visualize: self.command("visualize", &keys.visualize, &[&of_case[..], &["seed"]].concat())?,
            picture: self.value(
                "picture",
                &keys.picture,
                r#"a path in the working folder, such as "vis.html", that does not end in .in, .out or .err"#,
                |value| inner_path(value).filter(|path| picture_ending(path).is_some()),
            )?,
            rules: ScoreRules {
                failure_score,
                failure_exits: self.value("failure_exits", &keys.failure_exits, "a list such as [1, 2]", exit_codes)?.unwrap_or_default(),
                failure_has_reason: self.value("failure_has_reason", &keys.failure_has_reason, "true or false", Value::as_bool)?.unwrap_or_default(),
                pattern: self.value("score_regex", &keys.score_regex, PATTERN_EXPECTED, pattern)?,
            },
            web_visualizer: self.value("web_visualizer", &keys.web_visualizer, r#"a path such as "vis/index.html""#, |it| it.as_str().map(PathBuf::from))?,
            tool_time: time("tool_time", &keys.tool_time)?,
            build_tools: self.command("build_tools", &keys.build_tools, &[])?,
            build: self.command("build", &keys.build, &[])?,
            solver: self.words("solver", &keys.solver)?,
            patterns: Patterns {
                include: paths("include", &keys.include)?,
                exclude: paths("exclude", &keys.exclude)?,
                shared: paths("shared", &keys.shared)?,
            },
            tune: self.tuned(&keys.tune),
        })
    }

    /// Reads the `derived` table, in the order of its lines.
    fn derived(
        &self,
        table: &BTreeMap<String, Spanned<Value>>,
        parameters: Option<&[String]>,
    ) -> Result<Derived, Error> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(_, entry)| entry.span().start);
        let mut known = parameter_names(parameters);
        let mut derived = Derived::default();
        for (name, entry) in entries {
            let mistake =
                |cause: String| self.mistake(entry.span(), format!("derived `{name}`: {cause}"));
            let text = entry.get_ref().as_str();
            let text =
                text.ok_or_else(|| mistake(r#"give a formula in quotes, such as "Q / N""#.into()))?;
            let formula: Formula = text.parse().map_err(mistake)?;
            if let Some(unknown) =
                formula.names().into_iter().find(|used| known.iter().all(|it| it != used))
            {
                return Err(mistake(format!(
                    "there is no parameter {unknown}, only {}",
                    known.join(", ")
                )));
            }
            if known.contains(name) {
                return Err(mistake("a parameter has this name".into()));
            }
            known.push(name.clone());
            derived.0.push((name.clone(), formula));
        }
        Ok(derived)
    }

    fn judging(&self, keys: &Keys, is_exact: bool) -> Result<Judging, Error> {
        let of_exact = [
            ("tolerance", &keys.tolerance),
            ("checker", &keys.checker),
            ("reference", &keys.reference),
        ];
        let of_scores =
            [("score", &keys.score), ("tester", &keys.tester), ("scoring", &keys.scoring)];
        let (misplaced, cause) = match is_exact {
            true => {
                (of_scores, r#"does not apply to objective = "exact", which may have a `checker`"#)
            }
            false => (of_exact, r#"applies only to objective = "exact""#),
        };
        if let Some((key, Some(entry))) = misplaced.into_iter().find(|(_, entry)| entry.is_some()) {
            return Err(self.mistake(entry.span(), format!("`{key}` {cause}")));
        }
        if is_exact {
            self.refuse_together(of_exact[0], of_exact[1])?;
            let tolerance = |value: &Value| units::tolerance(&spelled(value)?).ok();
            return Ok(Judging::Exact(ExactRules {
                tolerance: self.value(
                    "tolerance",
                    &keys.tolerance,
                    "a number such as 1e-6",
                    tolerance,
                )?,
                checker: self.command("checker", &keys.checker, &[])?.map(|it| it.words),
                reference: self
                    .command("reference", &keys.reference, &["input"])?
                    .map(|it| it.words),
            }));
        }
        let scorer = self.command("score", &keys.score, &["input", "output", "case"])?;
        let of_tester = ["input", "output", "case", "seed", "solver"];
        match (scorer, self.command("tester", &keys.tester, &of_tester)?) {
            (Some(scorer), None) => Ok(Judging::Scorer(scorer)),
            (None, Some(tester)) => Ok(Judging::Tester(tester)),
            (Some(scorer), Some(tester)) => {
                let cause = "give `score` or `tester`, not both; a picture comes from `visualize`";
                Err(mistake(self.path, scorer.line.max(tester.line), cause))
            }
            (None, None) => Err(self.missing(
                r#"`score`, or `tester` if it is interactive, or else objective = "exact""#,
            )),
        }
    }

    fn refuse_together(&self, one: (&str, &Entry), other: (&str, &Entry)) -> Result<(), Error> {
        let Some(entry) = one.1.as_ref().and(other.1.as_ref()) else { return Ok(()) };
        Err(self.mistake(entry.span(), format!("give `{}` or `{}`, not both", one.0, other.0)))
    }

    /// Reads the `tune` table, in the order of its lines. A TOML array gives a parameter's choices.
    fn tuned(&self, table: &BTreeMap<String, Spanned<Value>>) -> Vec<(String, usize)> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(_, entry)| entry.span().start);
        let parameter = |(name, entry): (&String, &Spanned<Value>)| {
            let values = match entry.get_ref() {
                Value::Array(list) => {
                    let choice = |it| spelled(it).filter(|text| !text.contains(','));
                    list.iter().map(choice).collect::<Option<Vec<_>>>().map(|it| it.join(","))
                }
                value => spelled(value),
            };
            (format!("{name}={}", values.unwrap_or_default()), self.line_at(entry.span().start))
        };
        entries.into_iter().map(parameter).collect()
    }

    fn value<T>(
        &self,
        key: &str,
        entry: &Entry,
        expected: &str,
        parse: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let parse = |entry: &Spanned<Value>| {
            parse(entry.get_ref())
                .ok_or_else(|| self.mistake(entry.span(), format!("`{key}` must be {expected}")))
        };
        entry.as_ref().map(parse).transpose()
    }

    fn words(&self, key: &str, entry: &Entry) -> Result<Option<Template>, Error> {
        let expected = r#"a list of words, such as ["python3", "tool.py"]; no shell is used"#;
        let words = self.value(key, entry, expected, |value| {
            let words: Option<Vec<_>> = value.as_array()?.iter().map(spelled).collect();
            words.filter(|words| words.first().is_some_and(|program| !program.is_empty()))
        })?;
        let line = entry.as_ref().map(|entry| self.line_at(entry.span().start));
        Ok(words.zip(line).map(|(words, line)| Template { words, line }))
    }

    /// Reads a command. It may use the placeholders in `known`, and `{dir}`.
    fn command(&self, key: &str, entry: &Entry, known: &[&str]) -> Result<Option<Template>, Error> {
        let Some(template) = self.words(key, entry)? else { return Ok(None) };
        let misplaced = PLACEHOLDERS.into_iter().filter(|name| template.uses(name));
        let whole_words = template.words.iter().filter_map(|word| {
            let name = word.strip_prefix('{')?.strip_suffix('}')?;
            let is_name = name.chars().all(|letter| letter.is_alphabetic() || letter == '_');
            (is_name && !["", "print"].contains(&name)).then_some(name)
        });
        let allowed = [known, &["dir"]].concat();
        if let Some(name) = whole_words.chain(misplaced).find(|name| !allowed.contains(name)) {
            let cause = format!("`{key}` has no {{{name}}}, only {{{}}}", allowed.join("}, {"));
            return Err(mistake(self.path, template.line, cause));
        }
        Ok(Some(template))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn mistake(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        mistake(self.path, self.line_at(span.start), cause)
    }

    fn missing(&self, what: &str) -> Error {
        Error::at(self.path, format!("a problem needs {what}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_is_named_with_its_line() {
        for (line, cause) in [
            ("tme = 2", "unknown key `tme`"),
            ("time = \"fast\"", "`time` must be a time"),
            ("time = 0", "`time` must be a time"),
            ("time = 2s", ""),
            ("objective = \"max\"", "duplicate key"),
            ("generate = \"python3 gen.py\"", "`generate` must be a list of words"),
            ("generate = []", "`generate` must be a list of words"),
            ("generate = [\"gen\", \"{sed}\"]", "`generate` has no {sed}, only {seed}"),
            ("generate = [\"gen\", \"-o{output}\"]", "`generate` has no {output}"),
            ("tester = [\"t\"]", "not both"),
            ("picture = \"../a.svg\"", "`picture` must be"),
            ("picture = \"a.out\"", "`picture` must be"),
            ("shared = \"cache\"", "`shared` must be a list"),
            ("derived.r = \"p1 / Q\"", "derived `r`: there is no parameter Q, only p1, p2"),
            ("derived.r = \"p1 /\"", "derived `r`: it ends too soon"),
            ("tolerance = 1e-6", "applies only to objective = \"exact\""),
            ("seeds = \"5-\"", "`seeds` must be"),
            ("failure_score = nan", "`failure_score` must be"),
        ] {
            let text = format!("objective = \"min\"\nscore = [\"vis\"]\n\n{line}\n");
            let result = Source { path: Path::new("p.toml"), text: &text }.parse();
            let message = result.err().expect(line).to_string();
            assert!(
                message.starts_with("p.toml, line 4: ") && message.contains(cause),
                "{message}"
            );
        }
    }
}
