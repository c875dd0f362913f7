//! `gridwright check`, with its own output and with the protocols of other contest tools.

pub(super) mod arguments;
mod checker;
pub(super) mod kattis;
mod plain;
pub(super) mod testlib;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use checker::{Checker, ScoreForm};

use super::args::{self, BoardSize, ProblemName, warn_if};
use super::console;
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use super::problem::judge_output;
use crate::Options;
use crate::arena::store::format::Verdict as RunVerdict;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{Strictness, Verdict};
use crate::text::printable;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright check black-white board.txt answer.txt
  ./mine < gardens.txt | gridwright check roses gardens.txt - --strict
  gridwright check roses gardens.txt answer.txt --json --time 10s
  gridwright check problem.toml in/0000.txt out.txt
  oj test -c ./mine --judge-command 'gridwright check centipedes'
  gridwright check roses --protocol kattis 1.in 1.ans feedback/ < output.txt")]
pub(super) struct Check {
    #[command(flatten)]
    pub puzzle: ProblemName,
    /// The input file, or - for standard input
    input: PathBuf,
    /// The answer to judge, or - for standard input. With --protocol kattis, the jury's answer
    answer: PathBuf,
    /// The expected answer, which is checked too. With --protocol, that tool's other arguments
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// Require exact spacing and line ends. A difference is a presentation error
    #[arg(long)]
    strict: bool,
    /// Print the result as JSON, with every wrong case
    #[arg(long, conflicts_with = "protocol")]
    json: bool,
    /// Stop judging after this time, such as 10s, and report the rest as undecided [default: no
    /// limit]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    size: BoardSize,
    /// Act as a checker for this contest tool, with its arguments and exit codes
    #[arg(long, value_name = "TOOL", help_heading = "Other judges")]
    protocol: Option<Protocol>,
    /// How to report the score to that tool [default: points for kattis, none for testlib]
    #[arg(long, value_name = "FORM", requires = "protocol", help_heading = "Other judges")]
    score: Option<ScoreForm>,
    #[command(flatten)]
    _test_group: testlib::TestGroup,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// INPUT OUTPUT ANSWER [REPORT [-appes]]; exits 0 accepted, 1 wrong, 2 malformed, 3 failed
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR [ARGUMENT...], with the output on standard input; exits 42 or 43
    Kattis,
    /// INPUT OUTPUT; prints Score = SHIFTS, or 1 for an exact puzzle, or 0 if rejected; exits 0
    Pahcer,
}

impl Job for Check {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let deadline = self.time.map(|time| Instant::now() + time);
        let checker = Checker {
            input: &self.input,
            size: &self.size,
            is_strict: self.strict,
            budget: deadline.into_iter().fold(Options::new(), Options::deadline),
        };
        warn_if(self.score.is_some() && P::PROFILE.is_exact(), "--score", &P::PROFILE);
        let answer = &self.answer;
        match self.protocol {
            None => plain::check::<P>(&checker, answer, &self.more, self.json),
            Some(Protocol::Pahcer) => self.pahcer::<P>(&checker),
            Some(Protocol::Kattis) => {
                let form = self.score.unwrap_or(ScoreForm::Points);
                kattis::check::<P>(&checker, answer, &self.more, form)
            }
            Some(Protocol::Testlib) => {
                let form = self.score.unwrap_or(ScoreForm::None);
                testlib::check::<P>(&checker, answer, &self.more, form)
            }
        }
    }
}

impl Check {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let Some(path) = self.puzzle.file() else { return dispatch(&self.puzzle.name, self) };
        if self.protocol.is_some() || self.strict || self.size.is_given() || !self.more.is_empty() {
            return Err(Failure::new(
                "with a problem file, check takes only INPUT, ANSWER, --json and --time",
            ));
        }
        let (assessment, _) = judge_output(path, &self.input, &self.answer, self.time, false)?;
        let is_accepted = assessment.verdict == RunVerdict::Accepted;
        console::print(match (self.json, is_accepted) {
            (true, _) => {
                let score = is_accepted.then_some(assessment.score);
                let (verdict, detail) = (assessment.verdict, assessment.detail);
                serde_json::json!({ "verdict": verdict, "score": score, "detail": detail })
                    .to_string()
                    + "\n"
            }
            (false, true) => format!("accepted: score {}\n", assessment.score),
            (false, false) => {
                printable(&format!("{}: {}", assessment.verdict.words(), assessment.detail)) + "\n"
            }
        })?;
        Ok(if is_accepted { Exit::DONE } else { Exit::REJECTED })
    }

    /// Exits with 0 even for a rejected answer, because pahcer reads no score after any other code.
    fn pahcer<P: Puzzle>(&self, checker: &Checker) -> Result<Exit, Failure> {
        if self.score.is_some() {
            return Err(Failure::new("--score does not apply to pahcer"));
        }
        for extra in &self.more {
            console::say(format!("warning: {} is not used", printable(&extra.to_string_lossy())));
        }
        let judgement = checker.decide::<P>(&self.answer, Strictness::Lines)?;
        checker.print_warnings(&self.answer, &judgement);
        // pahcer treats a score of 0 as a failure, so a board that needs no shift must score 1.
        let score = match judgement.verdict {
            Verdict::Accepted => judgement.score.map_or(1, |score| score.cost.max(1)),
            _ => 0,
        };
        console::print(format!("{}\nScore = {score}\n", judgement.describe::<P>()))
    }
}
