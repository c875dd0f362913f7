//! Arguments that several commands share.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};

use super::failure::Failure;
use crate::arena::Limits;
use crate::arena::shell::split_command;
use crate::arena::store::format::ExactRules;
use crate::arena::units::tolerance;
pub(super) use crate::arena::units::{bytes, duration};
use crate::puzzle::judge::Strictness;
use crate::puzzle::list::PROFILES;
use crate::puzzle::{Profile, Recipe, RecipeField};
use crate::text::printable;

/// A heading of `--help`.
pub(super) const PUZZLES: &str = "The built-in puzzles";

#[derive(clap::Args)]
pub(super) struct PuzzleName {
    /// The puzzle
    #[arg(id = "PUZZLE", value_parser = PossibleValuesParser::new(PROFILES.iter().map(|profile| PossibleValue::new(profile.name))))]
    pub name: String,
}

#[derive(clap::Args)]
pub(super) struct ProblemName {
    /// A built-in puzzle, or a problem's .toml file
    #[arg(id = "PUZZLE", value_parser = ProblemParser { takes_folder: false })]
    pub name: String,
}

impl ProblemName {
    pub fn file(&self) -> Option<&Path> {
        is_problem_file(&self.name).then(|| Path::new(&self.name))
    }
}

/// What the first argument of `run`, `tune` or `stress` names.
pub(super) enum Named<'a> {
    Puzzle(&'a str),
    File(&'a Path),
    Tests(&'a Path),
}

impl<'a> Named<'a> {
    /// A puzzle's name wins over a folder of that name.
    pub fn of(name: &'a str) -> Self {
        if PROFILES.iter().any(|profile| profile.name == name) {
            Self::Puzzle(name)
        } else if is_problem_file(name) {
            Self::File(name.as_ref())
        } else {
            Self::Tests(name.as_ref())
        }
    }
}

fn is_problem_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".toml")
}

#[derive(Clone)]
pub(super) struct ProblemParser {
    pub takes_folder: bool,
}

impl TypedValueParser for ProblemParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let is_tests = |name: &str| Path::new(name).is_dir() || name.ends_with(".in");
        let is_path = |name: &&str| is_problem_file(name) || self.takes_folder && is_tests(name);
        if let Some(file) = value.to_str().filter(is_path) {
            return Ok(file.into());
        }
        let names = PROFILES.iter().map(|profile| profile.name);
        PossibleValuesParser::new(names).parse_ref(command, argument, value).map_err(|mut error| {
            let own = if self.takes_folder { "there is no such folder of tests; " } else { "" };
            let tip = format!(
                "{own}for a problem of your own, give its FILE.toml; \
                 `gridwright init` writes one for a contest's tools"
            );
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(PROFILES.iter().map(|profile| PossibleValue::new(profile.name))))
    }
}

#[derive(clap::Args)]
pub(super) struct BoardSize {
    /// The side of a centipede board, 1 to 1000 [default: 30]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
}

impl BoardSize {
    pub fn is_given(&self) -> bool {
        self.size.is_some()
    }

    pub fn checked(&self, profile: &Profile) -> Result<Option<usize>, Failure> {
        refuse_if(self.size.is_some() && !profile.takes_size, "--size", profile)?;
        Ok(self.size)
    }
}

/// Refuses a flag that would have no effect, so that nobody relies on it.
pub(super) fn refuse_if(is_misplaced: bool, flag: &str, profile: &Profile) -> Result<(), Failure> {
    if is_misplaced {
        return Err(Failure::new(format!("{flag} does not apply to {}", profile.name)));
    }
    Ok(())
}

/// Warns of a flag that has no effect. It is not refused, because scripts may already pass it.
pub(super) fn warn_if(is_idle: bool, flag: &str, profile: &Profile) {
    if is_idle {
        super::console::say(format!("warning: {flag} has no effect on {}", profile.name));
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = PUZZLES)]
pub(super) struct RecipeArgs {
    /// The side of the board or garden [default: within the contest's limits]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Gardens or sets in each input [default: 10]
    #[arg(long, value_name = "N", value_parser = positive)]
    cases: Option<usize>,
    /// From 0 to 1: the chance of a rose, the chance of a white tile in noise, or the maximum
    /// fraction of cells that centipedes occupy
    #[arg(long, value_name = "SHARE", value_parser = share)]
    density: Option<f64>,
    /// Centipedes in each set
    #[arg(long, value_name = "N", value_parser = positive)]
    count: Option<usize>,
    /// Black and White: contest (the default), stripes, diagonals, rings, discs, blocks, lattice,
    /// lettering, maze or noise. Roses: random, maze, winding, halves, slope, quarter or diagonal.
    /// Centipedes: random, crowded or meetings [default: a mix]
    #[arg(long, value_name = "NAME")]
    style: Option<String>,
}

impl RecipeArgs {
    pub fn is_given(&self) -> bool {
        !matches!(self, Self { size: None, cases: None, density: None, count: None, style: None })
    }

    pub fn checked(&self, profile: &Profile) -> Result<Recipe, Failure> {
        for (flag, field, is_given) in [
            ("--cases", RecipeField::Cases, self.cases.is_some()),
            ("--density", RecipeField::Density, self.density.is_some()),
            ("--count", RecipeField::Count, self.count.is_some()),
        ] {
            refuse_if(is_given && !profile.recipe_fields.contains(&field), flag, profile)?;
        }
        if let Some(style) = self.style.as_deref().filter(|style| !profile.styles.contains(style)) {
            refuse_if(profile.styles.is_empty(), "--style", profile)?;
            return Err(Failure::new(format!(
                "--style {} is not one of {}",
                printable(style),
                profile.styles.join(", ")
            )));
        }
        let &Self { size, cases, density, count, ref style } = self;
        Ok(Recipe { size, cases, density, count, style: style.clone() })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits and judging")]
pub(super) struct SolverArgs {
    /// The solver's time limit on each input [default: the problem's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time: Option<Duration>,
    /// The solver's memory limit [default: 1024MB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// The solver's output limit
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "64MB")]
    output_limit: u64,
    /// The time limit for a generator, a checker or a scorer on each input [default: 10s; 30s for a puzzle]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub judge_time: Option<Duration>,
    /// Accept numbers with this absolute or relative error, such as 1e-6
    #[arg(long, short_alias = 'e', value_name = "ERROR", value_parser = tolerance, conflicts_with_all = ["checker", "strict"])]
    tolerance: Option<f64>,
    /// Judge with this testlib checker, which gets the input, the output and the answer as files
    #[arg(long, value_name = "COMMAND", conflicts_with = "strict")]
    checker: Option<String>,
    /// A trusted solver, such as a brute force, for inputs that have no answer file
    #[arg(long, value_name = "COMMAND")]
    reference: Option<String>,
    /// Require the exact spacing and line ends of the answer, or of the contest's judge
    #[arg(long)]
    pub strict: bool,
    /// oj takes the solver with this flag.
    #[arg(short = 'c', hide = true)]
    oj_command: Option<String>,
    /// These words are collected only to tell the user that `--` is missing.
    #[arg(hide = true)]
    stray_words: Vec<OsString>,
    /// Your solver and its arguments, after `--`. {input} stands for the input's path. There is no
    /// shell and no sandbox
    #[arg(last = true, value_name = "COMMAND", help_heading = None)]
    pub command: Vec<OsString>,
}

impl SolverArgs {
    pub fn check_no_stray_word(&self) -> Result<(), Failure> {
        if let Some(command) = self.oj_command.as_deref().map(printable) {
            return Err(Failure::new(format!(
                "there is no -c; the solver goes last: -- {command}"
            )));
        }
        let Some(word) = self.stray_words.first() else { return Ok(()) };
        let word = printable(&word.to_string_lossy());
        let advice = match self.command.is_empty() {
            true => "; the solver goes last, after --, and inputs after --inputs",
            false => "",
        };
        Err(Failure::new(format!("unexpected argument '{word}'{advice}")))
    }

    pub fn exact_rules(&self) -> Result<ExactRules, Failure> {
        let words = |flag, text: &Option<String>| {
            text.as_ref().map(|it| split_command(flag, it)).transpose()
        };
        Ok(ExactRules {
            tolerance: self.tolerance,
            checker: words("--checker", &self.checker)?,
            reference: words("--reference", &self.reference)?,
        })
    }

    /// Refuses the flags of a folder of tests, for a problem that has its own judge.
    pub fn refuse_exact_rules(&self) -> Result<(), Failure> {
        if self.exact_rules()? == ExactRules::default() {
            return Ok(());
        }
        Err(Failure::new(
            "--tolerance, --checker and --reference do not apply to a built-in puzzle or a problem \
             file. A file with objective = \"exact\" has keys of those names",
        ))
    }

    pub fn limits(&self, profile: &Profile) -> Limits {
        self.limits_or(profile.contest_time, profile.contest_memory)
    }

    pub fn strictness(&self) -> Strictness {
        if self.strict { Strictness::Contest } else { Strictness::Lines }
    }

    /// Returns the limits from the flags. `time` and `memory` are the problem's defaults.
    pub fn limits_or(&self, time: Duration, memory: u64) -> Limits {
        Limits {
            time_ms: self.time.unwrap_or(time).as_millis().max(1) as u64,
            memory_bytes: self.memory.unwrap_or(memory),
            output_bytes: self.output_limit,
        }
    }
}

pub(super) fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number from 1")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}
